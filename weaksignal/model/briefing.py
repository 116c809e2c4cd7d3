"""What the analyst has decided about the briefing, and all that goes into one."""

from collections.abc import Iterable

from weaksignal.model.documents import Reference
from weaksignal.model.ideas import Mined
from weaksignal.model.record import Record
from weaksignal.model.records import Change, Run, RunSummary


class Outline(Record):
    """Whatever is empty, the briefing decides for itself."""

    title: str = ""
    summary: str = ""
    summary_of: str = ""  # when the run was made that the summary was written for
    signals: list[str] = []  # the ids for the first page, in order

    def is_older_than(self, run: Run, runs: Iterable[RunSummary]) -> bool:
        """Whether its summary was written for other documents or another hypothesis."""
        then = (each for each in runs if (each.name, each.created) == (run.name, self.summary_of))
        return any(each.scope != run.scope for each in then)


class Introduction(Record):
    """The sentence of a signal's documents that says best what it is."""

    sentence: str
    document: Reference
    place: str | None = None  # its page, section or paragraph, in a long document


class Coverage(Record):
    """What the analysed documents are."""

    first_date: str | None
    last_date: str | None
    sources: dict[str, int]  # the commonest first
    languages: dict[str, int]


class Since(Record):
    """The last analysis of other documents, and what has changed since."""

    earlier: Run
    changes: list[Change]


class DrillDown(Record):
    signal: str  # as the briefing calls it: `s9`, or `s9-s2` for a signal inside that
    run: Run


class Briefing(Record):
    outline: Outline
    run: Run
    top: list[str]  # the ids on the first page
    is_summary_older: bool = False  # than the documents
    introductions: dict[str, Introduction] = {}
    coverage: Coverage
    since: Since | None = None
    drill_downs: list[DrillDown] = []
    inside: str | None = None  # the name of the theme whose documents alone the run is of
    problems: list[Mined] = []
