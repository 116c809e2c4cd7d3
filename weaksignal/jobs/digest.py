"""What has happened since the last digest."""

from contextlib import nullcontext
from pathlib import Path

from weaksignal.errors import SettingsError
from weaksignal.indexer.stores import open_store
from weaksignal.model.digests import Digest
from weaksignal.settings import Study
from weaksignal.study.composing import mark_as_made, pending_digest
from weaksignal.study.digests import latest_digest, require_digest, told_by


def digest(
    study: Study,
    output: str | Path | None = None,
    *,
    peek: bool = False,
    last: bool = False,
    send: bool = False,
    force: bool = False,
) -> Digest:
    """What the latest run adds to the last digest. The next one starts from here.

    With `peek` nothing is marked as told, so the same news comes again. With `last` it gives the
    last digest again. `output` is a .md, .html or .json file to write. With `send`, each recipient
    gets every digest that they have not had.
    """
    if peek and (last or send):
        raise SettingsError("--peek only looks at the next digest. Leave out --last and --send.")
    if send:
        from weaksignal.study import delivering  # loads the clients for mail and HTTP

        channels = delivering.channels_of(study.digest)
    with open_store(study) as store:
        with nullcontext() if (peek or last) and not send else store.exclusive():
            pending = None if last else pending_digest(store, study)
            result = pending.digest if pending else require_digest(store, study.name)
            # First, so that a file that cannot be written loses no news.
            if output:
                from weaksignal.study.outputs import write_digest  # loads the readers

                write_digest(store, result, Path(output), force=force)
            if pending and not peek:
                mark_as_made(store, pending, is_read=not send)
            if send:
                delivering.enrol(
                    store, study.name, channels, told_by(store, study.name).number or 1
                )
        sent_to = delivering.deliver(store, study.name, channels) if send else []
    return result.model_copy(update={"sent_to": sent_to})


def last_digest(study: Study) -> Digest | None:
    """The last one that was made, or None if there has been none."""
    with open_store(study) as store:
        return latest_digest(store, study.name)
