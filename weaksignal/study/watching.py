"""Measure one watched topic on the documents of the latest run, without finding themes again."""

from dataclasses import dataclass, replace

import numpy as np

from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.describe.naming import names
from weaksignal.analysis.describe.patterns import Describer
from weaksignal.analysis.emergence.outlook import plain_outlook
from weaksignal.analysis.prepare.selection import OFF_TOPIC
from weaksignal.analysis.signals.assembling import watched_beside
from weaksignal.analysis.signals.definitions import Definer
from weaksignal.analysis.signals.examples import theme_like
from weaksignal.analysis.signals.proposing import other_words, proposals
from weaksignal.analysis.signals.topics import Topic, TopicFinder
from weaksignal.analysis.themes import Theme
from weaksignal.errors import AnalysisError
from weaksignal.indexer.stores import Store
from weaksignal.model.corpus import Integers
from weaksignal.model.records import Assignment, Definition, Pattern, Run, Watch
from weaksignal.model.watches import Proposal, Watched
from weaksignal.progress import Progress
from weaksignal.study.portions import portion_of
from weaksignal.study.preparation import documents_to_analyse, prepare
from weaksignal.study.tasks import Task
from weaksignal.study.topics import hits_of, topic_of
from weaksignal.study.watches import name_of

# One or two examples share too much by chance to show what their topic is.
_AMPLE_EXAMPLES = 3
# In a large study, so many documents of each query are read for other words.
_HITS = 2000


@dataclass(frozen=True)
class Measured:
    definition: Definition
    watched: Watched
    assignments: list[Assignment]
    is_whole: bool  # else only a part of a large study was read, and an analysis must count it


def measure(store: Store, task: Task, signal: str, watch: Watch, progress: Progress) -> Measured:
    """Documents that have come since the run are left to the next, so that shares agree."""
    run, basis, study = task.past.previous, task.past.basis, task.study
    assert run and basis
    seen = {*basis.documents, *(skip.place for skip in store.details(run.id).left_out())}
    portion = portion_of(
        store, study.analysis, lambda: [*watch.examples, *hits_of(store, watch.queries, _HITS)]
    )
    with store.corpus(portion) as stored:
        corpus = stored.subset(np.array([e.reference.id in seen for e in stored.entries], bool))
        prepared = prepare(store, study, corpus, study.hypothesis, progress)
        analysed = documents_to_analyse(store, study, prepared)
        definition = _defined(analysed, watch, task.past.definitions.get(signal))
        topic = topic_of(store, watch.queries, prepared.language)
        outlook = plain_outlook(analysed)
        signals = watched_beside(
            analysed, signal, topic, definition, _found_themes(analysed, run), outlook
        )
        describer = Describer(analysed, signals, outlook, run.chosen.get("related_cut", 0))
        (pattern,), assignments = describer.describe(store.documents(describer.quoted_ids))
        members = signals.themes[signal].members
        proposed = _proposals(store, analysed, prepared.language, watch, topic, members)
        newer = 0 if task.outer or portion else len(stored.entries) - len(corpus.entries)
        notes = _notes(analysed, topic, pattern, newer)
    if portion and proposed:
        notes.append(f"The proposed words were counted in {len(analysed):,} of the documents.")
    watched = Watched(signal=pattern, proposals=proposed, notes=notes)
    return Measured(definition, watched, assignments, is_whole=portion is None)


def _defined(analysed: Analysed, watch: Watch, earlier: Definition | None) -> Definition:
    """The rule that the examples gave stays while they do."""
    definition, name = Definition(documents=[], terms={}), name_of(watch)
    if earlier and earlier.watch and earlier.watch.examples == watch.examples:
        definition, name = earlier, name or earlier.name
    elif watch.examples:
        theme = theme_like(analysed, _analysed_examples(analysed, watch.examples))
        definition = Definer(analysed).define(theme)
        name = name or names(analysed, {"Topic": theme}, {})["Topic"]
    return definition.model_copy(update={"watch": watch, "name": name, "is_unwatched": False})


def _analysed_examples(analysed: Analysed, examples: list[str]) -> list[str]:
    """A reprint stands for its original."""
    original = {name: name for name in analysed.ids}
    original |= {copy: name for name, each in analysed.selection.reprints.items() for copy in each}
    for name in examples:
        if name not in original:
            reason = next((s.reason for s in analysed.selection.left_out if s.place == name), None)
            fix = f"({reason}). Choose another" if reason else "yet. Run `weaksignal analyze` first"
            raise AnalysisError(f'The example "{name}" is not analysed {fix}.')
    return [original[name] for name in examples]


def _found_themes(analysed: Analysed, run: Run) -> dict[str, Theme]:
    """As much of them as is needed to place a topic among them."""
    definer, nothing = Definer(analysed), np.zeros(0, int)
    empty = Theme(0, "noise", 0, nothing, np.zeros(0), nothing, np.zeros(0), np.zeros(0))
    return {
        pattern.id: replace(
            empty,
            key=key,
            signal_class=pattern.signal_class,
            members=definer.rows(pattern.documents),
            relatedness=np.array(pattern.relatedness),
            phrases=tuple(pattern.phrases),
        )
        for key, pattern in enumerate(run.patterns)
        if not pattern.watched
    }


def _proposals(
    store: Store, analysed: Analysed, language: str, watch: Watch, topic: Topic, members: Integers
) -> list[Proposal]:
    """Each is counted as it would be watched."""
    offered = other_words(analysed, topic, members)
    queries = [query for query in offered if query not in watch.queries]
    found = TopicFinder(analysed).members([topic_of(store, [q], language) for q in queries])
    return proposals(offered, dict(zip(queries, found, strict=True)), members)


def _notes(analysed: Analysed, topic: Topic, pattern: Pattern, newer: int) -> list[str]:
    notes = []
    if not pattern.documents:
        notes.append("No analysed document has it yet. Every later analysis will look for it.")
    if pattern.watched and 0 < len(pattern.watched.examples) < _AMPLE_EXAMPLES:
        notes.append(f"So few examples show a topic poorly. Give {_AMPLE_EXAMPLES} or more.")
    off_topic = {skip.place for skip in analysed.selection.left_out if skip.reason == OFF_TOPIC}
    if off_topic and (missed := off_topic.intersection(TopicFinder(analysed).stored(topic))):
        notes.append(
            f"{len(missed):,} more document(s) have it, but are {OFF_TOPIC}. To count them, watch "
            'it in an analysis without one: `weaksignal analyze --as all --hypothesis ""`.'
        )
    if any(word.spelling.isdigit() for each in topic for phrase in each.wanted for word in phrase):
        notes.append("An analysis does not tell numbers apart, so any number fits the one typed.")
    if newer:
        notes.append(
            f"{newer:,} document(s) were indexed after the latest run. `weaksignal analyze` will "
            "count them."
        )
    return notes
