"""The rules for making, changing and ending a watch."""

from collections.abc import Mapping, Sequence

from weaksignal.errors import SettingsError
from weaksignal.indexer.stores import Store
from weaksignal.model.labels import heir
from weaksignal.model.records import Definition, Label, Pattern, Run, Watch
from weaksignal.study.queries import split_query
from weaksignal.study.selecting import Selector

# A long query is cut short in the name that it gives to its topic.
_NAME_CHARACTERS = 60


def watch_named(
    typed: str, definitions: Mapping[str, Definition], labels: Mapping[str, Label]
) -> str | None:
    """The id of the topic, watched now or earlier, that has this id, name or query."""
    if typed in definitions and not definitions[typed].watch:
        raise SettingsError(
            f"{typed} was found by the analysis, and is not a watched topic. To follow it when it "
            f"fades, run `weaksignal label {typed} --pin`."
        )
    for signal, definition in reversed(list(definitions.items())):
        if definition.watch and typed:
            label = labels.get(signal, Label())
            queries = [*definition.watch.queries[:1], " OR ".join(definition.watch.queries)]
            if typed in (signal, label.name, definition.name, *queries):
                return signal
    return None


def changed(
    watch: Watch, queries: Sequence[str], examples: Sequence[str], dropped: Sequence[str]
) -> Watch:
    parts = [*watch.queries, *watch.examples]
    if unknown := [part for part in dropped if part not in parts]:
        raise SettingsError(
            f"The topic has no `{unknown[0]}` to drop."
            + (f" It has {', '.join(f'`{part}`' for part in parts)}." if parts else "")
        )

    def updated(old: Sequence[str], new: Sequence[str]) -> list[str]:
        return [part for part in dict.fromkeys([*old, *new]) if part not in dropped]

    watch = Watch(
        queries=updated(watch.queries, queries), examples=updated(watch.examples, examples)
    )
    if not watch.queries and not watch.examples:
        raise SettingsError(
            'A topic needs words or an example document, as in `weaksignal watch "humanoid '
            'robots"`. To stop watching one, run `weaksignal unwatch`.'
        )
    return watch


def without_removed(store: Store, watch: Watch, dropped: Sequence[str]) -> Watch:
    """An example that has left the study can have no part in a new rule."""
    stored = store.versions(watch.examples)
    examples = [name for name in watch.examples if name in stored or name in dropped]
    return watch.model_copy(update={"examples": examples})


def example_ids(store: Store, names: Sequence[str]) -> list[str]:
    """Each name is anything that `remove` takes, such as an id, a URL or a file."""
    references = list(store.references()) if names else []
    ids = []
    for name in names:
        if not (
            found := sorted(about.id for about in filter(Selector([name]).matches, references))
        ):
            raise SettingsError(
                f'The study has no document "{name}". Give the id, URL or file of one that '
                "`weaksignal search` finds, or index it first."
            )
        ids += found
    return ids


def name_of(watch: Watch) -> str:
    """Empty for a topic that has only examples."""
    query = next(iter(watch.queries), "")
    # Without its brackets, a query would seem to say something else.
    name = query if "(" in query else " ".join(map(" OR ".join, split_query(query)[0]))
    name = name if len(name) <= _NAME_CHARACTERS else f"{name[: _NAME_CHARACTERS - 3]}..."
    return name[:1].upper() + name[1:] if name.partition(" ")[0].islower() else name


def merged_with(signal: str, labels: Mapping[str, Label]) -> list[str]:
    """The signals whose labels merge this one with another."""
    return [
        other
        for other, label in labels.items()
        if label.merged_into and heir(other, labels) == heir(signal, labels)
    ]


def joined(
    run: Run, definitions: Mapping[str, Definition], labels: Mapping[str, Label]
) -> list[Pattern]:
    """The found signals that a watched topic is merged into, each with that topic's watch."""
    present = {pattern.id for pattern in run.patterns}
    heirs = {
        heir(signal, labels): definition.active_watch
        for signal, definition in definitions.items()
        if definition.active_watch and signal not in present
    }
    found = (pattern for pattern in run.patterns if pattern.id in heirs and not pattern.watched)
    return [pattern.model_copy(update={"watched": heirs[pattern.id]}) for pattern in found]


def without_signal(run: Run, signal: str) -> Run:
    changes = [change for change in run.changes if change.signal != signal]
    run = run.with_patterns([pattern for pattern in run.patterns if pattern.id != signal])
    return run.model_copy(update={"changes": changes})
