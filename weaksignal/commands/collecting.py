"""Commands that change which documents a study holds."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import weaksignal
from weaksignal.commands import options
from weaksignal.commands.options import output_of, study_from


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
    output_of(indexed, as_json, terminal.print_indexed)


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
    output_of({"removed": removed}, as_json, lambda _: say(message))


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
    output_of(done, as_json, lambda _: console.say(message))
