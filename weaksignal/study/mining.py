"""Mine a store for ideas, and keep them."""

from collections import Counter
from collections.abc import Iterable, Mapping

from weaksignal import limits
from weaksignal.analysis.describe import evidence
from weaksignal.analysis.ideas import approaches, published, tuning
from weaksignal.analysis.ideas.pairs import symbol_of
from weaksignal.analysis.ideas.problem import Excerpt, Problem
from weaksignal.analysis.ideas.words import SIGNAL_WORDS, STOCK_WORDS
from weaksignal.errors import AnalysisError, SettingsError
from weaksignal.indexer.stores import Query, Store
from weaksignal.indexer.text.analyzers import stop_words, tokens_of, words_of
from weaksignal.indexer.text.languages import Detector
from weaksignal.indexer.text.sentences import sentences_of
from weaksignal.model.corpus import Corpus
from weaksignal.model.documents import Document
from weaksignal.model.ideas import Idea, IdeaParts, Mined
from weaksignal.progress import Progress
from weaksignal.settings import Study
from weaksignal.study.portions import portion_of
from weaksignal.study.preparation import PreparedCorpus, prepare
from weaksignal.study.problems import linked, write_problem
from weaksignal.study.publishing import publish_side_tables
from weaksignal.study.removing import ideas_without, no_longer_stored
from weaksignal.study.results import current_run
from weaksignal.study.terms import terms_of

# In a large study. A cluster gives no more hits than these at once.
_SEARCHED_WORDS, _HITS = 100, 10_000


def checked_problem(problem: str | None, study: Study) -> str:
    text = study.hypothesis if problem is None else problem
    if not text or text.isspace():
        raise SettingsError("The problem is empty. Describe it in a file, and give --problem FILE.")
    if len(text) > limits.PROBLEM_CHARACTERS:
        raise SettingsError(
            f"The problem has over {limits.PROBLEM_CHARACTERS:,} characters. Shorten it."
        )
    return text


def mine(store: Store, study: Study, problem: str, progress: Progress) -> Mined:
    progress("Mining ideas")
    portion = portion_of(store, study.analysis, lambda: _about(store, problem))
    with store.corpus(portion) as stored:
        prepared = prepare(store, study, stored, problem, progress)
        sentences = sentences_of(problem, prepared.language)
        asked = problem_in(store, study, prepared, sentences)
        is_paper, corpus = study.ideas.method == "paper", asked.corpus
        excerpts = (published if is_paper else approaches).ideas(asked)
        # The paper's repeats are in nearly the same words, so they are listed but not quoted.
        entries = [[excerpt, *([] if is_paper else excerpt.repeats)] for excerpt in excerpts]
        rows = sorted({_row_of(corpus, excerpt) for entry in entries for excerpt in entry})
        fetched = evidence.unchanged(corpus, rows, store.documents(corpus.ids(rows)))
        documents = dict(zip(rows, fetched, strict=True))
        stated = [
            [_idea(corpus, each, documents, sentences) for each in entry] for entry in entries
        ]
        found = [best.joined_by(others) if others else best for best, *others in stated]
    notes = prepared.notes
    if prepared.left_out and not notes:
        notes = [f"{len(prepared.left_out)} document(s) in other languages were left out."]
    if portion:
        note = "The study is large, so only its best hits and other documents at random were read."
        notes = [*notes, note]
    if not found:
        notes = [*notes, f"No ideas in {len(corpus.entries):,} document(s). {_advice(study)}"]
    elif not is_paper and found[0].score < tuning.CONVINCING_SCORE:
        notes = [*notes, "No document is closely about the problem. These ideas only touch on it."]
    return Mined(problem=problem, documents=len(corpus.entries), ideas=found, notes=notes)


def _about(store: Store, problem: str) -> list[str]:
    """The ids of the documents that a search for its commonest words finds best."""
    words = Counter(word.lower() for word in words_of(problem) if not word.isdigit())
    unwanted = stop_words(Detector("en").of_hypothesis(problem))
    asked = [word for word, _ in words.most_common() if word not in unwanted][:_SEARCHED_WORDS]
    return store.search(Query(choices=[asked], limit=_HITS)).ids if asked else []


def _advice(study: Study) -> str:
    if study.ideas.method == "paper" or study.ideas.alpha:
        return "A lower ideas.alpha lets more through."
    return (
        "None is about the problem and proposes an approach. Add sources, or set ideas.method to "
        '"paper" for any sentence that joins known and new terms.'
    )


def problem_in(
    store: Store, study: Study, prepared: PreparedCorpus, sentences: list[str]
) -> Problem:
    def terms(given: Iterable[str] | None, usual: dict[str, str]) -> set[str]:
        words = usual.get(prepared.language, "") if given is None else " ".join(given)
        return terms_of(store, words, [prepared.language])

    signal = terms(study.ideas.signal_words, SIGNAL_WORDS)
    stop = (terms(study.ideas.stock_words, STOCK_WORDS) - signal) | terms(study.stop_words, {})
    # A number counts as a stop word.
    words = [[word for word, mark in tokens_of(text) if not mark] for text in sentences]
    distinct = sorted({word for row in words for word in row if word})
    stems = dict(zip(distinct, store.stems(distinct, prepared.language), strict=True))
    problem = [
        [None if stems.get(word) in stop else stems.get(word) for word in row] for row in words
    ]
    if not any(map(any, problem)):
        raise AnalysisError("The problem holds only stop words. Describe its subject.")
    with_symbols = [
        [term or symbol_of(word) for term, word in zip(terms, row, strict=True)]
        for terms, row in zip(problem, words, strict=True)
    ]
    return Problem(prepared.corpus, with_symbols, signal, stop, study.ideas)


def _row_of(corpus: Corpus, excerpt: Excerpt) -> int:
    return int(corpus.sentences.document[excerpt.sentences[0]])


def _idea(
    corpus: Corpus, excerpt: Excerpt, documents: Mapping[int, Document], problem: list[str]
) -> Idea:
    def marks(terms: frozenset[int]) -> dict[str, str | None]:
        found = (evidence.marks(corpus, sentence, terms) for sentence in excerpt.sentences)
        return {word: gloss for marked in found for word, gloss in marked.items()}

    row = _row_of(corpus, excerpt)
    document = documents[row]
    start = excerpt.sentences[0] - int(corpus.sentences.starts[row])
    known, new = marks(excerpt.known), marks(excerpt.new)
    other_rows = dict.fromkeys(_row_of(corpus, other) for other in excerpt.repeats)
    others = [corpus.entries[other].reference for other in other_rows]
    return Idea(
        name=excerpt.name,
        score=round(excerpt.score, 4),
        measure=round(excerpt.measure, 4),
        other_field=excerpt.other_field,
        parts=IdeaParts(
            **{
                name: round(part, 4)
                for name, part in zip(IdeaParts.model_fields, excerpt.parts, strict=True)
            }
        ),
        text=" ".join(document.sentences[start : start + len(excerpt.sentences)]),
        document=document.reference.id,
        reference=document.reference,
        known=list(known),
        new=[word for word in new if word not in known],
        glosses={word: gloss for word, gloss in (known | new).items() if gloss},
        answers=" ".join(problem[number] for number in excerpt.answers),
        sources=len({about.source or about.id for about in [document.reference, *others]}),
        repeats=[about.id for about in others if about.id != document.reference.id],
    )


def keep_ideas(store: Store, name: str, mined: Mined) -> Mined:
    with store.exclusive():
        quoted = (document for idea in mined.ideas for document in (idea.document, *idea.repeats))
        mined = ideas_without(mined, no_longer_stored(store, quoted))
        mined = write_problem(store, name, mined)
        publish_side_tables(store, name)
        return linked(store, [mined], current_run(store, name))[0]
