"""Change a corpus's terms without indexing it again."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import add

import numpy as np

from weaksignal.analysis.arrays import membership
from weaksignal.analysis.prepare import tuning
from weaksignal.analysis.prepare.weighting import binary, document_frequencies, with_values
from weaksignal.model.corpus import NO_TERM, Corpus, Mask, Matrix

# By language and term: the terms that it becomes.
Mappings = Mapping[str, Mapping[str, Sequence[str]]]
# Enough documents to tell what a term is used for.
_MOST_HOLDERS = 20_000
# A term marks a language if this part of its documents have it, and at least so many...
_MARKED_SHARE, _FEWEST_MARKED = 1 / 3, 10
# ...and if they are this part of all that have it.
_MARKER_PURITY = 0.9


@dataclass(frozen=True, slots=True)
class Term:
    stem: str
    word: str  # its commonest spelling
    documents: int


def languages_of(corpus: Corpus) -> np.ndarray[tuple[int], np.dtype[np.str_]]:
    return np.array([entry.reference.read_as for entry in corpus.entries], str)


def terms_by_language(corpus: Corpus) -> dict[str, list[Term]]:
    """The most frequent first, in an order that does not depend on how they were indexed."""
    words, languages = corpus.words, languages_of(corpus)
    uses = words.uses
    spellings: dict[tuple[str, int], Counter[str]] = defaultdict(Counter)
    used = np.flatnonzero((uses > 0) & (words.columns != NO_TERM))
    for word, column, count in zip(
        used.tolist(), words.columns[used].tolist(), uses[used].tolist(), strict=True
    ):
        spellings[words.languages[word], column][words.spellings[word].lstrip("-")] += count
    frequencies = {
        language: document_frequencies(corpus.counts[languages == language])
        for language in set(languages.tolist())
    }
    terms: dict[str, list[Term]] = {language: [] for language in sorted(frequencies)}
    for (language, column), counts in spellings.items():
        usual = max(counts, key=lambda spelling: (counts[spelling], spelling))
        terms[language].append(Term(words.terms[column], usual, int(frequencies[language][column])))
    for of_language in terms.values():
        of_language.sort(key=lambda term: (-term.documents, term.stem))
    return terms


def holders(corpus: Corpus, language: str, terms: Sequence[str | None]) -> Matrix:
    """Documents in this language by these terms, as 1 or 0. Of many documents, a sample."""
    rows = np.flatnonzero(languages_of(corpus) == language)
    column = corpus.words.column_of
    picker = membership([[column[term]] if term else [] for term in terms], len(column))
    return binary(corpus.counts[rows[:: 1 + len(rows) // _MOST_HOLDERS]] @ picker.T)


def language_markers(corpus: Corpus, translated: Iterable[str]) -> set[str]:
    """The terms that many documents of a minority language have, and hardly any others.

    They come of translation, as "bottle" does where all other documents say "cylinder". They would
    draw that language's documents out of their themes, and into one that is none.
    """
    languages, overall = languages_of(corpus), document_frequencies(corpus.counts)
    markers = set()
    for language in translated:
        inside = languages == language
        if inside.mean() < 1 / 2:
            frequencies = document_frequencies(corpus.counts[inside])
            fewest = max(_MARKED_SHARE * inside.sum(), _FEWEST_MARKED)
            is_marker = (frequencies >= fewest) & (frequencies > _MARKER_PURITY * overall)
            markers |= {corpus.words.terms[term] for term in np.flatnonzero(is_marker).tolist()}
    return markers


def without_terms(corpus: Corpus, terms: Collection[str]) -> Corpus:
    if not terms:
        return corpus
    kept = np.array([term not in terms for term in corpus.words.terms] + [False])

    def cleared(counts: Matrix) -> Matrix:
        remaining = with_values(counts, counts.data * kept[counts.indices]).copy()
        remaining.eliminate_zeros()
        return remaining

    words = corpus.words
    columns = np.where(kept[words.columns], words.columns, NO_TERM)
    return replace(
        corpus,
        words=replace(
            words,
            columns=columns,
            meanings={
                word: [column for column in meaning if kept[column]]
                for word, meaning in words.meanings.items()
            },
            sentence_counts=cleared(words.sentence_counts),
        ),
        counts=cleared(corpus.counts),
        sentence_counts=lambda wanted: cleared(corpus.sentence_counts(wanted)),
    )


def mapped(corpus: Corpus, mappings: Mappings, labels: Mapping[str, str] | None = None) -> Corpus:
    """Terms that no mapping names stay. With `labels`, the mappings are translations, and the
    labels spell the terms that they lead to."""
    words = corpus.words
    targets = {
        term for mapping in mappings.values() for terms in mapping.values() for term in terms
    }
    terms = [*words.terms, *sorted(targets.difference(words.terms))]
    column = {term: number for number, term in enumerate(terms)}
    languages = languages_of(corpus)
    tables = {
        language: _table(words.terms, mappings.get(language, {}), column)
        for language in set(languages.tolist())
    }

    def convert(counts: Matrix, of_rows: np.ndarray[tuple[int], np.dtype[np.str_]]) -> Matrix:
        parts = (
            _only_rows(counts, of_rows == language) @ table for language, table in tables.items()
        )
        result: Matrix = reduce(add, parts)
        result.sort_indices()
        return result

    columns, meanings = words.columns.copy(), dict(words.meanings)
    for word, (language, old) in enumerate(
        zip(words.languages, words.columns.tolist(), strict=True)
    ):
        new = mappings.get(language, {}).get(words.terms[old]) if old != NO_TERM else None
        if new is not None and labels is None:
            columns[word] = column[new[0]]
        elif new is not None:
            columns[word], meanings[word] = NO_TERM, [column[term] for term in new]
    of_sentences = languages[corpus.sentences.document]
    new_words = replace(
        words,
        columns=columns,
        terms=terms,
        sentence_counts=convert(words.sentence_counts, of_sentences),
        meanings=meanings,
        labels={column[term]: label for term, label in (labels or {}).items() if term in column},
    )
    return replace(
        corpus,
        words=new_words,
        counts=convert(corpus.counts, languages),
        sentence_counts=lambda wanted: convert(corpus.sentence_counts(wanted), of_sentences),
    )


def typing_errors(terms: Sequence[Term], is_word: Callable[[str], bool]) -> dict[str, list[str]]:
    """Only a lower-case word of a single document is corrected. A name has a capital, and a new
    term that two documents share is never touched."""
    slips: dict[str, str] = {}
    for term in reversed(terms):
        word = term.word.lower()
        is_common = term.documents >= tuning.CORRECT_WORD_DOCUMENTS
        if is_common and len(word) >= tuning.SHORTEST_CORRECTED_WORD and is_word(word):
            for at in range(1, len(word) - 1):
                swapped = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
                doubled, dropped = word[: at + 1] + word[at:], word[:at] + word[at + 1 :]
                slips |= dict.fromkeys((swapped, doubled, dropped), term.stem)
    return {
        term.stem: [slips[term.word]]
        for term in terms
        if term.documents == 1
        and term.word.isalpha()
        and term.word in slips
        and not is_word(term.word)
    }


def _table(
    old: Sequence[str], mapping: Mapping[str, Sequence[str]], column: Mapping[str, int]
) -> Matrix:
    rows = [[column[new] for new in mapping.get(term, (term,))] for term in old]
    columns = np.array([new for row in rows for new in row], np.int32)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return Matrix((np.ones(len(columns), np.float32), columns, starts), (len(old), len(column)))


def _only_rows(counts: Matrix, rows: Mask) -> Matrix:
    kept = with_values(counts, counts.data * np.repeat(rows, np.diff(counts.indptr))).copy()
    kept.eliminate_zeros()
    return kept
