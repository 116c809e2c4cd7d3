"""Put the rising themes and the map together as one list of signals."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np

from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.arrays import f1, membership
from weaksignal.analysis.describe.naming import names
from weaksignal.analysis.emergence.rising import TENTATIVE_LEVEL, Outlook
from weaksignal.analysis.emergence.shortlist import (
    ranked,
    reason,
    shortlist,
    with_synonyms,
    with_trends,
)
from weaksignal.analysis.emergence.trends import TrendTest
from weaksignal.analysis.population import Population
from weaksignal.analysis.signals.following import SAME_SIGNAL, Known, SignalMatcher
from weaksignal.analysis.signals.merging import merged
from weaksignal.analysis.signals.profiling import themes_of
from weaksignal.analysis.signals.topics import Topic
from weaksignal.analysis.signals.watching import watched_themes, with_watched_trends
from weaksignal.analysis.slices import Containment
from weaksignal.analysis.themes import Findings, Theme
from weaksignal.model.corpus import Floats
from weaksignal.model.records import Definition

# A signal is placed in the smallest established theme that has this part of its documents...
_PLACED = 0.4
# ...and so many times its size.
_LARGER = 1.5


@dataclass(frozen=True)
class Signals:
    themes: dict[str, Theme]  # by id, in the order of their classes and ranks
    shortlist: list[str]
    names: dict[str, str]
    definitions: dict[str, Definition]  # of every signal that the study has had
    # Those that a method has found, by id, which may include some that are not in `themes`.
    found: Mapping[str, Theme] = field(default_factory=dict)

    def found_as(self, theme: Theme, documents: int) -> str | None:
        """The found signal that has much the same documents as this watched topic."""
        if not theme.is_watched or not self.found:
            return None
        others = membership([other.members for other in self.found.values()], documents)
        fits = f1(membership([theme.members], documents), others)[0]
        return list(self.found)[int(fits.argmax())] if fits.max() >= SAME_SIGNAL else None


def related_cuts(analysed: Analysed, themes: Iterable[Theme], cut: float) -> Floats:
    return analysed.statements.cuts([t.relatedness for t in themes if not t.is_watched], cut)


def judge(
    themes: Sequence[Theme],
    population: Population,
    test: TrendTest | None,
    cuts: Floats,
    labelled: Collection[int] = (),
) -> tuple[list[Theme], list[Theme]]:
    """The themes with their trends, in the order of their classes and ranks; and the shortlist."""
    watched = with_watched_trends([t for t in themes if t.is_watched], population.settings, test)
    themes = with_trends([t for t in themes if not t.is_watched], population.settings, test)
    listed = shortlist(themes, population, test, cuts, labelled)
    return ranked([*themes, *watched], listed), listed


def assemble(analysed: Analysed, found: Findings, outlook: Outlook | None, known: Known) -> Signals:
    test = outlook.test if outlook else None

    def judged(
        themes: Sequence[Theme], labelled: Collection[int] = ()
    ) -> tuple[list[Theme], list[Theme]]:
        cuts = related_cuts(analysed, themes, found.related_cut)
        return judge(with_synonyms(themes, analysed), analysed, test, cuts, labelled)

    themes, listed = judged(_with_rises(analysed, found.themes, outlook))
    # In this order, so that s1 is the first of a new study's shortlist.
    themes = [*listed, *_map_beside(listed, themes, len(analysed))]
    matcher = SignalMatcher(analysed, known, test)
    signals = matcher.signals(themes)
    free_key = 1 + max((theme.key for theme in (*themes, *found.themes)), default=0)
    signals |= watched_themes(analysed, known.topics, known.definitions, free_key)
    signals = merged(signals, known.labels, len(analysed), analysed.settings)
    ids = {theme.key: signal for signal, theme in signals.items()}
    labelled = {key for key, signal in ids.items() if signal in matcher.labelled}
    themes, listed = judged(list(signals.values()), labelled)
    unplaced = set(ids).difference(
        t.key for t in found.themes if t.parent is None or t.parent in ids
    )
    themes = [
        replace(theme, reason=reason(theme, analysed, test))
        for theme in _placed(themes, unplaced, len(analysed))
    ]
    signals = {ids[theme.key]: theme for theme in themes}
    definitions = {**known.definitions, **matcher.definitions}
    given = {signal: definition.name for signal, definition in definitions.items()}
    unwatched = {signal: theme for signal, theme in signals.items() if not theme.is_watched}
    named = given | names(analysed, unwatched, given)
    for signal, theme in unwatched.items():
        relatedness = zip(analysed.statements.sentences, theme.relatedness.tolist(), strict=True)
        defined, by_meaning = definitions[signal], bool(analysed.statements.meanings)
        # A labelled signal outlives its documents, and an earlier statement may come back.
        is_kept = signal in matcher.labelled and defined.by_meaning == by_meaning
        about = {
            "name": named[signal],
            "relatedness": (defined.relatedness if is_kept else {}) | dict(relatedness),
            "by_meaning": by_meaning,
        }
        definitions[signal] = defined.model_copy(update=about)
    return Signals(signals, [ids[theme.key] for theme in listed], named, definitions, unwatched)


def watched_beside(
    analysed: Analysed,
    signal: str,
    topic: Topic,
    definition: Definition,
    found: Mapping[str, Theme],
    outlook: Outlook | None,
) -> Signals:
    """One watched topic, as `assemble` would give it beside these themes."""
    test, definitions = outlook.test if outlook else None, {signal: definition}
    free_key = 1 + max((theme.key for theme in found.values()), default=0)
    themes = watched_themes(analysed, {signal: topic}, definitions, free_key)
    (theme,) = with_watched_trends([themes[signal]], analysed.settings, test)
    theme = _placed([*found.values(), theme], {theme.key}, len(analysed))[-1]
    theme = replace(theme, reason=reason(theme, analysed, test))
    return Signals({signal: theme}, [], {signal: definition.name}, definitions, found)


def _with_rises(
    analysed: Analysed, mapped: Sequence[Theme], outlook: Outlook | None
) -> list[Theme]:
    if not outlook or not outlook.rises:
        return list(mapped)
    sets = [(r.members, [*map(analysed.phrases.stems, r.phrases)]) for r in outlook.rises]
    first_key = 1 + max((theme.key for theme in mapped), default=0)
    rising = [
        replace(theme, key=key, promise=rise.promise)
        for key, (theme, rise) in enumerate(
            zip(
                themes_of(analysed, sets, outlook.test.comparison.is_now),
                outlook.rises,
                strict=True,
            ),
            first_key,
        )
    ]
    return _without_slices(rising, mapped, analysed, outlook.test)


def _without_slices(
    rising: Sequence[Theme], mapped: Sequence[Theme], analysed: Analysed, test: TrendTest
) -> list[Theme]:
    """Each word of a rising theme rises with it. The theme stands for them, with their promise."""
    is_now = test.comparison.is_now
    inner, outer = (
        membership([theme.members for theme in themes], len(analysed))[:, is_now]
        for themes in (rising, mapped)
    )
    is_slice = Containment.of(inner, outer, analysed.weights[is_now]).is_slice
    is_rising = np.array([test.is_rising(theme.members, TENTATIVE_LEVEL) for theme in mapped], bool)
    # A word that is surely rising inside a steady theme is news of its own.
    is_sure = np.array([test.is_rising(theme.members, test.rise_level or 0) for theme in rising])
    is_dropped = (is_slice & (is_rising | ~is_sure[:, None])).any(axis=1)
    kept = compress(rising, ~is_dropped)
    promises = (is_slice * is_rising * [[theme.promise] for theme in rising]).max(axis=0)
    return [*kept, *(replace(t, promise=float(p)) for t, p in zip(mapped, promises, strict=True))]


def _map_beside(listed: Sequence[Theme], themes: Sequence[Theme], documents: int) -> list[Theme]:
    """The method's other themes, without those that a shortlisted phrase has found too."""
    keys = {theme.key for theme in listed}
    mapped = [theme for theme in themes if theme.key not in keys and not theme.phrases]
    phrases = membership([theme.members for theme in listed if theme.phrases], documents)
    fits = f1(membership([theme.members for theme in mapped], documents), phrases)
    return [
        theme for theme, fit in zip(mapped, fits, strict=True) if not (fit >= SAME_SIGNAL).any()
    ]


def _placed(themes: Sequence[Theme], unplaced: set[int], documents: int) -> list[Theme]:
    """Give a parent to those themes that the method has not placed itself."""
    members = membership([theme.members for theme in themes], documents)
    sizes, shared = members.sum(axis=1), (members @ members.T).toarray()
    is_mapped = np.array(
        [t.signal_class != "noise" and not (t.phrases or t.is_watched) for t in themes],
        bool,
    )
    holds = is_mapped & (shared > _PLACED * sizes[:, None]) & (sizes >= _LARGER * sizes[:, None])
    return [
        replace(
            theme,
            parent=themes[int(np.where(row, sizes, np.inf).argmin())].key if row.any() else None,
        )
        if theme.key in unplaced
        else theme
        for theme, row in zip(themes, holds, strict=True)
    ]
