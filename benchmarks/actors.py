"""The CPU time that actors add to a scan, and a sample of those named in the text, to be judged.

python benchmarks/actors.py CORPUS.jsonl [--sample 100] [--seed 0]
"""

import argparse
import random
import tempfile
import time
from pathlib import Path

from corpora import load, write

import weaksignal
from weaksignal.analysis.actors.standings import ActorFinder


def timed(method, spent: list[float]):
    def with_clock(*arguments):
        start = time.process_time()
        result = method(*arguments)
        spent.append(time.process_time() - start)
        return result

    return with_clock


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--sample", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    spent: list[float] = []
    ActorFinder.__init__ = timed(ActorFinder.__init__, spent)
    ActorFinder.__call__ = timed(ActorFinder.__call__, spent)
    with tempfile.TemporaryDirectory() as folder:
        source = write(Path(folder, "documents.jsonl"), load(given.corpus))
        start = time.process_time()
        run = weaksignal.scan(weaksignal.Study(store=Path(folder, "study.db")), source).run
        total = time.process_time() - start
    added = sum(spent)
    print(f"Actors took {added:.2f} s of {total:.1f} s, and added {added / (total - added):.1%}.")
    named = [a for pattern in run.patterns for a in pattern.actors if "named" in a.roles]
    print(f"{len(named)} listed actors are named in the text. A sample, with a document each:")
    for actor in random.Random(given.seed).sample(named, min(given.sample, len(named))):
        print(f"{actor.name}\t{actor.documents[0]}")


if __name__ == "__main__":
    main()
