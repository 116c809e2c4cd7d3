"""Choose what a digest says, so that it says each thing once. It is quick, and needs no NumPy."""

from collections.abc import Iterable
from datetime import date as Day

from weaksignal.model.arrivals import Announcement, Arrivals, SignalArrivals, Told
from weaksignal.model.digests import Direction, Novelty, SignalNews
from weaksignal.model.records import RISING, Pattern, Run, SignalClass
from weaksignal.model.written import Quotation

# The chances at which the new documents count as a signal's rise or fall. A shortlisted signal has
# been tested already, and need only owe its place to them. Watched topics are few; others many.
_ENTERED_LEVEL, _WATCHED_LEVEL, _UNTESTED_LEVEL = 0.05, 0.01, 0.001
# However sure, a smaller change of share is no news.
_LEAST_CHANGE = 1.5
# A story may be announced again after so many digests, and so many days, off the shortlist.
_ABSENT_DIGESTS, _ABSENT_DAYS = 4, 90
# What fits on one screen.
_CROSSED, _READING, _NOVEL = 3, 3, 3
_BY_SIZE: tuple[SignalClass, ...] = ("faint", "weak", "strong", "known")


class Chooser:
    """Ask for the sections in the order of a digest: each leaves out what the earlier have said."""

    def __init__(self, run: Run, arrivals: Arrivals, told: Told) -> None:
        self._run, self._arrivals, self._told = run, arrivals, told
        self._is_first = not told.number
        self._patterns = [pattern for pattern in run.patterns if not pattern.is_dismissed]
        self._last_date = arrivals.dates and arrivals.dates[1]
        self._announced = {
            signal: each for signal, each in told.announced.items() if not self._is_forgotten(each)
        }
        self._classes = dict(told.classes)
        self._moves = {} if arrivals.documents else dict(told.moves)
        self._said: set[str] = set()  # signals
        self._quoted: set[str] = set()  # documents
        self._dismissed = {pattern.id for pattern in run.patterns if pattern.is_dismissed}

    def entered(self) -> list[SignalNews]:
        """The surely rising first. A story that comes back under another id is not new."""
        found = []
        for pattern in sorted(self._run.shortlisted, key=lambda p: p.status not in RISING):
            new = self._new(pattern)
            known = [signal for signal in (pattern.id, *new.akin) if signal in self._announced]
            if not known:
                if not self._has_entered(pattern):
                    continue
                found.append(self._news(pattern))
                self._classes[pattern.id] = [pattern.signal_class]
            for signal in known or [pattern.id]:
                story = self._announced[signal].story if known else new.story
                self._announced[signal] = Announcement(
                    story=story, number=self._told.number + 1, date=self._last_date
                )
            self._announced.setdefault(pattern.id, self._announced[signal])
        return found

    def moved(self) -> list[SignalNews]:
        """A move that goes on from the last digest is not told again."""
        found = []
        for pattern in (pattern for pattern in self._patterns if pattern.watched):
            if direction := self._direction(pattern, _WATCHED_LEVEL):
                self._moves[pattern.id] = direction
                if self._told.moves.get(pattern.id) != direction and pattern.id not in self._said:
                    found.append(self._news(pattern, direction=direction))
        return found

    def crossed(self) -> list[SignalNews]:
        """Only with a trend beyond chance, and into each class once, so that none flips back."""
        found: list[SignalNews] = []
        for pattern in sorted(self._patterns, key=lambda p: not self._is_followed(p)):
            if pattern.signal_class not in _BY_SIZE:
                continue
            known = self._classes.setdefault(pattern.id, [pattern.signal_class])
            if pattern.signal_class in known or pattern.id in self._said:
                continue
            grew = _BY_SIZE.index(pattern.signal_class) > _BY_SIZE.index(known[-1])
            direction: Direction = "up" if grew else "down"
            if len(found) < _CROSSED and self._has_crossed(pattern, direction):
                found.append(self._news(pattern, direction=direction, class_before=known[-1]))
                self._classes[pattern.id] = [*known, pattern.signal_class]
        return found

    def reading(self) -> list[SignalNews]:
        """One document for each of the signals that the reader follows, their own choices first."""
        if self._is_first:
            return []
        chosen = [p for p in self._patterns if p.watched or (p.label and p.label.pinned)]
        lively = [
            pattern
            for pattern in self._run.shortlisted
            if self._is_followed(pattern)
            and (new := self._new(pattern)).is_coherent
            and new.documents > (new.expected or 0)
        ]
        found: list[SignalNews] = []
        for patterns, is_chosen in ((chosen, True), (lively, False)):
            for pattern in sorted(
                patterns, key=lambda p: (not p.related, self._new(p).rise_chance)
            ):
                is_said = pattern.id in self._said or not (
                    is_chosen or self._said.isdisjoint(self._new(pattern).akin)
                )
                if len(found) < _READING and not is_said and self._quotation(pattern):
                    found.append(self._news(pattern))
        return found

    def novel(self) -> list[Novelty]:
        """What a signal covers has been told as that signal, or dismissed with it."""
        covering = self._said | self._dismissed | self._announced.keys()
        groups = self._arrivals.novel
        sets = [set(p.documents) for p in self._run.patterns if groups and p.id in covering]
        return [
            group
            for group in groups
            if group.quotation.document.id not in self._quoted
            and all(
                2 * len(each.intersection(group.documents)) < len(group.documents) for each in sets
            )
        ][:_NOVEL]

    def told(self) -> Told:
        """With what has been chosen."""
        changes = {"announced": self._announced, "classes": self._classes, "moves": self._moves}
        return self._told.model_copy(update=changes)

    def _new(self, pattern: Pattern) -> SignalArrivals:
        return self._arrivals.signals.get(pattern.id) or SignalArrivals()

    def _is_followed(self, pattern: Pattern) -> bool:
        return bool(pattern.watched or pattern.label or pattern.id in self._announced)

    def _is_forgotten(self, announcement: Announcement) -> bool:
        if self._told.number - announcement.number < _ABSENT_DIGESTS:
            return False
        first, last = announcement.date, self._last_date
        return bool(first and last and (_day(last) - _day(first)).days > _ABSENT_DAYS)

    def _has_entered(self, pattern: Pattern) -> bool:
        """Periods shift and themes are drawn again, which moves signals without any news."""
        new = self._new(pattern)
        if not new.is_coherent or not self._dismissed.isdisjoint(new.akin):
            return False
        if self._is_first:
            return True
        if pattern.status in RISING:
            return new.documents > (new.expected or 0)
        return new.rise_chance < (_ENTERED_LEVEL if self._run.looks_ahead else _UNTESTED_LEVEL)

    def _has_crossed(self, pattern: Pattern, direction: Direction) -> bool:
        new = self._new(pattern)
        if not self._is_followed(pattern):
            is_moving = self._direction(pattern, _UNTESTED_LEVEL) == direction
            if not (is_moving and new.is_coherent and self._said.isdisjoint(new.akin)):
                return False
        if pattern.status is None:
            return self._direction(pattern, _WATCHED_LEVEL) == direction
        if direction == "up":
            return pattern.status in RISING and new.documents > (new.expected or 0)
        return pattern.status in ("fading", "gone") and new.documents < (new.expected or 0)

    def _direction(self, pattern: Pattern, level: float) -> Direction | None:
        new = self._new(pattern)
        if new.expected is None:
            return None
        if new.documents and new.documents == len(pattern.documents) and pattern.watched:
            return "up"
        if new.rise_chance < level and new.documents >= _LEAST_CHANGE * new.expected:
            return "up"
        if new.fall_chance < level and _LEAST_CHANGE * new.documents <= new.expected:
            return "down"
        return None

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
        class_before: SignalClass | None = None,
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
            expected=new.expected,
            reason=pattern.reason if self._is_first else _reason(pattern, new),
            quotation=quotation,
            class_before=class_before,
            direction=direction,
            written=pattern.written,
        )


def _reason(pattern: Pattern, new: SignalArrivals) -> str:
    """Such as "12 new documents from 9 sources, where 2 would be usual"."""
    words = f"{new.documents or 'no':} new document" + "s" * (new.documents != 1)
    if new.sources > 1:
        words += f" from {new.sources:,} sources"
    if new.documents and new.documents == len(pattern.documents):
        return f"{words}, its first"
    if new.expected is None:
        return words
    return f"{words}, where {round(new.expected) or 'under 1'} would be usual"


def _day(date: str) -> Day:
    """A year or a month counts as its first day."""
    return Day.fromisoformat(f"{date}-01-01"[:10])
