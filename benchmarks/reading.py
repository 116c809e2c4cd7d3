"""Time reading and labelling in a running process, as the workbench does them.

    python benchmarks/reading.py STORE [--study NAME]

The store must have been scanned. Every label that this gives is taken back.
"""

import argparse
import time
from itertools import count
from statistics import median

import weaksignal

REPEATS = 5


def timed(job, after=lambda: None) -> str:
    seconds, processor = [], []
    for _ in range(1 + REPEATS):
        start, used = time.perf_counter(), time.process_time()
        job()
        seconds.append(time.perf_counter() - start)
        processor.append(time.process_time() - used)
        after()
    return f"{1000 * median(seconds[1:]):6.0f} ms, {1000 * median(processor[1:]):4.0f} of our CPU"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store")
    parser.add_argument("--study", default="default")
    given = parser.parse_args()
    study = weaksignal.Study(store=given.store, cluster={"study": given.study})
    run, numbers = weaksignal.latest_run(study), count()
    listed = sorted(run.shortlisted, key=lambda pattern: len(pattern.documents))
    usual, largest = listed[len(listed) // 2], max(run.patterns, key=lambda p: len(p.documents))
    reads = {
        "latest_run": lambda: weaksignal.latest_run(study),
        "show": lambda: weaksignal.show(study, usual.id),
        "a page of documents": lambda: weaksignal.list_assignments(
            study, largest.id, offset=len(largest.documents) // 2, limit=50
        ),
        "search": lambda: weaksignal.search(study, usual.terms[0]),
        "list_skipped": lambda: weaksignal.list_skipped(study),
    }
    for name, job in reads.items():
        print(f"{name:40}{timed(job)}")
    for signal in (usual, largest):
        for field in ("note", "name", "dismissed"):

            def label(signal=signal, field=field):
                value = field == "dismissed" or f"Text {next(numbers)}"
                weaksignal.label(study, signal.id, **{field: value})

            name = f"label, {field}, {len(signal.documents):,} documents"
            print(f"{name:40}{timed(label, lambda: weaksignal.undo_label(study))}")


if __name__ == "__main__":
    main()
