"""Commands that analyse."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

import weaksignal
from weaksignal.commands import options
from weaksignal.commands.options import output_of, study_from, with_own_hypothesis


def scan(
    sources: options.Sources = None,
    hypothesis: options.Hypothesis = None,
    method: options.Method = None,
    name: options.Name = None,
    depth: options.Depth = None,
    columns: options.Columns = None,
    store: options.Store = None,
    study_name: options.StudyName = None,
    config: options.Config = None,
    settings: options.Settings = None,
    as_json: options.Json = False,
) -> None:
    """Index documents, then find their signals.

    Example: weaksignal scan docs/ --hypothesis "Hospitals will make their own oxygen."
    """
    from weaksignal.report import console, terminal

    study = study_from(
        config,
        settings,
        columns,
        depth=depth,
        store=store,
        study=study_name,
        name=name,
        hypothesis=hypothesis,
        method=method,
    )
    study = with_own_hypothesis(study, name, hypothesis)
    with console.progress_bars() as progress:
        indexed = weaksignal.index(study, *sources or (), progress=progress)
    terminal.warn_of(indexed)
    with console.progress_bars() as progress:
        run = weaksignal.analyze(study, progress=progress)
    if as_json:
        console.say_json(run.model_dump() | {"indexed": indexed})
    else:
        terminal.print_indexed(indexed)
        terminal.print_run(run)


def analyze(
    hypothesis: options.Hypothesis = None,
    within: Annotated[
        str | None, Option(metavar="PATTERN", help="Look inside this large theme only.")
    ] = None,
    method: options.Method = None,
    name: options.Name = None,
    store: options.Store = None,
    study_name: options.StudyName = None,
    config: options.Config = None,
    settings: options.Settings = None,
    as_json: options.Json = False,
) -> None:
    """Find the signals in what is stored.

    Example: weaksignal analyze --as solar --hypothesis "Clinics will run on solar power."
    """
    from weaksignal.report import console, terminal

    study = study_from(
        config,
        settings,
        store=store,
        study=study_name,
        name=name,
        hypothesis=hypothesis,
        method=method,
    )
    study = with_own_hypothesis(study, name, hypothesis)
    with console.progress_bars() as progress:
        run = weaksignal.analyze(study, within=within, progress=progress)
    output_of(run, as_json, terminal.print_run)


def trace(
    period: Annotated[
        Literal["day", "month", "quarter", "year"] | None,
        Option(help="Default: what suits the dates."),
    ] = None,
    by: Annotated[
        Literal["date", "crawl"], Option(help="The date of publication, or of first indexing.")
    ] = "date",
    hypothesis: options.Hypothesis = None,
    name: options.Name = None,
    store: options.Store = None,
    study_name: options.StudyName = None,
    config: options.Config = None,
    settings: options.Settings = None,
    as_json: options.Json = False,
) -> None:
    """Follow themes period by period, the most emergent first.

    Example: weaksignal trace --period year
    """
    from weaksignal.report import console, terminal_trends

    study = study_from(
        config, settings, store=store, study=study_name, name=name, hypothesis=hypothesis
    )
    study = with_own_hypothesis(study, name, hypothesis)
    with console.progress_bars() as progress:
        traced = weaksignal.trace(study, period, by=by, progress=progress)
    output_of(traced, as_json, terminal_trends.print_trace)


def ideas(
    sources: Annotated[
        list[str] | None,
        Argument(metavar="[SOURCE]...", help="Mined, but not added. Default: the stored study."),
    ] = None,
    problem: Annotated[Path | None, Option(metavar="FILE", help="Default: the hypothesis.")] = None,
    limit: Annotated[int | None, Option(min=1, help="Default: 20, or all with --json.")] = None,
    name: options.Name = None,
    store: options.Store = None,
    study_name: options.StudyName = None,
    config: options.Config = None,
    settings: options.Settings = None,
    as_json: options.Json = False,
) -> None:
    """Find the passages that join something known from a problem with something new.

    Example: weaksignal ideas --problem problem.txt papers/
    """
    from weaksignal.indexer.readers import read_whole_text
    from weaksignal.report import console, terminal, terminal_trends

    study = study_from(config, settings, store=store, study=study_name, name=name)
    described = read_whole_text(problem) if problem else None
    study = with_own_hypothesis(study, name, None)
    with console.progress_bars() as progress:
        mined = weaksignal.ideas(study, *sources or (), problem=described, progress=progress)
    if mined.indexed:
        terminal.warn_of(mined.indexed)
    shown = mined.ideas[: limit or (None if as_json else 20)]
    output_of(mined.model_copy(update={"ideas": shown}), as_json, terminal_trends.print_mined)
