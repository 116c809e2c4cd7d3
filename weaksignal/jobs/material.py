"""Make a stored corpus ready for analysis under one study's settings."""

from dataclasses import dataclass

from weaksignal.analysis.hypothesis import Statements
from weaksignal.analysis.vocabulary import without_terms
from weaksignal.corpus import Corpus
from weaksignal.documents import Skip
from weaksignal.errors import AnalysisError
from weaksignal.indexer.sentences import sentences_of
from weaksignal.indexer.stores import Store
from weaksignal.jobs.terms import terms_of
from weaksignal.settings import Study


@dataclass(frozen=True)
class Material:
    corpus: Corpus
    sentences: list[str]  # of the hypothesis
    statements: Statements
    left_out: list[Skip]
    notes: list[str]


def prepare(store: Store, study: Study, stored: Corpus) -> Material:
    languages = {entry.reference.language or study.language for entry in stored.entries}
    stop_terms = terms_of(store, " ".join(study.stop_words), languages)
    corpus = without_terms(stored, stop_terms)
    sentences = sentences_of(study.hypothesis or "", study.language)
    terms = [terms_of(store, sentence, [study.language]) - stop_terms for sentence in sentences]
    if study.hypothesis and not any(terms):
        raise AnalysisError("The hypothesis holds only stop words. Name its subject.")
    return Material(corpus, sentences, Statements.of(terms, corpus.words.terms), [], [])
