"""Read a large study batch by batch, and give each signal its documents."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from weaksignal.analysis.describe.assignments import Assigner
from weaksignal.analysis.large.outlines import Rules, themes_in
from weaksignal.analysis.large.sampling import Sampler
from weaksignal.analysis.large.survey import with_terms
from weaksignal.indexer.stores import Store
from weaksignal.model.corpus import Integers, Mask
from weaksignal.model.ledgers import Outline, Sieve
from weaksignal.progress import Progress
from weaksignal.settings import Study
from weaksignal.study.large.census import Census
from weaksignal.study.large.reading import batch_of, streams_of

# A batch has a third of the sample's documents, and so never needs more memory than the search.
_BATCHES_A_SAMPLE = 3
_STEP = "Counting"


@dataclass(frozen=True)
class Teller:
    store: Store
    study: Study
    sampler: Sampler
    census: Census
    progress: Progress

    def count(
        self, is_chosen: Mask, sieve: Sieve, outlines: Mapping[str, Outline], rules: Rules
    ) -> None:
        """Those that are pending get their fates too."""
        roster, size = self.sampler.roster, self.study.analysis.sample // _BATCHES_A_SAMPLE
        batches = list(self.sampler.groups.batches(is_chosen, roster.loads, size))
        done, total = 0, sum(map(len, batches))
        for rows in batches:
            self.progress(_STEP, done, total)
            self._count_batch(rows, sieve, outlines, rules)
            self.progress(_STEP, done := done + len(rows), total)

    def count_anew(self, sieve: Sieve, outlines: Mapping[str, Outline], rules: Rules) -> None:
        """Among the documents that are known to be analysed. A phrase is in few of them."""
        self.census.renew(outlines)
        roster, is_chosen = self.sampler.roster, self.census.is_analysed
        if not self.study.terms.correct_typos and all(
            outline.needs is not None for outline in outlines.values()
        ):
            needs = [
                [_spellings(term, sieve) for term in terms]
                for outline in outlines.values()
                for terms in outline.needs or ()
            ]
            rows = np.flatnonzero(is_chosen & bool(needs))
            blocks = streams_of(self.store, roster, rows, "Looking for phrases", self.progress)
            is_chosen = roster.marked(name for each in blocks for name in with_terms(each, needs))
        self.count(is_chosen, sieve, outlines, rules)

    def _count_batch(
        self, rows: Integers, sieve: Sieve, outlines: Mapping[str, Outline], rules: Rules
    ) -> None:
        roster, census = self.sampler.roster, self.census
        with batch_of(self.store, self.study, roster, rows, sieve) as (batch, left_out):
            census.note_fates(rows, left_out)
            read = roster.rows(batch.ids)
            is_counted = np.isin(read, rows) & census.is_analysed[read]
            if not outlines or not is_counted.any():
                return
            assigner = Assigner(batch, themes_in(batch, outlines, rules, is_counted))
            assigner.read(self.store.documents(assigner.quoted_ids))
            census.add(batch, assigner, {s: assigner.assignments(s) for s in outlines})


def _spellings(term: str, sieve: Sieve) -> set[str]:
    usual = sieve.variants.get(term, term)
    return {usual, *(other for other, joined in sieve.variants.items() if joined == usual)}
