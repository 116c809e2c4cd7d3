"""Read one signal."""

from weaksignal.errors import SettingsError
from weaksignal.indexer.stores import open_store
from weaksignal.model.records import Assignment, Pattern
from weaksignal.settings import Study
from weaksignal.study.problems import linked, stored_problems, with_ideas
from weaksignal.study.removing import REMOVED_NOTE
from weaksignal.study.restarting import restarted_if_outdated
from weaksignal.study.results import Latest, stored_trace


def show(study: Study, signal: str) -> Pattern:
    """One signal of the latest run or trace, with its evidence, profiles and best ideas."""
    with open_store(study) as store:
        latest = Latest(store, study)
        pattern, problems = latest.signal(signal), stored_problems(store, study.name)
        return with_ideas(pattern, linked(store, problems, latest.run, [pattern]))


def list_statements(study: Study) -> list[str]:
    """The sentences of the hypothesis, as the latest run or trace has numbered them."""
    with open_store(study) as store:
        result = store.latest_run(study.name) or stored_trace(store, study.name)
        return result.statements if result else []


def list_warnings(study: Study) -> list[str]:
    """What has made the latest run's figures out of date, if anything has."""
    with open_store(study) as store:
        run = store.latest_run(study.name)
        return [note for note in (run.notes if run else []) if note == REMOVED_NOTE]


@restarted_if_outdated
def list_assignments(
    study: Study, signal: str | None = None, *, offset: int = 0, limit: int | None = None
) -> list[Assignment]:
    """Every document of every pattern, or of one, each with its evidence sentence.

    A pattern's rows come in the order of its `documents`. `offset` and `limit` choose a page.
    """
    if offset < 0 or (limit is not None and limit < 1):
        raise SettingsError("The offset must be 0 or more, and the limit 1 or more.")
    with open_store(study) as store:
        latest = Latest(store, study)
        run = latest.require_run()
        wanted = signal and latest.signal(signal).id
        return [*store.details(run.id).assignments(wanted, offset, limit)]
