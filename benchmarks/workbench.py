"""Time each page of the workbench, and a label, over HTTP.

    python benchmarks/workbench.py DATED.jsonl [--cluster URL]
    python benchmarks/workbench.py DATED.jsonl --scanned STORE.db

Gives the median and the slowest of 15 requests, after one that is timed apart, in milliseconds. A
label includes the page that follows it. `--scanned` takes a copy of a store of that corpus instead
of scanning it. It exits with 1 if a median is over its goal.
"""

import argparse
import json
import secrets
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import cycle
from pathlib import Path
from urllib.parse import quote

import httpx
from corpora import load, write

import weaksignal

PAGE_GOAL, LABEL_GOAL, REQUESTS = 200, 300, 15
# The latest documents, which come after a digest.
NEWS = 500


def requests(study: weaksignal.Study, client: httpx.Client) -> Iterator[tuple[str, int, Callable]]:
    run = weaksignal.latest_run(study)
    first, largest = run.shortlisted[0], max(run.patterns, key=lambda p: len(p.documents))
    pages = {
        "the shortlist": "signals",
        "all signals": "signals?list=all",
        "a signal": f"signals/{first.id}",
        "the largest signal": f"signals/{largest.id}",
        "its documents, page 20": f"signals/{largest.id}/documents?page=20",
        "a document": f"document?id={quote(first.documents[0])}",
        "search, empty": "search",
        "search for a signal's term": f"search?q={quote(first.terms[0])}",
        "search for the largest's": f"search?q={quote(largest.terms[0])}",
        "problems": "ideas",
        "a problem's ideas": "ideas/1",
        "digest": "digest",
        "briefing": "briefing",
        "study": "study",
        "left out": "study/skipped",
        "jobs": "jobs",
    }
    for name, address in pages.items():
        yield name, PAGE_GOAL, lambda address=address: client.get(address)
    for name, signal in (("a label", first), ("a label on the largest", largest)):

        def rate(signal=signal.id, impacts=cycle(["low", "high"])):  # noqa: B008
            fields = {"impact": next(impacts), "then": signal}
            return client.post(f"signals/{signal}/label", data=fields)

        yield name, LABEL_GOAL, rate
    yield "undo", LABEL_GOAL, lambda: client.post("undo")


def milliseconds(request: Callable) -> float:
    start = time.perf_counter()
    request().raise_for_status()
    return 1000 * (time.perf_counter() - start)


def measure(study: weaksignal.Study, folder: str) -> bool:
    command = [sys.executable, "-m", "weaksignal", "serve", "--port", "0", "--json"]
    command += ["--store", study.store, "--study", study.cluster.study]
    is_met = True
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as server:
        try:
            url = json.loads(server.stdout.readline())["url"]
            origin = {"Origin": url.rsplit("/", 2)[0]}
            options = {"follow_redirects": True, "trust_env": False, "timeout": 60}
            with httpx.Client(base_url=f"{url}main/", headers=origin, **options) as client:
                print(f"{'':28}{'first':>8}{'median':>8}{'slowest':>8}{'goal':>8}")
                for name, goal, request in requests(study, client):
                    first, *times = (milliseconds(request) for _ in range(1 + REQUESTS))
                    median = statistics.median(times)
                    print(f"{name:28}{first:8.0f}{median:8.0f}{max(times):8.0f}{goal:8}")
                    is_met &= median <= goal
        finally:
            server.terminate()
    return is_met


def scan_in_two_steps(study: weaksignal.Study, source: str, folder: str) -> None:
    """So that the digest has news to tell, as it has in any week but the first."""
    earlier = sorted(load(source), key=lambda document: document["date"])[:-NEWS]
    weaksignal.scan(study, write(Path(folder, "documents.jsonl"), earlier))
    weaksignal.digest(study)
    weaksignal.scan(study, write(Path(folder, "documents.jsonl"), load(source)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--cluster", metavar="URL")
    where.add_argument("--scanned", metavar="STORE")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        cluster = {"study": f"benchmark_{secrets.token_hex(4)}", "replicas": 0}
        study = weaksignal.Study(store=given.cluster or Path(folder, "study.db"), cluster=cluster)
        if given.scanned:
            shutil.copy(given.scanned, study.store)
        else:
            scan_in_two_steps(study, given.source, folder)
        if not weaksignal.list_problems(study):
            weaksignal.ideas(study, problem=load(given.source)[0]["text"])
        is_met = measure(study, folder)
    if given.cluster:
        print(f"The cluster keeps the study {study.cluster.study}.")
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
