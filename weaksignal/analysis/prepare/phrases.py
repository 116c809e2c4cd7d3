"""Find which documents have a phrase, and which are about it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import hstack

from weaksignal.analysis.arrays import membership
from weaksignal.analysis.prepare.acronyms import Acronym, AcronymFinder
from weaksignal.analysis.prepare.phrase_tree import PhraseTree
from weaksignal.analysis.prepare.running_text import BREAK, Phrase, RunningText, Tokens
from weaksignal.analysis.prepare.selection import Selection
from weaksignal.analysis.prepare.translated_phrases import TranslatedPhrases
from weaksignal.analysis.prepare.weighting import binary, with_values
from weaksignal.batches import batched, in_parallel
from weaksignal.model.corpus import Corpus, Integers, Matrix

# A document repeats a phrase that it has twice, and at least once in so many terms.
TERMS_A_MENTION = 300
# Documents are worked on in blocks of so many words, to keep the temporaries small.
_BLOCK_WORDS = 200_000


@dataclass(frozen=True)
class Mentions:
    """Phrases by analysed documents, as 1 or 0."""

    members: Matrix  # the document has the phrase
    titled: Matrix  # it has it in its title
    repeated: Matrix  # it has it several times
    about: Matrix  # either of those

    def only(self, rows: Integers) -> "Mentions":
        return Mentions(*(matrix[rows] for matrix in vars(self).values()))

    def joined(self, groups: Sequence[Sequence[int]]) -> "Mentions":
        """One row for each group of rows, with the documents of them all."""
        picker = membership(groups, self.members.shape[0])
        return Mentions(*(binary(picker @ matrix) for matrix in vars(self).values()))


class PhraseIndex:
    """The phrases of the analysed sentences."""

    def __init__(self, corpus: Corpus, selection: Selection) -> None:
        self._corpus, self._selection = corpus, selection
        self._tokens = Tokens.of(corpus.words)

    def stems(self, phrase: Phrase) -> str:
        """A form that means the same in any corpus."""
        return " ".join(self._tokens.spellings[token] for token in phrase)

    def phrase(self, stems: str) -> Phrase | None:
        """The reverse of `stems`. None if no document has one of its words."""
        tokens = [self._token_of.get(stem, BREAK) for stem in stems.split()]
        return None if BREAK in tokens else tuple(tokens)

    def of_words(self, words: Iterable[int]) -> Phrase:
        return tuple(self._tokens.of_word[list(words)].tolist())

    def text(self, rows: Sequence[int] | Integers) -> RunningText:
        selection = self._selection
        return RunningText.of(self._corpus, self._tokens, selection.rows[rows], selection.sentences)

    def mentions(self, phrases: Sequence[Phrase]) -> Mentions:
        tree = PhraseTree(phrases, len(self._tokens.spellings))
        words = self._corpus.words
        translated = TranslatedPhrases(words, phrases) if words.meanings else None

        def count(rows: list[int]) -> tuple[Matrix, Matrix]:
            text = self.text(rows)
            starts = np.flatnonzero(text.can_start)
            found: list[Integers] = [np.zeros((2, 0), int)]
            if translated:
                starts = starts[~translated.is_translated[text.words[starts]]]
                found += translated.find(text)
            found += tree.find(text, starts)
            places, columns = np.hstack(found)

            def matrix(places: Integers, columns: Integers) -> Matrix:
                # Each phrase's places come in order, so its row needs no sorting.
                cells = columns.astype(np.int32), text.rows[places]
                return Matrix((np.ones(len(places), np.float32), cells), (len(phrases), len(rows)))

            in_title = text.in_title[places]
            return matrix(places, columns), matrix(places[in_title], columns[in_title])

        streams, documents = self._corpus.words.streams, self._selection.rows.tolist()
        batches = batched(
            range(len(documents)), _BLOCK_WORDS, lambda row: len(streams[documents[row]])
        )
        blocks = zip(*in_parallel(count, batches), strict=True)
        times, titled = (hstack(each, format="csr") for each in blocks)
        needed = np.maximum(self._selection.counts.sum(axis=1) / TERMS_A_MENTION, 2)
        repeated = with_values(times, np.float32(1) * (times.data >= needed[times.indices])).copy()
        repeated.eliminate_zeros()
        return Mentions(binary(times), binary(titled), repeated, binary(repeated + titled))

    @cached_property
    def acronyms(self) -> list[Acronym]:
        return self.acronym_finder.among()

    @cached_property
    def long_forms(self) -> dict[Phrase, Acronym]:
        return self._by_long_form(self.acronyms)

    def long_forms_of(self, terms: Integers) -> dict[Phrase, Acronym]:
        """Only of the acronyms among these terms, which is far quicker than of all."""
        return self._by_long_form(self.acronym_finder.among(terms.tolist()))

    def _by_long_form(self, acronyms: Iterable[Acronym]) -> dict[Phrase, Acronym]:
        """Of two acronyms for one phrase, the one that is defined more often."""
        usual = sorted(acronyms, key=lambda acronym: acronym.definitions)
        return {self.of_words(form): acronym for acronym in usual for form in acronym.long_forms}

    @cached_property
    def acronym_finder(self) -> AcronymFinder:
        return AcronymFinder(self._corpus.words, self._selection.rows.tolist())

    @cached_property
    def _token_of(self) -> dict[str, int]:
        tokens = {spelling: token for token, spelling in enumerate(self._tokens.spellings)}
        return tokens | dict(self._corpus.words.variants)
