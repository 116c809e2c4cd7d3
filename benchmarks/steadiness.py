"""Scan a collection afresh with a few more documents, and compare the first ten weak signals.

    python benchmarks/steadiness.py LABELLED.jsonl... [--sizes 600 1500] [--added 1] [--seeds 4]

The documents are the first of a shuffled case of quality.py. Each of the earlier ten scores its
best F1 against one of the later ten.
"""

import argparse
import random
from statistics import mean

from quality import READ, f1, load_language, sample_case, small_topics


def agreement(documents: list[dict], size: int, added: int) -> float | None:
    before, after = (small_topics("stable", documents[:n])[:READ] for n in (size, size + added))
    return f1(before, after) if before else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--sizes", nargs="+", type=int, default=[600, 1500])
    parser.add_argument("--added", type=int, default=1)
    parser.add_argument("--seeds", type=int, default=4)
    parser.add_argument("--language", default="en", help="records in another are left out")
    arguments = parser.parse_args()
    cases = [
        random.Random(seed).sample(documents, len(documents))
        for file in arguments.files
        for corpus in [load_language(file, arguments.language)]
        for seed in range(arguments.seeds)
        for documents, _ in [sample_case(corpus, seed)]
    ]
    print("| Documents | Mean F1 | Lowest |")
    for size in arguments.sizes:
        scores = [agreement(documents, size, arguments.added) for documents in cases]
        scores = [score for score in scores if score is not None]
        print(f"| {size} | {mean(scores):.2f} | {min(scores):.2f} |", flush=True)


if __name__ == "__main__":
    main()
