"""What a language model has written. It is kept apart from the runs, and laid over them."""

from collections.abc import Mapping, Sequence, Set

from weaksignal.indexer.stores import Store
from weaksignal.indexer.stores.state import WRITTEN
from weaksignal.model.records import Pattern
from weaksignal.model.written import KeptWriting


def writings_of(store: Store, name: str) -> dict[str, KeptWriting]:
    stored = store.read_state(WRITTEN, [name]).get(name, {})
    return {signal: KeptWriting.model_validate(kept) for signal, kept in stored.items()}


def keep_writings(store: Store, name: str, writings: Mapping[str, KeptWriting]) -> None:
    values = {signal: kept.model_dump(mode="json") for signal, kept in writings.items()}
    store.write_state(WRITTEN, {name: values or None})


def with_written(
    store: Store, name: str, patterns: Sequence[Pattern], statements: Sequence[str]
) -> list[Pattern]:
    """The patterns must have their labels, since a suggestion gives way to the analyst's word."""
    writings = writings_of(store, name)

    def laid_over(pattern: Pattern, kept: KeptWriting) -> Pattern:
        label, written = pattern.label, kept.written
        verdicts = [
            verdict.model_copy(update={"statement": statements.index(statement) + 1})
            for verdict in written.verdicts
            if (statement := kept.statements[verdict.statement - 1]) in statements
            and not (label and statement in label.verdicts)
        ]
        changes = {"verdicts": verdicts, "name": "" if label and label.name else written.name}
        is_empty = not (verdicts or changes["name"] or written.summary)
        return pattern.model_copy(
            update={"written": None if is_empty else written.model_copy(update=changes)}
        )

    return [laid_over(p, writings[p.id]) if p.id in writings else p for p in patterns]


def remove_from_writings(store: Store, gone: Set[str]) -> None:
    """Any sentence may retell any document that the model was shown, so the whole text goes."""
    for name in store.read_state(WRITTEN):
        writings = writings_of(store, name).items()
        left = {
            signal: kept for signal, kept in writings if gone.isdisjoint(kept.written.documents)
        }
        keep_writings(store, name, left)
