"""What a store holds, where each document is held, and what one run has met of it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from hashlib import blake2b

from weaksignal.batches import batched
from weaksignal.indexer.stores import Store, Version
from weaksignal.indexer.stores.state import HOLDERS
from weaksignal.indexer.urls import doi_address
from weaksignal.model.places import ShortPlace, in_full

_QUALIFIER = re.compile(r"~[0-9a-f]{8}$")
_BATCH_DOCUMENTS = 1000


def family_of(name: str) -> str:
    """The id that a document came with: without its qualifier, and a DOI in one spelling."""
    plain = _QUALIFIER.sub("", name) if "~" in name else name
    return doi_address(plain) or plain


@lru_cache(maxsize=1000)
def _shared(origin: str, collected: str | None) -> tuple[str, str | None]:
    """One object serves all the rows of a file."""
    return origin, collected


class Catalogue:
    """A holder is a file or page in which a document stands, in this or an earlier version.

    There may be millions of documents. So the usual one, which has a single holder and shares
    neither its id nor its content, has no list, set or record of its own.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._digests: dict[str, str] = {}
        self._arrivals: dict[str, tuple[str, str | None]] = {}  # each one's origin and day
        for name, digest, origin, collected in store.all_versions():
            self._digests[name], self._arrivals[name] = digest, _shared(origin, collected)
        recorded: dict[str, dict[str, str]] = store.read_state(HOLDERS)
        # Only where they say more than the document's own origin and digest.
        self._holders = {name: recorded[name] for name in recorded if name in self._digests}
        self._unsaved = recorded.keys() - self._holders.keys()
        self._families: dict[str, list[str]] = {}  # unless its only member bears its name
        # These three only grow, so what they give is checked before it is used.
        self._first_with_digest: dict[str, str] = {}
        self._others_with_digest: dict[str, list[str]] = {}
        # With the place at which this run has met each, if it has.
        self._by_origin: dict[str, dict[str, ShortPlace | None]] = defaultdict(dict)
        self._first_places: dict[str, str] = {}  # of those that were met more than once
        for name in sorted(self._digests):
            if (family := family_of(name)) != name:
                self._families.setdefault(family, []).append(name)
            if name in self._holders:
                for origin, digest in self._holders[name].items():
                    self._list(name, origin, digest)
            else:
                self._list(name, self._arrivals[name][0], self._digests[name])
        for family, names in self._families.items():
            if self._heads_family(family):
                names[:] = sorted([family, *names])

    def __contains__(self, name: str | None) -> bool:
        return name in self._digests

    @property
    def is_empty(self) -> bool:
        return not self._digests

    @property
    def origins(self) -> list[str]:
        return list(self._by_origin)

    def version(self, name: str) -> Version | None:
        return Version(self._digests[name], *self._arrivals[name]) if name in self else None

    def digest_of(self, name: str) -> str:
        return self._digests[name]

    def origin_of(self, name: str) -> str:
        return self._arrivals[name][0]

    def holders(self, name: str) -> Mapping[str, str]:
        """The digest of the version that each holds."""
        return self._holders.get(name) or self._own_holder(name)

    def family(self, name: str) -> list[str]:
        """The documents that came with this id."""
        family = family_of(name)
        return self._families.get(family) or ([family] if self._heads_family(family) else [])

    def with_digest(self, digest: str) -> list[str]:
        first = self._first_with_digest.get(digest)
        return [] if first is None else [first, *self._others_with_digest.get(digest, ())]

    def held_as(self, given_id: str, origin: str, digest: str) -> str | None:
        """The document that stands there with this id and content, if that is beyond doubt."""
        name = self._first_with_digest.get(digest)
        if name != given_id or digest in self._others_with_digest:
            family = family_of(given_id)
            names = {name for name in self.with_digest(digest) if family_of(name) == family}
            name = names.pop() if len(names) == 1 else None
        return name if name and self.digest_in(origin, name) == digest else None

    def digest_in(self, origin: str, name: str) -> str | None:
        """Of the version that stands there, if any does."""
        if holders := self._holders.get(name):
            return holders.get(origin)
        arrival = self._arrivals.get(name)
        return self._digests[name] if arrival and arrival[0] == origin else None

    def held_by(self, origin: str) -> Iterator[str]:
        return (name for name in self._by_origin.get(origin, ()) if origin in self.holders(name))

    def has_met(self, name: str, origin: str) -> bool:
        """Whether this run has found it there."""
        return origin in self._by_origin and self._by_origin[origin].get(name) is not None

    def met_in(self, origin: str) -> list[str]:
        places = self._by_origin.get(origin, {})
        return [name for name, place in places.items() if place is not None]

    def awaited_in(self, origin: str) -> list[str]:
        """They stood there, and this run has not found them there yet."""
        places = self._by_origin.get(origin, {})
        return [n for n, place in places.items() if place is None and origin in self.holders(n)]

    def free_id(self, wanted: str, digest: str) -> str:
        """The qualifier follows from the content, and not from the order of reading."""
        name = wanted
        while name in self:
            name = f"{wanted}~{digest[:8]}"
            digest = blake2b(digest.encode()).hexdigest()
        return name

    def hold(self, name: str, origin: str, digest: str) -> None:
        if (holders := self.holders(name)).get(origin) != digest:
            self._list(name, origin, digest)
            self._set_holders(name, {**holders, origin: digest})

    def meet(self, name: str, origin: str, place: ShortPlace) -> str | None:
        """In one of its holders. Returns where this run has met it before, if it has."""
        places = self._by_origin[origin]
        is_first_here = places[name] is None
        earlier = self._first_place(name) if name in self._holders or not is_first_here else None
        if is_first_here:
            places[name] = place
            if earlier:
                self._first_places[name] = earlier
        return earlier

    def release(self, name: str, origins: Iterable[str]) -> None:
        """These hold it no longer. Another holder must remain."""
        if left := set(origins):
            holders = self.holders(name)
            self._set_holders(name, {key: holders[key] for key in holders if key not in left})

    def put(self, name: str, version: Version) -> None:
        others = self.holders(name)
        if name not in self and ((family := family_of(name)) != name or family in self._families):
            self._families[family] = [*self.family(name), name]
        self._set_version(name, version)
        if others:
            self._set_holders(name, {**others, version.origin: version.digest})

    def take_back(self, name: str, origin: str, stored: Version | None) -> None:
        """What was `put` from there has not been stored; the store has this instead."""
        self._by_origin[origin][name] = None
        self._first_places.pop(name, None)
        holders = {key: digest for key, digest in self.holders(name).items() if key != origin}
        if stored:
            self._set_version(name, stored)
            self._set_holders(name, holders | {stored.origin: stored.digest})
        elif name in self:
            del self._digests[name], self._arrivals[name]
            self._holders.pop(name, None)
            if name in (family := self._families.get(family_of(name), [])):
                family.remove(name)

    def save(self, unstored: Iterable[str] = ()) -> None:
        """Never of a version that is not stored yet: after a kill it would pass for known."""
        names = self._unsaved.difference(unstored)
        self._unsaved -= names
        changes = {name: self._holders.get(name) for name in names}
        moved = [
            name
            for name, holders in changes.items()
            if holders and self.origin_of(name) not in holders
        ]
        for batch in batched(moved, _BATCH_DOCUMENTS):
            self._move(batch)
        for name in names:
            if changes[name] == self._own_holder(name):
                changes[name] = None
                del self._holders[name]
        self._store.write_state(HOLDERS, changes)

    def _heads_family(self, name: str) -> bool:
        return name in self._digests and family_of(name) == name

    def _own_holder(self, name: str) -> dict[str, str]:
        arrival = self._arrivals.get(name)
        return {arrival[0]: self._digests[name]} if arrival else {}

    def _first_place(self, name: str) -> str | None:
        if name in self._first_places:
            return self._first_places[name]
        for origin in self.holders(name):
            if (place := self._by_origin[origin].get(name)) is not None:
                return in_full(place, origin)
        return None

    def _move(self, names: list[str]) -> None:
        for name in names:
            self._arrivals[name] = _shared(min(self._holders[name]), self._arrivals[name][1])
        with self._store.exclusive():
            self._store.add(
                [
                    replace(document, reference=replace(document.reference, origin=origin))
                    for document in self._store.documents(names)
                    for origin in [self.origin_of(document.reference.id)]
                ]
            )

    def _set_version(self, name: str, version: Version) -> None:
        self._digests[name] = version.digest
        self._arrivals[name] = _shared(version.origin, version.collected)
        self._list(name, version.origin, version.digest)

    def _list(self, name: str, origin: str, digest: str) -> None:
        self._by_origin[origin].setdefault(name, None)
        if self._first_with_digest.setdefault(digest, name) != name:
            others = self._others_with_digest.setdefault(digest, [])
            if others[-1:] != [name]:
                others.append(name)

    def _set_holders(self, name: str, holders: dict[str, str]) -> None:
        self._holders[name] = holders
        self._unsaved.add(name)
