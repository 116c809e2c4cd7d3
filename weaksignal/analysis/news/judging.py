"""Whether a signal's figures among the new documents are news."""

from weaksignal.model.arrivals import SignalArrivals
from weaksignal.model.digests import Direction
from weaksignal.model.records import RISING, Pattern

# The chances at which the new documents alone show a change. Watched topics are few, and a signal
# with a trend has been tested already. Any other is one of dozens.
LEVEL, UNTESTED_LEVEL = 0.01, 0.001
# However sure, a smaller change of share is no news.
_LEAST_CHANGE = 1.5
# A thin week proves nothing, but so many times the usual share bears a trend out.
_MARKED_CHANGE = 3
# An early sign must be mostly one story, of so many documents. Half of those in headlines are not.
_EARLY_STORY, _EARLY_PART = 5, 0.55
# A name is a subject in itself if it has so many times its usual documents, beyond chance.
_SUDDEN = 20


def change(new: SignalArrivals, level: float) -> Direction | None:
    """What the new documents show by themselves."""
    if new.expected is None:
        return None
    if new.rise_chance < level and new.documents >= _LEAST_CHANGE * new.expected:
        return "up"
    if new.fall_chance < level and _LEAST_CHANGE * new.documents <= new.expected:
        return "down"
    return None


def bears_out(new: SignalArrivals, direction: Direction) -> bool:
    """Periods shift and themes are drawn again, which moves signals without any news."""
    more, fewer = new.documents, new.expected or 0
    if direction == "down":
        return _MARKED_CHANGE * more < fewer
    return more > _MARKED_CHANGE * fewer or change(new, LEVEL) == direction


def is_lively(new: SignalArrivals) -> bool:
    return new.documents > _LEAST_CHANGE * (new.expected or 0)


def is_a_subject(pattern: Pattern, new: SignalArrivals) -> bool:
    """Whether its documents are about one thing, or merely share a word."""
    if not new.has_typical:
        return False
    if new.rise_chance < UNTESTED_LEVEL and new.documents >= _SUDDEN * (new.expected or 0):
        return new.is_coherent or pattern.status == "new"
    if pattern.status == "tentative" and new.story:
        return len(new.story) >= _EARLY_STORY and new.story_part >= _EARLY_PART
    return new.is_coherent


def has_entered(new: SignalArrivals, *, looks_ahead: bool) -> bool:
    """Whether a signal owes its place on the shortlist to the new documents."""
    return bears_out(new, "up") if looks_ahead else change(new, UNTESTED_LEVEL) == "up"


def has_crossed(
    pattern: Pattern, new: SignalArrivals, direction: Direction, *, is_followed: bool
) -> bool:
    """A share that wavers around the edge of a class has not."""
    is_plain = change(new, UNTESTED_LEVEL) == direction
    if pattern.status is None:
        return is_plain
    trends = RISING if direction == "up" else ("fading", "gone")
    return pattern.status in trends and bears_out(new, direction) and (is_followed or is_plain)


def move(pattern: Pattern, new: SignalArrivals) -> Direction | None:
    """Of a watched topic. Its first documents are news, however few."""
    if new.documents and new.documents == len(pattern.documents):
        return "up"
    if pattern.status in RISING and bears_out(new, "up"):
        return "up"
    return change(new, LEVEL)
