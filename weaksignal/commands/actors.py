"""`weaksignal actors`."""

from typing import Annotated

from typer import Argument

import weaksignal
from weaksignal.commands import options
from weaksignal.commands.options import output_of, takes_study


@takes_study("--as")
def actors(
    study: "weaksignal.Study",
    signal: Annotated[
        str | None,
        Argument(metavar="[SIGNAL]", help="A signal's id, such as s3. Default: the shortlist."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Show who was first in a signal, who is most active, and who has just entered.

    Example: weaksignal actors s3
    """
    from weaksignal.report.terminal_actors import print_actors, print_by_signal

    def print_shortlist(found: list["weaksignal.Actor"]) -> None:
        print_by_signal(found, {p.id: p.name for p in weaksignal.latest_run(study).patterns})

    found = weaksignal.actors(study, signal)
    options.warn_if_outdated(study)
    output_of(found, as_json, print_actors if signal else print_shortlist)
