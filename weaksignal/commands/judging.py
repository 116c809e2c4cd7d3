"""Commands that take the analyst's judgement."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

import weaksignal
from weaksignal.commands import options
from weaksignal.commands.options import output_of, study_from
from weaksignal.errors import SettingsError


def label(
    signal: options.Signal,
    title: Annotated[str | None, Option("--name", help="Your name for it.")] = None,
    note: Annotated[str | None, Option()] = None,
    supports: Annotated[
        list[int] | None, Option(metavar="N", help="It supports statement N.")
    ] = None,
    contradicts: Annotated[
        list[int] | None, Option(metavar="N", help="It contradicts statement N.")
    ] = None,
    dismissed: Annotated[bool | None, Option("--dismiss/--restore", help="Hide it.")] = None,
    pinned: Annotated[
        bool | None, Option("--pin/--unpin", help="Follow it even when it fades.")
    ] = None,
    merge_into: Annotated[
        str | None, Option(metavar="SIGNAL", help="Make the two one signal.")
    ] = None,
    clear: Annotated[bool, Option("--clear", help="Remove its label first.")] = False,
    name: options.Name = None,
    store: options.Store = None,
    study_name: options.StudyName = None,
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """Name, judge, dismiss, pin or merge a signal. Labels last through new runs.

    Example: weaksignal label s3 --name "Solar oxygen" --supports 1 --pin
    """
    from weaksignal.report import terminal

    verdicts: dict[int, Literal["supports", "contradicts"]] = dict.fromkeys(
        supports or (), "supports"
    )
    if not verdicts.keys().isdisjoint(contradicts or ()):
        raise SettingsError("A signal cannot both support and contradict one statement.")
    verdicts.update(dict.fromkeys(contradicts or (), "contradicts"))
    done = weaksignal.label(
        study_from(config, store=store, study=study_name, name=name),
        signal,
        name=title,
        note=note,
        verdicts=verdicts,
        dismissed=dismissed,
        pinned=pinned,
        merge_into=merge_into,
        clear=clear,
    )
    output_of(done, as_json, terminal.print_label)


def glossary(
    output: Annotated[
        Path | None, Option("--export", metavar="FILE", help="Write CSV or XLSX.")
    ] = None,
    corrections: Annotated[
        Path | None, Option("--import", metavar="FILE", help="Read your corrections.")
    ] = None,
    name: options.Name = None,
    store: options.Store = None,
    study_name: options.StudyName = None,
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """Export the translations, or import your corrections.

    Example: weaksignal glossary --export glossary.xlsx
    """
    from weaksignal.report.console import say, say_lines

    study = study_from(config, store=store, study=study_name, name=name)
    if corrections:
        count = weaksignal.correct_glossary(study, corrections)
        message = f"{count:,} correction(s) stored. Run `weaksignal analyze` to use them."
        output_of({"corrections": count}, as_json, lambda _: say(message))
        return
    entries = weaksignal.glossary(study, output)
    lines = (f"{entry.language}  {entry.word}: {entry.translation}" for entry in entries)
    written = [f"Wrote {len(entries):,} words to {output}. Correct it, then --import it."]
    output_of(entries, as_json, lambda _: say_lines(written if output else lines))


def evaluate(
    labels: Annotated[Path, Argument(help="A table with the columns document and label.")],
    name: options.Name = None,
    store: options.Store = None,
    study_name: options.StudyName = None,
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """Give precision and recall for each signal and language, against your own labels.

    Example: weaksignal evaluate labels.csv
    """
    from weaksignal.report import terminal

    study = study_from(config, store=store, study=study_name, name=name)
    output_of(weaksignal.evaluate(study, labels), as_json, terminal.print_scores)
