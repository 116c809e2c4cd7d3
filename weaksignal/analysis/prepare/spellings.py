"""Make one term of a word's British and American spellings."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from weaksignal.model.corpus import NO_TERM, Corpus, Matrix, Words

# Each leads from a British spelling to the American one. It counts only if the documents use both,
# and needs a few letters around it, so that "four" is not "for" and "poet" is not "pet".
_RESPELLINGS = {
    r"(?<=\w{3}[iy])s(?=(?:e|es|ed|ing|ers?|ations?|able)$)": "z",
    r"(?<=\w{3})our(?=(?:s|ed|ing|al|able|ite|ful|hoods?)?$)": "or",
    r"(?<=\w{3}og)ue(?=s?$)": "",
    r"(?<=\w\wt)re(?=s?$)|(?<=[a-z]ib)re(?=s?$)": "er",
    r"(?:(?<=fen)|(?<=licen))c(?=es?$)": "s",
    r"(?<=gram)me(?=s?$)": "",
    r"(?<=sul)ph": "f",
    r"(?<=alumin)i(?=um)": "",
    r"(?<=\w)[ao](?=e\w{4})|^o(?=e\w{4})": "",
}
_RULES = [(re.compile(british), american) for british, american in _RESPELLINGS.items()]
# Two sieves spare most words the rules. The first is rough and quick.
_HINT = re.compile(r"[iy]s[eia]|our|ogue|[tb]re|ence|mme|ulph|nium|[ao]e")
_ANY_RULE = re.compile("|".join(_RESPELLINGS))


def with_one_spelling(corpus: Corpus, known: Mapping[str, str] | None = None) -> Corpus:
    """A term that is joined to another stays known, and leads to that one's column.

    The `known` pairs of terms, if any are given, are joined instead of those that it uses.
    """
    words = corpus.words
    if known:  # it may have only the one that is joined, which then takes the other's name
        alone = {old: new for old, new in known.items() if new not in words.column_of}
        alone = {old: new for new, old in {new: old for old, new in alone.items()}.items()}
        words = replace(words, terms=[alone.get(term, term) for term in words.terms])
        corpus = replace(corpus, words=words)
    if not (joined := _variants(words) if known is None else _columns(words, known)):
        return corpus
    new_column = np.append(np.arange(len(words.terms)), NO_TERM).astype(words.columns.dtype)
    new_column[list(joined)] = [joined.get(column, column) for column in joined.values()]
    is_joined = np.isin(np.arange(len(words.terms)), list(joined))

    def convert(counts: Matrix) -> Matrix:
        # Few cells move, and adding the change is quicker than sorting every row again.
        cells = np.flatnonzero(is_joined[counts.indices])
        rows = np.searchsorted(counts.indptr, cells.astype(counts.indptr.dtype), side="right") - 1
        old, moved = counts.indices[cells], counts.data[cells]
        places = np.tile(rows.astype(old.dtype), 2), np.append(old, new_column[old])
        converted: Matrix = counts + Matrix((np.append(-moved, moved), places), shape=counts.shape)
        converted.sort_indices()
        return converted

    new_words = replace(
        words,
        columns=new_column[words.columns],
        sentence_counts=convert(words.sentence_counts),
        meanings={word: new_column[list(each)].tolist() for word, each in words.meanings.items()},
        labels={
            **{int(new_column[old]): text for old, text in words.labels.items()},
            **words.labels,
        },
        variants={words.terms[column]: int(new_column[column]) for column in joined},
    )
    return replace(
        corpus,
        words=new_words,
        counts=convert(corpus.counts),
        sentence_counts=lambda wanted: convert(corpus.sentence_counts(wanted)),
    )


def _columns(words: Words, pairs: Mapping[str, str]) -> dict[int, int]:
    column = words.column_of
    return {
        column[old]: column[new] for old, new in pairs.items() if old in column and new in column
    }


def _variants(words: Words) -> dict[int, int]:
    """By the column of a British spelling, that of the American one."""
    used = np.flatnonzero((words.uses > 0) & (words.columns != NO_TERM))
    column_of = {
        words.spellings[word].lstrip("-").lower(): column
        for word, column in zip(used.tolist(), words.columns[used].tolist(), strict=True)
        if words.languages[word] == "en"
    }
    joined = {}
    for british in sorted(filter(_ANY_RULE.search, filter(_HINT.search, column_of))):
        for rule, letters in _RULES:
            other = column_of.get(rule.sub(letters, british), column_of[british])
            if other != column_of[british]:
                joined[column_of[british]] = other
    return joined
