"""`weaksignal list`."""

from typing import Annotated, Literal

from typer import Argument

import weaksignal
from weaksignal.commands import options
from weaksignal.commands.options import output_of, takes_study


@takes_study("--as")
def list_(
    study: "weaksignal.Study",
    what: Annotated[Literal["signals", "runs", "sources", "skipped", "urls"], Argument()],
    as_json: options.Json = False,
) -> None:
    """List signals, runs, sources, what was skipped and why, or the outcome of each URL.

    Example: weaksignal list skipped
    """
    from weaksignal.report import terminal, terminal_runs

    if what == "signals":
        run = weaksignal.latest_run(study)
        options.warn_if_outdated(study)
        output_of(run.patterns, as_json, lambda _: terminal_runs.print_patterns(run))
    elif what == "runs":
        output_of(weaksignal.list_runs(study), as_json, terminal.print_runs)
    elif what == "urls":
        output_of(weaksignal.list_urls(study), as_json, terminal.print_visits)
    elif what == "sources":
        output_of(weaksignal.list_sources(study), as_json, terminal.print_sources)
    else:
        output_of(weaksignal.list_skipped(study), as_json, terminal.print_skipped)
