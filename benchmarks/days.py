"""Time the jobs that go day by day, with ten times the days and the documents.

    python benchmarks/days.py DATED.jsonl [--days 300] [--a-day 4]

The latest documents keep their order and get made-up dates, so many to a day. The times are seconds
of CPU in a running process, so that its start does not hide how they grow.
"""

import argparse
import gc
import json
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

from corpora import load

import weaksignal
from weaksignal.model.records import shared_point

FIRST_DAY, TIMES, WARM_UP_DAYS = date(2000, 1, 1), 10, 100


def figures_of(documents: list[dict], a_day: int, folder: Path) -> dict[str, float]:
    """Each job's seconds, and the number of signals, since each has a point for every day."""
    source = folder / f"{len(documents)}.jsonl"
    source.write_text(
        "\n".join(
            json.dumps(document | {"date": str(FIRST_DAY + timedelta(number // a_day))})
            for number, document in enumerate(documents)
        )
    )
    study = weaksignal.Study(store=str(source.with_suffix(".db")), analysis={"period": "day"})
    weaksignal.index(study, source)
    word = max(documents[-1]["text"].split()[:20], key=len)
    jobs = {
        "analyze": lambda: weaksignal.analyze(study),
        "trace": lambda: weaksignal.trace(study, "day"),
        "search --trend": lambda: weaksignal.search_page(study, word, period="day"),
    }
    seconds = {}
    for name, job in jobs.items():
        shared_point.cache_clear()  # no job is to gain from the one before
        gc.collect()
        start = time.process_time()
        job()
        seconds[name] = time.process_time() - start
    return seconds | {"signals": len(weaksignal.trace(study, "day").signals)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("--days", type=int, default=300, help="of the smaller study")
    parser.add_argument("--a-day", type=int, default=4, help="documents")
    arguments = parser.parse_args()
    documents = sorted(load(arguments.source), key=lambda document: document["date"])
    days, a_day = arguments.days, arguments.a_day
    if len(documents) < TIMES * days * a_day:
        parser.error(f"{TIMES * days * a_day:,} documents are needed. Lower --days or --a-day.")
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as folder:
        figures_of(documents[-WARM_UP_DAYS * a_day :], a_day, Path(first))
        small, large = (
            figures_of(documents[-span * a_day :], a_day, Path(folder))
            for span in (days, TIMES * days)
        )
    print(f"| Job | {days:,} days | {TIMES * days:,} days | Times |")
    for job in small:
        print(f"| {job} | {small[job]:.3g} | {large[job]:.3g} | {large[job] / small[job]:.1f} |")


if __name__ == "__main__":
    main()
