"""The briefing: one self-contained page, for a reader who will never open a terminal."""

from base64 import b64encode
from hashlib import sha256

from markupsafe import Markup

from weaksignal.model.briefing import Briefing
from weaksignal.report import pages, prose
from weaksignal.report.entries import entries_of, holders_of_keywords, statements_of

# How many of each the briefing shows before it says how many more there are.
_SHOWN = {
    "ideas": 10,
    "changes": 8,  # under each heading
    "quoted": 2,  # signals on each side of a statement
    "inside": 4,  # signals of a drill-down
    "terms": 6,  # in place of a trend
    "evidence": 3,
    "profile": 4,
    "actors": 3,
    "sources": 8,
}


def render(briefing: Briefing) -> str:
    run, entries = briefing.run, entries_of(briefing)
    statements = statements_of(run, list(entries.values()))
    # The policy lets this script run, and nothing else.
    script = pages.asset("tips.js") + pages.asset("report.js")
    template = pages.environment().get_template("report.html")
    return template.render(
        briefing=briefing,
        run=run,
        entries=entries,
        top=[entries[signal] for signal in briefing.top],
        numbered=[entry for entry in entries.values() if entry.number],
        numbers={signal: entry.number for signal, entry in entries.items() if entry.number},
        statements=statements,
        holders=holders_of_keywords(run, list(entries.values())),
        prose=prose,
        shown=_SHOWN,
        style=Markup(pages.asset("base.css") + pages.asset("report.css")),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
