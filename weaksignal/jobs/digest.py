"""What has happened since the last digest."""

from contextlib import nullcontext
from pathlib import Path

from weaksignal.errors import SettingsError
from weaksignal.indexer.stores import open_store
from weaksignal.model.digests import Digest
from weaksignal.settings import Study
from weaksignal.study.composing import mark_as_made, pending_digest
from weaksignal.study.digests import stored_digest, told_by


def digest(
    study: Study,
    output: str | Path | None = None,
    *,
    peek: bool = False,
    last: bool = False,
    force: bool = False,
) -> Digest:
    """What the latest run adds to the last digest. The next one starts from here.

    With `peek` nothing is marked as told, so the same news comes again. With `last` it gives the
    last digest again. `output` is a .md, .html or .json file to write.
    """
    if peek and last:
        raise SettingsError("--peek shows the next digest, and --last the last. Choose one.")
    with open_store(study) as store, nullcontext() if peek or last else store.exclusive():
        pending = None if last else pending_digest(store, study)
        number = told_by(store, study.name).number
        if not (result := pending.digest if pending else stored_digest(store, study.name, number)):
            raise SettingsError("There has been no digest yet. Run `weaksignal digest`.")
        # First, so that a file that cannot be written loses no news.
        if output:
            from weaksignal.study.outputs import write_digest  # loads the readers

            write_digest(store, result, Path(output), force=force)
        if pending and not peek:
            mark_as_made(store, pending)
    return result


def last_digest(study: Study) -> Digest | None:
    """The last one that was made, or None if there has been none."""
    with open_store(study) as store:
        return stored_digest(store, study.name, told_by(store, study.name).number)
