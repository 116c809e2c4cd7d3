"""Gather what goes into a briefing. Quotations are read afresh, so none outlives its document."""

from collections import Counter
from collections.abc import Sequence

from weaksignal.analysis.describe.introductions import introduction
from weaksignal.indexer.stores import Store
from weaksignal.model.briefing import Briefing, Coverage, DrillDown, Introduction, Since
from weaksignal.model.labels import heir
from weaksignal.model.records import Run
from weaksignal.settings import Study
from weaksignal.study import results
from weaksignal.study.basis import basis_of
from weaksignal.study.outlining import outline_of, still_there
from weaksignal.study.problems import with_ideas
from weaksignal.study.tasks import inner_name, outer_name

# So many signals fit on the first printed page, under the title and the summary.
_TOP = 5
# An introduction is looked for in so many of a signal's most typical documents.
_DOCUMENTS_READ = 200


def gather(store: Store, study: Study) -> Briefing:
    run = results.require_run(store, study)
    problems = results.stored_ideas(store, study.name, run)
    run = run.model_copy(update={"patterns": [with_ideas(p, problems) for p in run.patterns]})
    outline = outline_of(store, study.name)
    chosen = list(dict.fromkeys(still_there(store, run, outline).values()))
    top = chosen or _leading(run)
    return Briefing(
        outline=outline.model_copy(update={"signals": chosen}),
        run=run,
        top=top,
        is_summary_older=outline.is_older_than(run, store.runs()),
        introductions=_introductions(store, run, [*top, *run.shortlist]),
        coverage=_coverage(store, run),
        since=_since(store, run),
        drill_downs=_drill_downs(store, run, ""),
        inside=_theme_around(store, run),
        problems=problems,
    )


def _leading(run: Run) -> list[str]:
    """All that the analyst has pinned, and the best of the shortlist in the places left."""
    pinned = [p.id for p in run.patterns if p.label and p.label.pinned and not p.is_dismissed]
    others = [signal for signal in run.shortlist if signal not in pinned]
    top = {*pinned, *others[: max(0, _TOP - len(pinned))]}
    return [signal for signal in dict.fromkeys([*run.shortlist, *pinned]) if signal in top]


def _introductions(store: Store, run: Run, signals: Sequence[str]) -> dict[str, Introduction]:
    # The documents do not use a name that the analyst has given.
    as_found = [pattern for pattern in store.run(run.id).patterns if pattern.id in signals]
    return {
        signal.id: found
        for signal in as_found
        if (found := introduction(signal, store.documents(signal.documents[:_DOCUMENTS_READ]), run))
    }


def _coverage(store: Store, run: Run) -> Coverage:
    basis = basis_of(store, run)
    analysed = set(basis.documents) if basis else None
    read = [each.about for each in store.listing() if analysed is None or each.id in analysed]
    dated_by = run.settings["analysis"].get("dated_by", "date")
    dates = sorted(filter(None, (about.date_by(dated_by) for about in read)))
    sources = Counter(filter(None, (about.source or about.site for about in read)))
    return Coverage(
        first_date=dates[0] if dates else None,
        last_date=dates[-1] if dates else None,
        sources=dict(sorted(sources.items(), key=lambda item: (-item[1], item[0]))),
        languages=dict(Counter(about.read_as for about in read).most_common()),
    )


def _since(store: Store, run: Run) -> Since | None:
    """Analysing the same documents again, as a merge does, must not wipe out the news."""
    if not run.previous:
        return None
    same = {summary.id for summary in store.runs() if summary.scope == run.scope}
    first = run
    while first.previous in same and not _has_news(first):
        earlier = store.run(first.previous or "")
        if not earlier.previous:
            return None  # the first analysis, repeated
        first = results.labelled_run(store, earlier)
    labels = results.labels_of(store, run.name)
    changes = [change for change in first.changes if heir(change.signal, labels) == change.signal]
    return Since(earlier=store.run(first.previous or ""), changes=changes)


def _has_news(run: Run) -> bool:
    return any(change.kind not in ("merged", "disappeared") for change in run.changes)


def _drill_downs(store: Store, run: Run, prefix: str) -> list[DrillDown]:
    names, found = {summary.name for summary in store.runs()} - {run.name}, []
    for signal in run.patterns:
        name = inner_name(run.name, signal.id)
        inner = results.current_run(store, name) if name in names else None
        if inner and inner.within == signal.id and not signal.is_dismissed:
            found.append(DrillDown(signal=prefix + signal.id, run=inner))
            found += _drill_downs(store, inner, f"{prefix}{signal.id}-")
    return found


def _theme_around(store: Store, run: Run) -> str | None:
    outer = results.current_run(store, outer_name(store, run.name)) if run.within else None
    return next((p.name for p in outer.patterns if p.id == run.within), None) if outer else None
