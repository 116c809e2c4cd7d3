"""`weaksignal digest`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import weaksignal
from weaksignal.commands import options
from weaksignal.commands.options import output_of, takes_study


@takes_study("--as", "--set")
def digest(
    study: "weaksignal.Study",
    output: Annotated[
        Path | None, Argument(metavar="[FILE]", help="A .md, .html or .json file to write.")
    ] = None,
    peek: Annotated[
        bool, Option("--peek", help="Only look: the next digest will have the same news.")
    ] = False,
    last: Annotated[bool, Option("--last", help="Read the last digest again.")] = False,
    send: Annotated[
        bool,
        Option("--send", help="Mail it, or post it to a webhook, with any that failed before."),
    ] = False,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Say what has happened since the last digest.

    Example: weaksignal digest --send
    """
    from weaksignal.report.console import say, warn
    from weaksignal.report.terminal_digest import print_digest

    result = weaksignal.digest(study, output, peek=peek, last=last, send=send, force=force)
    output_of(result, as_json, (lambda _: say(f"Wrote {output}")) if output else print_digest)
    if send:
        warn(f"Sent to {', '.join(result.sent_to)}." if result.sent_to else "Nothing to send.")
