"""Documents as one run of tokens, in which phrases can be found."""

from collections import Counter
from dataclasses import dataclass
from itertools import filterfalse
from typing import Self

import numpy as np

from weaksignal.analysis.arrays import runs_from
from weaksignal.analysis.draws import Hashes, hashes_of
from weaksignal.model.corpus import NO_TERM, SENTENCE_END, Corpus, Integers, Mask, Words

# A phrase is its tokens in order. A token is a term's column or, above those, a stop word.
Phrase = tuple[int, ...]

BREAK = -1
# Few terms of art have more words, and those that do are found by a part or by their acronym.
_LONGEST_PHRASE = 3
# Needs no hyphen to stand inside a phrase, as in "internet of things".
_JOINING_WORD = "of"
# Sets a stop word's token apart from every term.
_STOP_MARK = "_"
# Enough uses of a phrase to see how it is written.
_MOST_USES = 200


@dataclass(frozen=True)
class Tokens:
    """The arrays are by word id."""

    of_word: Integers
    is_term: Mask
    is_joining: Mask
    follows_hyphen: Mask
    spellings: list[str]  # by token

    @classmethod
    def of(cls, words: Words) -> Self:
        tokens = words.columns.astype(np.int32)
        for word, meanings in words.meanings.items():
            tokens[word] = meanings[-1] if meanings else NO_TERM  # a compound's head is last
        is_term = tokens != NO_TERM
        stop_words = {
            word: _STOP_MARK + words.spellings[word].lstrip("-").lower()
            for word in np.flatnonzero(~is_term).tolist()
            if words.spellings[word]
        }
        extra = sorted({*stop_words.values(), _STOP_MARK + _JOINING_WORD})
        token_of = {spelling: token for token, spelling in enumerate(extra, len(words.terms))}
        tokens[list(stop_words)] = [token_of[spelling] for spelling in stop_words.values()]
        is_joining = tokens == token_of[_STOP_MARK + _JOINING_WORD]
        follows_hyphen = np.array([spelling[:1] == "-" for spelling in words.spellings])
        return cls(tokens, is_term, is_joining, follows_hyphen, [*words.terms, *extra])


@dataclass(frozen=True)
class RunningText:
    """The arrays have one entry for each word, sign and sentence end."""

    words: Integers
    tokens: Integers  # BREAK where no phrase may run
    rows: Integers  # the document, counted from this text's first
    can_start: Mask
    can_end: Mask
    in_title: Mask

    @classmethod
    def of(cls, corpus: Corpus, table: Tokens, documents: Integers, kept: Mask) -> Self:
        """Only the `kept` sentences hold phrases."""
        streams = [corpus.words.streams[document] for document in documents.tolist()]
        words = np.concatenate([np.zeros(0, np.intp), *streams])
        rows = np.repeat(np.arange(len(streams), dtype=np.int32), list(map(len, streams)))
        firsts = corpus.sentences.starts[documents]
        sizes = corpus.sentences.starts[documents + 1] - firsts
        sentences = runs_from(firsts, sizes)
        lengths = np.diff(np.flatnonzero(words == SENTENCE_END), prepend=-1)
        # Where a document has no title, its first sentence stands in: a headline is all title.
        in_title = np.repeat(sentences == np.repeat(firsts, sizes), lengths)
        # A stop word counts only where a hyphen binds it, as in "few-shot" or "text-to-image".
        is_term, follows_hyphen = table.is_term.take(words), table.follows_hyphen.take(words)
        leads_hyphen, tokens = np.roll(follows_hyphen, -1), table.of_word.take(words)
        is_usable = is_term | follows_hyphen | leads_hyphen | table.is_joining.take(words)
        is_usable &= np.repeat(kept[sentences], lengths) & (tokens != BREAK)
        can_start = is_usable & (is_term | (leads_hyphen & ~follows_hyphen))
        can_end = is_usable & (is_term | (follows_hyphen & ~leads_hyphen))
        tokens = (tokens - BREAK) * is_usable + BREAK  # far quicker than `np.where`
        return cls(words, tokens, rows, can_start, can_end, in_title)

    def runs(self, starts: Integers, length: int) -> tuple[Integers, Hashes]:
        """Those of these places at which a phrase of this length starts, and its hash."""
        for step in range(1, length):
            starts = starts[self.tokens[starts + step] != BREAK]
        starts = starts[self.can_end[starts + length - 1]]
        return starts, hashes_of(self.tokens[starts + step] for step in range(length))

    def frequent(self, fewest: int, holding: Integers | None = None) -> list[Phrase]:
        """The phrases of at least so many documents, or only those `holding` one of some terms."""
        is_common = (np.bincount(self.tokens + 1) >= fewest)[self.tokens + 1]
        is_common &= self.tokens != BREAK
        may_start = self.can_start & is_common
        if holding is not None:
            is_held = np.isin(self.tokens, holding)
            may_start &= np.any(
                [np.roll(is_held, -step) for step in range(_LONGEST_PHRASE)], axis=0
            )
        starts = np.flatnonzero(may_start)
        phrases: list[Phrase] = []
        for length in range(1, _LONGEST_PHRASE + 1):
            found, hashes = self.runs(starts, length)
            # With the document in its low bits, one plain sort brings each phrase's uses together.
            bits = np.uint64(int(self.rows.max(initial=0)).bit_length())
            order = np.argsort(hashes >> bits << bits | self.rows[found].astype(np.uint64))
            found, hashes = found[order], hashes[order]
            is_first = np.diff(hashes, prepend=~hashes[:1]) != 0
            is_new_document = is_first | (np.diff(self.rows[found], prepend=-1) != 0)
            documents = np.bincount(np.cumsum(is_first) - 1, is_new_document)
            examples = found[is_first][documents >= fewest]
            phrases += map(tuple, self.tokens[examples[:, None] + np.arange(length)].tolist())
            starts = starts[is_common[starts + length]]
        if holding is not None:
            phrases = list(filterfalse(set(holding.tolist()).isdisjoint, phrases))
        return sorted(phrases)

    def places(self, phrase: Phrase) -> Integers:
        """Where a phrase starts, for enough of its uses to see how it is written."""
        starts = np.flatnonzero(self.tokens == phrase[0])
        for step, token in enumerate(phrase[1:], 1):
            starts = starts[self.tokens[starts + step] == token]
        return starts[:_MOST_USES]

    def written(self, starts: Integers, length: int, words: Words) -> Counter[str]:
        """The text at these places. Translated words are no wording of the study's language."""
        uses = self.words[starts[:, None] + np.arange(length)].tolist()
        native = words.wordings(filter(words.meanings.keys().isdisjoint, uses))
        if native or length > 1 or not uses:
            return native
        label = words.labels.get(int(self.tokens[starts[0]]))
        return Counter([label] if label else [])
