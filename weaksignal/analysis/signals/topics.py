"""A topic in the analyst's own words, and the documents that have it."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from weaksignal.analysis.analysed import Analysed
from weaksignal.batches import batched
from weaksignal.model.corpus import NUMBER, PUNCTUATION, SENTENCE_END, Integers, Mask

# So short a word in capitals is an acronym, and CLIP is not a video clip.
_ACRONYM_LETTERS = 4
# Documents are read in blocks of so many words, to keep the temporaries small.
_BLOCK_WORDS = 1_000_000


@dataclass(frozen=True)
class Word:
    spelling: str  # or a number, or a sign
    stem: str | None = None  # a stop word has none

    @property
    def is_acronym(self) -> bool:
        return self.spelling.isupper() and 1 < len(self.spelling) <= _ACRONYM_LETTERS


TypedPhrase = tuple[Word, ...]


@dataclass(frozen=True)
class Condition:
    """A document must have one phrase of each group, and none of the excluded."""

    groups: Sequence[Sequence[TypedPhrase]]
    excluded: Sequence[TypedPhrase] = ()

    @property
    def wanted(self) -> list[TypedPhrase]:
        return [phrase for group in self.groups for phrase in group]


# A document belongs if it meets any of the conditions.
Topic = Sequence[Condition]


class TopicFinder:
    def __init__(self, analysed: Analysed) -> None:
        self._analysed, self._corpus = analysed, analysed.corpus

    def members(self, topics: Sequence[Topic]) -> list[Integers]:
        """Each topic's rows among the analysed documents."""
        selection, phrases = self._analysed.selection, _phrases_in(topics)
        holders = self._holders(phrases, selection.sentences)
        for phrase, rows in self._in_other_forms(phrases).items():
            holders[phrase][selection.rows[rows]] = True
        return [np.flatnonzero(self._meeting(topic, holders)[selection.rows]) for topic in topics]

    def stored(self, topic: Topic) -> list[str]:
        """The ids of the documents that have it anywhere, whether or not that is analysed."""
        everywhere = np.ones(len(self._corpus.sentences.document), bool)
        holders = self._holders(_phrases_in([topic]), everywhere)
        return self._corpus.ids(np.flatnonzero(self._meeting(topic, holders)).tolist())

    def columns(self, phrase: TypedPhrase) -> tuple[int, ...]:
        """Of its terms, if the corpus has them all."""
        stems = " ".join(word.stem for word in phrase if word.stem)
        return self._analysed.phrases.phrase(stems) or ()

    def _meeting(self, topic: Topic, holders: Mapping[TypedPhrase, Mask]) -> Mask:
        nothing = np.zeros(len(self._corpus.entries), bool)

        def with_any(phrases: Sequence[TypedPhrase]) -> Mask:
            return reduce(np.logical_or, (holders[phrase] for phrase in phrases), nothing)

        met = (
            reduce(np.logical_and, map(with_any, each.groups), ~with_any(each.excluded))
            for each in topic
        )
        return reduce(np.logical_or, met, nothing)

    def _holders(self, phrases: Collection[TypedPhrase], kept: Mask) -> dict[TypedPhrase, Mask]:
        """By stored document: whether one of its `kept` sentences has the words in a row."""
        sentences, streams = self._corpus.sentences, self._corpus.words.streams
        fitting = {p: [self._fitting(word, is_alone=len(p) == 1) for word in p] for p in phrases}
        holders = {phrase: np.zeros(len(streams), bool) for phrase in phrases}
        for rows in batched(range(len(streams)), _BLOCK_WORDS, lambda row: len(streams[row])):
            text = np.concatenate([streams[row] for row in rows])
            ends = np.flatnonzero(text == SENTENCE_END)
            for phrase, (first, *others) in fitting.items():
                places = np.flatnonzero(first[text])
                for fits in others:  # no word fits a sentence's end, so this stays in the text
                    places = places[fits[text[places + 1]]] + 1
                found = sentences.starts[rows[0]] + np.searchsorted(ends, places)
                holders[phrase][sentences.document[found[kept[found]]]] = True
        return holders

    def _fitting(self, word: Word, *, is_alone: bool) -> Mask:
        """By word id. In a phrase, and in any language but English, all forms of a word fit."""
        words = self._corpus.words
        fits = np.zeros(len(words.spellings), bool)
        if not any(map(str.isalpha, word.spelling)):
            fits[NUMBER if word.spelling.isdigit() else PUNCTUATION] = True
            return fits
        fits[self._by_spelling.get(word.spelling.lower(), [])] = True
        forms = np.flatnonzero(np.isin(words.columns, self.columns((word,)))).tolist()
        for form in forms:
            is_strict = is_alone and words.languages[form] == "en"
            fits[form] = not is_strict or _differ_in_number(words.spellings[form], word.spelling)
        if is_alone and word.is_acronym:
            fits[[n for n in np.flatnonzero(fits).tolist() if words.spellings[n].islower()]] = False
        return fits

    def _in_other_forms(self, phrases: Collection[TypedPhrase]) -> dict[TypedPhrase, Integers]:
        """Analysed documents that have a phrase in translation, or are about a word's relatives.

        A stem joins "prompting" with "prompt tuning", but also with "this prompted us". So
        another form counts only in a title, or if it is repeated.
        """
        words = self._corpus.words
        is_word = {phrase: len(phrase) == 1 and not phrase[0].is_acronym for phrase in phrases}
        wanted = {p: self.columns(p) for p in phrases if words.meanings or is_word[p]}
        if not (row := {t: n for n, t in enumerate(sorted(set(filter(None, wanted.values()))))}):
            return {}
        mentions = self._analysed.phrases.mentions(list(row))
        translated = {words.languages[word] for word in words.meanings}
        is_translated = np.array([each.read_as in translated for each in self._analysed.references])

        def rows(phrase: TypedPhrase) -> Integers:
            held, about = (
                m[[row[wanted[phrase]]]].indices for m in (mentions.members, mentions.about)
            )
            return np.union1d(held[is_translated[held]], about if is_word[phrase] else about[:0])

        return {phrase: rows(phrase) for phrase, terms in wanted.items() if terms}

    @cached_property
    def _by_spelling(self) -> dict[str, list[int]]:
        ids = defaultdict(list)
        for word, spelling in enumerate(self._corpus.words.spellings):
            ids[spelling.lstrip("-").lower()].append(word)
        return ids


def _phrases_in(topics: Sequence[Topic]) -> set[TypedPhrase]:
    return {
        phrase for topic in topics for each in topic for phrase in (*each.wanted, *each.excluded)
    }


def _differ_in_number(first: str, second: str) -> bool:
    """Whether two English words of one stem are the same, or a singular and its plural."""
    short, long = sorted((word.lstrip("-").lower() for word in (first, second)), key=len)
    return long in (short, f"{short}s", f"{short}es", f"{short[:-1]}ies")
