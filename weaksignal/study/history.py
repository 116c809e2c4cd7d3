"""What is kept of earlier runs: each signal's figures, but not its documents."""

from typing import Any

from weaksignal.indexer.stores import Store
from weaksignal.indexer.stores.details import RunDetails
from weaksignal.model.records import Pattern, Run


def abridge_older_runs(store: Store, latest: Run) -> None:
    """Under the lock. The run before stays whole too, since a reader may still be at it."""
    whole = {latest.id, latest.previous}
    for summary in store.runs():
        if summary.name == latest.name and summary.id not in whole and not summary.is_abridged:
            run = store.run(summary.id)
            patterns = [*map(_abridged, run.patterns)]
            run = run.model_copy(update={"patterns": patterns, "keywords": [], "is_abridged": True})
            store.revise_run(run, RunDetails())


def _abridged(pattern: Pattern) -> Pattern:
    """It keeps its single values, its terms and its statements. The other lists are emptied."""
    kept = ("terms", "phrases", "statements", "relatedness")
    emptied: dict[str, Any] = {
        name: [] for name, value in pattern if isinstance(value, list) and name not in kept
    }
    return pattern.model_copy(update=emptied | {"passages": {}})
