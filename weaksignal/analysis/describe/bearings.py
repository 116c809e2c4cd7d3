"""Which statements a signal bears on, and the sentence that shows it for each."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.arrays import membership
from weaksignal.analysis.describe.evidence import best_sentences
from weaksignal.analysis.prepare import tuning
from weaksignal.analysis.prepare.weighting import inverse_frequencies
from weaksignal.analysis.themes import Theme
from weaksignal.model.corpus import Floats, Integers
from weaksignal.model.records import Bearing

# The sentence comes from one of a signal's most typical documents.
_DOCUMENTS = 50
# The encoder reads at most so many sentences in a run, which bounds its time. It chooses among two
# to eight for each signal and statement. Those that come too late for that get the best by words.
_SENTENCES_READ, _FEWEST_CHOICES, _MOST_CHOICES = 64, 2, 8


class BearingFinder:
    def __init__(
        self, analysed: Analysed, signals: Mapping[str, Theme], found: Iterable[Theme], cut: float
    ) -> None:
        """The `found` themes show how close to a statement a theme usually is."""
        self._analysed, statements = analysed, analysed.statements
        found = list(found)
        cuts = statements.cuts([*_in_context(analysed, found, found)], cut)
        closeness = _in_context(analysed, list(signals.values()), found)
        self.statements = {
            signal: statements.borne_on(row, theme.terms, cuts)
            for (signal, theme), row in zip(signals.items(), closeness, strict=True)
        }
        pairs = [
            (signal, statement)
            for signal, borne_on in self.statements.items()
            for statement in borne_on
            if analysed.settings.method != "paper" and len(signals[signal].members)
        ]
        # By signal and statement: the sentences among which the encoder, if any, will choose.
        self.choices: dict[tuple[str, int], Integers] = {}
        if pairs:
            count = min(max(_SENTENCES_READ // len(pairs), _FEWEST_CHOICES), _MOST_CHOICES)
            self._rarity = inverse_frequencies(analysed.selection.counts) / np.log(len(analysed))
            read = _SENTENCES_READ // count if statements.meanings else 0
            for place, (signal, statement) in enumerate(pairs):
                best = self._best_by_words(signals[signal], statement)
                self.choices[signal, statement] = best[: count if place < read else 1]

    def bearings(
        self, texts: Mapping[int, str], places: Mapping[int, str | None]
    ) -> dict[str, list[Bearing]]:
        """By signal. `texts` holds the sentences in `choices`, as they are written."""
        corpus, meanings = self._analysed.corpus, self._analysed.statements.meanings
        rivals = [int(n) for each in self.choices.values() if len(each) > 1 for n in each]
        cosines = meanings.of_texts([texts[number] for number in rivals]) if meanings else ()
        cosines_of = dict(zip(rivals, cosines, strict=True))
        bearings: dict[str, list[Bearing]] = {signal: [] for signal in self.statements}
        for (signal, statement), choices in self.choices.items():
            closeness = [cosines_of[n][statement] for n in choices] if len(choices) > 1 else [0]
            best = int(choices[np.argmax(closeness)])
            about = corpus.entries[corpus.sentences.document[best]].reference
            bearing = Bearing(
                statement=statement + 1, sentence=texts[best], document=about, place=places[best]
            )
            bearings[signal].append(bearing)
        return bearings

    def _best_by_words(self, theme: Theme, statement: int) -> Integers:
        """Sentences with the theme's terms and the statement's rarer ones, the best first."""
        analysed, selection = self._analysed, self._analysed.selection
        weights = analysed.statements.terms[statement] * self._rarity
        # A fairly rare term of the statement counts as much as the theme's first.
        weights *= 2 * theme.weights.max(initial=0)
        weights[theme.terms] += theme.weights
        terms, documents = np.flatnonzero(weights), selection.rows[theme.members[:_DOCUMENTS]]
        sentences, scores = best_sentences(
            analysed.corpus, selection.sentences, documents, terms, weights[terms]
        )
        return sentences[np.argsort(-scores, kind="stable")]


def _in_context(analysed: Analysed, themes: Sequence[Theme], found: Sequence[Theme]) -> Floats:
    """Themes by statements: each one's relatedness, averaged with that of the larger `found` ones.

    "Clutch, gear, shift" hardly says cars, but the theme that holds its documents does. A larger
    theme weighs as much as the part of the documents that it holds.
    """
    own, of_found = (
        np.reshape([theme.relatedness for theme in each], (len(each), len(analysed.statements)))
        for each in (themes, found)
    )
    if not analysed.statements.meanings:
        return own
    inner, outer = (
        membership([theme.members for theme in each], len(analysed)) for each in (themes, found)
    )
    sizes = inner.sum(axis=1)[:, None]
    held = (inner @ outer.T).toarray() / np.maximum(sizes, 1) * (outer.sum(axis=1) > sizes)
    mean = (own + held @ of_found) / (1 + held.sum(axis=1, keepdims=True))
    return np.asarray(np.where(own >= tuning.RELATED_ALONE, np.maximum(own, mean), mean))
