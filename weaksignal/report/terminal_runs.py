"""A run in a terminal: the shortlist first, and then the map that it is placed on."""

from collections import Counter
from collections.abc import Mapping, Sequence

from weaksignal.model.records import Pattern, Run
from weaksignal.report.console import counted, say, table, text
from weaksignal.report.terminal_trends import TENTATIVE, print_changes
from weaksignal.report.wording import NO_THEME, why_none

# What fits on one screen.
_SHORTLIST_ROWS, _MAP_ROWS, _TERMS_SHOWN = 10, 8, 3


def print_run(run: Run) -> None:
    _print_funnel(run)
    for number, statement in enumerate(run.statements, 1):
        say(f"Statement {number}: {statement}")
    say(*run.notes, style="yellow")
    # No other command can list the rest of a run that is not stored.
    first = run.shortlisted[: None if run.until else _SHORTLIST_ROWS]
    _print_shortlist(run, first)
    if watched := [p for p in run.watched if not p.is_dismissed and p not in first]:
        say("", text("Watched topics", "bold"))
        _print_columns(_columns(run, watched), "Id", "Signal", "Class", "Trend", "Why")
    mapped = _map_of(run, [*first, *watched])
    if mapped:
        say("", text("Established themes", "bold"))
        _print_columns(_columns(run, mapped), "Id", "Signal", "Class", ">Now", ">Share", "Trend")
    if run.until:
        say("", "--json has every signal, with its evidence.", style="dim")
        return
    shown = {pattern.id for pattern in (*first, *watched, *mapped)}
    if others := Counter(p.signal_class for p in run.patterns if p.id not in shown):
        say("", f"{counted('more', dict(others.items()))}: `weaksignal list signals`", style="dim")
    if run.previous:
        print_changes(run.changes)
    if run.patterns:
        name = "" if run.name == "main" else f" --as {run.name}"
        say(f"Evidence: `weaksignal show {[*first, *run.patterns][0].id}{name}`", style="dim")


def print_patterns(run: Run) -> None:
    """Every signal, the shortlist first."""
    others = [pattern for pattern in run.patterns if pattern.id not in run.shortlist]
    columns = _columns(run, [*run.shortlisted, *others])
    del columns["Why"]
    places = [*map(str, range(1, len(run.shortlisted) + 1)), *[""] * len(others)]
    _print_columns(columns | {">Shortlist": places}, ">Shortlist", *columns)
    if not run.patterns:
        say(NO_THEME)
    say(f"k = {run.k}, of {run.sweep[0].k} to {run.sweep[-1].k} tried (method: {run.method})")


def _print_funnel(run: Run) -> None:
    funnel = run.funnel
    steps = [
        f"{funnel.read:,} read",
        counted("skipped", funnel.skipped),
        f"{funnel.relevant:,} relevant" if run.hypothesis else "",
        f"{funnel.analysed:,} analysed",
    ]
    say("Documents: " + " > ".join(filter(None, steps)))
    if funnel.left_out:
        say(f"Of those stored, {counted('left out', funnel.left_out)}")


def _print_shortlist(run: Run, first: Sequence[Pattern]) -> None:
    columns = _columns(run, first)
    if run.looks_ahead and (compared := run.compared):
        say(
            "",
            text(
                "Shortlist: small now, and on the way up" if first else "Nothing is rising.", "bold"
            ),
            text(
                f"{compared.now} ({compared.now_documents:,} documents) is compared with "
                f"{compared.before} ({compared.before_documents:,}).",
                "dim",
            ),
        )
        _print_columns(columns, "Id", "Signal", "Trend", "Why", "Part of", "Bears on")
        if not first and (cause := why_none(run)):
            say(cause)
        if any(pattern.status == "tentative" for pattern in first):
            say(TENTATIVE, style="dim")
        if (later := len(run.shortlist) - len(first)) > 0:
            say(f"{later} more are shortlisted: `weaksignal list signals`", style="dim")
        return
    say("", text("Shortlist: the weak signals" if first else "No weak signals.", "bold"))
    _print_columns(
        columns, "Id", "Signal", ">Share", "Trend", "Why", "Part of", "Bears on", "Terms"
    )
    if not run.patterns:
        say(NO_THEME)


def _map_of(run: Run, first: Sequence[Pattern]) -> list[Pattern]:
    """The themes that the shortlist is part of, and the largest others."""
    others = [p for p in run.of_class("known", "strong", "weak", "faint") if p not in first]
    others.sort(key=lambda p: -(p.share if p.share_now is None else p.share_now))
    parents = {pattern.parent for pattern in first}
    largest = [p.id for p in others if run.looks_ahead or p.signal_class in ("known", "strong")]
    return [p for p in others if p.id in parents or p.id in largest[:_MAP_ROWS]]


def _columns(run: Run, patterns: Sequence[Pattern]) -> dict[str, list[str]]:
    def bears_on(pattern: Pattern) -> str:
        return (", ".join(map(str, pattern.statements)) or "-") if run.hypothesis else ""

    def terms(pattern: Pattern) -> str:
        others = [term for term in pattern.terms if term.lower() not in pattern.name.lower()]
        return ", ".join(others[:_TERMS_SHOWN])

    return {
        "Id": [p.id for p in patterns],
        "Signal": [p.name for p in patterns],
        "Class": ["dismissed" if p.is_dismissed else p.signal_class for p in patterns],
        ">Now": ["" if p.share_now is None else f"{p.share_now:.1%}" for p in patterns],
        ">Share": [f"{p.share:.1%}" for p in patterns],
        ">Docs": [f"{len(p.documents):,}" for p in patterns],
        "Trend": [p.trend_word for p in patterns],
        "Why": [p.reason for p in patterns],
        "Part of": [p.parent or "" for p in patterns],
        "Bears on": [bears_on(p) for p in patterns],
        "Terms": [terms(p) for p in patterns],
    }


def _print_columns(columns: Mapping[str, Sequence[str]], *headers: str) -> None:
    """Those that are not empty."""
    if filled := [header for header in headers if any(columns[header])]:
        say(table(filled, zip(*(columns[header] for header in filled), strict=True)))
