"""Follow a topic of the analyst's own as a signal."""

from collections.abc import Sequence

from weaksignal.errors import OutdatedError, SettingsError
from weaksignal.indexer.stores import open_store
from weaksignal.model.records import Pattern, Watch, next_id
from weaksignal.model.watches import Watched
from weaksignal.progress import Progress, silent
from weaksignal.settings import Study
from weaksignal.study import results, watches
from weaksignal.study.restarting import restarted_if_outdated
from weaksignal.study.watch_keeping import keep_definition, revise_latest_run


@restarted_if_outdated
def watch(
    study: Study,
    topic: str = "",
    *,
    add: Sequence[str] = (),
    like: Sequence[str] = (),
    drop: Sequence[str] = (),
    progress: Progress = silent,
) -> Watched:
    """Make a signal of a phrase or a query, and propose other words for it.

    If `topic` is the id, the name or the words of a watched topic, that one is changed. `add` has
    more phrases or queries, `like` has example documents, and `drop` takes out some of either.
    The signal joins the latest run. A study is analysed first only if it has no run to join.
    """
    # These load NumPy and SciPy, which listing the topics does not need.
    from weaksignal.jobs.analyze import analyze
    from weaksignal.study.tasks import Request, load_task
    from weaksignal.study.topics import queries_in, require_subjects
    from weaksignal.study.watching import measure

    request = Request(study, same_settings=True)
    with open_store(study) as store:
        task = load_task(store, request)
        past = task.past
        known = watches.watch_named(topic.strip(), past.definitions, past.labels)
        queries = [q for typed in (add if known else [topic, *add]) for q in queries_in(typed)]
        language = past.previous.language if past.previous else study.language or "en"
        require_subjects(store, queries, language)
        earlier = (past.definitions[known].watch if known else None) or Watch()
        earlier = watches.without_removed(store, earlier, drop) if like or drop else earlier
        asked = watches.changed(earlier, queries, watches.example_ids(store, like), drop)
        if not past.basis:
            analyze(study, same_settings=True, progress=progress)
            task = load_task(store, request)
        signal, run = known or next_id(task.past.definitions), task.past.previous
        assert run
        measured = measure(store, task, signal, asked, progress)
        needs_run = not measured.is_whole or watches.merged_with(signal, task.past.labels)
        with store.exclusive():
            if not task.reloaded(store).past.gives_same_signals(task.past):
                raise OutdatedError("The analysis was changed meanwhile. Run this again.")
            keep_definition(store, study.name, signal, measured.definition)
            if not needs_run:
                pattern = measured.watched.signal
                revise_latest_run(store, study.name, signal, pattern, measured.assignments)
        if needs_run:
            analyze(study, same_settings=True, progress=progress)
        shown = results.find_signal(store, study, signal)
    return measured.watched.model_copy(update={"signal": shown})


def list_watched(study: Study) -> list[Pattern]:
    """The watched topics, as the latest run has them. For a merged one, the signal it joined."""
    with open_store(study) as store:
        latest, definitions = (
            results.Latest(store, study),
            results.definitions_of(store, study.name),
        )
        if not latest.run:
            return []
        return [*latest.run.watched, *watches.joined(latest.run, definitions, latest.labels)]


def unwatch(study: Study, topic: str) -> str:
    """Take a topic out of the latest run and of later ones. Returns its id.

    The id and its label are kept, and come back if the topic is watched again.
    """
    with open_store(study) as store, store.exclusive():
        definitions = results.definitions_of(store, study.name)
        labels = results.labels_of(store, study.name)
        if not (signal := watches.watch_named(topic.strip(), definitions, labels)):
            raise SettingsError(f'"{topic}" is not watched. `weaksignal watch` lists what is.')
        if merges := watches.merged_with(signal, labels):
            raise SettingsError(
                f"{signal} is merged with another signal. Undo that first, with "
                f"`weaksignal label {merges[0]} --clear`."
            )
        ended = definitions[signal].model_copy(update={"is_unwatched": True})
        keep_definition(store, study.name, signal, ended)
        revise_latest_run(store, study.name, signal, None)
    return signal
