"""The briefing's title, summary and signals, as the analyst has set them."""

from collections.abc import Sequence

from weaksignal.errors import SettingsError
from weaksignal.indexer.stores import Store
from weaksignal.indexer.stores.state import OUTLINES
from weaksignal.indexer.text.cleaning import one_line
from weaksignal.model.briefing import Outline
from weaksignal.model.labels import heir
from weaksignal.model.records import Run
from weaksignal.settings import Study
from weaksignal.study.results import find_signal, labels_of

_LONGEST_TITLE = 200


def outline_of(store: Store, name: str) -> Outline:
    return Outline(**store.read_state(OUTLINES, [name]).get(name, {}))


def keep_outline(store: Store, name: str, outline: Outline) -> None:
    store.write_state(OUTLINES, {name: outline.model_dump(exclude_defaults=True) or None})


def checked_title(title: str) -> str:
    if len(title) > _LONGEST_TITLE:
        raise SettingsError(
            f"A title has at most {_LONGEST_TITLE} characters. Put the rest in the summary."
        )
    return one_line(title).strip()


def chosen_ids(store: Store, study: Study, typed: Sequence[str]) -> list[str]:
    signals = [find_signal(store, study, each) for each in typed]
    if dismissed := next((signal.id for signal in signals if signal.is_dismissed), None):
        raise SettingsError(
            f"{dismissed} is dismissed, and so in no briefing. Restore it, or choose another."
        )
    return list(dict.fromkeys(signal.id for signal in signals))


def still_there(store: Store, run: Run, outline: Outline) -> dict[str, str]:
    """For each chosen id, the signal that now stands for it, unless that is dismissed or lost."""
    labels, present = labels_of(store, run.name), {p.id for p in run.patterns if not p.is_dismissed}
    return {signal: now for signal in outline.signals if (now := heir(signal, labels)) in present}


def warnings(store: Store, run: Run) -> list[str]:
    outline, found = outline_of(store, run.name), []
    present = still_there(store, run, outline)
    if lost := [signal for signal in outline.signals if signal not in present]:
        found.append(
            f"The briefing leaves out {', '.join(lost)}: dismissed or lapsed since you chose them. "
            "Choose the signals again."
        )
    if outline.is_older_than(run, store.runs()):
        found.append(
            f"Your summary was written for the analysis of {outline.summary_of[:10]}, and the "
            "briefing says so. Write it again, or clear it."
        )
    return found
