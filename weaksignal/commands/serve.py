"""`weaksignal serve`."""

import signal
import sys
from typing import Annotated

from typer import Option

import weaksignal
from weaksignal.commands import options
from weaksignal.commands.options import takes_study


@takes_study("--as", "--set", loaded=False)
def serve(
    study: options.Described,
    port: Annotated[
        int | None, Option(metavar="N", help="Default: 8740, or any other if that is taken.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Open the workbench, to do the whole routine in a browser.

    Example: weaksignal serve --port 8800
    """
    from weaksignal.report.console import say

    def announce(address: str) -> None:
        options.output_of(
            {"url": address},
            as_json,
            lambda _: say("The workbench is at this address until you press Ctrl-C:", address),
        )
        sys.stdout.flush()

    # So that a service manager, like Ctrl-C, lets it stop its jobs and delete its downloads.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    weaksignal.serve(
        study.file or options.STUDY_FILE, study.overrides, port=port, on_ready=announce
    )
