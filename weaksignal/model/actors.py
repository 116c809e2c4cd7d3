"""The organisations and publishers in a signal's documents."""

from collections.abc import Sequence
from typing import Literal

from weaksignal.model.record import Record

# An institution is an author's affiliation or a patent's applicant. A publisher is a site or a
# newspaper. An organisation is named if the text mentions it.
Role = Literal["institution", "named", "publisher"]
Standing = Literal["first", "most active", "just entered"]
STANDINGS: tuple[Standing, ...] = ("first", "most active", "just entered")


class Actor(Record):
    """One organisation or publisher in one signal."""

    signal: str
    name: str
    roles: list[Role]  # the commonest first
    standings: list[Standing]  # why it is listed
    documents: list[str]  # of the signal, the earliest first
    documents_now: int | None  # in the latest period, where dates allow
    since: str | None  # the date of the earliest

    @property
    def only_publishes(self) -> bool:
        """Publishers are ranked apart, or they would crowd out those who act."""
        return self.roles == ["publisher"]


def by_standing(actors: Sequence[Actor]) -> dict[Standing, list[Actor]]:
    """Publishers are given only where no organisation has that standing."""
    holders = {standing: [a for a in actors if standing in a.standings] for standing in STANDINGS}
    return {
        standing: [actor for actor in every if not actor.only_publishes] or every
        for standing, every in holders.items()
        if every
    }
