"""The briefing's title, summary and signals, as the analyst has set them."""

from collections.abc import Sequence

from weaksignal.errors import SettingsError
from weaksignal.indexer.stores import Store
from weaksignal.indexer.stores.state import OUTLINES
from weaksignal.indexer.text.cleaning import one_line
from weaksignal.model.briefing import Outline
from weaksignal.settings import Study
from weaksignal.study.results import find_signal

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
