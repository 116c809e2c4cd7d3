"""What the state holds of digests: those made, what they have told, and what the next one needs."""

from collections.abc import Collection, Set

from weaksignal.errors import SettingsError
from weaksignal.indexer.stores import Store
from weaksignal.indexer.stores.state import ARRIVALS, DIGESTS, SEEN, TOLD
from weaksignal.model.arrivals import Arrivals, Told
from weaksignal.model.digests import Digest, Novelty, SignalNews
from weaksignal.model.records import Run


def told_by(store: Store, name: str) -> Told:
    return Told.model_validate(store.read_state(TOLD, [name]).get(name, {}))


def keep_told(store: Store, name: str, told: Told) -> None:
    store.write_state(TOLD, {name: told.model_dump(mode="json")})


def seen_by(store: Store, name: str) -> set[str]:
    """The documents that the digests so far have covered."""
    key = _key(name, told_by(store, name).number)
    return set(store.read_state(SEEN, [key]).get(key, ()))


def keep_digest(store: Store, digest: Digest, told: Told, seen: Collection[str]) -> None:
    """It counts as made once `told` is written, so a kill before that changes nothing."""
    key, previous = _key(digest.name, digest.number), _key(digest.name, digest.number - 1)
    store.write_state(DIGESTS, {key: digest.model_dump(mode="json")})
    store.write_state(SEEN, {key: sorted(seen)})
    keep_told(store, digest.name, told)
    store.write_state(SEEN, {previous: None})


def stored_digest(store: Store, name: str, number: int) -> Digest | None:
    key = _key(name, number)
    stored = store.read_state(DIGESTS, [key])
    return Digest.model_validate(stored[key]) if stored else None


def latest_digest(store: Store, name: str) -> Digest | None:
    return stored_digest(store, name, told_by(store, name).number)


def require_digest(store: Store, name: str) -> Digest:
    if digest := latest_digest(store, name):
        return digest
    raise SettingsError("There has been no digest yet. Run `weaksignal digest`.")


def mark_as_read(store: Store, name: str) -> None:
    keep_told(store, name, told_by(store, name).model_copy(update={"is_read": True}))


def arrivals_of(store: Store, run: Run) -> Arrivals | None:
    """Only an analysis's latest run has them, and no run of format 1."""
    stored = store.read_state(ARRIVALS, [run.id])
    return Arrivals.model_validate(stored[run.id]) if stored else None


def keep_arrivals(store: Store, run_id: str, arrivals: Arrivals | None) -> None:
    store.write_state(ARRIVALS, {run_id: arrivals and arrivals.model_dump(mode="json")})


def remove_from_digests(store: Store, gone: Set[str]) -> None:
    for run_id, stored in store.read_state(ARRIVALS).items():
        keep_arrivals(store, run_id, arrivals_without(Arrivals.model_validate(stored), gone))
    for key, stored in store.read_state(DIGESTS).items():
        digest = Digest.model_validate(stored)
        if (left := _digest_without(digest, gone)) != digest:
            store.write_state(DIGESTS, {key: left.model_dump(mode="json")})


def arrivals_without(arrivals: Arrivals, gone: Set[str]) -> Arrivals:
    signals = {
        signal: new.model_copy(
            update={"quotations": [q for q in new.quotations if q.document.id not in gone]}
        )
        for signal, new in arrivals.signals.items()
    }
    novel = _novel_without(arrivals.novel, gone)
    return arrivals.model_copy(update={"signals": signals, "novel": novel})


def _digest_without(digest: Digest, gone: Set[str]) -> Digest:
    def without(news: SignalNews) -> SignalNews:
        if news.quotation and news.quotation.document.id in gone:
            news = news.model_copy(update={"quotation": None})
        if news.written and not gone.isdisjoint(news.written.documents):
            news = news.model_copy(update={"written": None})
        return news

    return digest.model_copy(
        update={
            "entered": [*map(without, digest.entered)],
            "crossed": [*map(without, digest.crossed)],
            "moved": [*map(without, digest.moved)],
            "reading": [news for news in map(without, digest.reading) if news.quotation],
            "novel": _novel_without(digest.novel, gone),
        }
    )


def _novel_without(groups: list[Novelty], gone: Set[str]) -> list[Novelty]:
    return [
        group.model_copy(update={"documents": [d for d in group.documents if d not in gone]})
        for group in groups
        if group.quotation.document.id not in gone
    ]


def _key(name: str, number: int) -> str:
    return f"{name}/{number}"
