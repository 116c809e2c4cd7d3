"""What the briefing and the workbench share: templates, their filters, styles and scripts."""

from importlib.resources import files
from pathlib import PurePath

from jinja2 import BaseLoader, ChoiceLoader, Environment, PackageLoader, StrictUndefined

from weaksignal.model.documents import Reference
from weaksignal.report import wording
from weaksignal.report.charts import bars, scatter
from weaksignal.report.marking import pieces


def environment(*loaders: BaseLoader) -> Environment:
    """Finds the templates of these loaders, and then the shared ones in `page/`."""
    shared = Environment(
        loader=ChoiceLoader([*loaders, PackageLoader("weaksignal.report", "page")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    shared.filters |= {
        "percent": wording.percent,
        "number": "{:,}".format,
        "counted": wording.counted,
        "date": wording.date,
        "title_of": _title_of,
    }
    shared.globals |= {"pieces": pieces, "wording": wording, "bars": bars, "scatter": scatter}
    return shared


def asset(name: str) -> str:
    """A stylesheet or script in `page/`, such as `base.css` or `tips.js`."""
    return (files("weaksignal.report") / "page" / name).read_text("utf-8")


def _title_of(about: Reference) -> str:
    """A page travels, so it names a file without the folders that it lay in."""
    return about.title or about.link or (PurePath(about.file).name if about.file else about.id)
