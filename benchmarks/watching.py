"""Time a watch, pages of a search, going back and a back-test, beside one analysis.

    python benchmarks/watching.py DATED.jsonl WORDS [--cluster URL]

Each job is called in this process, as the workbench calls it, and the study is indexed first.
"""

import argparse
import secrets
import tempfile
import time
from pathlib import Path

import weaksignal


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("source")
    parser.add_argument("words", help="to watch and to search for")
    parser.add_argument("--cluster", help="a scratch cluster: the study is left on it")
    arguments = parser.parse_args()
    words = arguments.words
    with tempfile.TemporaryDirectory() as folder:
        store = arguments.cluster or Path(folder, "study.db")
        study = weaksignal.Study(store=store, cluster={"study": f"b{secrets.token_hex(4)}"})
        earlier = weaksignal.scan(study, arguments.source).run.patterns[0].history[-2].period
        weaksignal.search(study, words)  # loads its modules
        jobs = {
            "analyze": lambda: weaksignal.analyze(study),
            "watch": lambda: weaksignal.watch(study, words),
            "search, first page": lambda: weaksignal.search_page(study, words, limit=20),
            "search, page 50": lambda: weaksignal.search_page(study, words, limit=20, page=50),
            "search --trend": lambda: weaksignal.search_page(study, words, trend=True),
            f"analyze --until {earlier}": lambda: weaksignal.analyze(study, until=earlier),
            "backtest": lambda: weaksignal.backtest(study),
        }
        print("| Job | Seconds | CPU seconds |")
        for name, job in jobs.items():
            start, cpu = time.perf_counter(), time.process_time()
            job()
            seconds = time.perf_counter() - start, time.process_time() - cpu
            print(f"| {name} | {seconds[0]:.2f} | {seconds[1]:.2f} |", flush=True)


if __name__ == "__main__":
    main()
