"""Remove each part of the stable method in turn, and measure what the planted topics lose.

    python benchmarks/parts.py LABELLED.jsonl... [--seeds 24]

The cases are those of quality.py. Each is indexed once, and the steps before a removed part are
not repeated. The table gives the mean change over all cases, with its standard error.
"""

import argparse
import tempfile
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import numpy as np
from corpora import write
from quality import READ, f1, load_language, sample_case

import weaksignal
from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.arrays import indicator
from weaksignal.analysis.emergence.shortlist import ranked
from weaksignal.analysis.methods import find_themes, stable
from weaksignal.analysis.methods.stable import chance, sweep, tuning
from weaksignal.analysis.methods.stable.nesting import Nesting
from weaksignal.analysis.methods.stable.space import Points
from weaksignal.analysis.prepare import tuning as preparation
from weaksignal.analysis.prepare.hypothesis import Statements
from weaksignal.analysis.prepare.non_subjects import NonSubjects
from weaksignal.analysis.prepare.selection import Selection, select
from weaksignal.analysis.prepare.weighting import log_tf_idf, term_profiles
from weaksignal.indexer.stores import open_store
from weaksignal.model.corpus import Corpus
from weaksignal.model.documents import Reference

SWEEP, CANDIDATES, LISTING = range(3)
NAMING_TERMS = 5


@dataclass(frozen=True)
class Part:
    """Giving `owner` these attributes removes the part, and changes nothing before `step`."""

    step: int
    owner: object
    without: dict[str, object]
    needs_hypothesis: bool = False

    def removed(self):
        return patch.multiple(self.owner, **self.without)


def _none(nesting):
    return np.zeros(len(nesting.inside), bool)


PARTS = {
    "Burstiness weighting": Part(SWEEP, preparation, {"BURSTINESS_POWER": 0}),
    "Extra weight on rarity": Part(SWEEP, preparation, {"RARITY_POWER": 1}),
    "The rare-term view": Part(SWEEP, Points, {"views": property(lambda self: [self.plain])}),
    "The plain view": Part(SWEEP, Points, {"views": property(lambda self: [self.rare])}),
    "Joining centres that have met": Part(SWEEP, tuning, {"SAME_CENTRE": 2}),
    "Squaring the weights of votes": Part(CANDIDATES, tuning, {"VOTE_POWER": 1}),
    "Ridge prediction": Part(CANDIDATES, tuning, {"PREDICTED_PART": 0}),
    "Votes in the impact": Part(CANDIDATES, tuning, {"PREDICTED_PART": 1}),
    "The test against chance": Part(CANDIDATES, chance, {"confidence": np.ones_like}),
    "Ignoring the strongest terms": Part(CANDIDATES, tuning, {"TERMS_IGNORED": 0}),
    "Dropping slices": Part(LISTING, Nesting, {"are_slices": _none}),
    "Dropping catch-alls": Part(LISTING, Nesting, {"are_catch_alls": _none}),
    "Dropping variants": Part(LISTING, tuning, {"SAME_IN_CLASS": tuning.SAME_DOCUMENTS}),
    "Listing a theme at one size": Part(LISTING, tuning, {"SAME_TERMS": 2}),
    "Merit: persistence": Part(LISTING, tuning, {"PERSISTENCE_WEIGHT": 0}),
    "Merit: only the middle runs": Part(LISTING, tuning, {"PERSISTENCE_RUNS": (0, 1)}),
    "Merit: leakage": Part(LISTING, tuning, {"LEAKAGE_WEIGHT": 0}),
    "Merit: echo": Part(LISTING, tuning, {"ECHO_WEIGHT": 0}),
    "Bonus for a related theme": Part(LISTING, tuning, {"RELATED_BONUSES": (0, 0)}, True),
}


@dataclass(frozen=True)
class Case:
    corpus: Corpus
    selection: Selection
    references: list[Reference]
    planted: list[set[str]]

    @classmethod
    def of(cls, documents: list[dict], planted: list[set[str]]) -> "Case":
        with tempfile.TemporaryDirectory() as folder:
            study = weaksignal.Study(store=Path(folder, "study.db"))
            weaksignal.index(study, write(Path(folder, "case.jsonl"), documents))
            with open_store(study) as store, store.corpus() as corpus:
                selection = select(corpus, Statements.of([], corpus.words.terms), study.analysis)
                references = [corpus.entries[row].reference for row in selection.rows]
        return cls(corpus, selection, references, planted)

    def statements(self, with_hypothesis: bool) -> Statements:
        """The hypothesis names the smallest planted topic, by its most telling terms."""
        counts = self.selection.counts
        terms = np.zeros((int(with_hypothesis), counts.shape[1]), np.float32)
        if with_hypothesis:
            labels = np.array([[about.id in self.planted[-1]] for about in self.references], int)
            profile = term_profiles(indicator(labels, 2), log_tf_idf(counts))[1]
            terms[0, np.argsort(-profile)[:NAMING_TERMS]] = 1
        return Statements(terms, terms.sum(axis=1).astype(int))

    def figures(self, with_hypothesis: bool) -> np.ndarray:
        """F1 against the first ten weak themes, F1 against all of them, and how many there are."""
        statements, settings = self.statements(with_hypothesis), weaksignal.Analysis()
        nothing = NonSubjects(frozenset(), frozenset())
        analysed = Analysed(self.corpus, self.selection, statements, nothing, settings)
        themes = ranked(find_themes(analysed).themes)
        weak = [
            {self.references[row].id for row in theme.members}
            for theme in themes
            if theme.signal_class == "weak"
        ]
        return np.array([f1(self.planted, weak[:READ]), f1(self.planted, weak), len(weak)])


def remembering(function, key):
    results = {}

    def remembered(*arguments):
        if key(*arguments) not in results:
            results[key(*arguments)] = function(*arguments)
        return results[key(*arguments)]

    return remembered


def measure(case: Case) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """The figures of the whole method, and how each part's removal changes them."""
    sweep_k = remembering(
        sweep.sweep_k, lambda sample, runs, _: (runs, sample.counts.indices.tobytes())
    )
    confident = remembering(stable._confident_candidates, lambda *_: None)

    def reusing_steps_before(step: int) -> ExitStack:
        stack = ExitStack()
        if step > SWEEP:
            stack.enter_context(patch.object(stable, "sweep_k", sweep_k))
            stack.enter_context(patch.object(chance, "sweep_k", sweep_k))
        if step > CANDIDATES:
            stack.enter_context(patch.object(stable, "_confident_candidates", confident))
        return stack

    with reusing_steps_before(LISTING):
        whole = {
            with_hypothesis: case.figures(with_hypothesis) for with_hypothesis in (False, True)
        }
    changes = {}
    for name, part in PARTS.items():
        with reusing_steps_before(part.step), part.removed():
            changes[name] = case.figures(part.needs_hypothesis) - whole[part.needs_hypothesis]
    return whole[False], changes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--seeds", type=int, default=24)
    parser.add_argument("--language", default="en", help="records in another are left out")
    arguments = parser.parse_args()
    wholes, changes = [], defaultdict(list)
    for file in arguments.files:
        corpus = load_language(file, arguments.language)
        for seed in range(arguments.seeds):
            whole, of_case = measure(Case.of(*sample_case(corpus, seed)))
            wholes.append(whole)
            for name, change in of_case.items():
                changes[name].append(change)
    print("| Part removed | F1, first ten | F1, all | Weak signals |\n|---|---|---|---|")
    print("| None | {:.3f} | {:.3f} | {:.1f} |".format(*np.mean(wholes, axis=0)))
    for name, rows in changes.items():
        means, errors = np.mean(rows, axis=0), np.std(rows, axis=0, ddof=1) / np.sqrt(len(rows))
        cells = [
            f"{mean:+.{digits}f} ± {error:.{digits}f}"
            for mean, error, digits in zip(means, errors, (3, 3, 1), strict=True)
        ]
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
