"""Which documents a run rests on, so that the next can tell what has come and gone."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from weaksignal.indexer.stores import Store
from weaksignal.indexer.stores.state import BASES
from weaksignal.model.documents import version_key
from weaksignal.model.records import Basis, Run

if TYPE_CHECKING:
    from weaksignal.model.corpus import Corpus


def basis_of(store: Store, run: Run | None) -> Basis | None:
    """Only an analysis's latest run has one, and no run of format 1."""
    stored = store.read_state(BASES, [run.id]) if run else {}
    return Basis(**stored[run.id]) if run and stored else None


def keep_basis(store: Store, run_id: str, basis: Basis | None) -> None:
    store.write_state(BASES, {run_id: basis and basis.model_dump()})


def fingerprint(keys: Iterable[int]) -> str:
    """Of the stored documents, given by their version keys in any order."""
    return f"{sum(keys):x}"


def fingerprint_of(corpus: "Corpus") -> str:
    return fingerprint(version_key(entry.reference.id, entry.digest) for entry in corpus.entries)
