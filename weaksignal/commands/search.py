"""`weaksignal search`."""

from typing import Annotated, Literal

from typer import Argument, Option

import weaksignal
from weaksignal.commands import options
from weaksignal.commands.options import output_of, takes_study


@takes_study("--as")
def search(
    study: "weaksignal.Study",
    query: Annotated[
        str, Argument(metavar="[QUERY]", help='Words, "a phrase", (this OR that), NOT unwanted.')
    ] = "",
    signal: Annotated[
        str | None, Option(metavar="ID", help="Only this signal's documents.")
    ] = None,
    signal_class: Annotated[
        Literal["weak", "strong", "faint", "known", "noise"] | None,
        Option("--class", help="Only documents in a signal of this class."),
    ] = None,
    language: Annotated[str | None, Option(metavar="CODE", help="Such as de.")] = None,
    source: Annotated[str | None, Option(metavar="NAME", help="A source or a site.")] = None,
    since: Annotated[
        str | None, Option(metavar="DATE", help="From this year, month or day.")
    ] = None,
    until: Annotated[str | None, Option(metavar="DATE", help="Up to the end of this one.")] = None,
    limit: Annotated[int, Option(help="The most documents to show.")] = 10,
    page: Annotated[int | None, Option(metavar="N", help="Which page of them. Default: 1.")] = None,
    trend: Annotated[bool, Option("--trend", help="Add the matches' share by period.")] = False,
    period: Annotated[
        Literal["year", "quarter", "month", "week", "day"] | None,
        Option(help="The periods of that trend."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Search the documents, tagged with their signals.

    Example: weaksignal search zeolite --class weak --language de
    """
    from weaksignal.report import terminal_search

    found = weaksignal.search_page(
        study,
        query,
        signal=signal,
        signal_class=signal_class,
        language=language,
        source=source,
        since=since,
        until=until,
        limit=limit,
        page=1 if page is None else page,
        trend=trend,
        period=period,
    )
    # Scripts rely on a plain search's JSON being the list of hits.
    result = found if page or trend or period else found.hits
    output_of(result, as_json, lambda _: terminal_search.print_search(found))
