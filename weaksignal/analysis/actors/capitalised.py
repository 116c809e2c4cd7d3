"""Find the runs of capitalised words that may be names. It works on word ids, to be quick."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from weaksignal.analysis.actors.traits import Is, Traits, has
from weaksignal.analysis.arrays import runs_from
from weaksignal.batches import batched, in_parallel
from weaksignal.model.corpus import SENTENCE_END, Corpus, Integers, Mask

# A sentence is in title case if it has at most so many terms in small letters for each capital.
_TITLE_CASE_PART = 0.15
# Few enough for the temporary arrays to stay in the processor's cache.
_BLOCK_WORDS = 250_000


@dataclass(frozen=True)
class Wordings:
    """The distinct runs, one after the other."""

    words: Integers
    sizes: Integers

    @cached_property
    def starts(self) -> Integers:
        return np.asarray(np.cumsum(self.sizes) - self.sizes)

    def __getitem__(self, number: int) -> list[int]:
        start = self.starts[number]
        return list(self.words[start : start + self.sizes[number]].tolist())

    def distinct(self) -> tuple["Wordings", Integers]:
        """Each once, and where each of these is among them. They are told apart by a hash."""
        salts = np.random.default_rng(0).integers(0, 2**63, self.words.max(initial=0) + 1)
        places = np.arange(len(self.words)) - np.repeat(self.starts, self.sizes)
        hashes = np.add.reduceat(salts[self.words] * (2 * places + 1), self.starts)
        _, first, numbers = np.unique(hashes, return_index=True, return_inverse=True)
        # In the order of the text, since word ids depend on the order of indexing.
        first, numbers = np.sort(first), np.argsort(np.argsort(first))[numbers]
        sizes = self.sizes[first]
        return Wordings(self.words[runs_from(self.starts[first], sizes)], sizes), numbers


@dataclass(frozen=True)
class Runs:
    """Each array has one value for each run."""

    wordings: Wordings
    wording: Integers  # a place in `wordings`
    sentence: Integers  # as the corpus numbers them
    is_in_report: Mask
    is_in_title: Mask
    before: Integers  # the traits of the word before it
    after: Integers
    follows_name: Mask  # with only a sign or "and" between them
    acronym: Integers  # the word in capitals that follows it between signs, or 0


def find_runs(corpus: Corpus, rows: Integers, kept: Mask, traits: Traits, is_news: Mask) -> Runs:
    """In the `kept` sentences of these documents. Those of `is_news` are known to be reports."""
    is_report = is_news.copy()  # each block marks its own documents

    def in_block(block: tuple[Integers, Integers, Integers]) -> dict[str, NDArray[Any]]:
        ids, sentences, document = block
        bits = traits.bits.take(ids)
        ends = np.flatnonzero(ids == SENTENCE_END)
        is_report[document[np.searchsorted(ends, np.flatnonzero(has(bits, Is.REPORTING)))]] = True
        starts, stops, sentence, is_title = _spans(bits, ends, kept[sentences])
        # Of the runs in a paper, few can be names, and to pass over the others saves most time.
        wanted = is_report[document[sentence]] | has(bits[stops], Is.POSSESSIVE)
        if not wanted.all():
            sure = np.flatnonzero(has(bits, Is.SURE))
            wanted |= np.searchsorted(sure, starts) < np.searchsorted(sure, stops)
        starts, stops, sentence = starts[wanted], stops[wanted], sentence[wanted]
        before, earlier = bits[starts - 1], bits[starts - 2]
        is_unfinished = has(earlier, Is.CAPITALISED) & ~has(earlier, Is.LEGAL_FORM | Is.KIND)
        following = [bits.take(stops + step, mode="clip") for step in range(3)]
        is_bracketed = has(following[0] & following[2], Is.SIGN) & has(following[1], Is.CAPITALS)
        return {
            "words": ids[runs_from(starts, stops - starts)],
            "sizes": stops - starts,
            "sentence": sentences[sentence],
            "is_in_report": is_report[document[sentence]],
            "is_in_title": is_title[sentence],
            "before": before,
            "after": following[0],
            "follows_name": has(before, Is.SIGN | Is.AND) & is_unfinished,
            "acronym": np.where(is_bracketed, ids.take(stops + 1, mode="clip"), 0),
        }

    parts = list(in_parallel(in_block, _blocks(corpus, rows)))
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    wordings, wording = Wordings(columns.pop("words"), columns.pop("sizes")).distinct()
    return Runs(wordings=wordings, wording=wording, **columns)


def _blocks(corpus: Corpus, rows: Integers) -> Iterator[tuple[Integers, Integers, Integers]]:
    """The word ids, and by sentence its number, and its document's place in `rows`."""
    streams, starts, first = corpus.words.streams, corpus.sentences.starts, 0
    for block in batched(rows.tolist(), _BLOCK_WORDS, lambda row: len(streams[row])):
        begins = starts[block]
        sizes = starts[np.add(block, 1)] - begins
        document = first + np.repeat(np.arange(len(block)), sizes)
        yield np.concatenate([streams[row] for row in block]), runs_from(begins, sizes), document
        first += len(block)


def _spans(
    bits: Integers, ends: Integers, is_kept: Mask
) -> tuple[Integers, Integers, Integers, Mask]:
    """Where runs start and stop, their sentences, and by sentence whether it is in title case."""
    places = np.flatnonzero(has(bits, Is.CAPITALISED))
    capitalised = np.diff(np.searchsorted(places, ends), prepend=0)
    sentence, word = np.repeat(np.arange(len(ends)), capitalised), bits[places]
    small = np.add.reduceat(has(bits, Is.SMALL_TERM), np.r_[0, ends[:-1] + 1], dtype=np.int32)
    is_title = small <= _TITLE_CASE_PART * capitalised
    # Where all is in capitals, a name looks like any other word.
    is_shouted = is_title & (
        np.bincount(sentence, has(word, Is.CAPITALS), len(ends)) == capitalised
    )
    is_ordinary = has(word, Is.ORDINARY) & ~has(word, Is.KIND | Is.LEGAL_FORM | Is.CAPITALS)
    may_name = (is_kept & ~is_shouted)[sentence] & ~(is_title[sentence] & is_ordinary)
    places, sentence = places[may_name], sentence[may_name]
    if not len(places):
        return places, places, places, is_title
    left, right, gap = bits[places[:-1]], bits[places[1:]], np.diff(places)
    between, ends_name = bits[places[:-1] + 1], has(right, Is.LEGAL_FORM)
    is_complete = has(left, Is.LEGAL_FORM)
    # Two names may stand either side of "and", but seldom does an ordinary word end the first.
    goes_on = has(left, Is.ORDINARY) & ~has(left, Is.KIND | Is.LEGAL_FORM)
    ends_after_comma = ends_name & has(right, Is.SURE) & ~is_complete
    is_bridged = (
        (has(between, Is.PREPOSITION) & has(left, Is.KIND))
        | (has(between, Is.AND) & (goes_on | ends_name))
        | (has(between, Is.POSSESSIVE) & ends_name)
        | (has(between, Is.SIGN) & (has(left, Is.INITIALS) | ends_after_comma))
    )
    is_joined = ((gap == 1) & (ends_name | ~is_complete)) | ((gap == 2) & is_bridged)
    is_first = np.r_[True, ~is_joined]
    return places[is_first], places[np.r_[~is_joined, True]] + 1, sentence[is_first], is_title
