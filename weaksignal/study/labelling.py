"""The rules for changing what the analyst has said of a signal."""

from collections.abc import Mapping, Sequence
from typing import Any, get_args

from weaksignal.errors import SettingsError
from weaksignal.indexer.stores import Store
from weaksignal.indexer.stores.state import EARLIER_LABELS
from weaksignal.indexer.text.cleaning import normalise, one_line
from weaksignal.model.labels import EarlierLabel, heir
from weaksignal.model.records import Label, Run, Verdict

_LONGEST_NAME = 200
# More than one sitting over a shortlist makes.
_UNDOABLE_CHANGES = 200


def checked_name(name: str) -> str:
    if len(name) > _LONGEST_NAME:
        raise SettingsError(
            f"A name has at most {_LONGEST_NAME} characters. Put the rest in --note."
        )
    return one_line(name)


def plain_note(note: str) -> str:
    """With its line breaks and indents, but without control characters."""
    return "\n".join(normalise(line).rstrip() for line in note.splitlines()).strip()


def checked_choice(field: str, typed: str, choices: Any) -> str | None:
    """`choices` is a `Literal`. An empty text takes the choice back."""
    if typed and typed not in get_args(choices):
        listed = ", ".join(get_args(choices))
        raise SettingsError(f'There is no {field} "{typed}". Choose from {listed}, or "" for none.')
    return typed or None


def with_verdicts(
    label: Label, verdicts: Mapping[int, Verdict | None], statements: Sequence[str]
) -> dict[str, Verdict]:
    """A verdict is kept by the statement's text, so that a reworded hypothesis inherits none."""
    if wrong := [number for number in verdicts if not 1 <= number <= len(statements)]:
        raise SettingsError(
            f"There is no statement {wrong[0]}: the hypothesis has {len(statements)}."
        )
    given = {statements[number - 1]: verdict for number, verdict in verdicts.items()}
    return {text: verdict for text, verdict in (label.verdicts | given).items() if verdict}


def with_merge(labels: Mapping[str, Label], signal: str, target: str) -> dict[str, Label]:
    """Whatever has been merged with either of the two goes along."""
    if signal == target:
        raise SettingsError("A signal cannot be merged into itself. Name another.")
    if heir(target, labels) == signal:
        raise SettingsError(
            f"{target} is merged into {signal} already. To turn that round, run "
            f"`weaksignal label {target} --clear` first."
        )
    signal, target = heir(signal, labels), heir(target, labels)
    if signal == target:
        return dict(labels)
    merged = labels.get(signal, Label()).model_copy(update={"merged_into": target})
    return {**labels, signal: merged}


def lacks_a_merge(run: Run, labels: Mapping[str, Label]) -> bool:
    return any(heir(pattern.id, labels) != pattern.id for pattern in run.patterns)


def changes_merges(before: Mapping[str, Label], after: Mapping[str, Label]) -> bool:
    return any(heir(signal, before) != heir(signal, after) for signal in {*before, *after})


def earlier_labels(store: Store, name: str) -> list[EarlierLabel]:
    """What the last changes replaced, the oldest first."""
    stored = store.read_state(EARLIER_LABELS, [name]).get(name, [])
    return [EarlierLabel(**earlier) for earlier in stored]


def keep_earlier_labels(store: Store, name: str, labels: Sequence[EarlierLabel]) -> None:
    values = [earlier.model_dump(exclude_defaults=True) for earlier in labels[-_UNDOABLE_CHANGES:]]
    store.write_state(EARLIER_LABELS, {name: values or None})
