"""The options that commands share, and the study that they describe."""

import tomllib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from typer import Argument, Option

from weaksignal.errors import SettingsError, StoreError

if TYPE_CHECKING:
    from weaksignal.settings import Study

Result = TypeVar("Result")
STUDY_FILE = Path("study.toml")

Sources = Annotated[
    list[str] | None,
    Argument(
        metavar="[SOURCE]...",
        help="Files, folders or URLs. Default: the sources and queries in study.toml.",
    ),
]
Signal = Annotated[str, Argument(metavar="SIGNAL", help="A signal's id, such as s3.")]
Store = Annotated[
    str | None, Option(metavar="PATH|URL", help="A SQLite file or a cluster. Default: study.db.")
]
StudyName = Annotated[
    str | None,
    Option("--study", metavar="NAME", help="Which study on a cluster. Default: default."),
]
Config = Annotated[
    Path | None, Option(metavar="FILE", help="The study file. Default: study.toml, if it exists.")
]
Name = Annotated[
    str | None,
    Option("--as", metavar="NAME", help="Which of the study's hypotheses. Default: main."),
]
Hypothesis = Annotated[
    str | None, Option(metavar="TEXT", help="What you expect to happen. Default: scan everything.")
]
Method = Annotated[str | None, Option(metavar="NAME", help="stable (the default) or paper.")]
Settings = Annotated[
    list[str] | None,
    Option(
        "--set", metavar="KEY=VALUE", help="Any setting of study.toml, as in analysis.k_max=30."
    ),
]
Columns = Annotated[
    list[str] | None,
    Option(
        "--column", metavar="FIELD=NAME", help="The column of the text, title, date, url or id."
    ),
]
Depth = Annotated[int | None, Option(help="Follow links this far within each site. Default: 0.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]

_SETTING_OF = {
    "store": "store",
    "depth": "crawl.depth",
    "study": "cluster.study",
    "name": "name",
    "hypothesis": "hypothesis",
    "method": "analysis.method",
}


def study_from(
    config: Path | None,
    settings: Sequence[str] | None = None,
    columns: Sequence[str] | None = None,
    **given: Any,
) -> "Study":
    from weaksignal.settings import Study

    overrides = dict(map(_setting, settings or ()))
    for field, _, column in (pair.partition("=") for pair in columns or ()):
        overrides[f"input.columns.{field.strip()}"] = column
    overrides |= {_SETTING_OF[name]: value for name, value in given.items() if value is not None}
    return Study.load(config or (STUDY_FILE if STUDY_FILE.exists() else None), overrides)


def with_own_hypothesis(study: "Study", name: str | None, typed: str | None) -> "Study":
    """`--as NAME` goes on with the hypothesis of that name, not with the study file's."""
    import weaksignal

    if name in (None, "main") or typed is not None:
        return study
    with suppress(StoreError):
        if runs := [run for run in weaksignal.list_runs(study) if run.name == name]:
            return study.model_copy(update={"hypothesis": runs[-1].hypothesis})
    return study


def _setting(assignment: str) -> tuple[str, Any]:
    key, equals, value = (part.strip() for part in assignment.partition("="))
    if not equals:
        raise SettingsError(f'--set needs KEY=VALUE, as in analysis.k_max=30, not "{assignment}".')
    try:
        return key, tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return key, value  # a string, typed without quotes


def output_of(result: Result, as_json: bool, for_people: Callable[[Result], None]) -> None:
    from weaksignal.report.console import say_json

    (say_json if as_json else for_people)(result)
