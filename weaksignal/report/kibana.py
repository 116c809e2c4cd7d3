"""Kibana's data views, saved searches and dashboard for one analysis."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from weaksignal.model.tables import COLUMNS, DOCUMENT

Json = dict[str, Any]

# The shapes of Kibana 8.8 and 8.9, which every Kibana 8.19 and 9 migrates on import.
_VERSIONS = {
    "index-pattern": "8.0.0",
    "search": "8.0.0",
    "visualization": "8.5.0",
    "dashboard": "8.9.0",
}
_VIEW_REFERENCE = "kibanaSavedObjectMeta.searchSourceJSON.index"
_SIGNALS = "signal_class: (faint or weak or strong)"
_GRID_WIDTH, _PANEL_HEIGHT = 48, 16
_LINK = {"url": {"id": "url", "params": {"type": "a"}}}


def _aggregation(kind: str, schema: str, label: str, **params: Any) -> Json:
    return {
        "enabled": True,
        "type": kind,
        "schema": schema,
        "params": params | {"customLabel": label},
    }


def _terms(name: str, label: str, schema: str = "bucket", size: int = 30) -> Json:
    return _aggregation("terms", schema, label, field=name, size=size, order="desc", orderBy="1")


def _over_time(name: str) -> Json:
    return _aggregation(
        "date_histogram", "segment", "Date", field=name, interval="M", min_doc_count=1
    )


_DOCUMENTS = _aggregation("cardinality", "metric", "Documents", field="document")
_SHARE = _aggregation("max", "metric", "Share", field="share")


@dataclass(frozen=True)
class Panel:
    key: str
    title: str
    table: str
    chart: str = "table"
    aggregations: Sequence[Json] = ()  # the metric first
    columns: Sequence[str] = ()  # of a saved search, which has no aggregations
    sort: Sequence[str] = ()
    query: str = _SIGNALS
    width: int = _GRID_WIDTH // 2
    # Kibana's time picker hides all that has no date, so only some panels obey it.
    obeys_time_picker: bool = False


PANELS = [
    Panel(
        "shortlist",
        "Shortlist",
        "patterns",
        columns=[
            "shortlist",
            "signal_name",
            "signal_status",
            "signal_class",
            "share_now",
            "reason",
        ],
        sort=["shortlist", "asc"],
        query="shortlist: *",
        width=_GRID_WIDTH,
    ),
    Panel(
        "ratings",
        "Signals that you have rated",
        "patterns",
        columns=["signal_name", "rated_impact", "rated_horizon", "signal_verdict", "note"],
        sort=["rank", "asc"],
        query="rated_impact: * or rated_horizon: *",
        width=_GRID_WIDTH,
    ),
    Panel(
        "signals",
        "Signals by class and share",
        "patterns",
        aggregations=[_SHARE, _terms("signal_class", "Class"), _terms("signal_name", "Signal")],
        query="",
    ),
    Panel(
        "languages",
        "Signals by language",
        "assignments",
        aggregations=[_DOCUMENTS, _terms("signal_name", "Signal"), _terms("language", "Language")],
    ),
    Panel("sites", "Top sites", "assignments", aggregations=[_DOCUMENTS, _terms("site", "Site")]),
    Panel(
        "actors",
        "Actors of the shortlist",
        "actors",
        columns=["signal_name", "actor", "standings", "roles", "documents", "date"],
        sort=["shortlist", "asc"],
        query="shortlist: *",
        width=_GRID_WIDTH,
    ),
    Panel(
        "time",
        "Signals over time",
        "assignments",
        "line",
        [_DOCUMENTS, _over_time("date"), _terms("signal_name", "Signal", "group", 10)],
        obeys_time_picker=True,
    ),
    Panel(
        "dated-evidence",
        "Evidence in the chosen time",
        "assignments",
        columns=["signal_name", "evidence", "url", "language", "impact"],
        sort=["impact", "desc"],
        width=_GRID_WIDTH,
        obeys_time_picker=True,
    ),
    Panel(
        "evidence",
        "All evidence, dated or not",
        "assignments",
        columns=["signal_name", "evidence", "url", "language", "impact"],
        sort=["impact", "desc"],
        width=_GRID_WIDTH,
    ),
    Panel(
        "history",
        "Share of each period",
        "history",
        "line",
        [_SHARE, _over_time("date"), _terms("signal_name", "Signal", "group", 12)],
        obeys_time_picker=True,
    ),
    Panel(
        "ideas",
        "Ideas",
        "ideas",
        columns=["problem", "approach", "score", "text", "url"],
        sort=["score", "desc"],
        query="",
    ),
]
SEARCHES = [
    Panel(
        "documents",
        "Documents with a faint or weak signal",
        "tagged",
        columns=["title", "signal_name", "language", "site", "date", "url"],
        sort=["signal_impact", "desc"],
        query="signal_class: (faint or weak)",
    ),
    Panel(
        "dated-documents",
        "Documents with a faint or weak signal, in the chosen time",
        "tagged",
        columns=["title", "signal_name", "language", "site", "url"],
        sort=["date", "desc"],
        query="signal_class: (faint or weak)",
        obeys_time_picker=True,
    ),
    Panel(
        "patterns",
        "Patterns",
        "patterns",
        columns=[
            "signal_id",
            "signal_name",
            "signal_class",
            "share",
            "terms",
            "signal_verdict",
            "note",
        ],
        sort=["rank", "asc"],
        query="",
    ),
]


def saved_objects(title: str, aliases: Mapping[str, str]) -> list[Json]:
    """`aliases` names the alias of each table. The ids of its data views start with that."""
    used = dict.fromkeys((panel.table, panel.obeys_time_picker) for panel in [*PANELS, *SEARCHES])
    views = [_data_view(aliases[table], table, is_dated) for table, is_dated in used]
    panels = [_panel(panel, aliases[panel.table], title) for panel in PANELS]
    searches = [_panel(search, aliases[search.table], title) for search in SEARCHES]
    return [*views, *panels, *searches, _dashboard(aliases["dashboard"], title, panels)]


def as_ndjson(objects: Sequence[Json]) -> str:
    return "".join(json.dumps(saved) + "\n" for saved in objects)


def _saved(kind: str, name: str, attributes: Json, references: Sequence[Json] = ()) -> Json:
    return {
        "type": kind,
        "id": name,
        "attributes": attributes,
        "references": list(references),
        "coreMigrationVersion": "8.8.0",
        "typeMigrationVersion": _VERSIONS[kind],
    }


def _view_id(alias: str, is_dated: bool) -> str:
    return f"{alias}-dated" if is_dated else alias


def _data_view(alias: str, table: str, is_dated: bool) -> Json:
    percent = {"id": "percent", "params": {"pattern": "0.0%"}}
    formats = _LINK | dict.fromkeys(("share", "share_now"), percent)
    used = {name: shape for name, shape in formats.items() if name in COLUMNS.get(table, DOCUMENT)}
    name = _view_id(alias, is_dated)
    attributes = {"title": alias, "name": name, "fieldFormatMap": json.dumps(used)}
    return _saved(
        "index-pattern", name, attributes | ({"timeFieldName": "date"} if is_dated else {})
    )


def _search_source(query: str, **more: str) -> Json:
    source = {"query": {"query": query, "language": "kuery"}, "filter": []} | more
    return {"searchSourceJSON": json.dumps(source)}


def _panel(panel: Panel, alias: str, study: str) -> Json:
    title = f"{panel.title} ({study})"
    attributes: Json = {
        "title": title,
        "description": "",
        "kibanaSavedObjectMeta": _search_source(panel.query, indexRefName=_VIEW_REFERENCE),
    }
    if panel.columns:
        attributes |= {"columns": list(panel.columns), "sort": [list(panel.sort)]}
    else:
        state = {
            "title": title,
            "type": panel.chart,
            "aggs": [
                aggregation | {"id": str(n)} for n, aggregation in enumerate(panel.aggregations, 1)
            ],
            "params": _line(panel) if panel.chart == "line" else {"perPage": 10},
        }
        attributes |= {"visState": json.dumps(state), "uiStateJSON": "{}", "version": 1}
    view = _view_id(alias, panel.obeys_time_picker)
    reference = {"type": "index-pattern", "id": view, "name": _VIEW_REFERENCE}
    kind = "search" if panel.columns else "visualization"
    return _saved(kind, f"{alias}-{panel.key}", attributes, [reference])


def _line(panel: Panel) -> Json:
    label = panel.aggregations[0]["params"]["customLabel"]
    axis = {"show": True, "scale": {"type": "linear"}, "labels": {"show": True}, "style": {}}
    series = {"show": True, "type": "line", "mode": "normal", "valueAxis": "ValueAxis-1"}
    return {
        "type": "line",
        "addLegend": True,
        "addTooltip": True,
        "legendPosition": "right",
        "grid": {"categoryLines": False},
        "categoryAxes": [
            axis | {"id": "CategoryAxis-1", "type": "category", "position": "bottom", "title": {}}
        ],
        "valueAxes": [
            axis
            | {"id": "ValueAxis-1", "name": "LeftAxis-1", "type": "value", "position": "left"}
            | {"title": {"text": label}}
        ],
        "seriesParams": [
            series
            | {
                "data": {"id": "1", "label": label},
                "drawLinesBetweenPoints": True,
                "showCircles": True,
            }
        ],
    }


def _dashboard(name: str, title: str, saved_panels: Sequence[Json]) -> Json:
    placed, references = [], []
    x = y = 0
    for panel, saved in zip(PANELS, saved_panels, strict=True):
        if x + panel.width > _GRID_WIDTH:
            x, y = 0, y + _PANEL_HEIGHT
        placed.append(
            {
                "version": _VERSIONS["dashboard"],
                "type": saved["type"],
                "panelIndex": panel.key,
                "panelRefName": f"panel_{panel.key}",
                "title": panel.title,
                "gridData": {"x": x, "y": y, "w": panel.width, "h": _PANEL_HEIGHT, "i": panel.key},
                "embeddableConfig": {},
            }
        )
        reference = {"type": saved["type"], "id": saved["id"]}
        references.append(reference | {"name": f"{panel.key}:panel_{panel.key}"})
        x += panel.width
    attributes = {
        "title": f"Weak signals ({title})",
        "description": "",
        "panelsJSON": json.dumps(placed),
        "optionsJSON": json.dumps({"useMargins": True, "hidePanelTitles": False}),
        # The time picker's own default is the last 15 minutes.
        "timeRestore": True,
        "timeFrom": "now-50y",
        "timeTo": "now+1y",
        "kibanaSavedObjectMeta": _search_source(""),
    }
    return _saved("dashboard", name, attributes, references)
