"""Say what an undo took back, since the label may have been given elsewhere or long ago."""

from collections.abc import Iterator, Mapping

from weaksignal.model.records import Label
from weaksignal.report.wording import listed


def undone_in_words(signal: str, undone: Label, restored: Label, names: Mapping[str, str]) -> str:
    changes = listed(list(_changes(undone, restored, names)))
    return f"Undone: {names.get(signal, signal)} {changes or 'is as it was'}."


def _changes(undone: Label, restored: Label, names: Mapping[str, str]) -> Iterator[str]:
    if restored.merged_into != undone.merged_into:
        target = restored.merged_into or undone.merged_into or ""
        now = "again" if restored.merged_into else "no longer"
        yield f"is {now} merged into {names.get(target, target)}"
    for state, was, is_now in (
        ("kept", undone.pinned, restored.pinned),
        ("dismissed", undone.dismissed, restored.dismissed),
    ):
        if was != is_now:
            yield f"is {'again' if is_now else 'no longer'} {state}"
    if restored.name != undone.name:
        yield f"is no longer called “{undone.name}”" if undone.name else "has its name back"
    if restored.note != undone.note:
        yield "has its earlier note" if restored.note else "no longer has a note"
    for rating, given, earlier in (
        ("impact", undone.impact, restored.impact),
        ("horizon", undone.horizon, restored.horizon),
    ):
        if given != earlier:
            yield f"has {earlier} {rating} again" if earlier else f"no longer has {given} {rating}"
    for statement in undone.verdicts | restored.verdicts:
        said, verdict = undone.verdicts.get(statement), restored.verdicts.get(statement)
        if said != verdict:
            yield f"again {verdict} “{statement}”" if verdict else f"no longer {said} “{statement}”"
