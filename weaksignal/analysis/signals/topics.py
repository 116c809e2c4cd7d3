"""A topic in the analyst's own words, and the documents that have it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property, reduce

import numpy as np

from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.arrays import marked, rows_of
from weaksignal.batches import batched
from weaksignal.model.corpus import NUMBER, PUNCTUATION, SENTENCE_END, Integers, Mask

# So short a word in capitals is an acronym, and CLIP is not a video clip.
_ACRONYM_LETTERS = 4
# A document is about a word that it has in its title, or so many times.
_MENTIONS_ABOUT = 3
# A mistyped word is so like the right one: one letter in five may be wrong.
_MISTYPED = 0.8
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
    """A passage must have one phrase of each group, and none of the excluded."""

    groups: Sequence[Sequence[TypedPhrase]]
    excluded: Sequence[TypedPhrase] = ()
    query: str = ""  # as it was typed

    @property
    def wanted(self) -> list[TypedPhrase]:
        return [phrase for group in self.groups for phrase in group]


# A document belongs if one of its passages meets any of the conditions.
Topic = Sequence[Condition]


class TopicFinder:
    def __init__(self, analysed: Analysed) -> None:
        self._analysed, self._corpus = analysed, analysed.corpus

    def members(self, topics: Sequence[Topic]) -> list[Integers]:
        """Each topic's rows among the analysed documents."""
        documents = self._analysed.passages.documents
        return [np.unique(documents[rows]) for rows in self.passages(topics)]

    def passages(self, topics: Sequence[Topic]) -> list[Integers]:
        """Those in which each topic's words meet."""
        passages, phrases = self._analysed.passages, _phrases_in(topics)
        kept = self._analysed.selection.sentences
        holders = self._holders(phrases, kept, passages.of_sentences, len(passages))
        for phrase, rows in self._in_translation(phrases).items():
            holders[phrase][self._with_terms(phrase, rows)] = True
        return [_meeting(topic, holders, len(passages)) for topic in topics]

    def stored(self, topic: Topic) -> list[str]:
        """The ids of the documents that have it anywhere, whether or not that is analysed."""
        documents, count = self._corpus.sentences.document, len(self._corpus.entries)
        everywhere = np.ones(len(documents), bool)
        holders = self._holders(_phrases_in([topic]), everywhere, documents.take, count)
        return self._corpus.ids(_meeting(topic, holders, count).tolist())

    def columns(self, phrase: TypedPhrase) -> tuple[int, ...]:
        """Of its terms, if the corpus has them all."""
        stems = " ".join(word.stem for word in phrase if word.stem)
        return self._analysed.phrases.phrase(stems) or ()

    def other_forms(self, word: Word) -> list[str]:
        """The spellings of its stem that do not count as the word itself."""
        spellings = self._corpus.words.spellings
        others = np.flatnonzero(self._any_form(word) & ~self._same_form(word)).tolist()
        return sorted({spellings[other].lstrip("-").lower() for other in others})

    def close_spellings(self, word: Word) -> list[str]:
        """What may have been meant by a word that no document has."""
        if not word.stem or self._any_form(word).any():
            return []
        return get_close_matches(word.spelling.lower(), self._by_spelling, cutoff=_MISTYPED)

    def _holders(
        self,
        phrases: Collection[TypedPhrase],
        kept: Mask,
        text_of: Callable[[Integers], Integers],
        texts: int,
    ) -> dict[TypedPhrase, Mask]:
        """By text, which is a passage or a document: whether its `kept` sentences have each phrase.

        A stem joins "prompting" with "prompt tuning", but also with "this prompted us". So another
        form of a single word counts only in a document that is about it.
        """
        sentences = self._corpus.sentences
        words = [phrase for phrase in phrases if len(phrase) == 1]
        patterns = [[*map(self._any_form, phrase)] for phrase in phrases]
        patterns += [[self._same_form(word)] for (word,) in words]
        uses = [found[kept[found]] for found in self._sentences_with(patterns)]
        holders = {}
        for phrase, found in zip(phrases, uses, strict=False):
            counted = found
            if len(phrase) == 1:
                documents = sentences.document[found]
                is_about = np.bincount(documents)[documents] >= _MENTIONS_ABOUT
                is_about |= np.isin(sentences.starts[documents], found)  # in its title
                counted = np.r_[found[is_about], uses[len(phrases) + words.index(phrase)]]
            holders[phrase] = marked(text_of(counted), texts)
        return holders

    def _with_terms(self, phrase: TypedPhrase, documents: Integers) -> Integers:
        """Of the passages of these documents, those that have every term of the phrase."""
        passages = self._analysed.passages
        rows = passages.of_documents(documents)
        terms = sorted({term for term in self.columns(phrase) if term < passages.counts.shape[1]})
        has_all = np.diff(passages.counts[rows][:, terms].indptr) == len(terms)
        return np.asarray(rows[has_all | (passages.sizes[passages.documents[rows]] == 1)])

    def _sentences_with(self, patterns: Sequence[Sequence[Mask]]) -> list[Integers]:
        """The sentence of each use. A pattern says which word ids fit each of its places."""
        starts, streams = self._corpus.sentences.starts, self._corpus.words.streams
        found: list[list[Integers]] = [[] for _ in patterns]
        for rows in batched(range(len(streams)), _BLOCK_WORDS, lambda row: len(streams[row])):
            text = np.concatenate([streams[row] for row in rows])
            ends = np.flatnonzero(text == SENTENCE_END)
            for uses, (first, *others) in zip(found, patterns, strict=True):
                places = np.flatnonzero(first[text])
                for fits in others:  # no word fits a sentence's end, so this stays in the text
                    places = places[fits[text[places + 1]]] + 1
                uses.append(starts[rows[0]] + np.searchsorted(ends, places))
        return [np.concatenate(uses) for uses in found]

    def _any_form(self, word: Word) -> Mask:
        """By word id."""
        words = self._corpus.words
        fits = np.isin(words.columns, self.columns((word,)))
        if any(map(str.isalpha, word.spelling)):
            fits[self._by_spelling.get(word.spelling.lower(), [])] = True
        else:
            fits[NUMBER if word.spelling.isdigit() else PUNCTUATION] = True
        if word.is_acronym:
            fits[[n for n in np.flatnonzero(fits).tolist() if words.spellings[n].islower()]] = False
        return fits

    def _same_form(self, word: Word) -> Mask:
        """Other languages inflect too much to tell a word's own forms from its relatives."""
        words, fits = self._corpus.words, self._any_form(word)
        for form in np.flatnonzero(fits).tolist():
            is_english = words.languages[form] == "en"
            fits[form] = not is_english or _differ_in_number(words.spellings[form], word.spelling)
        return fits

    def _in_translation(self, phrases: Collection[TypedPhrase]) -> dict[TypedPhrase, Integers]:
        """The analysed documents of other languages that have each phrase."""
        words = self._corpus.words
        terms = {phrase: columns for phrase in phrases if (columns := self.columns(phrase))}
        if not words.meanings or not terms:
            return {}
        distinct = sorted(set(terms.values()))
        held = dict(
            zip(distinct, rows_of(self._analysed.phrases.mentions(distinct).members), strict=True)
        )
        translated = {words.languages[word] for word in words.meanings}
        is_translated = np.array([each.read_as in translated for each in self._analysed.references])
        return {phrase: held[key][is_translated[held[key]]] for phrase, key in terms.items()}

    @cached_property
    def _by_spelling(self) -> dict[str, list[int]]:
        ids = defaultdict(list)
        for word, spelling in enumerate(self._corpus.words.spellings):
            ids[spelling.lstrip("-").lower()].append(word)
        return ids


def _meeting(topic: Topic, holders: Mapping[TypedPhrase, Mask], texts: int) -> Integers:
    nothing = np.zeros(texts, bool)

    def with_any(phrases: Sequence[TypedPhrase]) -> Mask:
        return reduce(np.logical_or, (holders[phrase] for phrase in phrases), nothing)

    met = (
        reduce(np.logical_and, map(with_any, each.groups), ~with_any(each.excluded))
        for each in topic
    )
    return np.flatnonzero(reduce(np.logical_or, met, nothing))


def _phrases_in(topics: Sequence[Topic]) -> set[TypedPhrase]:
    return {
        phrase for topic in topics for each in topic for phrase in (*each.wanted, *each.excluded)
    }


def _differ_in_number(first: str, second: str) -> bool:
    """Whether two English words of one stem are the same, or a singular and its plural."""
    short, long = sorted((word.lstrip("-").lower() for word in (first, second)), key=len)
    return long in (short, f"{short}s", f"{short}es", f"{short[:-1]}ies")
