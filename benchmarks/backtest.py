"""Given only the past, does a method name what later grew while it was still small?

    python benchmarks/backtest.py DATED.jsonl... [--methods weaksignal bursts bertopic]

In each year a method compares that year with the three before, and gives its first ten topics. The
winners come from the years after, by a rule and with no labels: a winner is a phrase whose share of
the titles goes on to triple. BERTopic is not a dependency: install it to compare.
"""

import argparse
import tempfile
from functools import cached_property
from pathlib import Path

import numpy as np
from corpora import load, write
from sklearn.feature_extraction.text import CountVectorizer

import weaksignal

READ, YEARS_SEEN, YEARS_AHEAD = 10, 4, 3
# A winner is still small with so many documents, up to this share of its year.
FEWEST, LARGEST_SHARE = 5, 0.06
# It then reaches this share of a year's titles, and so many times its share of the years seen.
LATER_SHARE, GROWTH = 0.0075, 3
# A topic names a winner if their documents of that year agree with this F1.
AGREEMENT = 0.5


class History:
    def __init__(self, documents: list[dict]) -> None:
        self.documents = [{k: d[k] for k in ("id", "title", "text", "date")} for d in documents]
        self.years = np.array([int(document["date"][:4]) for document in documents])
        self.texts = [f"{document['title']}. {document['text']}" for document in documents]
        words = CountVectorizer(
            ngram_range=(1, 2), stop_words="english", min_df=FEWEST, binary=True
        )
        self.mentions = words.fit_transform(self.texts)
        self.titles = words.transform(document["title"] for document in documents)

    @cached_property
    def study(self) -> weaksignal.Study:
        self._folder = tempfile.TemporaryDirectory()  # lasts as long as this history
        study = weaksignal.Study(store=Path(self._folder.name, "study.db"))
        weaksignal.index(study, write(Path(self._folder.name, "all.jsonl"), self.documents))
        return study

    def seen(self, year: int) -> np.ndarray:
        return np.flatnonzero((self.years <= year) & (self.years > year - YEARS_SEEN))

    def winners(self, year: int) -> dict[int, set[int]]:
        """By phrase: its documents of this year. Of phrases on the same documents, the first."""

        def share(rows):
            return self.titles[rows].mean(axis=0).A1

        ahead = [y for y in range(year + 1, year + 1 + YEARS_AHEAD) if y in self.years]
        later = np.max([share(self.years == y) for y in ahead], axis=0)
        now = np.flatnonzero(self.years == year)
        held = self.mentions[now].tocsc()
        sizes = np.diff(held.indptr)
        is_small = (sizes >= FEWEST) & (sizes <= LARGEST_SHARE * len(now))
        grows = later >= np.maximum(LATER_SHARE, GROWTH * share(self.seen(year)))
        # A subject stands in titles. A fashion of style stands mostly in the text.
        is_subject = self.titles.sum(axis=0).A1 >= 0.2 * self.mentions.sum(axis=0).A1
        winners = {}
        for phrase in sorted(
            np.flatnonzero(is_small & grows & is_subject), key=lambda p: -later[p]
        ):
            rows = set(now[held[:, phrase].indices])
            if all(f1(rows, other) < AGREEMENT for other in winners.values()):
                winners[phrase] = rows
        return winners


def f1(left: set, right: set) -> float:
    return 2 * len(left & right) / (len(left) + len(right))


def rise(now, before, ratio):
    """Standard deviations above the earlier share, by which both rivals are ranked."""
    return (now - before * ratio) / np.sqrt(before * ratio * (1 + ratio) + 1.5)


def small_and_rising(history: History, year: int, groups) -> list[set[int]]:
    """`groups` is documents seen by topics. A topic that repeats a better one is passed over."""
    seen = history.seen(year)
    is_now = history.years[seen] == year
    now, before = (np.asarray(groups[rows].sum(axis=0)).ravel() for rows in (is_now, ~is_now))
    scores = rise(now, before, is_now.sum() / (~is_now).sum())
    small = np.flatnonzero((now >= FEWEST) & (now <= LARGEST_SHARE * is_now.sum()))
    topics, recent = [], groups[is_now]
    for topic in small[np.argsort(-scores[small])]:
        rows = set(seen[is_now][recent[:, [topic]].nonzero()[0]])
        if all(len(rows & other) <= min(len(rows), len(other)) / 2 for other in topics):
            topics.append(rows)
        if len(topics) == READ:
            break
    return topics


def bursts(history: History, year: int) -> list[set[int]]:
    return small_and_rising(history, year, history.mentions[history.seen(year)])


def bertopic(history: History, year: int) -> list[set[int]]:
    """With its defaults, which allow topics of ten documents. Each document is embedded once."""
    from bertopic import BERTopic
    from sentence_transformers import SentenceTransformer

    if not hasattr(history, "vectors"):
        history.encoder, history.vectors = SentenceTransformer("all-MiniLM-L6-v2"), {}
    seen = history.seen(year)
    new = [row for row in seen if row not in history.vectors]
    history.vectors |= dict(
        zip(new, history.encoder.encode([history.texts[r] for r in new]), strict=True)
    )
    vectors = np.array([history.vectors[row] for row in seen])
    labels = np.array(BERTopic().fit_transform([history.texts[row] for row in seen], vectors)[0])
    return small_and_rising(history, year, labels[:, None] == np.arange(labels.max() + 1))


def shortlist(history: History, year: int) -> list[set[int]]:
    row_of = {document["id"]: row for row, document in enumerate(history.documents)}
    run = weaksignal.analyze(history.study, until=str(year))
    rows = ({row_of[name] for name in signal.documents} for signal in run.shortlisted[:READ])
    return [{row for row in topic if history.years[row] == year} for topic in rows]


METHODS = {"weaksignal": shortlist, "bursts": bursts, "bertopic": bertopic}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="+")
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=["weaksignal", "bursts"])
    parser.add_argument(
        "--years", nargs="+", type=int, help="default: all with two before and after"
    )
    arguments = parser.parse_args()
    for file in arguments.files:
        history = History(load(file))
        years = arguments.years or range(history.years.min() + 2, history.years.max() - 1)
        winners = {year: history.winners(year) for year in years}
        for method in arguments.methods:
            named, hits = set(), 0
            for year in years:
                for topic in METHODS[method](history, year):
                    fits = {p for p, rows in winners[year].items() if f1(topic, rows) >= AGREEMENT}
                    named, hits = named | fits, hits + bool(fits)
            every = set().union(*winners.values())
            print(
                f"{Path(file).name} {method}: {hits} of {READ * len(years)} places name a winner; "
                f"{len(named)} of {len(every)} winners are named",
                flush=True,
            )


if __name__ == "__main__":
    main()
