"""Crawl real pages from many loopback hosts, and score the text extracted from them.

    python benchmarks/crawl.py FOLDER

FOLDER is Scrapinghub's article extraction benchmark: html/*.html.gz and ground-truth.json.
Each of 200 hosts answers after 100 ms. The crawler keeps its default delay for each.
"""

import asyncio
import gzip
import json
import re
import resource
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import mean

from aiohttp import web
from commands import timed

import weaksignal
from weaksignal.decoding import decode
from weaksignal.indexer.readers.prose import page_fields, parse_html

HOSTS, PAGES_A_HOST, LATENCY = 200, 15, 0.1


def shingles(text: str) -> Counter:
    words = re.findall(r"\w+", text)
    return Counter(zip(words, words[1:], words[2:], words[3:], strict=False))


def extraction_f1(pages: dict[str, bytes], truth: dict) -> float:
    """Of word 4-grams, from the mean precision and the mean recall."""
    precisions, recalls = [], []
    for name, html in pages.items():
        found = shingles(" ".join(page_fields(parse_html(decode(html)))["text"]))
        true = shingles(truth[name]["articleBody"])
        precisions += [(found & true).total() / found.total()] if found else []
        recalls += [(found & true).total() / true.total()] if true else []
    return 2 / (1 / mean(precisions) + 1 / mean(recalls))


async def crawl(pages: list[bytes], folder: Path) -> None:
    async def answer(request: web.Request) -> web.Response:
        await asyncio.sleep(LATENCY)
        if not request.path[1:].isdigit():
            return web.Response(status=404)
        return web.Response(
            body=pages[int(request.path[1:]) % len(pages)], content_type="text/html"
        )

    runner = web.ServerRunner(web.Server(answer))
    await runner.setup()
    for host in range(HOSTS):
        await web.TCPSite(runner, f"127.0.1.{host + 1}", 0).start()
    hosts = runner.addresses * PAGES_A_HOST
    urls = [f"http://{host}:{port}/{number}" for number, (host, port) in enumerate(hosts)]
    (folder / "urls.txt").write_text("\n".join(urls))
    store = str(folder / "study.db")
    command = [
        sys.executable,
        "-m",
        "weaksignal",
        "index",
        str(folder / "urls.txt"),
        "--store",
        store,
    ]
    seconds = await asyncio.to_thread(timed, command)
    await runner.cleanup()
    stored = sum(
        source.documents for source in weaksignal.list_sources(weaksignal.Study(store=store))
    )
    rate = stored / float(seconds.split()[0])
    print(f"{stored} of {len(urls)} pages in {seconds}: {rate:.0f} a second")
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        f"CPU of all its processes: {1000 * (used.ru_utime + used.ru_stime) / stored:.1f} ms a page"
    )


def main() -> None:
    source = Path(sys.argv[1])
    pages = {
        p.name.split(".")[0]: gzip.decompress(p.read_bytes())
        for p in sorted(source.glob("html/*.gz"))
    }
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(crawl(list(pages.values()), Path(folder)))
    truth = json.loads((source / "ground-truth.json").read_text())
    print(f"extraction F1: {extraction_f1(pages, truth):.3f}")


if __name__ == "__main__":
    main()
