"""Which stored document, if any, a reading is."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, islice
from string import digits
from typing import Literal

from weaksignal.indexer.likeness import Comparison, Lookalikes, Template, Wording, overlap
from weaksignal.indexer.stores import Store
from weaksignal.indexer.urls import doi_address
from weaksignal.model.documents import RawDocument
from weaksignal.settings import is_url
from weaksignal.study.catalogue import Catalogue, family_of
from weaksignal.study.origins import file_of, has_vanished

# The most documents that a reading is compared with. An id that more have says little.
_FEW = 5
# Enough to show what a tenth of a file's documents say.
_TEMPLATE_SAMPLE = 60
# Fewer changed rows are edits, even in a file that has no others.
_LEAST_STRANGERS = 3


@dataclass(frozen=True, slots=True)
class Verdict:
    raw: RawDocument
    digest: str
    # A known reading has been met before. A copy is a version that does not replace the stored one.
    kind: Literal["known", "new", "version", "copy", "shorter copy"]
    id: str


class Recogniser:
    """Comparing texts waits until all is read: only then is it plain which rows have left."""

    def __init__(
        self, store: Store, catalogue: Catalogue, unstored: Mapping[str, Verdict], files: Set[str]
    ) -> None:
        self._store, self._catalogue, self._unstored = store, catalogue, unstored
        self._files = files  # those that this run reads
        self._earlier_origins = set(catalogue.origins)
        self._has_vanished = cache(has_vanished)
        self._former_names: dict[str, set[str]] = defaultdict(set)
        self._known: Counter[str] = Counter()
        self._strangers: Counter[str] = Counter()
        self._templates: dict[str, Template] = {}
        self._lookalikes: dict[str, Lookalikes] = {}
        self._fetched: dict[str, Wording] = {}
        self.stand_ins: set[str] = set()  # summaries and walls, stored in their pages' stead

    def before_reading(self, given_id: str, origin: str, digest: str) -> str | None:
        """The document that `at_first_sight` is sure to take such a reading for."""
        name = self._catalogue.held_as(given_id, origin, digest)
        return name or self._renamed(given_id, origin, digest)

    def count_as_known(self, origin: str, rows: int) -> None:
        """Those that were recognised before they were read."""
        self._known[origin] += rows

    def at_first_sight(self, raw: RawDocument) -> Verdict | None:
        """For what is plainly known or plainly new."""
        raw = self._at_usual_address(raw)
        about, content = raw.reference, raw.digest
        family = self._catalogue.family(about.id)
        name = self._known_as(raw, content, family)
        if name := name or self._renamed(about.id, about.origin, content):
            self._known[about.origin] += 1
            return Verdict(raw, content, "known", name)
        if family or self._may_have_another_id(raw, content):
            return None
        return Verdict(raw, content, "new", about.id)

    def as_moved(self, raw: RawDocument) -> Verdict | None:
        """For what has only another name or row number than before."""
        origin, content = raw.reference.origin, raw.digest
        for name in self._catalogue.with_digest(content):
            holders = self._catalogue.holders(name)
            former = [key for key in self._left_by(name, origin) if holders[key] == content]
            if former and not self._catalogue.has_met(name, origin):
                self._known[origin] += 1
                return Verdict(raw, content, "known", name)
        self._strangers[origin] += 1
        return None

    def by_comparison(self, raws: Sequence[RawDocument]) -> Iterator[Verdict]:
        """Each verdict must be entered in the catalogue before the next is asked for."""
        families = (self._catalogue.family(raw.reference.id) for raw in raws)
        names = {name for family in families if len(family) <= _FEW for name in family}
        self._fetched = {one.about.id: one for one in self._wordings(names)}
        for raw in raws:
            verdict = self.at_first_sight(raw) or self._compared(self._at_usual_address(raw))
            if verdict.kind == "version":
                self._fetched.pop(verdict.id, None)
            yield verdict

    def former_holders(self, verdict: Verdict) -> list[str]:
        """Where a document stood before it came to this origin. Ask before it is met there."""
        origin, holders = verdict.raw.reference.origin, self._catalogue.holders(verdict.id)
        if origin in holders:
            return []
        former = [key for key in holders if self._has_vanished(key)]
        if verdict.raw.named_by == "path":
            former = self._left_by(verdict.id, origin)
        self._former_names[origin].update(former)
        return former

    def _known_as(self, raw: RawDocument, content: str, family: list[str]) -> str | None:
        catalogue, about = self._catalogue, raw.reference
        same = catalogue.with_digest(content)
        if len(same) < len(family):
            family = [name for name in same if family_of(name) == family_of(about.id)]
        # An id that is made of the content adds nothing to it.
        for name in chain(family, same if raw.named_by in ("accession", "url", "text") else ()):
            holders = catalogue.holders(name)
            if not holders:
                continue
            versions = [holders[about.origin]] if about.origin in holders else holders.values()
            if content in versions or content == catalogue.digest_of(name):
                return name
        return None

    def _renamed(self, given_id: str, origin: str, content: str) -> str | None:
        """A whole file that an earlier run has followed here. Its id is the path that it had."""
        catalogue = self._catalogue
        if given_id != origin or catalogue.family(given_id):
            return None
        same = catalogue.with_digest(content)
        held = {name for name in same if catalogue.digest_in(origin, name) == content}
        names = [name for name in held if self._has_vanished(family_of(name))]
        return names[0] if len(held) == len(names) == 1 else None

    def _may_have_another_id(self, raw: RawDocument, content: str) -> bool:
        """An id that is a path or a hash changes easily. Of the others, only row numbers do."""
        about, same = raw.reference, self._catalogue.with_digest(content)
        if raw.named_by != "id":
            return bool(about.origin in self._earlier_origins or same or self._vanished)
        return any(
            self._left_by(name, about.origin)
            for name in same[:_FEW]
            if family_of(name).rstrip(digits) == about.id.rstrip(digits)
        )

    def _at_usual_address(self, raw: RawDocument) -> RawDocument:
        """A page whose canonical link has once been disbelieved keeps its own address."""
        return raw.at_own_address() if raw.address in self._catalogue else raw

    def _compared(self, raw: RawDocument) -> Verdict:
        about, content, new = raw.reference, raw.digest, Wording.of(raw)
        family = self._catalogue.family(about.id)
        relatives = [self._comparison(name, new) for name in family] if len(family) <= _FEW else []
        if raw.address and family and not any(self._awaits(n, about.origin) for n in family):
            # Many sites name one canonical address for all their pages.
            if twin := next((pair for pair in relatives if pair.adds_nothing()), None):
                return Verdict(raw, content, "copy", twin.old.about.id)
            return self._compared(raw.at_own_address())
        matches = [pair for pair in relatives if self._is_version(raw, pair)]
        if not matches and (raw.named_by != "id" or len(family) > _FEW):
            pairs = (self._comparison(name, new) for name in self._orphans_like(raw, new))
            matches = [pair for pair in pairs if self._is_orphan_version(raw, pair)]
        if not matches:
            return Verdict(raw, content, "new", self._catalogue.free_id(about.id, content))
        best = max(
            matches,
            key=lambda pair: (
                self._awaits(pair.old.about.id, about.origin),
                overlap(pair.old, new),
            ),
        )
        name = best.old.about.id
        if self._catalogue.has_met(name, about.origin):
            return Verdict(raw, content, "copy", name)
        # Only the analyst's edit of a file may cut a text short.
        is_edited = raw.named_by == "path" or (
            self._awaits(name, about.origin) and file_of(about.origin) in self._files
        )
        if best.is_much_shorter() and not is_edited:
            return Verdict(raw, content, "shorter copy", name)
        return Verdict(raw, content, "version", name)

    def _is_version(self, raw: RawDocument, pair: Comparison) -> bool:
        """Of a document that came with the same id."""
        name, origin = pair.old.about.id, raw.reference.origin
        in_one_file = self._catalogue.has_met(name, origin)
        if doi_address(raw.reference.id):
            return pair.is_same_paper(in_one_file=in_one_file)
        if in_one_file:
            return False
        if raw.named_by == "text":
            is_candidate = pair.old.phrases == pair.new.phrases or self._awaits(name, origin)
            return is_candidate and pair.is_version_by_text()
        if raw.named_by == "path" and not self._left_by(name, origin):
            return False  # that document lives on under another name
        is_same_page = is_url(origin) and raw.named_by == "url" and self._awaits(name, origin)
        is_stand_in = name in self.stand_ins and pair.old.length < pair.new.length
        if is_same_page and (is_stand_in or pair.is_rewritten_page()):
            return True
        return pair.is_version_by_id(is_id_the_url=raw.named_by == "url")

    def _is_orphan_version(self, raw: RawDocument, pair: Comparison) -> bool:
        name = pair.old.about.id
        if family_of(name) == family_of(raw.reference.id):
            return self._is_version(raw, pair)
        if pair.old.about.file == raw.reference.origin != raw.place:
            return False  # one article is no version of the whole file
        if raw.place == raw.reference.origin and self._awaits(name, raw.place):
            # The same file or page, stored under a name that it had before.
            is_rewritten = is_url(raw.place) and pair.is_rewritten_page()
            return is_rewritten or pair.is_version_by_id(is_id_the_url=True)
        return raw.named_by != "id" and pair.is_version_by_text()

    def _orphans_like(self, raw: RawDocument, new: Wording) -> list[str]:
        """Documents that have left this origin, or a file that it may be under a new name."""
        origin = raw.reference.origin
        pools = [(key, [key]) for key in sorted({origin, *self._former_names[origin]})]
        if file_of(origin) in self._files:
            pools.append(("", self._small_vanished))
        found: list[str] = []
        for key, origins in pools:
            if key not in self._lookalikes:
                self._lookalikes[key] = self._sketched(origins)
            names = self._lookalikes[key].of(new)
            found += islice((name for name in names if self._left_by(name, origin)), _FEW)
        return [name for name in dict.fromkeys(found) if not self._catalogue.has_met(name, origin)]

    def _sketched(self, origins: Iterable[str]) -> Lookalikes:
        lookalikes = Lookalikes()
        orphans = [name for origin in origins for name in self._catalogue.awaited_in(origin)]
        for wording in self._wordings(orphans):
            lookalikes.add(wording, self._template(wording.about.origin))
        return lookalikes

    def _awaits(self, name: str, origin: str) -> bool:
        """It stood there, and this run has not found it there yet."""
        return origin in self._catalogue.holders(name) and not self._catalogue.has_met(name, origin)

    def _left_by(self, name: str, reader: str) -> list[str]:
        """Those of its holders in which it is no longer to be found as it was."""
        return [
            key
            for key in self._catalogue.holders(name)
            if self._awaits(name, key)
            and (key == reader or file_of(key) in self._files or self._has_vanished(key))
        ]

    def _comparison(self, name: str, new: Wording) -> Comparison:
        origin = new.about.origin
        old = self._wording(name)
        known, strangers = self._known[origin], self._strangers[origin]
        return Comparison(
            old,
            new,
            self._template(old.about.origin),
            is_among_strangers=strangers >= max(_LEAST_STRANGERS, known + 1),
            is_among_unchanged=known > strangers and self._awaits(name, origin),
        )

    def _wording(self, name: str) -> Wording:
        found = self._fetched.get(name) or next(self._wordings([name]), None)
        return found or Wording.of_nothing(name)  # another command has just removed it

    def _wordings(self, names: Collection[str]) -> Iterator[Wording]:
        """Of the latest versions, some of which are still on their way to the store."""
        for name in filter(self._unstored.__contains__, names):
            yield Wording.of(self._unstored[name].raw).named(name)
        stored = [name for name in names if name not in self._unstored]
        yield from map(Wording.of, self._store.documents(stored))

    def _template(self, origin: str) -> Template:
        """Of a file's rows; or, where it is one document, of its folder's or site's."""
        names = list(islice(self._catalogue.held_by(origin), 2))
        group = origin if len(names) > 1 else _parent(origin)
        if group not in self._templates:
            origins = [origin] if group == origin else self._by_parent.get(group, [])
            members = list(chain.from_iterable(map(self._catalogue.held_by, origins)))
            sample = members[:: 1 + len(members) // _TEMPLATE_SAMPLE]
            self._templates[group] = Template.of(list(self._wordings(sample)))
        return self._templates[group]

    @cached_property
    def _by_parent(self) -> dict[str, list[str]]:
        children = defaultdict(list)
        for origin in self._catalogue.origins:
            children[_parent(origin)].append(origin)
        return children

    @cached_property
    def _vanished(self) -> list[str]:
        return sorted(filter(self._has_vanished, self._earlier_origins - self._files))

    @cached_property
    def _small_vanished(self) -> list[str]:
        """A larger file shows its new name by its unchanged rows."""
        held_by = self._catalogue.held_by
        return [key for key in self._vanished if not any(islice(held_by(key), _FEW, None))]


def _parent(origin: str) -> str:
    return origin.replace("\\", "/").rstrip("/").rpartition("/")[0]
