"""Choose what a digest says, so that it says each thing once. It is quick, and needs no NumPy."""

from collections.abc import Iterable
from datetime import date as Day

from weaksignal.analysis.news import judging
from weaksignal.model.arrivals import Announcement, Arrivals, Mention, SignalArrivals, Told
from weaksignal.model.digests import Direction, Novelty, SignalNews
from weaksignal.model.records import RISING, Pattern, Run, SignalClass
from weaksignal.model.written import Quotation

# For so many digests, a change is neither told again nor taken back.
_REST_DIGESTS = 4
# A story may be announced again once it has also been off the shortlist for so many days.
_ABSENT_DAYS = 90
# The later sections have so many entries, or fewer once so many signals have been told.
_ENTRIES, _FEWER_ENTRIES, _BUSY = 3, 2, 6
# With a higher chance the new documents alone say little, so the run's own figures are given.
_TELLING_LEVEL = 0.05
_BY_SIZE: tuple[SignalClass, ...] = ("faint", "weak", "strong", "known")


class Chooser:
    """Ask for the sections in the order below: each leaves out what the earlier ones have said."""

    def __init__(self, run: Run, arrivals: Arrivals, told: Told) -> None:
        self._run, self._arrivals, self._told = run, arrivals, told
        self._number, self._is_first = told.number + 1, not told.number
        self._last_date = arrivals.dates and arrivals.dates[1]
        self._patterns = [pattern for pattern in run.patterns if not pattern.is_dismissed]
        self._dismissed = {pattern.id for pattern in run.patterns if pattern.is_dismissed}
        self._announced = {
            signal: each for signal, each in told.announced.items() if not self._is_forgotten(each)
        }
        self._classes, self._crossings = dict(told.classes), dict(told.crossings)
        self._moves = dict(told.moves)
        self._noted = {
            n: each for n, each in told.noted.items() if self._number - n < _REST_DIGESTS
        }
        self._said: set[str] = set()  # signals
        self._quoted: set[str] = set()  # documents

    def entered(self) -> list[SignalNews]:
        """The surely rising first. A story that goes on under another id is not new."""
        found = []
        for pattern in sorted(self._run.shortlisted, key=lambda p: p.status not in RISING):
            new = self._new(pattern)
            if known := self._announced_as(pattern):
                for signal in known:
                    self._announce(signal, self._announced[signal].story)
                self._announced.setdefault(pattern.id, self._announced[known[0]])
            elif self._is_subject(pattern) and (
                self._is_first or judging.has_entered(new, looks_ahead=self._run.looks_ahead)
            ):
                found.append(self._news(pattern))
                self._announce(pattern.id, new.story)
                self._classes[pattern.id] = pattern.signal_class
        return found

    def moved(self) -> list[SignalNews]:
        """A move that goes on is not told again. Its documents may still be worth reading."""
        found = []
        for pattern in (p for p in self._patterns if p.watched and not self._is_first):
            if direction := judging.move(pattern, self._new(pattern)):
                last = self._recent(self._moves.get(pattern.id))
                self._moves[pattern.id] = Mention(direction=direction, number=self._number)
                if last != direction and pattern.id not in self._said:
                    found.append(self._news(pattern, direction))
        return found

    def crossed(self) -> list[SignalNews]:
        """A signal that the reader follows keeps the class that they last heard of."""
        found: list[SignalNews] = []
        room = self._room()
        for pattern in sorted(self._patterns, key=lambda p: not self._is_followed(p)):
            now = pattern.signal_class
            before = self._classes.setdefault(pattern.id, now)
            direction = self._crossing(pattern, before) if len(found) < room else None
            if direction:
                found.append(self._news(pattern, direction, before))
                self._crossings[pattern.id] = Mention(direction=direction, number=self._number)
            if direction or before == "noise" or not self._is_followed(pattern):
                self._classes[pattern.id] = now
        return found

    def reading(self) -> list[SignalNews]:
        """One document for each of the signals that the reader follows, their own choices first."""

        def is_chosen(pattern: Pattern) -> bool:
            return bool(pattern.watched or (pattern.label and pattern.label.pinned))

        def rank(pattern: Pattern) -> tuple[bool, bool, float]:
            return not is_chosen(pattern), not pattern.related, self._new(pattern).rise_chance

        found: list[SignalNews] = []
        room = self._room()
        for pattern in sorted(self._patterns if not self._is_first else (), key=rank):
            if len(found) == room or pattern.id in self._said or not self._quotation(pattern):
                continue
            if is_chosen(pattern) or self._goes_on(pattern):
                found.append(self._news(pattern, needs_figures=False))
        return found

    def novel(self) -> list[Novelty]:
        """What a signal covers has been told as that signal, or dismissed with it."""
        covering = self._said | self._dismissed | self._announced.keys()
        covered = {
            name
            for pattern in (self._run.patterns if self._arrivals.novel else ())
            if pattern.id in self._dismissed or (pattern.id in covering and pattern.phrases)
            for name in pattern.documents
        }.union(
            *(self._arrivals.signals[s].story for s in self._said & self._arrivals.signals.keys())
        )
        found = [
            group
            for group in self._arrivals.novel
            if group.quotation.document.id not in self._quoted
            and 2 * len(covered.intersection(group.documents)) < len(group.documents)
        ][: self._room()]
        self._noted[self._number] = [group.documents for group in found]
        return found

    def told(self) -> Told:
        """With what has been chosen."""
        changes = {
            "announced": self._announced,
            "noted": self._noted,
            "classes": self._classes,
            "crossings": self._crossings,
            "moves": self._moves,
        }
        return self._told.model_copy(update=changes)

    def _room(self) -> int:
        """So that a digest fits on one screen."""
        return _ENTRIES if len(self._said) < _BUSY else _FEWER_ENTRIES

    def _new(self, pattern: Pattern) -> SignalArrivals:
        return self._arrivals.signals.get(pattern.id) or SignalArrivals()

    def _is_subject(self, pattern: Pattern) -> bool:
        """What the analyst has dismissed does not come back under another id."""
        new = self._new(pattern)
        is_dismissed = not self._dismissed.isdisjoint(new.akin + new.continues)
        return judging.is_a_subject(pattern, new) and not is_dismissed

    def _announced_as(self, pattern: Pattern) -> list[str]:
        """An announced signal whose new documents have turned to another story does not count."""
        new, arrived = self._new(pattern), self._arrivals.signals
        akin = [
            other for other in new.akin if other in self._said or other in arrived[other].continues
        ]
        same = dict.fromkeys([pattern.id, *(new.continues + akin if new.is_coherent else ())])
        return [signal for signal in same if signal in self._announced]

    def _is_followed(self, pattern: Pattern) -> bool:
        is_told = pattern.id in self._announced or pattern.id in self._crossings
        return bool(is_told or pattern.watched or pattern.label)

    def _announce(self, signal: str, story: list[str]) -> None:
        self._announced[signal] = Announcement(
            story=story, number=self._number, date=self._last_date
        )

    def _is_forgotten(self, announcement: Announcement) -> bool:
        first, last = announcement.date, self._last_date
        return self._number - announcement.number > _REST_DIGESTS and bool(
            first and last and (_day(last) - _day(first)).days > _ABSENT_DAYS
        )

    def _recent(self, mention: Mention | None) -> Direction | None:
        is_recent = mention and self._number - mention.number <= _REST_DIGESTS
        return mention.direction if mention and is_recent else None

    def _crossing(self, pattern: Pattern, before: SignalClass) -> Direction | None:
        now, new = pattern.signal_class, self._new(pattern)
        if now == before or "noise" in (now, before):
            return None
        direction: Direction = "up" if _BY_SIZE.index(now) > _BY_SIZE.index(before) else "down"
        if pattern.id in self._said or self._recent(self._crossings.get(pattern.id)) not in (
            None,
            direction,
        ):
            return None
        if direction == "up":
            matters = self._is_subject(pattern) and self._said.isdisjoint(new.akin)
        else:
            is_large = before in ("strong", "known") and not pattern.phrases
            matters = pattern.id in self._crossings or (is_large and not self._has_told_a_fall)
        is_asked_for = bool(pattern.watched or pattern.label)
        has_crossed = (matters or is_asked_for) and judging.has_crossed(
            pattern, new, direction, is_followed=self._is_followed(pattern)
        )
        return direction if has_crossed else None

    @property
    def _has_told_a_fall(self) -> bool:
        """Large themes overlap, and fall together."""
        return Mention(direction="down", number=self._number) in self._crossings.values()

    def _goes_on(self, pattern: Pattern) -> bool:
        """Whether a signal that was announced has more of its story, or a new one."""
        new = self._new(pattern)
        if not self._said.isdisjoint(new.akin) or not self._is_subject(pattern):
            return False
        if pattern.id in self._run.shortlist and pattern.id in self._announced:
            return judging.is_lively(new)
        return self._is_followed(pattern) and judging.bears_out(new, "up")

    def _quotation(self, pattern: Pattern) -> Quotation | None:
        offered: Iterable[Quotation] = self._new(pattern).quotations
        if self._is_first and not offered:
            offered = (
                Quotation(sentence=e.evidence, document=e.document) for e in pattern.evidence
            )
        return next((each for each in offered if each.document.id not in self._quoted), None)

    def _news(
        self,
        pattern: Pattern,
        direction: Direction | None = None,
        before: SignalClass | None = None,
        *,
        needs_figures: bool = True,
    ) -> SignalNews:
        new = self._new(pattern)
        quotation = None if direction == "down" else self._quotation(pattern)
        self._said.add(pattern.id)
        self._quoted.update([quotation.document.id] if quotation else [])
        return SignalNews(
            signal=pattern.id,
            name=pattern.name,
            signal_class=pattern.signal_class,
            status=pattern.status,
            statements=pattern.statements,
            documents=len(pattern.documents) if self._is_first else new.documents,
            expected=None if self._is_first else new.expected,
            reason=_figures(pattern) if self._is_first else _reason(pattern, new, needs_figures),
            quotation=quotation,
            noted_in=new.noted_in,
            class_before=before,
            direction=direction,
            written=pattern.written,
        )


def _reason(pattern: Pattern, new: SignalArrivals, needs_figures: bool) -> str:
    """Such as "12 new documents from 9 sources, where 2 would be usual"."""
    words = f"{new.documents:,} new document" + "s" * (new.documents != 1)
    if new.sources > 1:
        words += f" from {new.sources:,} sources"
    # The analyst's own name for it has not been looked for in the earlier documents.
    if new.are_first and not (pattern.label and pattern.label.name):
        return f"{words}, the first on it"
    if new.expected is None or not judging.change(new, _TELLING_LEVEL):
        return f"{words}; {_figures(pattern)}" if needs_figures else words
    usual = f"{round(new.expected):,}" if new.expected >= 0.5 else "none"
    return f"{words}, where {usual} would be usual"


def _figures(pattern: Pattern) -> str:
    """A run of format 1 gives no reasons."""
    return pattern.reason or f"{len(pattern.documents):,} documents"


def _day(date: str) -> Day:
    """A year or a month counts as its first day."""
    return Day.fromisoformat(f"{date}-01-01"[:10])
