"""Read the hypothesis: its statements, their terms and, with an encoder, their meaning."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from weaksignal.analysis.prepare import tuning, vocabulary
from weaksignal.analysis.prepare.hypothesis import Statements
from weaksignal.analysis.prepare.meaning import Meanings
from weaksignal.analysis.prepare.weighting import document_frequencies
from weaksignal.errors import AnalysisError
from weaksignal.indexer.stores import Store
from weaksignal.indexer.text import cleaning
from weaksignal.indexer.text.analyzers import stop_words, words_of
from weaksignal.indexer.text.sentences import sentences_of
from weaksignal.language import dictionaries
from weaksignal.language.model_files import NoModel
from weaksignal.language.sentence_encoder import load_encoder
from weaksignal.model.corpus import Corpus
from weaksignal.settings import Study
from weaksignal.study.terms import terms_of


def statements_in_words(store: Store, study: Study, corpus: Corpus, language: str) -> Statements:
    stop_terms = terms_of(store, " ".join(study.stop_words), [language])
    sentences = sentences_of(study.hypothesis or "", language)
    terms = [terms_of(store, sentence, [language]) - stop_terms for sentence in sentences]
    if study.hypothesis and not any(terms):
        raise AnalysisError("The hypothesis holds only stop words. Name its subject.")
    words = corpus.words
    respelled = {term: words.terms[column] for term, column in words.variants.items()}
    terms = [{respelled.get(term, term) for term in statement} for statement in terms]
    return Statements.of(terms, words.terms, sentences)


def read_statements(store: Store, study: Study, corpus: Corpus, language: str) -> Statements:
    statements = statements_in_words(store, study, corpus, language)
    sentences = statements.sentences
    if not statements or study.analysis.method == "paper":
        return statements
    try:
        return replace(statements, meanings=_meanings(study, sentences, corpus, language))
    except NoModel as error:
        note = f"The hypothesis was matched by its words, not by its meaning: {error}."
        return replace(statements, notes=[note])


def _meanings(study: Study, sentences: Sequence[str], corpus: Corpus, language: str) -> Meanings:
    words = _usual_words(corpus)
    commonest = np.argsort(-document_frequencies(corpus.counts), kind="stable")
    samples = {
        "it": {word.lower() for word in words_of(cleaning.normalise(" ".join(sentences)))}
        - stop_words(language),
        "the documents": {words[column].lower() for column in commonest[: tuning.TESTED_TERMS]},
    }
    is_word = dictionaries.spelling_test(language)
    for where, sample in samples.items():
        if sum(map(is_word, sample)) < tuning.KNOWN_WORDS * len(sample):
            raise NoModel(f"most of the words in {where} are too rare for the model")
    encoder = load_encoder(study.meaning, language)
    return Meanings(encoder, encoder.encode(sentences), words)


def _usual_words(corpus: Corpus) -> list[str]:
    """By column. A term that only translated documents have is written as its translation."""
    terms = (term for each in vocabulary.terms_by_language(corpus).values() for term in each)
    usual = {term.stem: term.word for term in sorted(terms, key=lambda term: term.documents)}
    labels = corpus.words.labels
    return [labels.get(n) or usual.get(stem, stem) for n, stem in enumerate(corpus.words.terms)]
