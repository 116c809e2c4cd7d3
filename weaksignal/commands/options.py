"""The options that commands share, and the study that they describe."""

import inspect
import tomllib
from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypeVar

from typer import Argument, Option

from weaksignal.errors import SettingsError

if TYPE_CHECKING:
    from weaksignal.settings import Study

Result = TypeVar("Result")
Command = Callable[..., None]
STUDY_FILE = Path("study.toml")

Sources = Annotated[
    list[str] | None,
    Argument(
        metavar="[SOURCE]...",
        help="Files, folders or URLs. Default: the sources and queries in study.toml.",
    ),
]
Signal = Annotated[str, Argument(metavar="SIGNAL", help="A signal's id, such as s3.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Force = Annotated[bool, Option("--force", help="Replace the file, whatever it holds.")]
Prune = Annotated[
    bool, Option("--prune", help="Remove the documents that these sources no longer hold.")
]


class StudyOption(NamedTuple):
    kind: Any
    metavar: str
    help: str
    setting: str | None = None  # the one of study.toml that it overrides


_STUDY_OPTIONS = {
    "--hypothesis": StudyOption(
        str, "TEXT", 'What you expect to happen. Default: the last one. "" clears it.', "hypothesis"
    ),
    "--method": StudyOption(str, "NAME", "stable (the default) or paper.", "analysis.method"),
    "--as": StudyOption(str, "NAME", "Which of the study's hypotheses. Default: main.", "name"),
    "--depth": StudyOption(
        int, "N", "Follow links this far within each site. Default: 0.", "crawl.depth"
    ),
    "--column": StudyOption(
        list[str], "FIELD=NAME", "The column of the text, title, date, url or id."
    ),
    "--set": StudyOption(
        list[str], "KEY=VALUE", "Any setting of study.toml, as in analysis.k_max=30."
    ),
    "--store": StudyOption(
        str, "PATH|URL", "A SQLite file or a cluster. Default: study.db.", "store"
    ),
    "--study": StudyOption(
        str, "NAME", "Which study on a cluster. Default: default.", "cluster.study"
    ),
    "--config": StudyOption(Path, "FILE", "The study file. Default: study.toml, if it exists."),
}


class Described(NamedTuple):
    """A study as the options describe it, for a command that loads it more than once."""

    file: Path | None
    overrides: dict[str, Any]


def takes_study(*more_flags: str, loaded: bool = True) -> Callable[[Command], Command]:
    """Give a command --store, --study, --config and the options named here.

    The command's first parameter receives the study that they describe: as `Described`, unless
    it is to be `loaded`.
    """
    flags = {f"study_{flag[2:]}": flag for flag in (*more_flags, "--store", "--study", "--config")}

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_study(**given: Any) -> None:
            described = _described({flag: given.pop(name) for name, flag in flags.items()})
            command(_loaded(described) if loaded else described, **given)

        _, *particular = inspect.signature(command).parameters.values()
        parameters = [*particular, *(_parameter(name, flag) for name, flag in flags.items())]
        # Typer reads a command's options from these two.
        with_study.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_study.__annotations__ = {each.name: each.annotation for each in parameters}
        return with_study

    return decorate


def _parameter(name: str, flag: str) -> inspect.Parameter:
    kind, metavar, explanation, _ = _STUDY_OPTIONS[flag]
    option = Option(flag, metavar=metavar, help=explanation)
    annotation = Annotated[kind | None, option]  # type: ignore[valid-type]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )


def _loaded(described: Described) -> "Study":
    from weaksignal.settings import Study

    return Study.load(*described)


def _described(given: Mapping[str, Any]) -> Described:
    overrides = dict(map(_setting, given.get("--set") or ()))
    for field, _, column in (pair.partition("=") for pair in given.get("--column") or ()):
        overrides[f"input.columns.{field.strip()}"] = column
    for flag, value in given.items():
        if (setting := _STUDY_OPTIONS[flag].setting) and value is not None:
            overrides[setting] = value
    return Described(given["--config"] or (STUDY_FILE if STUDY_FILE.exists() else None), overrides)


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


def warn_if_outdated(study: "Study") -> None:
    import weaksignal
    from weaksignal.report.console import warn

    for warning in weaksignal.list_warnings(study):
        warn(warning)
