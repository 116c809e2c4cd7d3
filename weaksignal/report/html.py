"""One self-contained page, for a reader who will never open a terminal."""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from importlib.resources import files
from pathlib import PurePath

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from weaksignal.model.documents import Reference
from weaksignal.model.ideas import Mined
from weaksignal.model.records import RISING, Keyword, Pattern, Run
from weaksignal.report import vega as charts
from weaksignal.report.marking import pieces

_SHORTLIST_ROWS = 10
_IDEAS_SHOWN = 10


def reported(run: Run) -> list[Pattern]:
    """The shortlist, and then every other signal but noise, unless the analyst has judged that."""
    others = [p for p in run.patterns if p.id not in run.shortlist and not p.is_dismissed]
    return [*run.shortlisted, *(p for p in others if p.signal_class != "noise" or p.label)]


def render(
    run: Run, cards: Sequence[Pattern], keywords: Sequence[Keyword], problems: Sequence[Mined] = ()
) -> str:
    environment = Environment(
        loader=PackageLoader("weaksignal.report", "page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "percent": "{:.1%}".format,
        "number": "{:,}".format,
        "title_of": _title_of,
    }
    style, script = (
        (files("weaksignal.report") / "page" / name).read_text("utf-8")
        for name in ("report.css", "report.js")
    )
    bands = run.settings["analysis"]
    return environment.get_template("report.html").render(
        run=run,
        cards=cards,
        keywords=keywords,
        problems=problems,
        ideas_shown=_IDEAS_SHOWN,
        shortlist=run.shortlisted[:_SHORTLIST_ROWS],
        mapped=[
            card
            for card in cards
            if card.signal_class not in ("known", "noise") or card.status in RISING
        ],
        bands=bands,
        charts=charts,
        pieces=pieces,
        style=Markup(style),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _title_of(about: Reference) -> str:
    """A report travels, so it names a file without the folders that it lay in."""
    return about.title or about.link or (PurePath(about.file).name if about.file else about.id)
