"""Make a stored corpus ready for analysis: one language, and only the terms that count."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.prepare import vocabulary
from weaksignal.analysis.prepare.non_subjects import CALENDAR_WORDS, NonSubjects
from weaksignal.analysis.prepare.selection import require_enough, select
from weaksignal.analysis.prepare.spellings import with_one_spelling
from weaksignal.analysis.prepare.vocabulary import Term
from weaksignal.errors import AnalysisError
from weaksignal.indexer.stores import Store, open_store
from weaksignal.indexer.stores.state import CORRECTIONS
from weaksignal.indexer.text import cleaning, east_asian
from weaksignal.indexer.text.analyzers import stop_words, words_of
from weaksignal.indexer.text.languages import Detector
from weaksignal.language import NoTranslator, dictionaries
from weaksignal.language.glossary import Glossary, Translator
from weaksignal.model.corpus import Corpus
from weaksignal.model.documents import Skip
from weaksignal.model.ledgers import Rendering, Sieve
from weaksignal.progress import Progress
from weaksignal.settings import Study
from weaksignal.study.statements import read_statements, statements_in_words
from weaksignal.study.terms import stems_by_word, terms_of

UNTRANSLATED = "not translated"
# Too few foreign documents to be worth a download.
_STRAY_DOCUMENTS, STRAY_SHARE = 2, 0.02
# A single word is seldom cut again, and a clause nearly always.
_UNCUT_SHARE = 0.1
_CUTTING = "East Asian terms"


@dataclass(frozen=True)
class PreparedCorpus:
    corpus: Corpus
    rendering: Rendering
    left_out: list[Skip] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=dict)

    @property
    def language(self) -> str:
        return self.rendering.language

    def is_cut_otherwise(self, earlier: Mapping[str, str]) -> bool:
        """Than in the run with these versions, whose themes then rest on terms that are gone."""
        return len({versions.get(_CUTTING) for versions in (self.versions, earlier)} - {None}) > 1


def prepare(
    store: Store,
    study: Study,
    corpus: Corpus,
    question: str | None,
    progress: Progress,
    *,
    keep_glossary: bool = True,
    known: Rendering | None = None,
) -> PreparedCorpus:
    """`question` is the hypothesis or problem, whose language everything is brought into.

    A batch of a large study takes the `known` rendering of its sample instead.
    """
    languages = Counter(entry.reference.read_as for entry in corpus.entries)
    if study.terms.correct_typos:
        terms = vocabulary.terms_by_language(corpus)
        slips = {
            language: vocabulary.typing_errors(
                terms[language], dictionaries.spelling_test(language)
            )
            for language in terms
        }
        corpus = vocabulary.mapped(corpus, slips)
    added = " ".join(study.stop_words)
    corpus = vocabulary.without_terms(corpus, terms_of(store, added, languages))
    prepared = (
        _rendered_like(store, corpus, known)
        if known
        else _in_one_language(study, corpus, languages, question or "", progress, keep_glossary)
    )
    unwanted = _other_parts_of_speech(store, study, prepared)
    if prepared.rendering.meanings:  # translation may have brought them back
        unwanted |= terms_of(store, added, [prepared.language])
    prepared = replace(prepared, corpus=vocabulary.without_terms(prepared.corpus, unwanted))
    if languages.keys().isdisjoint(east_asian.LANGUAGES):
        return prepared
    notes = _notes_on_uncut(corpus)
    cutting = {_CUTTING: "clauses" if notes else "words"}
    return replace(prepared, notes=prepared.notes + notes, versions=prepared.versions | cutting)


def documents_to_analyse(
    store: Store, study: Study, prepared: PreparedCorpus, sieve: Sieve | None = None
) -> Analysed:
    """Without reprints, repeated sentences and what is off the hypothesis's topic.

    A batch of a large study goes by the `sieve` of its sample, and may come out empty.
    """
    corpus = with_one_spelling(prepared.corpus, sieve.variants if sieve else None)
    read = statements_in_words if sieve else read_statements
    statements = read(store, study, corpus, prepared.language)
    selection = select(corpus, statements, study.analysis, sieve)
    if not sieve:
        require_enough(selection, statements, prepared.notes)
    language = [prepared.language]
    calendar = terms_of(store, CALENDAR_WORDS.get(prepared.language, ""), language)
    # English titles and quotations stand in texts of every language.
    english = terms_of(store, " ".join(sorted(stop_words("en"))), language)
    non_subjects = NonSubjects.of(corpus.words, calendar, english)
    return Analysed(corpus, selection, statements, non_subjects, study.analysis)


def _notes_on_uncut(corpus: Corpus) -> list[str]:
    """A file of format 1 holds whole clauses as terms, until it is indexed again."""
    uncut = [
        language
        for language, terms in vocabulary.terms_by_language(corpus).items()
        if language in east_asian.LANGUAGES
        if sum(words_of(term.word) != [term.word] for term in terms) > _UNCUT_SHARE * len(terms)
    ]
    advice = "were stored without being cut into words. Run `weaksignal reindex`, and analyse again"
    return [f"Documents in {', '.join(uncut)} {advice}."] if uncut else []


def _in_one_language(
    study: Study,
    corpus: Corpus,
    languages: Counter[str],
    question: str,
    progress: Progress,
    keep_glossary: bool,
) -> PreparedCorpus:
    main, count = max(sorted(languages.items()), key=lambda item: item[1], default=("en", 0))
    strays = languages.total() - count
    is_one_language = strays <= _STRAY_DOCUMENTS or strays < STRAY_SHARE * languages.total()
    usual = main if is_one_language else "en"
    target = study.language or (Detector(usual).of_hypothesis(question) if question else usual)
    if languages[target] == languages.total():
        return PreparedCorpus(corpus, Rendering(language=target))
    translator = study.translation.translator
    if translator == "auto" and is_one_language and main == target:
        return _only(corpus, Rendering(language=target), [])
    cause = "translation.translator is none"
    if translator != "none":
        try:
            return _translated(study, corpus, target, question, progress, keep_glossary)
        except NoTranslator as error:
            cause = str(error)
    kept = target if question or study.language else main
    if not languages[kept]:
        raise AnalysisError(f"No document is in {kept}, and none can be translated: {cause}.")
    note = f"Only documents in {kept} were analysed: {cause}."
    return _only(corpus, Rendering(language=kept, refusal=cause), [note])


def _only(corpus: Corpus, rendering: Rendering, notes: list[str]) -> PreparedCorpus:
    language, cause = rendering.language, rendering.refusal
    references = (entry.reference for entry in corpus.entries)
    left_out = [
        Skip(about.id, UNTRANSLATED, f"{about.read_as}: {cause}")
        for about in references
        if about.read_as != language
    ]
    return PreparedCorpus(
        corpus.subset(vocabulary.languages_of(corpus) == language), rendering, left_out, notes
    )


def _translated(
    study: Study,
    corpus: Corpus,
    target: str,
    question: str,
    progress: Progress,
    keep_glossary: bool,
) -> PreparedCorpus:
    terms = vocabulary.terms_by_language(corpus)
    # A second connection, since the analysis holds the other at one snapshot.
    with open_store(study) as store:
        translator = Translator(store, study.translation, target, progress)
        sizes = Counter(entry.reference.read_as for entry in corpus.entries)
        wanted = words_of(cleaning.normalise(question))
        glossary = translator.glossary(
            terms, sizes, wanted, partial(vocabulary.holders, corpus), keep=keep_glossary
        )
        meanings = _meanings(store, terms, glossary, target)
        translated = _with_meanings(store, corpus, meanings, terms.get(target, ()), target)
        asked = terms_of(store, question, [target])
    markers = vocabulary.language_markers(translated, glossary) - asked
    translated = vocabulary.without_terms(translated, markers)
    foreign = ", ".join(
        f"{count:,} in {language}" for language, count in sizes.most_common() if language != target
    )
    note = f"Translated into {target}, term by term: {foreign}."
    rendering = Rendering(language=target, meanings=meanings, markers=sorted(markers))
    return PreparedCorpus(
        translated, rendering, notes=[note], versions={"translator": translator.name}
    )


def _rendered_like(store: Store, corpus: Corpus, known: Rendering) -> PreparedCorpus:
    """A word that the sample did not have stays as it is written, as a new name would."""
    if not known.meanings:
        return _only(corpus, known, [])
    terms, target = vocabulary.terms_by_language(corpus), known.language
    meanings = {
        language: {t.stem: known.meanings.get(language, {}).get(t.stem, t.word) for t in foreign}
        for language, foreign in terms.items()
        if language != target
    }
    translated = _with_meanings(store, corpus, meanings, terms.get(target, ()), target)
    return PreparedCorpus(vocabulary.without_terms(translated, set(known.markers)), known)


def _with_meanings(
    store: Store,
    corpus: Corpus,
    meanings: Mapping[str, Mapping[str, str]],
    native: Sequence[Term],
    target: str,
) -> Corpus:
    words = {text: words_of(text) for texts in meanings.values() for text in texts.values()}
    stem = stems_by_word(store, words.values(), target)
    mappings = {
        language: {
            term: [term_stem for word in words[text] if (term_stem := stem[word])]
            for term, text in texts.items()
        }
        for language, texts in meanings.items()
    }
    labels = {term_stem: word for word, term_stem in stem.items() if term_stem}
    labels |= {term.stem: term.word for term in native}
    return vocabulary.mapped(corpus, mappings, labels)


def _meanings(
    store: Store, terms: Mapping[str, Sequence[Term]], glossary: Glossary, target: str
) -> dict[str, dict[str, str]]:
    """By language and term. A correction holds for every form of its word."""
    meanings = {
        language: {term.stem: by_word.get(term.word, "") for term in terms[language]}
        for language, by_word in glossary.items()
    }
    for key, meaning in store.read_state(CORRECTIONS).items():
        language, into, word = key.split("/", 2)
        if into == target and language in meanings:
            meanings[language] |= dict.fromkeys(terms_of(store, word, [language]), meaning)
    return meanings


def _other_parts_of_speech(store: Store, study: Study, prepared: PreparedCorpus) -> set[str]:
    """The terms that the tagger mostly takes for a part of speech that is not wanted."""
    if not study.terms.parts_of_speech:
        return set()
    references = (entry.reference for entry in prepared.corpus.entries)
    ids = [about.id for about in references if about.read_as == prepared.language]
    step = 1 + len(prepared.corpus.sentences.document) // dictionaries.TAGGED_SENTENCES
    sentences = [
        sentence for document in store.documents(ids[::step]) for sentence in document.sentences
    ]
    tagged = Counter(dictionaries.parts_of_speech(sentences, study.terms.tagger))
    tagged = Counter(
        {pair: count for pair, count in tagged.items() if words_of(pair[0]) == [pair[0]]}
    )
    votes: dict[str, int] = defaultdict(int)
    stems = store.stems([word for word, _ in tagged], prepared.language)
    for ((_, tag), count), stem in zip(tagged.items(), stems, strict=True):
        votes[stem or ""] += count if tag in study.terms.parts_of_speech else -count
    return {stem for stem, vote in votes.items() if vote < 0}
