"""All that a signal's record says from counts alone."""

from collections.abc import Sequence

from weaksignal.analysis.actors.standings import ActorFinder, Cast
from weaksignal.analysis.describe.profiles import Placement, Profiler
from weaksignal.analysis.emergence.rising import Outlook
from weaksignal.analysis.population import Population
from weaksignal.analysis.signals.assembling import Signals
from weaksignal.analysis.themes import Theme
from weaksignal.model.corpus import Matrix
from weaksignal.model.records import Pattern


class Figures:
    def __init__(
        self,
        population: Population,
        signals: Signals,
        outlook: Outlook | None,
        cast: Cast,
        translated: Sequence[str],
    ) -> None:
        """`translated` has the languages whose documents were."""
        self._population, self._signals = population, signals
        placement = Placement.of(population, translated, signals.found.values())
        self.notes, about = placement.notes, population.references
        self._languages = Profiler.of_single((each.language for each in about), placement)
        self._sources = Profiler.of_single((each.source or each.site for each in about), placement)
        self._countries = Profiler.of_single((each.country for each in about), placement)
        self._institutions = Profiler([each.institutions for each in about], placement)
        self._actors = ActorFinder(population, outlook, cast)

    def added_to(self, pattern: Pattern, theme: Theme, roles: Matrix) -> Pattern:
        """`roles` has those of the actors, as the theme's members by actors."""
        size, ids = len(self._population), self._population.ids
        trend = (
            dict(theme.trend) if theme.trend else {"status": None, "growth": None, "history": []}
        )
        figures = {
            "signal_class": theme.signal_class,
            "share": round(len(theme.members) / size, 4),
            "share_now": theme.share_now and round(theme.share_now, 4),
            "reason": theme.reason,
            "objection": theme.objection,
            "found_as": self._signals.found_as(theme, size),
            "documents": [*map(ids.__getitem__, theme.members.tolist())],
            "languages": self._languages(theme),
            "countries": self._countries(theme),
            "sources": self._sources(theme),
            "organisations": [part for part in self._institutions(theme) if part.documents],
            "actors": self._actors(pattern.id, pattern.name, theme.members, roles),
        }
        return pattern.model_copy(update=figures | trend)
