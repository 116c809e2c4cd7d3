"""Put the next digest together from what is stored, and mark it as made."""

from dataclasses import dataclass
from datetime import UTC, date, datetime
from itertools import pairwise
from statistics import median

from weaksignal.analysis.news.choosing import Chooser
from weaksignal.errors import OutdatedError
from weaksignal.indexer.stores import Store
from weaksignal.indexer.stores.state import FAILED_SOURCES
from weaksignal.model.arrivals import Arrivals, Told
from weaksignal.model.digests import Digest, Silence
from weaksignal.model.records import Run
from weaksignal.settings import Study
from weaksignal.study.basis import basis_of
from weaksignal.study.digests import (
    arrivals_of,
    keep_digest,
    keep_told,
    require_digest,
    seen_by,
    told_by,
)
from weaksignal.study.results import require_run

# The usual gap between arrivals is judged from the latest days with any, if there are a few.
_FEWEST_DAYS, _MOST_DAYS = 3, 8
# All sources have stopped after so many usual gaps, and after more than a long weekend.
_GAPS, _WEEKEND_DAYS = 2, 4
_ALL_SOURCES = "All sources"


@dataclass(frozen=True)
class Pending:
    digest: Digest
    told: Told  # as it will be afterwards
    run: Run
    # With no news and no new documents, a digest gets no number, and is neither kept nor sent.
    is_new: bool


def pending_digest(store: Store, study: Study) -> Pending:
    run, told = require_run(store, study), told_by(store, study.name)
    arrivals, now = _arrivals(store, run, told), datetime.now(UTC)
    days = told.arrival_days
    if arrivals.documents:
        days = sorted({*days, now.date().isoformat()})[-_MOST_DAYS:]
    silent = [*_all_silent(days, now.date()), *_failed(store), *arrivals.silent]
    chooser = Chooser(run, arrivals, told)
    digest = Digest(
        name=study.name,
        number=told.number + 1,
        created=now.isoformat(timespec="seconds"),
        since=told.created,
        run=run.id,
        documents=arrivals.documents,
        dates=arrivals.dates,
        entered=chooser.entered(),
        moved=chooser.moved(),
        crossed=chooser.crossed(),
        reading=chooser.reading(),
        novel=chooser.novel(),
        silent=[silence for silence in silent if silence.source not in told.silent],
    )
    changes = {
        "number": digest.number,
        "created": digest.created,
        "run": run.id,
        "silent": [silence.source for silence in silent],
        "arrival_days": days,
    }
    is_new = bool(digest.documents) or not digest.is_quiet
    if not is_new:
        digest = digest.model_copy(update={"number": told.number})
        if not told.is_read:  # its delivery failed, so it is still the news
            digest = require_digest(store, study.name)
    return Pending(digest, chooser.told().model_copy(update=changes), run, is_new)


def mark_as_made(store: Store, pending: Pending, *, is_read: bool) -> None:
    """Under the lock that it was put together in."""
    run = pending.run
    if not pending.is_new:
        told = told_by(store, run.name)
        # A source that has come back is reported when it next fails.
        changes = {"silent": pending.told.silent, "is_read": is_read or told.is_read}
        keep_told(store, run.name, told.model_copy(update=changes))
        return
    basis = basis_of(store, run)
    left_out = (skip.place for skip in store.details(run.id).left_out())
    seen = seen_by(store, run.name).union(basis.documents if basis else store.versions(), left_out)
    keep_digest(store, pending.digest, pending.told.model_copy(update={"is_read": is_read}), seen)


def _arrivals(store: Store, run: Run, told: Told) -> Arrivals:
    arrivals = arrivals_of(store, run)
    if told.run == run.id:
        return Arrivals(since=run.id, documents=0, silent=arrivals.silent if arrivals else [])
    if not told.number:
        return arrivals or Arrivals(since=None, documents=run.documents)
    if not arrivals or arrivals.since != told.run:
        raise OutdatedError(
            "The latest run was not compared with the last digest. Run `weaksignal analyze`."
        )
    return arrivals


def _failed(store: Store) -> list[Silence]:
    return [
        Silence(source=source, reason=f"the last attempt to read it failed ({cause})")
        for source, cause in store.read_state(FAILED_SOURCES).items()
    ]


def _all_silent(arrival_days: list[str], today: date) -> list[Silence]:
    days = [*map(date.fromisoformat, arrival_days)]
    if len(days) < _FEWEST_DAYS:
        return []
    gap = median((later - earlier).days for earlier, later in pairwise(days))
    if (today - days[-1]).days < max(_GAPS * gap, _WEEKEND_DAYS + 1):
        return []
    reason = (
        f"no new document has been analysed since {days[-1]}, though some used to come every "
        f"{'day' if gap < 2 else f'{gap:.0f} days'}. Check that `weaksignal scan` still runs"
    )
    return [Silence(source=_ALL_SOURCES, reason=reason)]
