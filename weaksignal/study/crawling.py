"""Store what a crawl finds, in such a way that it can be killed and resumed."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from time import monotonic, time
from typing import TYPE_CHECKING

from weaksignal.indexer.likeness import Wording, are_alike
from weaksignal.indexer.sources import site_of
from weaksignal.indexer.stores import Store
from weaksignal.indexer.stores.state import CRAWL, FAILED_SOURCES, VISITS
from weaksignal.indexer.web.crawler import Harvest, Plan, crawl
from weaksignal.indexer.web.walls import is_surely_a_wall, reads_like_a_wall, walls_among
from weaksignal.model.documents import RawDocument, Reference, Skip
from weaksignal.model.indexing import Visit
from weaksignal.progress import Progress
from weaksignal.settings import Study
from weaksignal.study.adding import DocumentAdder
from weaksignal.study.catalogue import Catalogue
from weaksignal.study.selecting import Selector

if TYPE_CHECKING:
    from weaksignal.indexer.web.services import Search

# The most work that a kill can undo.
_BATCH_SECONDS = 2
# After this long, what an unfinished crawl fetched may have changed.
_RESUME_SECONDS = 86400
# Any other failure may pass.
_GONE_STATUSES = ("404", "410")


def collect(
    store: Store,
    adder: DocumentAdder,
    study: Study,
    starts: tuple[Sequence[str], Sequence["Search"]],
    progress: Progress,
) -> tuple[set[str], set[str]]:
    """Returns the addresses and searches that were visited, and those addresses that are dead."""
    started = store.read_state(CRAWL).get("started", 0)
    if time() - started > _RESUME_SECONDS:
        started = time()
        store.write_state(CRAWL, {"started": started})
    excluded = Selector(study.exclude)

    def is_excluded(url: str) -> bool:
        return bool(study.exclude) and excluded.matches(Reference(url, site=site_of(url)))

    catalogue, earlier = adder.catalogue, _earlier_visits(store, adder.catalogue)
    for visit in earlier.values():
        if visit.failed and not visit.document:
            adder.recogniser.stand_ins.update(catalogue.held_by(visit.url))
    visited: set[str] = set()
    dead: set[str] = set()

    def flush(harvests: Sequence[Harvest]) -> None:
        list(adder.take([[reading for harvest in harvests for reading in harvest.readings]]))
        adder.outcomes["unchanged"] += sum(harvest.is_kept for harvest in harvests)
        visits = [_with_stored_id(h.visit, catalogue) for h in harvests if h.visit]
        store.write_state(VISITS, {v.url: v.model_dump(exclude_defaults=True) for v in visits})
        visited.update(visit.url for visit in visits)
        dead.update(v.url for v in visits if v.failed and v.detail in _GONE_STATUSES)
        progress("Addresses visited", len(visited))

    plan = Plan(*starts, study.crawl, earlier, started, is_excluded)
    batch: list[Harvest] = []
    suspects: list[Harvest] = []
    due = monotonic() + _BATCH_SECONDS
    with closing(crawl(plan)) as harvests:
        for harvest in harvests:
            if harvest:
                (suspects if _is_suspect(harvest, store, adder) else batch).append(harvest)
            if monotonic() >= due:
                flush(batch)
                batch, due = [], monotonic() + _BATCH_SECONDS
    walls = walls_among(Wording.of(page) for h in suspects if (page := _page_in(h)))
    for harvest, is_wall in zip(suspects, walls, strict=True):
        batch.append(_as_blocked(harvest, catalogue) if is_wall else harvest)
    flush(batch)
    _keep_failures(store, [*starts[0], *(search.key for search in starts[1])])
    store.write_state(CRAWL, {"started": None})
    return visited, dead


def _keep_failures(store: Store, starts: Sequence[str]) -> None:
    """For the digest, which tells of a source that has stopped delivering."""
    visits = map(Visit.model_validate, store.read_state(VISITS, starts).values())
    causes = {v.url: f"{v.outcome}: {v.detail}".strip(": ") if v.failed else None for v in visits}
    store.write_state(FAILED_SOURCES, causes)


def _earlier_visits(store: Store, catalogue: Catalogue) -> dict[str, Visit]:
    """A page whose document has been removed, or is another page's, is fetched like a new one.

    Likewise, a search may replace those of its papers that the study does not hold.
    """

    def with_held_papers(visit: Visit) -> Visit:
        held = {name: date for name, date in visit.papers.items() if catalogue.family(name)}
        return visit.model_copy(update={"papers": held}) if visit.papers else visit

    visits = map(with_held_papers, map(Visit.model_validate, store.read_state(VISITS).values()))
    return {v.url: v for v in visits if not v.document or v.url in catalogue.holders(v.document)}


def _page_in(harvest: Harvest) -> RawDocument | None:
    if not harvest.visit or harvest.visit.kind != "page":
        return None
    return next((page for page in harvest.readings if isinstance(page, RawDocument)), None)


def _is_suspect(harvest: Harvest, store: Store, adder: DocumentAdder) -> bool:
    """Whether its address gave an article before, and now gives something else."""
    page = _page_in(harvest)
    names = list(adder.catalogue.held_by(page.reference.origin)) if page else []
    if not page or not names:
        return False
    new, stored = Wording.of(page), list(map(Wording.of, store.documents(names)))
    if any(are_alike(old, new) and not _hides(old, new) for old in stored):
        return False
    # A wall that a first visit has stored gives way to the article.
    adder.recogniser.stand_ins.update(old.about.id for old in stored if is_surely_a_wall(old))
    return True


def _hides(old: Wording, new: Wording) -> bool:
    """A wall may repeat the article's title and first lines."""
    return reads_like_a_wall(new) and not reads_like_a_wall(old) and new.length < old.length


def _as_blocked(harvest: Harvest, catalogue: Catalogue) -> Harvest:
    assert harvest.visit
    url, reason = harvest.visit.url, "blocked by a notice"
    detail = "such as a cookie or login wall; the stored text is kept"
    changes = {"outcome": reason, "detail": detail, "failed": True}
    visit = harvest.visit.model_copy(update=changes | {"document": next(catalogue.held_by(url))})
    return replace(harvest, visit=visit, readings=[Skip(url, reason, detail)])


def _with_stored_id(visit: Visit, catalogue: Catalogue) -> Visit:
    names = catalogue.met_in(visit.url)
    return visit.model_copy(update={"document": min(names)}) if visit.document and names else visit
