"""Compare an updated large study with a fresh one, and a sampled one with one searched whole.

    python benchmarks/updates.py DATED.jsonl [--sample N] [--show]

The latest 5% of the documents are added in five updates. Each signal of one run scores its best F1
against those of the other.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import mean

from corpora import load, write

import weaksignal

UPDATES, UPDATE_SHARE, FIRST = 5, 0.01, 10


def best_f1(signal: weaksignal.Pattern, others: list[weaksignal.Pattern]) -> float:
    ours = set(signal.documents)
    fits = (
        2 * len(ours.intersection(o.documents)) / (len(ours) + len(o.documents)) for o in others
    )
    return max(fits, default=0)


def agreement(run: weaksignal.Run, reference: weaksignal.Run) -> str:
    first = [best_f1(signal, run.shortlisted) for signal in reference.shortlisted[:FIRST]]
    mapped = [best_f1(p, run.patterns) for p in reference.patterns if not p.phrases]
    return (
        f"{sum(fit >= 0.5 for fit in first)} of the first {len(first)} are shortlisted, F1 "
        f"{mean(first):.2f}; the map's F1 {mean(mapped):.2f}; "
        f"analysed {run.documents:,} against {reference.documents:,}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("--sample", type=int, default=weaksignal.Study().analysis.sample)
    parser.add_argument("--show", action="store_true")
    arguments = parser.parse_args()
    documents = sorted(load(arguments.source), key=lambda document: document.get("date") or "")
    step = round(UPDATE_SHARE * len(documents))
    with tempfile.TemporaryDirectory() as scratch:
        folder, start = Path(scratch), len(documents) - UPDATES * step

        def study(name: str = "main", sample: int = arguments.sample) -> weaksignal.Study:
            return weaksignal.Study(
                store=folder / "study.db", name=name, analysis={"sample": sample}
            )

        weaksignal.scan(study(), write(folder / "first.jsonl", documents[:start]))
        steps: list[str] = []
        for at in range(start, len(documents), step):
            weaksignal.index(study(), write(folder / f"{at}.jsonl", documents[at : at + step]))
            taken: set[str] = set()
            updated = weaksignal.analyze(study(), progress=lambda s, *_, t=taken: t.add(s))
            steps += taken
        print(f"{steps.count('Searching a sample')} of {UPDATES} updates searched again")
        fresh = weaksignal.analyze(study("fresh"))
        whole = weaksignal.analyze(study("whole", 2 * len(documents)))
    print(f"updated against fresh: {agreement(updated, fresh)}")
    print(f"sampled against whole: {agreement(fresh, whole)}")
    for name, run in {"updated": updated, "fresh": fresh, "whole": whole}.items():
        if arguments.show:
            print(name, *(f"  {p.name}: {p.reason}" for p in run.shortlisted), sep="\n")


if __name__ == "__main__":
    main()
