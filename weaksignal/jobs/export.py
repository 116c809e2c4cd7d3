"""Hand the results over as flat tables."""

from collections.abc import Sequence
from pathlib import Path

from weaksignal.errors import SettingsError
from weaksignal.indexer.stores import open_store
from weaksignal.model.tables import COLUMNS
from weaksignal.settings import Study
from weaksignal.study import results
from weaksignal.study.outputs import write_tables
from weaksignal.study.publishing import all_tables
from weaksignal.study.restarting import restarted_if_outdated

_EXPORTS = {
    "signals": "patterns",
    "assignments": "assignments",
    "ideas": "ideas",
    "history": "history",
    "actors": "actors",
}


@restarted_if_outdated
def export(
    study: Study, output: str | Path, tables: Sequence[str] = (), *, force: bool = False
) -> list[Path]:
    """Write signals, assignments, ideas, history and actors, or those named, as flat files.

    Only an unedited export of this study is replaced, unless `force` is set.
    """
    if unknown := [name for name in tables if name not in _EXPORTS]:
        raise SettingsError(f'There is no table "{unknown[0]}". Choose from {", ".join(_EXPORTS)}.')
    with open_store(study) as store:
        rows = all_tables(store, study.name)
        if not any(rows.values()):
            results.require_run(store, study)
        chosen = {
            name: (list(COLUMNS[_EXPORTS[name]]), rows.get(_EXPORTS[name], []))
            for name in tables or _EXPORTS
        }
        return write_tables(store, "export", Path(output), chosen, force=force)
