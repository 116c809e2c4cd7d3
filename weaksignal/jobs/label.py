"""What the analyst says of a signal. It is kept by id, apart from the runs."""

from collections.abc import Callable, Mapping
from typing import Any, Literal

from weaksignal.errors import SettingsError
from weaksignal.indexer.stores import open_store
from weaksignal.model.labels import EarlierLabel, heir
from weaksignal.model.records import Horizon, ImpactRating, Label, Verdict
from weaksignal.settings import Study
from weaksignal.study import labelling
from weaksignal.study.publishing import change_label
from weaksignal.study.results import Latest


def label(
    study: Study,
    signal: str,
    *,
    name: str | None = None,
    note: str | None = None,
    verdicts: Mapping[int, Verdict | None] = {},
    impact: ImpactRating | Literal[""] | None = None,
    horizon: Horizon | Literal[""] | None = None,
    dismissed: bool | None = None,
    pinned: bool | None = None,
    merge_into: str | None = None,
    clear: bool = False,
    defer: Callable[[Study], object] | None = None,
) -> Label:
    """Changes only what is given. `verdicts` are by the statement's number, counted from 1.

    An empty text takes back a name, a note, an impact or a horizon, and None a verdict.
    The id of a merged signal stands for the signal that it is part of, except with `clear`.
    A merge, or clearing one, repeats the latest analysis so that it takes effect. If `defer`
    is given, it is called instead, and must see to `analyze(study, same_settings=True)`.
    """
    given: dict[str, Any] = {
        "name": name and labelling.checked_name(name),
        "note": note and labelling.plain_note(note),
        "dismissed": dismissed,
        "pinned": pinned,
    }
    given = {field: value for field, value in given.items() if value is not None}
    for field, typed, choices in (("impact", impact, ImpactRating), ("horizon", horizon, Horizon)):
        if typed is not None:
            given[field] = labelling.checked_choice(field, typed, choices)
    with open_store(study) as store, store.exclusive():
        latest = Latest(store, study)
        run, before, named = latest.run, latest.labels, latest.id_of(signal)
        labels = before | ({named: Label()} if clear else {})
        signal = heir(named, labels)
        kept = labels.get(signal, Label())
        given["verdicts"] = labelling.with_verdicts(kept, verdicts, run.statements if run else [])
        labels[signal] = Label.model_validate(kept.model_dump() | given)
        if merge_into:
            labels = labelling.with_merge(labels, named, latest.id_of(merge_into))
        if labels[signal] != (old := before.get(signal, Label())):
            earlier = labelling.earlier_labels(store, study.name)
            earlier.append(EarlierLabel(signal=signal, label=old))
            labelling.keep_earlier_labels(store, study.name, earlier)
        change_label(store, study.name, latest, signal, labels[signal])
    # Giving a merge again finishes it, if its analysis was interrupted.
    is_unfinished = run and merge_into and labelling.lacks_a_merge(run, labels)
    if run and (is_unfinished or labelling.changes_merges(before, labels)):
        (defer or _repeat_analysis)(study)
    return labels[named if merge_into else signal]


def undo_label(study: Study, *, defer: Callable[[Study], object] | None = None) -> EarlierLabel:
    """Take back the last change to a label, a merge included. Each call goes one further back."""
    with open_store(study) as store, store.exclusive():
        if not (earlier := labelling.earlier_labels(store, study.name)):
            raise SettingsError(
                "There is no change to undo. `weaksignal label SIGNAL --clear` removes any label."
            )
        last, latest = earlier.pop(), Latest(store, study)
        change_label(store, study.name, latest, last.signal, last.label)
        labelling.keep_earlier_labels(store, study.name, earlier)
    labels = latest.labels | {last.signal: last.label}
    if latest.run and labelling.changes_merges(latest.labels, labels):
        (defer or _repeat_analysis)(study)
    return last.model_copy(update={"undone": latest.labels.get(last.signal, Label())})


def _repeat_analysis(study: Study) -> None:
    from weaksignal.jobs.analyze import analyze  # loads NumPy and SciPy

    analyze(study, same_settings=True)
