"""Optional writing by a language model. It is kept apart from the runs, and from the labels."""

from weaksignal.indexer.stores import open_store
from weaksignal.model.written import Asked
from weaksignal.progress import Progress, silent
from weaksignal.settings import Study
from weaksignal.study.results import find_signal, require_run
from weaksignal.study.written import keep_writings, writings_of


def write(study: Study, *signals: str, again: bool = False, progress: Progress = silent) -> Asked:
    """Have the model of `study.writing` name, sum up and judge these signals, or the shortlist.

    Their quotations are sent to its endpoint, unless it has answered on the same ones before and
    `again` is not set. From then on each signal has the result as `written`.
    """
    # These load the HTTP client.
    from weaksignal.language.chat import Chat
    from weaksignal.study.asking import ask_about

    chat = Chat(study.writing)
    with open_store(study) as store:
        run = require_run(store, study)
        chosen = [find_signal(store, study, signal) for signal in signals] or run.shortlisted
        asked = ask_about(store, chat, run, chosen, again, progress)
        now = {pattern.id: pattern.written for pattern in require_run(store, study).patterns}
    written = {pattern.id: text for pattern in chosen if (text := now.get(pattern.id))}
    return asked.model_copy(update={"written": written})


def clear_written(study: Study, *signals: str) -> list[str]:
    """Delete what a model has written of these signals, or of all. Returns their ids."""
    with open_store(study) as store, store.exclusive():
        writings = writings_of(store, study.name)
        chosen = {find_signal(store, study, signal).id for signal in signals} or writings.keys()
        keep_writings(store, study.name, {s: w for s, w in writings.items() if s not in chosen})
    return [signal for signal in writings if signal in chosen]
