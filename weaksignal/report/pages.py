"""What the briefing and the workbench share: templates, their filters, styles and scripts."""

from importlib.resources import files

from jinja2 import BaseLoader, ChoiceLoader, Environment, PackageLoader, StrictUndefined

from weaksignal.model.records import HORIZON_SPANS
from weaksignal.report import wording
from weaksignal.report.charts import bars, scatter
from weaksignal.report.marking import pieces
from weaksignal.report.plain import title_of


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
        "title_of": title_of,
    }
    shared.globals |= {"pieces": pieces, "wording": wording, "bars": bars, "scatter": scatter}
    shared.globals["HORIZON_SPANS"] = HORIZON_SPANS
    return shared


def asset(name: str) -> str:
    """A stylesheet or script in `page/`, such as `base.css` or `tips.js`."""
    return (files("weaksignal.report") / "page" / name).read_text("utf-8")
