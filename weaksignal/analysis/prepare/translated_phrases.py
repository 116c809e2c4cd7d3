"""Find phrases in translated documents, whose words stand in the order of their language."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from weaksignal.analysis.arrays import membership
from weaksignal.analysis.draws import hashes_of
from weaksignal.analysis.prepare.running_text import BREAK, Phrase, RunningText
from weaksignal.model.corpus import FIRST_WORD, Integers, Mask, Words


class TranslatedPhrases:
    """They have a phrase where its terms stand together, in any order and with any stop words.

    So "Busse mit Wasserstoff" and "Wasserstoffbusse" both have "hydrogen buses".
    """

    def __init__(self, words: Words, phrases: Sequence[Phrase]) -> None:
        self.is_translated: Mask = np.zeros(len(words.spellings), bool)  # by word id
        self.is_translated[list(words.meanings)] = True
        self._meanings = membership(
            [words.meanings.get(word, ()) for word in range(len(words.spellings))], len(words.terms)
        )
        columns = defaultdict(list)
        for column, phrase in enumerate(phrases):
            columns[tuple(sorted(t for t in phrase if t < len(words.terms)))].append(column)
        # By the number of terms: the sorted hashes of the sets of terms, and each set's phrases.
        self._tables = {}
        for length in set(map(len, columns)) - {0}:
            sets = [terms for terms in columns if len(terms) == length]
            order = np.argsort(hashes := hashes_of(np.array(sets).T))
            of_sets = membership([columns[sets[place]] for place in order.tolist()], len(phrases))
            self._tables[length] = hashes[order], of_sets

    def find(self, text: RunningText) -> list[Integers]:
        """Arrays of two rows: the places at which one of the phrases starts, and which one."""
        translated = np.flatnonzero(self.is_translated[text.words] & (text.tokens != BREAK))
        meanings = self._meanings[text.words[translated]].tocoo()
        places, terms = translated[meanings.row], meanings.col
        clauses = np.cumsum(text.words < FIRST_WORD)[places]
        found = []
        for length, (known, of_sets) in self._tables.items():
            starts = np.arange(len(terms) - length + 1)
            starts = starts[clauses[starts] == clauses[starts + length - 1]]
            hashes = hashes_of(np.sort(terms[starts + np.arange(length)[:, None]], axis=0))
            nearest = np.searchsorted(known[:-1], hashes)
            is_found = known[nearest] == hashes
            hits = of_sets[nearest[is_found]].tocoo()
            found.append(np.stack([places[starts[is_found]][hits.row], hits.col]))
        return found
