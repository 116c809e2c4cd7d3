"""Runs, signals and lists, as an analyst reads them in a terminal."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from weaksignal.documents import Reference, Skip
from weaksignal.records import (
    Hit,
    Indexed,
    Pattern,
    Run,
    RunSummary,
    Score,
    Slice,
    SourceCount,
    Visit,
)
from weaksignal.report.console import say, say_lines, table, text, warn
from weaksignal.report.marking import pieces

_SKIPS_NAMED = 5


def warn_of(indexed: Indexed) -> None:
    # One of each reason first, so that an exhausted quota is not lost among dead links.
    firsts = {skip.reason: skip for skip in reversed(indexed.skipped)}.values()
    named = list(dict.fromkeys([*firsts, *indexed.skipped[:_SKIPS_NAMED]]))
    for skip in named:
        warn(f"Skipped {short(skip.place)}: {skip.reason}" + (skip.detail and f" ({skip.detail})"))
    if (more := len(indexed.skipped) - len(named)) > 0:
        warn(f"...and {more:,} more. See `weaksignal list skipped`.")
    for message in indexed.warnings:
        warn(message)


def print_indexed(indexed: Indexed) -> None:
    skipped = _counted("skipped", Counter(skip.reason for skip in indexed.skipped))
    say(
        f"Indexed: {indexed.added:,} added, {indexed.updated:,} updated, "
        f"{indexed.unchanged:,} unchanged" + (skipped and f", {skipped}")
    )


def print_run(run: Run) -> None:
    funnel = run.funnel
    steps = [
        f"{funnel.read:,} read",
        _counted("skipped", funnel.skipped),
        f"{funnel.relevant:,} relevant" if run.hypothesis else "",
        f"{funnel.analysed:,} analysed",
    ]
    say("Documents: " + " > ".join(filter(None, steps)))
    if funnel.left_out:
        say(f"Of those stored, {_counted('left out', funnel.left_out)}")
    for number, statement in enumerate(run.statements, 1):
        say(f"Statement {number}: {statement}")
    say(f"k = {run.k}, of {run.sweep[0].k} to {run.sweep[-1].k} tried (method: {run.method})", "")
    for note in run.notes:
        say(note, "", style="yellow")
    if not run.of_class("weak"):
        say("No weak signals.", "", style="bold")
    print_patterns(run, run.of_class("weak", "strong"))
    others: dict[str, int] = {
        kind: count for kind, count in run.classes.items() if kind not in ("weak", "strong")
    }
    if others:
        say("", f"{_counted('other patterns', others)}: `weaksignal list signals`", style="dim")
    if run.patterns:
        name = "" if run.name == "main" else f" --as {run.name}"
        say(f"Evidence: `weaksignal show {run.patterns[0].id}{name}`", style="dim")


def print_patterns(run: Run, patterns: Sequence[Pattern]) -> None:
    columns: dict[str, list[str]] = {
        "Id": [pattern.id for pattern in patterns],
        "Class": [pattern.signal_class for pattern in patterns],
        ">Share": [f"{pattern.share:.1%}" for pattern in patterns],
        ">Docs": [str(len(pattern.documents)) for pattern in patterns],
        "Part of": [pattern.parent or "" for pattern in patterns],
        "Bears on": [", ".join(map(str, pattern.statements)) or "-" for pattern in patterns],
        "Terms": [", ".join(pattern.terms[:5]) for pattern in patterns],
    }
    if not run.hypothesis:
        del columns["Bears on"]
    if not any(columns["Part of"]):
        del columns["Part of"]
    if patterns:
        say(table(list(columns), zip(*columns.values(), strict=True)))


def print_signal(run: Run, pattern: Pattern) -> None:
    say(f"{pattern.id}  {pattern.name}", style="bold")
    say(
        f"{pattern.signal_class}: {len(pattern.documents):,} of {run.documents:,} documents "
        f"({pattern.share:.1%})",
        f"Terms: {', '.join(pattern.terms)}",
    )
    if pattern.confidence:
        say(f"Confidence against shuffled data: {min(pattern.confidence, 0.999):.1%} or more")
    if parent := next((own for own in run.patterns if own.id == pattern.parent), None):
        say(f"Part of {parent.id} ({parent.signal_class}, {parent.share:.1%}): {parent.name}")
    if pattern.objection:
        say(pattern.objection, style="yellow")
    for number in pattern.statements:
        say(f"Bears on statement {number}: {run.statements[number - 1]}")
    if pattern.related is False:
        say("Bears on no statement of the hypothesis.")
    say("", text("Evidence", "bold"))
    for assignment in pattern.evidence:
        line = text('"')
        for piece, is_marked in pieces(assignment.evidence, assignment.marks):
            line += text(piece, "bold cyan" if is_marked else "")
            if is_marked and (gloss := assignment.marks[piece]):
                line += text(f" [{gloss}]", "cyan")
        say(line + '"')
        say(f"  {citation(assignment.document)}, impact {assignment.impact:.2f}", "", style="dim")
    _print_profile("Language", pattern.languages)
    _print_profile("Country", pattern.countries)
    _print_profile("Source", pattern.sources)
    _print_profile("Organisation", pattern.organisations)


def print_hits(hits: Sequence[Hit]) -> None:
    if not hits:
        say("No document matches.")
    for hit in hits:
        say(citation(hit.document), style="bold")
        say(f"  {hit.sentence}")
        for tag in hit.signals:
            say(f"  {tag.id} ({tag.signal_class}): {tag.name}", style="cyan")
        say("")


def print_runs(runs: Sequence[RunSummary]) -> None:
    rows = (
        [r.created[:19], r.name, r.method, r.documents, r.k, r.classes.get("weak", 0), r.hypothesis]
        for r in runs
    )
    say(table(["Created (UTC)", "Name", "Method", ">Docs", ">k", ">Weak", "Hypothesis"], rows))


def print_sources(sources: Sequence[SourceCount]) -> None:
    say_lines(f"{row.documents:>7,}  {short(row.source)}" for row in sources)


def print_skipped(skipped: Sequence[Skip]) -> None:
    lines = (f"{short(s.place)}: {s.reason}" + (s.detail and f" ({s.detail})") for s in skipped)
    say_lines(list(lines) or ["Nothing was skipped."])


def print_scores(scores: Sequence[Score]) -> None:
    rows = (
        [
            s.label,
            s.signal and f"{s.signal} ({s.signal_class})",
            s.language,
            s.documents,
            s.tp,
            s.fp,
            s.fn,
        ]
        + ["-" if part is None else f"{part:.0%}" for part in (s.precision, s.recall, s.baseline)]
        + [s.unjudged]
        for s in scores
    )
    counts = [">Judged", ">TP", ">FP", ">FN", ">Precision", ">Recall", ">Baseline", ">Unjudged"]
    say(table(["Label", "Signal", "Language", *counts], rows))


def print_visits(visits: Sequence[Visit]) -> None:
    lines = (f"{v.url}: {v.outcome}" + (v.detail and f" ({v.detail})") for v in visits)
    say_lines(list(lines) or ["No address has been visited."])


def citation(about: Reference) -> str:
    parts = [about.title, about.source, about.date, about.url or short(about.id)]
    return " | ".join(filter(None, parts))


def short(place: str) -> str:
    """Paths under the working folder are shown from there."""
    return place.removeprefix(str(Path.cwd() / "_")[:-1])


def _print_profile(title: str, slices: Sequence[Slice]) -> None:
    if all(part.value == "unknown" for part in slices):
        return
    rows = (
        [part.value, part.documents, f"{part.share:.1%}", f"{part.overall:.1%}", part.deviation]
        for part in slices
    )
    say(table([title, ">Docs", ">Of signal", ">Of collection", ""], rows), "")


def _counted(what: str, reasons: Mapping[str, int]) -> str:
    parts = ", ".join(f"{count:,} {reason}" for reason, count in reasons.items())
    return parts and f"{sum(reasons.values()):,} {what} ({parts})"
