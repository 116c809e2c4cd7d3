"""A study's state on a cluster. A large value is stored in pieces, which its row points to."""

import json
import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any

from weaksignal.errors import StoreError
from weaksignal.indexer.stores.cluster.records import (
    PIECE_CHARACTERS,
    PIECES_A_CALL,
    Groups,
    pieces_of,
)
from weaksignal.indexer.stores.cluster.rows import Rows

# No section has such a name, and no JSON starts so.
_POINTER = "@"


class Shelves:
    """A pointer is the group of its pieces: the sign, a token, their number, and its own place."""

    def __init__(self, rows: Rows, exclusive: Callable[[], AbstractContextManager[None]]) -> None:
        self._groups, self._exclusive = Groups(rows), exclusive
        self.make_visible = self._groups.make_visible

    def read(self, section: str, keys: Sequence[str] | None) -> dict[str, Any]:
        values = self._groups.whole(section) if keys is None else self._groups.get(section, keys)
        texts = ((key, self._text(value)) for key, value in sorted(values.items()))
        return {key: json.loads(text) for key, text in texts if text is not None}

    def write(self, section: str, values: Mapping[str, Any]) -> None:
        texts = {key: None if v is None else json.dumps(v) for key, v in values.items()}
        large = {key: text for key, text in texts.items() if text and len(text) > PIECE_CHARACTERS}
        places = map(_place_of, self._pointers())
        if not large and not any(at == section and key in values for at, key in places):
            self._groups.put(section, texts, refresh=False)
            return
        # Or another writer could take pieces that nothing points to yet for unused ones.
        with self._exclusive():
            for key, text in large.items():
                pieces = {str(n): piece for n, piece in enumerate(pieces_of(text).values())}
                about = [secrets.token_hex(4), len(pieces), section, key]
                texts[key] = pointer = _POINTER + json.dumps(about)
                self._groups.put(pointer, pieces)
            self._groups.put(section, texts, refresh=False)
            self._delete_unused()

    def delete_unused(self) -> None:
        """The pieces of values that have been replaced, or whose writer was killed."""
        self._groups.rows.refresh()
        self._delete_unused()

    def _text(self, value: str | None) -> str | None:
        """It starts again if the value is replaced meanwhile, since its pieces are then deleted."""
        while value and value.startswith(_POINTER):
            names = _names_of(value)
            pieces = self._groups.get(value, names, PIECES_A_CALL)
            if len(pieces) == len(names):
                return "".join(pieces[name] for name in names)
            if (present := self._stored_at(value)) == value:
                raise StoreError(
                    f"{self._groups.rows.alias} has lost part of {'/'.join(_place_of(value))}. "
                    "Restore the index from a snapshot."
                )
            value = present
        return value

    def _pointers(self) -> list[str]:
        """Of all pieces. There are few, since only lists of the whole study are so large."""
        query = {"prefix": {"group": _POINTER}}
        hits = self._groups.rows.scan(
            query=query, stored_fields="_none_", docvalue_fields=["group"]
        )
        return sorted({hit["fields"]["group"][0] for hit in hits})

    def _stored_at(self, pointer: str) -> str | None:
        section, key = _place_of(pointer)
        return self._groups.get(section, [key]).get(key)

    def _delete_unused(self) -> None:
        for pointer in self._pointers():
            if self._stored_at(pointer) != pointer:
                self._groups.put(pointer, dict.fromkeys(_names_of(pointer)), refresh=False)


def _names_of(pointer: str) -> list[str]:
    return [str(number) for number in range(json.loads(pointer[1:])[1])]


def _place_of(pointer: str) -> tuple[str, str]:
    section, key = json.loads(pointer[1:])[2:]
    return section, key
