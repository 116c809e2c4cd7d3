"""Feed dated documents in week by week, and print each digest and how long it takes to read.

    python benchmarks/digests.py DATED.jsonl [--start 2005-01-03] [--weeks 10] [--watch TOPIC...]

Documents from before `--start` are indexed at once. At the end every file is scanned again, which
must announce nothing.
"""

import argparse
import statistics
import tempfile
import time
from collections import defaultdict
from datetime import date, timedelta
from pathlib import Path

from corpora import load, write

import weaksignal
from weaksignal.report.digest_formats import as_text

REPEATS = 5


def by_week(documents: list[dict], start: str) -> list[list[dict]]:
    weeks = defaultdict(list)
    for document in documents:
        day = date.fromisoformat(f"{document['date']}-01-01"[:10])
        weeks[day - timedelta(day.weekday()) if str(day) >= start else date.min].append(document)
    return [weeks[monday] for monday in sorted(weeks)]


def milliseconds_to_peek(study: weaksignal.Study) -> float:
    """Processor time, as the median of some calls."""
    times = []
    for _ in range(REPEATS):
        began = time.process_time()
        weaksignal.digest(study, peek=True)
        times.append(time.process_time() - began)
    return 1000 * statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--start", default="")
    parser.add_argument("--weeks", type=int)
    parser.add_argument("--watch", nargs="*", default=[])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        study, files = weaksignal.Study(store=Path(folder) / "study.db"), []
        for number, week in enumerate(by_week(load(options.file), options.start)[: options.weeks]):
            files.append(write(Path(folder) / f"{number}.jsonl", week))
            run = weaksignal.scan(study, files[-1]).run
            for topic in options.watch if not number else ():
                weaksignal.watch(study, topic)
            took = milliseconds_to_peek(study)
            print(f"=== {run.documents:,} documents, read in {took:.0f} ms")
            print(as_text(weaksignal.digest(study)), flush=True)
        weaksignal.scan(study, *files)
        print(f"=== Scanned again\n{as_text(weaksignal.digest(study))}")


if __name__ == "__main__":
    main()
