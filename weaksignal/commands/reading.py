"""Commands that show what is stored."""

from typing import Annotated, Literal

from typer import Argument, Option

import weaksignal
from weaksignal.commands import options
from weaksignal.commands.options import output_of, study_from


def show(
    signal: options.Signal,
    every: Annotated[
        bool, Option("--all", help="Quote every document, not the best five.")
    ] = False,
    name: options.Name = None,
    store: options.Store = None,
    study_name: options.StudyName = None,
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """Show one signal: its terms, evidence, languages and sources.

    Example: weaksignal show s3
    """
    from weaksignal.report import terminal

    study = study_from(config, store=store, study=study_name, name=name)
    pattern = weaksignal.show(study, signal)
    if every:
        pattern = pattern.model_copy(
            update={"evidence": weaksignal.list_assignments(study, signal)}
        )
    output_of(
        pattern,
        as_json,
        lambda found: terminal.print_signal(found, weaksignal.list_statements(study)),
    )


def search(
    query: Annotated[str, Argument(metavar="[QUERY]", help='Words, "a phrase", -unwanted.')] = "",
    signal: Annotated[
        str | None, Option(metavar="ID", help="Only this signal's documents.")
    ] = None,
    signal_class: Annotated[
        Literal["weak", "strong", "faint", "known", "noise"] | None,
        Option("--class", help="Only documents in a signal of this class."),
    ] = None,
    language: Annotated[str | None, Option(metavar="CODE", help="Such as de.")] = None,
    source: Annotated[str | None, Option(metavar="NAME", help="A source or a site.")] = None,
    limit: Annotated[int, Option(help="The most documents to show.")] = 10,
    name: options.Name = None,
    store: options.Store = None,
    study_name: options.StudyName = None,
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """Search the documents, tagged with their signals.

    Example: weaksignal search zeolite --class weak --language de
    """
    from weaksignal.report import terminal

    hits = weaksignal.search(
        study_from(config, store=store, study=study_name, name=name),
        query,
        signal=signal,
        signal_class=signal_class,
        language=language,
        source=source,
        limit=limit,
    )
    output_of(hits, as_json, terminal.print_hits)


def list_(
    what: Annotated[Literal["signals", "runs", "sources", "skipped", "urls"], Argument()],
    name: options.Name = None,
    store: options.Store = None,
    study_name: options.StudyName = None,
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """List signals, runs, sources, what was skipped and why, or the outcome of each URL.

    Example: weaksignal list skipped
    """
    from weaksignal.report import terminal

    study = study_from(config, store=store, study=study_name, name=name)
    if what == "signals":
        run = weaksignal.latest_run(study)
        output_of(run.patterns, as_json, lambda patterns: terminal.print_patterns(run, patterns))
    elif what == "runs":
        output_of(weaksignal.list_runs(study), as_json, terminal.print_runs)
    elif what == "urls":
        output_of(weaksignal.list_urls(study), as_json, terminal.print_visits)
    elif what == "sources":
        output_of(weaksignal.list_sources(study), as_json, terminal.print_sources)
    else:
        output_of(weaksignal.list_skipped(study), as_json, terminal.print_skipped)
