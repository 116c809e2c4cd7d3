"""Change some cells of the published tables in place, in one request."""

from collections.abc import Mapping

from weaksignal.indexer.stores.cluster.connection import Connection, Refusal
from weaksignal.model.tables import Amendment

# An index is named for its alias and a time. A row with several signals lists the values that they
# have, as `tables.joined` does.
_SCRIPT = """
def row = ctx._source;
def table = params.tables[ctx._index.substring(0, ctx._index.lastIndexOf('-'))];
if (row.signal_id instanceof List) {
    for (String column : table.columns) {
        List values = new ArrayList();
        for (String signal : row.signal_id) {
            def value = table.cells[signal][column];
            if (value != null) values.add(value);
        }
        row[column] = values;
    }
} else {
    row.putAll(table.cells[row.signal_id]);
}
"""
# Scripts are not allowed, or a row was changed by a request whose answer was lost.
_CANNOT = (400, 403, 409)
# The server analyses each row's text again, on one thread for each slice.
_SLICES = "2"


def amend(connection: Connection, by_alias: Mapping[str, Amendment]) -> bool:
    """False unless every row was changed."""
    rows = [
        {"bool": {"filter": [{"term": {"_index": alias}}, {"terms": {"signal_id": each.signals}}]}}
        for alias, each in by_alias.items()
    ]
    tables = {
        alias: {"cells": each.cells, "columns": each.columns} for alias, each in by_alias.items()
    }
    body = {
        "query": {"bool": {"should": rows}},
        "script": {"source": _SCRIPT, "params": {"tables": tables}},
    }
    path = f"/{','.join(by_alias)}/_update_by_query"
    try:
        # A run of format 1 has no index of actors.
        reply = connection.call(
            "POST", path, body, refresh="true", ignore_unavailable="true", slices=_SLICES
        )
    except Refusal as refusal:
        if refusal.status not in _CANNOT:
            raise
        return False
    return not reply["failures"] and not reply["timed_out"]
