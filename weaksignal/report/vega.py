"""The report's charts: Vega-Lite, drawn to SVG, so that the page needs no charting script."""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any, Literal

import vl_convert
from markupsafe import Markup

from weaksignal.model.records import Keyword, Pattern, Run

Json = dict[str, Any]

INK, MUTED, ACCENT, PALE, RISING = "#1c2430", "#8792a2", "#1f5fbf", "#9dbbe8", "#c2410c"
_STATUS_COLOURS = {
    "new": RISING,
    "growing": "#d99114",
    "tentative": "#ecc987",
    "steady": ACCENT,
    "unclear": PALE,
    "fading": MUTED,
    "gone": "#c3c9d3",
}
_CONFIG = {
    "font": "Helvetica, Arial, sans-serif",
    "background": None,
    "aria": False,
    "view": {"stroke": None},
    "axis": {"gridColor": "#edf0f4", "domainColor": MUTED, "tickColor": MUTED, "labelFontSize": 11}
    | {
        "labelColor": "#556070",
        "titleColor": "#556070",
        "titleFontWeight": "normal",
        "titleFontSize": 12,
    },
    "legend": {"orient": "top", "title": None, "labelFontSize": 12},
}
_TIMES = "format(datum.value, '~g') + '×'"
_LETTER_WIDTH, _LINE_HEIGHT = 5.8, 10


def signal_map(patterns: Sequence[Pattern], weak_band: tuple[float, float], width: int) -> Markup:
    """Share against growth, or, without dates, shares alone."""
    if not all(pattern.growth for pattern in patterns):
        rows = [
            {"name": f"{p.id} {p.name}", "share": p.share, "class": p.signal_class}
            for p in patterns
        ]
        encoding = {
            "y": {"field": "name", "sort": None, "title": None, "axis": {"labelLimit": width // 2}},
            "x": {
                "field": "share",
                "type": "quantitative",
                "title": "Share of documents",
                "axis": {"format": ".0%"},
            },
            "color": {
                "field": "class",
                "scale": {"domain": ["faint", "weak", "strong"], "range": [PALE, ACCENT, MUTED]},
            },
        }
        return _svg(
            {"data": {"values": rows}, "mark": "bar", "encoding": encoding},
            width,
            50 + 19 * len(rows),
        )
    points = [
        {
            "x": max(p.share if p.share_now is None else p.share_now, 0.001),
            "y": p.growth.ratio,
            "status": p.trend_word,
            "id": p.id,
        }
        | {"label": f"{p.id} {p.name}" if width > 500 else p.id}
        for p in patterns
        if p.growth
    ]
    colour = {
        "field": "status",
        "scale": {"domain": list(_STATUS_COLOURS), "range": list(_STATUS_COLOURS.values())},
    }
    titles = "Share of the latest documents (the band is weak)", "Growth of the share"
    return _scatter(points, colour, titles, "~%", (width, 480), weak_band)


def keyword_map(keywords: Sequence[Keyword], measure: Literal["diffusion", "visibility"]) -> Markup:
    points = [
        {"x": getattr(word, measure), "y": getattr(word, f"{measure}_growth"), "label": word.term}
        | {"kind": "rising" if word.rising else "frequent"}
        for word in keywords
    ]
    colour = {
        "field": "kind",
        "scale": {"domain": ["rising", "frequent"], "range": [RISING, MUTED]},
    }
    title, form = (
        ("Share of documents", "~%") if measure == "diffusion" else ("Mentions a document", "~g")
    )
    return _scatter(points, colour, (title, "Growth"), form, (450, 400))


def trend(pattern: Pattern) -> Markup:
    rows = [point.model_dump(include={"period", "share", "thin"}) for point in pattern.history]
    step = math.ceil(len(rows) / (8 if len(rows[0]["period"]) == 4 else 4))
    axis = {
        "labelAngle": 0,
        "values": [row["period"] for row in rows[::-step]],
        "ticks": False,
        "labelPadding": 4,
    }
    encoding = {
        "x": {"field": "period", "type": "ordinal", "title": None, "axis": axis},
        "y": {
            "field": "share",
            "type": "quantitative",
            "title": None,
            "axis": {"format": "~%", "tickCount": 3},
        },
        "opacity": {"condition": {"test": "datum.thin", "value": 0.3}, "value": 1},
    }
    mark = {"type": "bar", "color": _STATUS_COLOURS[pattern.trend_word]}
    return _svg({"data": {"values": rows}, "mark": mark, "encoding": encoding}, 300, 120)


def k_curve(run: Run) -> Markup:
    encoding = {
        "x": {"field": "k", "type": "quantitative", "axis": {"tickMinStep": 1}},
        "y": {
            "field": "weak",
            "type": "quantitative",
            "title": "Weak signals",
            "axis": {"tickMinStep": 1},
        },
    }
    chosen = {
        "transform": [{"filter": f"datum.k == {run.k}"}],
        "mark": {"type": "circle", "size": 120, "color": RISING, "opacity": 1},
    }
    layers = [{"mark": {"type": "line", "color": ACCENT}}, chosen]
    rows = [point.model_dump() for point in run.sweep]
    return _svg({"data": {"values": rows}, "encoding": encoding, "layer": layers}, 450, 220)


def _scatter(
    points: list[Json],
    colour: Json,
    titles: tuple[str, str],
    x_format: str,
    size: tuple[int, int],
    band: tuple[float, float] | None = None,
) -> Markup:
    xs = [point["x"] for point in points] + list(band or ())
    ys = [point["y"] for point in points] + [0.7, 1.4]
    domains = [min(xs) / 1.15, max(xs) * 1.6], [min(ys) / 1.2, max(ys) * 1.3]
    _place_labels(points, domains, size)

    def channel(field: str, title: str, domain: list[float], **axis: Any) -> Json:
        ticks = [step * 10.0**power for power in range(-4, 4) for step in (1, 2, 5)]
        axis["values"] = [tick for tick in ticks if domain[0] <= tick <= domain[1]]
        scale = {"type": "log", "domain": domain, "nice": False}
        return {
            "field": field,
            "type": "quantitative",
            "title": title,
            "scale": scale,
            "axis": axis,
        }

    x = channel("x", titles[0], domains[0], format=x_format)
    y = channel("y", titles[1], domains[1], labelExpr=_TIMES)
    words = {
        "type": "text",
        "align": {"expr": "datum.side > 0 ? 'left' : 'right'"},
        "dx": {"expr": "7 * datum.side"},
        "fontSize": 11,
        "color": INK,
    }
    layers: list[Json] = [
        {
            "data": {"values": [{"y": 1}]},
            "mark": {"type": "rule", "color": MUTED},
            "encoding": {"y": y},
        },
        {
            "mark": {"type": "circle", "size": 70, "opacity": 0.9},
            "encoding": {"x": x, "y": y, "color": colour},
        },
        {"mark": words, "encoding": {"x": x, "y": y, "text": {"field": "label"}}},
    ]
    if band:
        shade = {"type": "rect", "color": ACCENT, "opacity": 0.06}
        values = {"values": [{"x": band[0], "to": band[1]}]}
        layers.insert(
            0, {"data": values, "mark": shade, "encoding": {"x": x, "x2": {"field": "to"}}}
        )
    return _svg({"data": {"values": points}, "layer": layers}, *size)


def _place_labels(
    points: list[Json], domains: Sequence[list[float]], size: tuple[int, int]
) -> None:
    """Right of the point, or else left. One that fits nowhere shrinks to the id, or to nothing."""
    width, height = size[0] - 55, size[1] - 70  # without the axes and the legend
    places = [
        [
            pixels * math.log(point[axis] / low) / math.log(high / low)
            for axis, (low, high), pixels in zip("xy", domains, (width, height), strict=True)
        ]
        for point in points
    ]
    taken = [(x - 4, x + 4, y) for x, y in places]
    for point, (x, y) in zip(points, places, strict=True):
        labels, point["label"], point["side"] = (point["label"], point.get("id", "")), "", 1
        for label, side in product(filter(None, labels), (1, -1)):
            start, end = sorted([x + side * 7, x + side * (7 + _LETTER_WIDTH * len(label))])
            line = (box for box in taken if abs(y - box[2]) < _LINE_HEIGHT)
            if start > 0 and end < width and not any(start < b and a < end for a, b, _ in line):
                point |= {"label": label, "side": side}
                taken.append((start, end, y))
                break


def _svg(spec: Json, width: int, height: int) -> Markup:
    """Vega escapes all text that it draws."""
    frame = {"width": width, "height": height, "autosize": {"type": "fit", "contains": "padding"}}
    return Markup(vl_convert.vegalite_to_svg(spec | frame | {"config": _CONFIG}))
