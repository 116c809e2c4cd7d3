"""The command line: parse, call the library, print."""

import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import typer
from typer import Argument, Option

import weaksignal
from weaksignal import options
from weaksignal.errors import WeakSignalError
from weaksignal.options import study_from

Result = TypeVar("Result")

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    if not sys.warnoptions:
        warnings.simplefilter("ignore")  # those of libraries mean nothing to an analyst
    try:
        app(prog_name="weaksignal")
    except (WeakSignalError, OSError) as error:
        from weaksignal.report.console import warn

        warn(f"Error: {error}")
        sys.exit(1)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"weaksignal {version('weaksignal')}")
        raise typer.Exit


def _output(result: Result, as_json: bool, for_people: Callable[[Result], None]) -> None:
    from weaksignal.report.console import say_json

    (say_json if as_json else for_people)(result)


@app.callback()
def root(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Find the themes that only 2-6% of your sources mention yet, with the evidence for each."""


@app.command()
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


@app.command()
def index(
    sources: options.Sources = None,
    depth: options.Depth = None,
    columns: options.Columns = None,
    store: options.Store = None,
    study_name: options.StudyName = None,
    config: options.Config = None,
    settings: options.Settings = None,
    as_json: options.Json = False,
) -> None:
    """Add documents to the store. Only new or changed ones are added.

    Example: weaksignal index docs/ news.jsonl.gz
    """
    from weaksignal.report import console, terminal

    study = study_from(config, settings, columns, depth=depth, store=store, study=study_name)
    with console.progress_bars() as progress:
        indexed = weaksignal.index(study, *sources or (), progress=progress)
    terminal.warn_of(indexed)
    _output(indexed, as_json, terminal.print_indexed)


@app.command()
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
    with console.progress_bars() as progress:
        run = weaksignal.analyze(study, within=within, progress=progress)
    _output(run, as_json, terminal.print_run)


@app.command()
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
    _output(
        pattern, as_json, lambda found: terminal.print_signal(weaksignal.latest_run(study), found)
    )


@app.command()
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
    _output(hits, as_json, terminal.print_hits)


@app.command("list")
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
        _output(run.patterns, as_json, lambda patterns: terminal.print_patterns(run, patterns))
    elif what == "runs":
        _output(weaksignal.list_runs(study), as_json, terminal.print_runs)
    elif what == "urls":
        _output(weaksignal.list_urls(study), as_json, terminal.print_visits)
    elif what == "sources":
        _output(weaksignal.list_sources(study), as_json, terminal.print_sources)
    else:
        _output(weaksignal.list_skipped(study), as_json, terminal.print_skipped)


@app.command()
def remove(
    names: Annotated[
        list[str], Argument(metavar="NAME...", help="Ids, URLs, sources, sites, files or folders.")
    ],
    store: options.Store = None,
    study_name: options.StudyName = None,
    config: options.Config = None,
    as_json: options.Json = False,
) -> None:
    """Take documents, or a whole source, out of the study.

    Example: weaksignal remove example.com docs/old/
    """
    from weaksignal.report.console import say

    removed = weaksignal.remove(study_from(config, store=store, study=study_name), *names)
    message = (
        f"Removed {len(removed):,} document(s). Run `weaksignal analyze` to update the signals, "
        "and add to `exclude` in study.toml what must not be indexed again."
    )
    _output({"removed": removed}, as_json, lambda _: say(message))


@app.command()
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
    _output(weaksignal.evaluate(study, labels), as_json, terminal.print_scores)


@app.command()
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
        _output({"corrections": count}, as_json, lambda _: say(message))
        return
    entries = weaksignal.glossary(study, output)
    lines = (f"{entry.language}  {entry.word}: {entry.translation}" for entry in entries)
    written = [f"Wrote {len(entries):,} words to {output}. Correct it, then --import it."]
    _output(entries, as_json, lambda _: say_lines(written if output else lines))


@app.command()
def reindex(
    to: Annotated[
        str | None, Option(metavar="PATH|URL", help="Copy the study there instead.")
    ] = None,
    store: options.Store = None,
    study_name: options.StudyName = None,
    config: options.Config = None,
    settings: options.Settings = None,
    as_json: options.Json = False,
) -> None:
    """Rebuild the indices, or copy the study and its runs to another store.

    Example: weaksignal reindex --to http://localhost:9200 --study oxygen
    """
    from weaksignal.report import console

    study = study_from(config, settings, store=store, study=study_name)
    with console.progress_bars() as progress:
        done = weaksignal.reindex(study, to, progress=progress)
    message = (
        f"{'Copied' if to else 'Reindexed'} {done.documents:,} documents and {done.runs} run(s)."
    )
    _output(done, as_json, lambda _: console.say(message))


@app.command()
def kibana(
    url: Annotated[str, Option(help="Kibana's address.")] = "http://localhost:5601",
    space: Annotated[str | None, Option(metavar="ID", help="A Kibana space.")] = None,
    output: Annotated[Path | None, Option(metavar="FILE", help="Write NDJSON instead.")] = None,
    name: options.Name = None,
    store: options.Store = None,
    study_name: options.StudyName = None,
    config: options.Config = None,
) -> None:
    """Install the data views, saved searches and dashboard of a study on a cluster.

    Example: weaksignal kibana --url http://localhost:5601 --study oxygen
    """
    from weaksignal.report.console import say

    study = study_from(config, store=store, study=study_name, name=name)
    if output:
        output.write_text(weaksignal.kibana_objects(study), "utf-8")
        say(f"Wrote {output}. Import it in Kibana under Stack Management > Saved Objects.")
    else:
        say(f"The dashboard is at {weaksignal.install_kibana(study, url, space)}")


@app.command()
def init(
    path: Annotated[Path, Argument(metavar="[FILE]")] = options.STUDY_FILE,
    hypothesis: options.Hypothesis = None,
    services: Annotated[
        list[str] | None,
        Option("--search", metavar="SERVICE", help="openalex, arxiv, searxng or brave."),
    ] = None,
) -> None:
    """Write a commented study.toml, with queries proposed from the hypothesis.

    Example: weaksignal init --search openalex --hypothesis "Clinics will make oxygen."
    """
    from weaksignal.report.console import say

    weaksignal.init(path, hypothesis, services or ())
    say(f"Wrote {path}. Edit it, then run `weaksignal scan`.")
