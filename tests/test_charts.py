import math
from itertools import combinations

import pytest
from browser import DESKTOP, PHONE, scrolls_sideways, serious_faults
from hypothesis import given
from hypothesis import strategies as st
from made_up_signals import points, signal

from weaksignal.report import pages
from weaksignal.report.charts import bars, scatter
from weaksignal.report.charts.axes import Axis


@given(st.floats(0.0001, 1), st.integers(2, 6))
def test_an_axis_says_exactly_where_its_ticks_are(highest, steps):
    axis = Axis.from_zero(highest, steps)
    assert highest <= axis.high * 1.000001
    assert 2 <= len(axis.ticks) <= steps + 1
    for place, text in axis.percentages:
        assert float(text[:-1]) / 100 == pytest.approx(axis.high * place / 100, rel=0.001)


@pytest.mark.parametrize(
    "periods",
    [
        ("2009", "2010", "2013"),
        ("2023-Q4", "2024-Q1", "2024-Q4"),
        ("2023-12", "2024-01", "2024-04"),
        ("2020-W53", "2021-W01", "2021-W04"),
        ("2024-02-28", "2024-02-29", "2024-03-03"),
    ],
)
def test_a_period_without_documents_is_a_gap(periods):
    chart = bars.history(points(dict.fromkeys(periods, 5)))
    assert [bar.start for bar in chart.bars] == [0, 20, 80]


@given(st.lists(st.tuples(st.integers(1, 20), st.integers(1, 9)), min_size=1, max_size=25))
def test_no_dot_hides_another(values):
    signals = [signal(n, now=now, growth=growth) for n, (now, growth) in enumerate(values)]
    for layout, (width, height) in scatter.SIZES.items():
        dots = scatter.signal_map(signals, layout).dots
        centres = [(dot.x * width / 100, dot.y * height / 100) for dot in dots]
        assert all(math.dist(*pair) > 19 for pair in combinations(centres, 2))


@pytest.mark.parametrize(("viewport", "scheme"), [(DESKTOP, "light"), (PHONE, "dark")])
def test_the_shared_parts_need_no_inline_style(new_page, viewport, scheme):
    signals = [signal(n, now=5 + n, growth=1 + n) for n in range(1, 9)]
    body = pages.environment().from_string(
        '{% import "charts.html" as charts %}{% import "marks.html" as marks %}'
        "{{ charts.signal_map(signals) }}{{ charts.shares(signals) }}{% set first = signals[0] %}"
        "{{ charts.trend(first.history) }}{{ charts.history(first.history, 'new', first.name) }}"
        "{{ marks.trend_tag(first) }}{{ marks.evidence(first.evidence[0]) }}"
    )
    markup = body.render(signals=signals)
    assert "style=" not in markup
    page = new_page(viewport, color_scheme=scheme)
    page.set_content(f'<!doctype html><html lang="en"><title>Parts</title><main>{markup}</main>')
    page.add_style_tag(content=pages.asset("base.css"))
    page.add_script_tag(content=pages.asset("tips.js"))
    page.locator(".history [data-period='2024']").hover()
    assert page.locator(".tip").inner_text() == "Topic 1, 2024: 6 documents (0.6%)"
    assert not scrolls_sideways(page)
    assert serious_faults(page) == page.trouble == []
