"""Who is behind signals, as an analyst reads it in a terminal."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from weaksignal.model.actors import Actor, Standing, by_standing
from weaksignal.report.console import say, table

_NONE = (
    "The latest run lists no organisation or publisher. If an earlier version made it, run "
    "`weaksignal analyze`."
)
_NAMED_IN_A_LINE = 4


def print_actors(actors: Sequence[Actor]) -> None:
    """Of one signal."""
    rows = (
        [
            a.name,
            ", ".join(a.roles),
            len(a.documents),
            a.documents_now,
            a.since,
            ", ".join(a.standings),
        ]
        for a in actors
    )
    say(table(["Actor", "Role", ">Docs", ">Now", "Since", ""], rows) if actors else _NONE)


def print_by_signal(actors: Sequence[Actor], names: Mapping[str, str]) -> None:
    if not actors:
        say(_NONE)
    for signal, group in groupby(actors, key=lambda actor: actor.signal):
        say(f"{signal}  {names.get(signal, '')}", style="bold")
        for standing, holders in by_standing(list(group)).items():
            named = [_brief(actor, standing) for actor in holders[:_NAMED_IN_A_LINE]]
            say(f"  {standing.capitalize()}: {', '.join(named)}")


def _brief(actor: Actor, standing: Standing) -> str:
    return f"{actor.name} ({actor.since if standing == 'first' else len(actor.documents)})"
