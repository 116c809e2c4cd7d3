"""`weaksignal show`."""

from typing import Annotated

from typer import Option

import weaksignal
from weaksignal.commands import options
from weaksignal.commands.options import output_of, takes_study


@takes_study("--as")
def show(
    study: "weaksignal.Study",
    signal: options.Signal,
    every: Annotated[
        bool, Option("--all", help="Quote every document, not the best five.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Show one signal: its terms, evidence, languages and sources.

    Example: weaksignal show s3
    """
    from weaksignal.report import terminal

    pattern = weaksignal.show(study, signal)
    if every:
        pattern = pattern.model_copy(
            update={"evidence": weaksignal.list_assignments(study, signal)}
        )
    options.warn_if_outdated(study)
    output_of(
        pattern,
        as_json,
        lambda found: terminal.print_signal(found, weaksignal.list_statements(study)),
    )
