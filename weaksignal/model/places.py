"""Where a document stands in its file, in a form that costs little for a million rows."""

from typing import TypeAlias

# A row's number, or else the place as it is written in messages.
ShortPlace: TypeAlias = int | str


def shortened(place: str, origin: str) -> ShortPlace:
    start, _, row = place.rpartition(":")
    is_row = start == origin and row.isascii() and row.isdigit() and row[0] != "0"
    return int(row) if is_row else place


def in_full(place: ShortPlace, origin: str) -> str:
    return f"{origin}:{place}" if isinstance(place, int) else place
