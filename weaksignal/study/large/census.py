"""What has been counted of a large study: each document's fate, and each signal's documents."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from pydantic_core import from_json, to_json

from weaksignal.analysis.actors.directory import Directory
from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.describe.assignments import Assigner
from weaksignal.analysis.large.groups import Groups
from weaksignal.analysis.large.roster import Roster, places_among
from weaksignal.analysis.prepare.selection import NO_TERMS, OFF_TOPIC, REPEATED, REPRINT
from weaksignal.indexer.stores.details import RunDetails, pages_of
from weaksignal.model.contents import Page
from weaksignal.model.corpus import Integers, Mask, Matrix
from weaksignal.model.documents import Skip
from weaksignal.model.records import Assignment, Run
from weaksignal.study.large.ledger import packed, packed_arrays, unpacked, unpacked_arrays
from weaksignal.study.preparation import UNTRANSLATED
from weaksignal.study.removing import details_without

# A document's fate is stored as its place here, so a new one goes last.
_FATES = ("not read yet", "analysed", NO_TERMS, REPRINT, REPEATED, OFF_TOPIC, UNTRANSLATED)
_PENDING, _ANALYSED = range(2)
_ROLE = np.dtype([("document", "<u8"), ("actor", "<i4"), ("role", "i1")])
# A signal with no more documents is sorted as a whole. A larger one is in order batch by batch.
_SORTED_UP_TO = 1000


@dataclass
class Holding:
    """One signal's documents."""

    members: Integers = field(default_factory=lambda: np.zeros(0, np.int32))  # as in the pages
    pages: list[Page] = field(default_factory=list)
    new_pages: list[Page] = field(default_factory=list)  # of the rows that are not yet published
    reprints: list[str] = field(default_factory=list)
    passages: dict[str, tuple[int, int]] = field(default_factory=dict)
    roles: list[np.ndarray] = field(default_factory=lambda: [np.zeros(0, _ROLE)])


class Actors:
    """Each keeps the name that it had when it was first met."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self.keys, self._names = list(names), list(names.values())
        self._numbers = {key: number for number, key in enumerate(self.keys)}
        self.name = self._names.__getitem__

    def numbers(self, directory: Directory, actors: Integers) -> Integers:
        distinct, places = np.unique(actors, return_inverse=True)
        for actor in distinct.tolist():
            if (key := directory.keys[actor]) not in self._numbers:
                self._numbers[key] = len(self.keys)
                self.keys.append(key)
                self._names.append(directory.name(actor))
        return np.array([self._numbers[directory.keys[a]] for a in distinct.tolist()], int)[places]

    def as_json(self) -> bytes:
        return to_json(dict(zip(self.keys, self._names, strict=True)))


class Census:
    def __init__(self, roster: Roster, groups: Groups, earlier: RunDetails) -> None:
        """It is empty until it is resumed. Its new pages wait beside those of the `earlier` run."""
        self._roster, self._earlier, self.pages = roster, earlier, earlier.pages
        self._situations = groups.situations(roster.keys)
        self._fates = np.full(len(roster), _PENDING, np.int8)
        self._left_out: list[Page] = []
        self.is_searched = np.zeros(len(roster), bool)  # it was there when the sample was drawn
        self.holdings: dict[str, Holding] = {}
        self.actors = Actors({})
        self.is_resumed = False
        self.resumed: set[str] = set()  # the signals whose published rows still hold...
        self.stale: set[str] = set()  # ...but for these documents

    @property
    def is_pending(self) -> Mask:
        return np.asarray(self._fates == _PENDING)

    @property
    def is_analysed(self) -> Mask:
        return np.asarray(self._fates == _ANALYSED)

    @property
    def is_reprint(self) -> Mask:
        return np.asarray(self._fates == _FATES.index(REPRINT))

    @property
    def left_out(self) -> Counter[str]:
        counts = zip(_FATES, np.bincount(self._fates, minlength=len(_FATES)).tolist(), strict=True)
        return +Counter(dict(list(counts)[_ANALYSED + 1 :]))

    def turnover(self) -> int:
        """How many documents have come, changed or gone since the earlier run."""
        known = unpacked_arrays(self._earlier, "documents")["situations"]
        same = int((places_among(known, self._situations) >= 0).sum())
        return max(len(known), len(self._roster)) - same

    def resume(self, run: Run, signals: Collection[str]) -> None:
        """Take over what the earlier run has counted of documents that are as they were."""
        roster, known = self._roster, unpacked_arrays(self._earlier, "documents")
        places = places_among(known["situations"], self._situations)
        places[roster.rows(self._earlier.contents.withdrawn)] = -1
        is_kept = places >= 0
        self._fates[is_kept] = known["fates"][places[is_kept]]
        self.is_searched[is_kept] = known["is_searched"][places[is_kept]]
        self.is_resumed, details = True, self._earlier
        if is_kept.sum() < len(known["situations"]):
            self.stale = set(roster.named(np.flatnonzero(~is_kept)))
            details = details_without(run, details, self.stale)
        self._left_out = list(details.contents.left_out)
        self.actors = Actors(from_json(unpacked(details, "actors")))
        roles, pending = unpacked_arrays(details, "roles"), roster.keys[~is_kept]
        for pattern in (each for each in run.patterns if each.id in signals):
            members, cast = roster.rows(pattern.documents), roles[pattern.id]
            self.resumed.add(pattern.id)
            self.holdings[pattern.id] = Holding(
                members=members[is_kept[members]],
                pages=list(details.contents.signals.get(pattern.id, ())),
                reprints=[name for name in pattern.reprints if name not in self.stale],
                passages={n: span for n, span in pattern.passages.items() if n not in self.stale},
                roles=[cast[places_among(pending, cast["document"]) < 0]],
            )

    def renew(self, signals: Collection[str]) -> None:
        """These have no documents yet."""
        self.holdings |= {signal: Holding() for signal in signals}
        self.resumed.difference_update(signals)

    def note_fates(self, rows: Integers, left_out: Sequence[Skip]) -> None:
        """Of those rows that are pending. The others are analysed unless they are `left_out`."""
        rows, row_of = rows[self._fates[rows] == _PENDING], self._roster.row_of
        pending = set(rows.tolist())
        left_out = [skip for skip in left_out if row_of[skip.place] in pending]
        self._fates[rows] = _ANALYSED
        for skip in left_out:
            self._fates[row_of[skip.place]] = _FATES.index(skip.reason)
        self._left_out += self._paged(left_out)

    def add(
        self, batch: Analysed, assigner: Assigner, assignments: Mapping[str, Sequence[Assignment]]
    ) -> None:
        """By signal, the assignments that the `assigner` has made."""
        rows, directory = self._roster.rows(batch.ids), Directory(batch)
        for signal, assigned in assignments.items():
            holding, members = self.holdings[signal], assigner.themes[signal].members
            sentences, _ = assigner.best[signal]
            # The first rows stay in memory, where a study of one sample need not parse them again.
            pages = self._paged(assigned) if holding.pages else self.pages.add(assigned)
            holding.members = np.append(holding.members, rows[members])
            holding.pages += pages
            holding.new_pages += pages
            holding.reprints += [name for row in assigned for name in row.reprints]
            holding.passages |= batch.passages_around(members, sentences)
            parts = directory.roles_at(sentences).tocoo()
            cast = np.empty(parts.nnz, _ROLE)
            cast["document"] = self._roster.keys[rows[members][parts.row]]
            cast["actor"], cast["role"] = self.actors.numbers(directory, parts.col), parts.data
            holding.roles.append(cast)

    def sort_small_signals(self) -> None:
        for holding in self.holdings.values():
            is_mixed = holding.new_pages and len(holding.pages) > 1
            if is_mixed and len(holding.members) <= _SORTED_UP_TO:
                rows = sorted(self.pages.rows(holding.pages, Assignment), key=lambda r: -r.impact)
                holding.members = self._roster.rows(row.document.id for row in rows)
                holding.pages = self._paged(rows)

    def roles_in(self, signal: str) -> Matrix:
        """Its members by actors."""
        members, cast = self.holdings[signal].members, np.concatenate(self.holdings[signal].roles)
        places = places_among(self._roster.keys[members], cast["document"])
        cast, shape = cast[places >= 0], (len(members), max(len(self.actors.keys), 1))
        return Matrix((cast["role"], (places[places >= 0], cast["actor"])), shape)

    def details(self, signals: Sequence[str], ledger: Mapping[str, list[Page]]) -> RunDetails:
        """Of a run with these signals, and these other entries in its ledger."""
        kept = {signal: self.holdings[signal] for signal in signals}
        documents: dict[str, np.ndarray] = {
            "situations": self._situations,
            "fates": self._fates,
            "is_searched": self.is_searched,
        }
        roles = {signal: np.concatenate(kept[signal].roles) for signal in sorted(kept)}
        own = {
            "documents": packed_arrays(self.pages, documents),
            "roles": packed_arrays(self.pages, roles),
            "actors": packed(self.pages, self.actors.as_json()),
        }
        return self._earlier.changed(
            signals={signal: held.pages for signal, held in kept.items() if held.pages},
            left_out=self._left_out,
            ledger={**ledger, **own},
            withdrawn=[],
        )

    def _paged(self, rows: Sequence[Assignment] | Sequence[Skip]) -> list[Page]:
        return [self.pages.add_text(*page) for page in pages_of(rows)]
