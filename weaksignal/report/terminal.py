"""Runs, signals and lists, as an analyst reads them in a terminal."""

from collections import Counter
from collections.abc import Sequence

from weaksignal.model.documents import ColumnsRead, Skip
from weaksignal.model.indexing import Indexed, SourceCount, Visit
from weaksignal.model.labels import EarlierLabel
from weaksignal.model.records import (
    HORIZON_SPANS,
    Assignment,
    Bearing,
    Label,
    Pattern,
    RunSummary,
    Slice,
)
from weaksignal.model.scores import Score
from weaksignal.report.console import (
    citation,
    counted,
    marked,
    say,
    say_lines,
    short,
    table,
    text,
    warn,
)
from weaksignal.report.terminal_actors import print_actors
from weaksignal.report.terminal_ideas import print_ideas
from weaksignal.report.terminal_trends import TENTATIVE
from weaksignal.report.terminal_written import print_written

_SKIPS_NAMED, _PERIODS_SHOWN = 5, 12


def warn_of(indexed: Indexed) -> None:
    if indexed.added or indexed.updated:
        for columns in indexed.columns:
            warn(_columns_read(columns))
    # One of each reason first, so that an exhausted quota is not lost among dead links.
    firsts = {skip.reason: skip for skip in reversed(indexed.skipped)}.values()
    named = list(dict.fromkeys([*firsts, *indexed.skipped[:_SKIPS_NAMED]]))
    for skip in named:
        warn(f"Skipped {short(skip.place)}: {skip.reason}" + (skip.detail and f" ({skip.detail})"))
    if (more := len(indexed.skipped) - len(named)) > 0:
        warn(f"...and {more:,} more. See `weaksignal list skipped`.")
    for message in indexed.warnings:
        warn(message)
    if indexed.qualified:
        warn(
            f"{len(indexed.qualified):,} new document(s) came with the id of a different one. Both "
            f"are kept; the new ones have qualified ids, such as {short(indexed.qualified[0])}."
        )
    if indexed.gone and not indexed.pruned:
        warn(
            f"{len(indexed.gone):,} stored document(s) are gone from their source, such as "
            f"{short(indexed.gone[0])}. They are kept; `weaksignal index --prune` removes them."
        )


def _columns_read(read: ColumnsRead) -> str:
    def quoted(names: Sequence[str], joint: str) -> str:
        return joint.join(f'"{name}"' for name in names)

    layout = f" ({read.layout})" if read.layout else ""
    fields = ", ".join(f"{field} = {quoted(names, ' or ')}" for field, names in read.fields.items())
    message = f"Columns of {short(read.place)}{layout}: {fields}."
    if read.unused_dates:
        fix = "To date by one, add --column date=NAME."
        message += f" Dates not used: {quoted(read.unused_dates, ', ')}. {fix}"
    return message


def print_indexed(indexed: Indexed) -> None:
    parts = [
        f"{indexed.added:,} added"
        + (f" ({len(indexed.qualified):,} with a qualified id)" if indexed.qualified else ""),
        f"{indexed.updated:,} updated",
        f"{indexed.unchanged:,} unchanged",
        f"{len(indexed.gone):,} gone ({'removed' if indexed.pruned else 'kept'})"
        if indexed.gone
        else "",
        counted("skipped", Counter(skip.reason for skip in indexed.skipped)),
    ]
    say("Indexed: " + ", ".join(filter(None, parts)))


def print_signal(pattern: Pattern, statements: Sequence[str]) -> None:
    say(f"{pattern.id}  {pattern.name}", style="bold")
    now = "" if pattern.share_now is None else f"{pattern.share_now:.1%} of the latest documents; "
    overall = f"{len(pattern.documents):,} documents in all ({pattern.share:.1%})"
    say(
        f"{pattern.signal_class}: {now}{overall}"
        + (f", and {len(pattern.reprints):,} reprint(s)" if pattern.reprints else ""),
    )
    if pattern.terms:
        say(f"Terms: {', '.join(pattern.terms)}")
    if pattern.phrases:
        say(f"It is every document that says: {', '.join(pattern.phrases)}")
    if pattern.watched:
        say(f"Watched as: {pattern.watched.in_words}")
    if pattern.found_as:
        say(f"The analysis has found much the same documents, as {pattern.found_as}")
    if pattern.confidence:
        confidence = min(pattern.confidence, 0.999)  # an estimate must not round to 100%
        say(f"Confidence against shuffled terms: about {confidence:.1%}, from a fitted curve")
    if pattern.parent:
        say(f"Part of the larger theme {pattern.parent}")
    if pattern.status:
        counts = (
            f"{p.documents:,} in {p.period} ({p.share:.1%})"
            for p in pattern.history[-_PERIODS_SHOWN:]
        )
        say(
            f"Trend: {pattern.trend_word}. {pattern.reason}".strip(),
            f"By period: {', '.join(counts)}",
        )
    if pattern.status == "tentative":
        say(TENTATIVE, style="dim")
    if pattern.label:
        print_label(pattern.label)
    if pattern.objection:
        say(pattern.objection, style="yellow")
    for number, statement in enumerate(statements, 1):
        if number in pattern.statements:
            say(f"Bears on statement {number}: {statement}")
        for bearing in (row for row in pattern.bearings if row.statement == number):
            say(f'  "{bearing.sentence}"')
            say(f"  {_cited(bearing)}", style="dim")
    if pattern.related is False:
        say("Bears on no statement of the hypothesis.")
    if pattern.written:
        print_written(pattern.written)
    say("", text("Evidence" if pattern.evidence else "No evidence.", "bold"))
    for assignment in pattern.evidence:
        forms = dict.fromkeys(assignment.marks, ("{}", "bold cyan"))
        say(text('"') + marked(assignment.evidence, forms, assignment.marks) + '"')
        say(f"  {_cited(assignment)}, impact {assignment.impact:.2f}", "", style="dim")
    if pattern.ideas:
        say(text("Ideas", "bold"))
        print_ideas(pattern.ideas)
    if pattern.actors:
        print_actors(pattern.actors)
        say("")
    _print_profile("Language", pattern.languages)
    _print_profile("Country", pattern.countries)
    _print_profile("Source", pattern.sources)
    _print_profile("Organisation", pattern.organisations)


def print_label(label: Label) -> None:
    lines = [
        label.name and f"Name: {label.name}",
        *(f"{verdict.capitalize()}: {statement}" for statement, verdict in label.verdicts.items()),
        label.impact and f"Impact: {label.impact}",
        label.horizon and f"Horizon: {label.horizon}, {HORIZON_SPANS[label.horizon]}",
        *(f"{'      ' if n else 'Note: '}{line}" for n, line in enumerate(label.note.splitlines())),
        "Pinned" if label.pinned else "",
        "Dismissed" if label.dismissed else "",
        f"Merged into {label.merged_into}" if label.merged_into else "",
    ]
    say(*[line for line in lines if line] or ["No label."], style="green")


def print_restored(earlier: EarlierLabel) -> None:
    target = earlier.undone and earlier.undone.merged_into
    if target and target != earlier.label.merged_into:
        say(f"Undone. {earlier.signal} is no longer merged into {target}.")
        if earlier.label == Label():
            return
    else:
        say(f"Undone. {earlier.signal} is as it was before:")
    print_label(earlier.label)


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


def _print_profile(title: str, slices: Sequence[Slice]) -> None:
    if all(part.value == "unknown" for part in slices):
        return
    rows = (
        [part.value, part.documents, f"{part.share:.1%}", f"{part.overall:.1%}", part.deviation]
        for part in slices
    )
    say(table([title, ">Docs", ">Of signal", ">Of collection", ""], rows), "")


def _cited(quoted: Assignment | Bearing) -> str:
    return ", ".join(filter(None, [citation(quoted.document), quoted.place]))
