"""Find the signals in what is stored."""

import secrets
from collections import Counter
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from weaksignal.analysis.describing import Describer
from weaksignal.analysis.hypothesis import Statements
from weaksignal.analysis.methods import find_themes
from weaksignal.analysis.selection import OFF_TOPIC, Selection, select
from weaksignal.analysis.vocabulary import without_terms
from weaksignal.corpus import Corpus
from weaksignal.documents import Skip
from weaksignal.errors import AnalysisError
from weaksignal.indexer.sentences import sentences_of
from weaksignal.indexer.stores import Store, open_store
from weaksignal.jobs.indexing import index
from weaksignal.jobs.publishing import tables_of
from weaksignal.jobs.shelves import SKIPPED
from weaksignal.jobs.terms import terms_of
from weaksignal.progress import Progress, silent
from weaksignal.records import Funnel, Run, RunDetails, Scan
from weaksignal.settings import Study

_STEP, _STEPS = "Analysing", 4


def scan(study: Study, *sources: str | Path, progress: Progress = silent) -> Scan:
    """The main job: `index`, then `analyze`."""
    indexed = index(study, *sources, progress=progress)
    return Scan(indexed=indexed, run=analyze(study, progress=progress))


def analyze(study: Study, *, progress: Progress = silent) -> Run:
    """Find the patterns in the stored documents, and store them as the study's latest run."""
    with open_store(study) as store:
        progress(_STEP, 0, _STEPS)
        with store.corpus() as stored:
            languages = {entry.reference.language or study.language for entry in stored.entries}
            stop_terms = terms_of(store, " ".join(study.stop_words), languages)
            corpus = without_terms(stored, stop_terms)
            sentences, statements = _statements(store, study, corpus, stop_terms)
            progress(_STEP, 1, _STEPS)
            selection = select(corpus, statements, study.analysis)
            progress(_STEP, 2, _STEPS)
            found = find_themes(selection, statements, study.analysis)
            progress(_STEP, 3, _STEPS)
            describer = Describer(corpus, selection, found.themes, found.related_cut)
            ids = [f"s{number}" for number in range(1, len(found.themes) + 1)]
            patterns, assignments = describer.describe(ids, store.documents(describer.quoted_ids))
        now = datetime.now(UTC)
        run = Run(
            id=f"{now:%Y%m%d%H%M%S}{secrets.token_hex(2)}",
            name=study.name,
            created=now.isoformat(timespec="microseconds"),
            method=study.analysis.method,
            hypothesis=study.hypothesis,
            documents=len(selection.rows),
            k=found.k,
            classes=Counter(pattern.signal_class for pattern in patterns),
            statements=sentences,
            funnel=_funnel(store, corpus, selection),
            sweep=found.sweep,
            chosen=found.chosen,
            notes=found.notes,
            settings=study.model_dump(include={"language", "stop_words", "analysis"}),
            versions={"weaksignal": version("weaksignal")} | store.versions_used(),
            patterns=patterns,
        )
        left_out = [
            Skip(corpus.entries[row].reference.id, reason)
            for reason, rows in selection.left_out.items()
            for row in rows.tolist()
        ]
        details = RunDetails(assignments=assignments, left_out=left_out)
        store.save_run(run, details, tables_of(store, run, details))
        progress(_STEP, _STEPS, _STEPS)
    return run


def _statements(
    store: Store, study: Study, corpus: Corpus, stop_terms: set[str]
) -> tuple[list[str], Statements]:
    sentences = sentences_of(study.hypothesis or "", study.language)
    terms = [terms_of(store, sentence, [study.language]) - stop_terms for sentence in sentences]
    if study.hypothesis and not any(terms):
        raise AnalysisError("The hypothesis holds only stop words. Name its subject.")
    return sentences, Statements.of(terms, corpus.words.terms)


def _funnel(store: Store, corpus: Corpus, selection: Selection) -> Funnel:
    skipped = Counter(skip["reason"] for skip in store.shelf(SKIPPED).values())
    left_out = {reason: len(rows) for reason, rows in selection.left_out.items() if len(rows)}
    stored = len(corpus.entries)
    return Funnel(
        read=stored + skipped.total(),
        skipped=skipped,
        stored=stored,
        left_out=left_out,
        relevant=stored - left_out.get(OFF_TOPIC, 0),
        analysed=len(selection.rows),
    )
