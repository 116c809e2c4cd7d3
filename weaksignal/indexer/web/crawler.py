"""Visit addresses and run searches, and hand over what each gave."""

import asyncio
import queue
import threading
from collections.abc import Callable, Generator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from time import time

from yarl import URL

from weaksignal import limits
from weaksignal.decoding import Unreadable
from weaksignal.indexer.readers import pages, workers
from weaksignal.indexer.sources import site_of
from weaksignal.indexer.web import parsing, services
from weaksignal.indexer.web.client import Client, Response, open_client
from weaksignal.indexer.web.guard import Listed
from weaksignal.indexer.web.parsing import Link
from weaksignal.indexer.web.politeness import Fetcher, Postponed
from weaksignal.model.documents import Caveat, RawDocument, Reading, Skip
from weaksignal.model.indexing import Visit
from weaksignal.settings import Crawl

_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
# Responses that may wait to be parsed or stored.
_BACKLOG = 100


@dataclass(frozen=True)
class Plan:
    urls: Sequence[str]
    searches: Sequence[services.Search]
    settings: Crawl
    earlier: Mapping[str, Visit]
    resume_from: float  # what was visited since then is not asked for again
    is_excluded: Callable[[str], bool]


@dataclass(frozen=True)
class Harvest:
    """The visit is recorded only after the readings are stored."""

    visit: Visit | None
    readings: Sequence[Reading] = ()
    is_kept: bool = False  # its document is stored already, and has not changed


def crawl(plan: Plan) -> Generator[Harvest | None, None, None]:
    """None comes while there is nothing new. The loop has its own thread, for notebooks."""
    harvests: queue.SimpleQueue[Harvest] = queue.SimpleQueue()
    stop = threading.Event()

    async def run() -> None:
        listed = Listed(plan.urls, plan.settings.allow_hosts)
        async with open_client(plan.settings, listed) as client:
            work = asyncio.create_task(Crawler(plan, client, harvests).run())
            while not work.done() and not stop.is_set():
                await asyncio.wait([work], timeout=0.1)
            work.cancel()
            with suppress(asyncio.CancelledError):
                await work

    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(asyncio.run, run())
        try:
            while not running.done() or not harvests.empty():
                try:
                    yield harvests.get(timeout=0.1)
                except queue.Empty:
                    yield None
        finally:
            stop.set()
        running.result()


class Crawler:
    def __init__(self, plan: Plan, client: Client, harvests: queue.SimpleQueue[Harvest]) -> None:
        self._plan, self._client, self._harvests = plan, client, harvests
        closed = {v.host: v.not_before for v in plan.earlier.values() if v.host and v.not_before}
        self._fetcher = Fetcher(client, closed, self._room)
        self._tasks = asyncio.TaskGroup()
        self._parsers = ThreadPoolExecutor(workers.AT_ONCE)
        self._parsing = 0
        self._depth_left: dict[str, int] = {}
        self._pages: dict[str, Visit] = {}
        self._papers: set[str] = set()

    async def run(self) -> None:
        try:
            async with self._tasks:
                for url in self._plan.urls:
                    self._offer(Link(url), self._plan.settings.depth)
                for name in dict.fromkeys(search.service.name for search in self._plan.searches):
                    searches = [
                        search for search in self._plan.searches if search.service.name == name
                    ]
                    self._tasks.create_task(self._search_in_turn(searches))
        finally:
            self._parsers.shutdown(wait=False, cancel_futures=True)
        if (over := len(self._depth_left) - self._plan.settings.max_pages) > 0:
            message = f"{over:,} address(es) were not visited. Raise crawl.max_pages to get them."
            self._harvests.put(Harvest(None, [Caveat(message)]))

    async def _room(self) -> None:
        while self._parsing + self._harvests.qsize() > _BACKLOG:
            await asyncio.sleep(0.02)

    def _offer(self, link: Link, depth_left: int, nesting: int = 0) -> None:
        """A page that is reached again by a shorter way has its links followed further."""
        before = self._depth_left.get(link.url)
        if before is not None and before >= depth_left:
            return
        self._depth_left[link.url] = depth_left
        if before is None:
            is_over = len(self._depth_left) > self._plan.settings.max_pages
            self._tasks.create_task(self._visit(link, nesting, is_over))
        elif link.url in self._pages:
            self._follow(self._pages[link.url])

    def _follow(self, page: Visit) -> None:
        self._pages[page.url] = page
        if depth_left := self._depth_left[page.url]:
            for url in page.links or ():
                self._offer(Link(url), depth_left - 1)

    async def _visit(self, link: Link, nesting: int, is_over: bool) -> None:
        earlier = self._plan.earlier.get(link.url)
        # Without its links, an unchanged page is of no use to a crawl that follows them.
        if earlier and (earlier.failed or (earlier.links is None and self._plan.settings.depth)):
            usable = None
        else:
            usable = earlier if earlier and earlier.kind == "page" else None
        try:
            if self._plan.is_excluded(link.url):
                raise Unreadable("excluded", "by the setting `exclude`")
            if is_over:
                raise Unreadable("page limit", "raise crawl.max_pages")
            harvest, links = await self._harvest(link, usable)
            if links and nesting >= limits.SITEMAP_NESTING:
                raise Unreadable("nested too deeply", "sitemaps or feeds that list one another")
        except Unreadable as error:
            harvest, links = _failure(link, earlier, error), []
        self._harvests.put(harvest)
        if harvest.visit:
            self._follow(harvest.visit)
        for listed in links:
            self._offer(listed, self._depth_left[link.url], nesting + 1)

    async def _harvest(self, link: Link, earlier: Visit | None) -> tuple[Harvest, list[Link]]:
        """With the entries of a feed or sitemap. Those are always read anew."""
        if earlier and earlier.checked >= min(self._plan.resume_from, link.changed or float("inf")):
            return Harvest(earlier, is_kept=bool(earlier.document)), []
        asked, before = time(), self._plan.earlier.get(link.url)
        validators = {earlier.final_url: earlier.validators} if earlier else {}
        response = await self._fetcher.fetch(_parsed_url(link.url), validators)
        if response.status == 304 and earlier:
            visit = earlier.model_copy(update={"outcome": "unchanged", "checked": asked})
            return Harvest(visit, is_kept=bool(earlier.document)), []
        if response.status != 200:
            raise Unreadable("HTTP error", str(response.status))
        parsed = await self._parse(response, link)
        is_page = parsed.kind == "page"
        skip = next((r for r in parsed.readings if isinstance(r, Skip) and is_page), None)
        ids = [r.reference.id for r in parsed.readings if isinstance(r, RawDocument) and is_page]
        visit = Visit(
            url=link.url,
            outcome=skip.reason if skip else "fetched",
            failed=bool(skip),
            kind=parsed.kind,
            checked=asked,
            query=link.query,
            document=ids[0] if ids else before.document if skip and before else None,
            final_url=str(response.url),
            validators={
                ask: value
                for name, ask in _VALIDATORS.items()
                if (value := response.headers.get(name, "\0")).isascii() and value.isprintable()
            },
            links=self._within_site(link, response, parsed) if is_page else None,
        )
        return Harvest(visit, parsed.readings), [] if is_page else parsed.links

    async def _parse(self, response: Response, link: Link) -> parsing.Parsed:
        arguments = (response.body, response.media, str(response.url), link)
        work = partial(parsing.parse, *arguments, with_links=self._plan.settings.depth > 0)
        self._parsing += 1
        try:
            loop = asyncio.get_running_loop()
            return await loop.run_in_executor(self._parsers, workers.isolated, work)
        finally:
            self._parsing -= 1

    def _within_site(
        self, link: Link, response: Response, page: parsing.Parsed
    ) -> list[str] | None:
        if not self._plan.settings.depth:
            return None
        # A starting point may redirect to the site's real name; a later link may not lead away.
        is_start = self._depth_left[link.url] == self._plan.settings.depth
        site = site_of(str(response.url) if is_start else link.url)
        return [found.url for found in page.links if site_of(found.url) == site]

    async def _search_in_turn(self, searches: list[services.Search]) -> None:
        """The longest undone first, so that a small quota gets through them all over some days."""

        def last_done(search: services.Search) -> float:
            visit = self._plan.earlier.get(search.key)
            return visit.checked if visit and not visit.failed else 0

        asker = services.Asker(self._client)
        for search in sorted(searches, key=last_done):
            if last_done(search) >= self._plan.resume_from:
                self._take(search, self._plan.earlier[search.key].links or [])
                continue
            visit = Visit(url=search.key, outcome="searched", kind="search", checked=time())
            earlier = self._plan.earlier.get(search.key)
            taken = dict(earlier.papers) if earlier else {}
            urls: list[str] = []
            try:
                async for results in asker.results(search, taken):
                    urls += results.urls
                    self._take(search, results.urls, services.readings_of(search, results))
            except Unreadable as error:
                harvest = _failure(Link(search.key), None, error)
            else:
                harvest = Harvest(visit.model_copy(update={"links": urls}))
            assert harvest.visit
            visit = harvest.visit.model_copy(update={"papers": taken})
            self._harvests.put(replace(harvest, visit=visit))

    def _take(
        self, search: services.Search, urls: Sequence[str], readings: Sequence[Reading] = ()
    ) -> None:
        for url in urls:
            self._offer(Link(url, search.query), self._plan.settings.depth)
        new = []
        for reading in readings:  # several queries find the same paper
            paper = reading.reference.id if isinstance(reading, RawDocument) else None
            if paper not in self._papers:
                new.append(reading)
                self._papers.update([paper] if paper else [])
        self._harvests.put(Harvest(None, new))


def _parsed_url(address: str) -> URL:
    try:
        if len(address) > limits.ID_CHARACTERS:
            raise ValueError
        return URL(address)
    except ValueError:
        raise Unreadable("not a web address") from None


def _failure(link: Link, earlier: Visit | None, error: Unreadable) -> Harvest:
    postponed = error if isinstance(error, Postponed) else None
    visit = Visit(
        url=link.url,
        outcome=error.reason,
        detail=error.detail,
        failed=True,
        checked=time(),
        query=link.query,
        document=earlier.document if earlier else None,
        host=postponed.host if postponed else None,
        not_before=postponed.until if postponed else None,
    )
    readings: list[Reading] = [Skip(link.url, error.reason, error.detail)]
    # A feed's own summary stands in for its page, but never replaces the page's full text.
    if link.entry.get("text") and not visit.document and link.url.startswith("http"):
        readings = pages.web_document(link.entry, link.url, link.url, link.url)
    return Harvest(visit, readings)
