"""Make signals of themes: those that the study has go on, and the others get new ids."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from weaksignal import limits
from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.arrays import f1, membership
from weaksignal.analysis.emergence.trends import TrendTest
from weaksignal.analysis.signals.changes import Turnover
from weaksignal.analysis.signals.definitions import Definer
from weaksignal.analysis.signals.profiling import themes_of
from weaksignal.analysis.signals.topics import Topic
from weaksignal.analysis.themes import Theme, classify
from weaksignal.model.corpus import Floats, Integers
from weaksignal.model.labels import heir
from weaksignal.model.records import Definition, Label, next_id

# A theme is a known signal if it has this F1 with the documents that the signal's definition gives.
SAME_SIGNAL = 0.6
# Of two signals that fit, one that is in use wins over a lapsed one, unless it is this much worse.
_IN_USE = 0.25
# Between two drawings of the map, a theme joins it only if it has less F1 with every signal there.
_ALREADY_MAPPED = 0.4
# A signal with so many times its first documents rests on too few of them to outlast a new map.
_OUTGROWN = 3


@dataclass(frozen=True)
class Known:
    """What the study brings to an analysis."""

    definitions: Mapping[str, Definition]  # of every signal that it has had
    listed: Sequence[str]  # the ids of the previous run
    labels: Mapping[str, Label]
    turnover: Turnover
    topics: Mapping[str, Topic]  # those that are watched


def has_lasted(members: Integers, test: TrendTest | None) -> bool:
    """A phrase that has left the shortlist stays while it is rising, or no longer faint."""
    if test is None:
        return False
    share = test.comparison.is_now[members].sum() / test.comparison.is_now.sum()
    return bool(share >= test.bands.weak_from or test.is_rising(members, test.rise_level or 0))


class SignalMatcher:
    def __init__(self, analysed: Analysed, known: Known, test: TrendTest | None) -> None:
        self._analysed, self._known, self._test = analysed, known, test
        self._is_now = test.comparison.is_now if test else None
        self._is_paper = analysed.settings.method == "paper"
        self.labelled = {*known.labels, *(heir(signal, known.labels) for signal in known.labels)}
        self._definer = Definer(analysed)
        # A signal of format 1 has documents, but no rule yet.
        # No theme is ever taken for a watched topic, so a watch takes no signal's place or id.
        self.definitions = {
            signal: self._definer.with_rule(definition)
            for signal, definition in known.definitions.items()
            if not definition.watch
        }
        applied = self._definer.apply(list(self.definitions.values()))
        self._members = dict(zip(self.definitions, applied, strict=True))

    def signals(self, themes: Sequence[Theme]) -> dict[str, Theme]:
        """New ids follow the order of the themes. `definitions` is brought up to date."""
        matches = self._matches(themes)
        carried = [s for s in self._carried() if s not in matches.values()]
        standing = [*carried, *matches.values()]
        if self._known.turnover.redraws_map:  # the method has told its own themes apart already
            standing = [s for s in carried if not self.definitions[s].phrases]
            standing = [s for s in standing if self._still_stands(s)]
        mapped = [self._members[signal] for signal in standing]
        signals = {}
        for place, theme in enumerate(themes):
            signal = matches.get(place)
            if signal is None and not self._joins(theme, mapped):
                continue
            if signal is None or self._is_redefined(signal):
                signal = signal or next_id([*self._known.definitions, *self.definitions])
                self.definitions[signal] = self._definer.define(theme)
            elif not self._is_paper:
                theme = self._as_defined(signal, theme)
            signals[signal] = theme
        for number, signal in enumerate(carried, 1):
            known = self.definitions[signal]
            signals[signal] = replace(
                self._theme(signal),
                key=-number,
                score=known.score,
                confidence=None if self._has_faded(signal) else known.confidence,
            )
        return signals

    def _matches(self, themes: Sequence[Theme]) -> dict[int, str]:
        """By a theme's place, the signal that it is."""
        ids, fits = list(self._members), self._fits(themes)
        in_use = {*self._known.listed, *self.labelled}
        preference = fits + _IN_USE * np.array([signal in in_use for signal in ids])
        pairs = np.argwhere(fits >= SAME_SIGNAL)
        matches: dict[int, str] = {}
        for place, known in pairs[np.argsort(-preference[tuple(pairs.T)], kind="stable")].tolist():
            if place not in matches and ids[known] not in matches.values():
                matches[place] = ids[known]
        return matches

    def _fits(self, themes: Sequence[Theme]) -> Floats:
        size, terms = len(self._analysed), self._analysed.corpus.words.terms
        found = membership([theme.members for theme in themes], size)
        expected = membership(list(self._members.values()), size)
        fits = f1(found, expected)
        for place, theme in enumerate(themes):
            if not len(theme.members):  # a dimension of the paper's method may have only terms
                stems = {terms[column] for column in theme.terms.tolist()}
                fits[place] = [stems == known.terms.keys() for known in self.definitions.values()]
        if self._is_now is None:
            return fits
        # A phrase and its newer acronym may share few of their early documents.
        are_phrases = np.outer(
            [bool(theme.phrases) for theme in themes],
            [bool(known.phrases) for known in self.definitions.values()],
        )
        recent = f1(found[:, self._is_now], expected[:, self._is_now])
        return np.asarray(np.maximum(fits, are_phrases * recent))

    def _carried(self) -> list[str]:
        """The signals that go on even if the method does not find them again."""
        turnover = self._known.turnover

        def goes_on(signal: str) -> bool:
            if self._is_paper:
                return self._known.labels.get(signal, Label()).pinned
            if signal in self.labelled:
                return True
            members = self._members[signal]
            if signal not in self._known.listed or len(members) < limits.PATTERN_DOCUMENTS:
                return False
            if not self.definitions[signal].phrases:
                return not turnover.redraws_map or self._still_stands(signal)
            return not turnover.has_new_settings and has_lasted(members, self._test)

        return [signal for signal in self.definitions if goes_on(signal)]

    def _still_stands(self, signal: str) -> bool:
        """Documents that come and go replace a signal only once it has faded or is outgrown."""
        turnover, first = self._known.turnover, len(self.definitions[signal].documents)
        if turnover.has_new_settings or not (turnover.added or turnover.removed):
            return False
        return not self._has_faded(signal) and len(self._members[signal]) <= _OUTGROWN * first

    def _joins(self, theme: Theme, mapped: Sequence[Integers]) -> bool:
        """Whether an unknown theme becomes a signal. Clustering again must add none."""
        if theme.phrases:
            return True
        size = len(self._analysed)
        overlap = f1(membership([theme.members], size), membership(mapped, size)).max(initial=0)
        turnover = self._known.turnover
        is_news = turnover.redraws_map or turnover.has_brought(theme.members)
        return bool(overlap < _ALREADY_MAPPED and is_news)

    def _is_redefined(self, signal: str) -> bool:
        """New settings are meant to change the signals, but never what the analyst has judged."""
        is_afresh = self._is_paper or self._known.turnover.has_new_settings
        return is_afresh and signal not in self.labelled

    def _as_defined(self, signal: str, found: Theme) -> Theme:
        definition = self.definitions[signal]
        if definition.phrases and found.phrases:
            members = np.union1d(self._members[signal], found.members)
            if widened := self._definer.widened(definition, found.phrases, members):
                self.definitions[signal], self._members[signal] = widened, members
        has_same_phrases = found.phrases == tuple(self.definitions[signal].phrases)
        if has_same_phrases and np.array_equal(np.sort(found.members), self._members[signal]):
            return found
        kept = ("key", "score", "promise", "confidence", "parent")
        return replace(self._theme(signal), **{name: getattr(found, name) for name in kept})

    def _has_faded(self, signal: str) -> bool:
        return 2 * len(self._members[signal]) <= len(self.definitions[signal].documents)

    def _theme(self, signal: str) -> Theme:
        definition, members = self.definitions[signal], self._members[signal]
        (theme,) = themes_of(self._analysed, [(members, definition.phrases)], self._is_now)
        if not self._has_faded(signal):
            return theme
        # It has faded, and its terms may have gone with its documents. It stays what it was.
        terms, weights = self._definer.columns(definition.terms)
        statements = self._analysed.statements
        closeness = zip(statements.sentences, statements.closeness([terms])[0], strict=True)
        is_comparable = definition.by_meaning == bool(statements.meanings)
        before = definition.relatedness if is_comparable else {}
        relatedness = [before.get(sentence, now) for sentence, now in closeness]
        return replace(
            theme,
            signal_class=classify(
                len(members), len(self._analysed), self._analysed.settings, "faint"
            ),
            objection=None,
            terms=terms,
            weights=weights,
            relatedness=np.array(relatedness, float),
        )
