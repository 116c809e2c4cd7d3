"""Which actors each analysed passage has. All spellings of one actor share one number."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy.sparse import csr_array

from weaksignal.analysis.actors.mentions import Mentions
from weaksignal.analysis.actors.spellings import key_of, plain
from weaksignal.analysis.actors.well_known import well_known
from weaksignal.analysis.analysed import Analysed
from weaksignal.model.actors import Role
from weaksignal.model.corpus import Integers, Matrix
from weaksignal.model.documents import Reference

# An actor has one role in a passage: the first of these that applies. Their numbers start at 1.
ROLES: dict[int, Role] = {1: "institution", 2: "named", 3: "publisher"}
_INSTITUTION, _NAMED, PUBLISHER = ROLES
# A publisher of more of the collection is the place that is studied, and tells nothing.
_HOST_SHARE = 0.5


class Directory:
    """`roles` is a matrix of passages by actors. A record's actors are in all its passages."""

    def __init__(self, analysed: Analysed) -> None:
        self._numbers: dict[str, int] = {}  # by key
        self.keys: dict[int, str] = {}  # the same in any study
        self._names: dict[int, str] = {}
        self._spellings: dict[int, Counter[str]] = defaultdict(Counter)
        self._sites: dict[int, str] = {}
        self._passages = analysed.passages
        institutions, publishers, sites = _stated(analysed.references)
        stated = [
            (self._listed(name, rows), rows, _INSTITUTION) for name, rows in institutions.items()
        ]
        is_news = np.zeros(len(analysed), bool)
        is_news[[row for rows in sites.values() for row in rows]] = True
        self._mentions = mentions = Mentions(analysed, is_news, set(self._numbers))
        wordings, places = np.unique(mentions.wordings, return_inverse=True)
        numbers = [self._number(mentions.keys[wording]) for wording in wordings.tolist()]
        self._mentioned = np.array(numbers, int)[places]
        stated += [(self._listed(name, rows), rows, PUBLISHER) for name, rows in publishers.items()]
        stated += [(self._site(name), rows, PUBLISHER) for name, rows in sites.items()]
        cells = [(row, actor, role) for actor, rows, role in stated for row in rows]
        by_document, passages = np.array(cells, int).reshape(-1, 3), analysed.passages
        by_passage = np.repeat(by_document, passages.sizes[by_document[:, 0]], axis=0)
        by_passage[:, 0] = passages.of_documents(by_document[:, 0])
        naming = passages.of_sentences(mentions.sentences)
        named = np.c_[naming, self._mentioned, np.full(len(places), _NAMED)]
        row, actor, role = np.r_[by_passage, named].T
        order = np.argsort(role, kind="stable")
        first = order[np.unique((row * len(self._numbers) + actor)[order], return_index=True)[1]]
        shape = len(passages), max(len(self._numbers), 1)
        self.roles = csr_array((role[first].astype(np.int8), (row[first], actor[first])), shape)
        self._by_actor = np.argsort(self._mentioned, kind="stable")
        self._mentioned = self._mentioned[self._by_actor]

    def roles_at(self, sentences: Integers) -> Matrix:
        """Sentences by actors. Only the passage of a signal's evidence is read for names."""
        return self.roles[self._passages.of_sentences(sentences)]

    def name(self, actor: int) -> str:
        """The well-known name, or else the commonest that is in full and not in capitals."""
        if actor not in self._names:
            self._names[actor] = self._commonest_name(actor)
        return self._names[actor]

    def _commonest_name(self, actor: int) -> str:
        uses = self._spellings[actor].copy()
        start, stop = np.searchsorted(self._mentioned, [actor, actor + 1])
        wordings = Counter(self._mentions.wordings[self._by_actor[start:stop]].tolist())
        for wording, count in wordings.items():
            uses[self._mentions.written(wording)] += count

        def rank(name: str) -> tuple[bool, bool, int, int, str]:
            return name.isupper(), " " not in name, -uses[name], -len(name), name

        return min(uses, key=rank) if uses else self._sites[actor]

    def _number(self, key: str) -> int:
        if key not in self._numbers:
            known, usual = well_known().get(key), _usual(key)
            self._numbers[key] = self._numbers.setdefault(usual, len(self._numbers))
            self.keys[self._numbers[key]] = usual
            if known:
                self._names[self._numbers[key]] = known[1]
        return self._numbers[key]

    def _listed(self, name: str, rows: Sequence[int]) -> int:
        actor = self._number(key_of(name) or name)
        self._spellings[actor][name] += len(rows)
        return actor

    def _site(self, site: str) -> int:
        """An organisation's site is that organisation, if the study knows of it."""
        owner = plain(site.partition(".")[0])
        actor = self._number(owner if owner in self._numbers or owner in well_known() else site)
        self._sites[actor] = site
        return actor


def keys_in(text: str) -> set[str]:
    """Of any actors whose names stand in a short text, such as a signal's name."""
    words = text.split()
    runs = (words[start:stop] for start, stop in combinations(range(len(words) + 1), 2))
    return {_usual(key_of(" ".join(run))) for run in runs}


def _usual(key: str) -> str:
    return key_of(known[1]) if (known := well_known().get(key)) else key


def _stated(references: Sequence[Reference]) -> list[dict[str, list[int]]]:
    """The rows of each institution, of each publisher that has a name, and of each site."""
    institutions, publishers, sites = (defaultdict[str, list[int]](list) for _ in range(3))
    for row, about in enumerate(references):
        if about.institutions:
            # An inventor may be listed among a patent's applicants, and is no organisation.
            people = set(map(_words, about.authors))
            for name in about.institutions:
                if _words(name) not in people:
                    institutions[name].append(row)
        if about.source and about.source not in (*about.authors, *about.institutions):
            (sites if about.source == about.site else publishers)[about.source].append(row)
    most = _HOST_SHARE * len(references)
    return [
        institutions,
        *(
            {name: rows for name, rows in each.items() if len(rows) <= most}
            for each in (publishers, sites)
        ),
    ]


def _words(name: str) -> frozenset[str]:
    return frozenset(name.lower().replace(",", " ").split())
