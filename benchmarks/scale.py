"""Scan a study of any size, add 1% and scan again, and look for a small planted theme.

    python benchmarks/scale.py DOCUMENTS [--real DATED.jsonl ...] [--cluster URL] [--keep FOLDER]

The abstracts are made up, unless `--real` files are given to draw them from. Their words are real
English ones at their real frequencies, mixed with those of 200 topics of very different sizes,
over ten years. Some topics rise or fall, and one abstract in 200 is a reprint. The planted theme
is made up in either case. It has one document in 10,000, but at least 20, all in the last year.
"""

import argparse
import json
import random
import secrets
import sys
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import wordfreq
from commands import measured
from corpora import load

import weaksignal

TOPICS, TOPIC_WORDS, TOPIC_SHARE, TOPIC_PHRASES = 200, 300, 0.2, 6
SENTENCES, SENTENCE_WORDS, TITLE_WORDS = 7, 22, 6
YEARS, YEARLY_GROWTH, SITES, REPRINTED = range(2016, 2026), 1.12, 2000, 200
PLANTED_SHARE, FEWEST_PLANTED, ADDED = 1e-4, 20, 0.01


class Writer:
    def __init__(self, seed: int) -> None:
        usage = wordfreq.get_frequency_dict("en")
        usage = {word: part for word, part in usage.items() if word.isalpha() and word.isascii()}
        self.words, self._bounds = np.array(list(usage), object), np.cumsum(list(usage.values()))
        self.rng = np.random.default_rng(seed)

    def topic(self) -> np.ndarray:
        return self.rng.integers(2000, 100_000, TOPIC_WORDS)

    def abstract(self, topic: np.ndarray) -> dict:
        """One of the topic's phrases stands in its title, and again in its text."""
        rng, size = self.rng, TITLE_WORDS + SENTENCES * SENTENCE_WORDS
        usual = np.searchsorted(self._bounds, rng.random(size) * self._bounds[-1])
        topical = topic[(TOPIC_WORDS ** rng.random(size)).astype(int) - 1]
        chosen = np.where(rng.random(size) < TOPIC_SHARE, topical, usual)
        phrase = 2 * (int((TOPIC_PHRASES + 1) ** rng.random()) - 1)
        for start in (rng.integers(TITLE_WORDS - 1), rng.integers(TITLE_WORDS, size - 1)):
            chosen[start : start + 2] = topic[phrase : phrase + 2]
        title, text = np.split(self.words[chosen], [TITLE_WORDS])
        sentences = (" ".join(row).capitalize() + "." for row in text.reshape(SENTENCES, -1))
        return {"title": " ".join(title).capitalize(), "text": " ".join(sentences)}

    def about(self, name: str, year: int) -> dict:
        month, day, site = self.rng.integers([1, 1, 0], [13, 29, SITES]).tolist()
        url = f"https://site{site}.example/{name}"
        return {"id": name, "url": url, "date": f"{year}-{month:02}-{day:02}"}


def made_up(writer: Writer, count: int) -> Iterator[dict]:
    """In the order of their years, so that the added documents are of the last."""
    rng, topics = writer.rng, [writer.topic() for _ in range(TOPICS)]
    sizes, trends = 1 / np.arange(2, TOPICS + 2), rng.normal(0, 0.1, TOPICS)
    parts = np.cumsum(YEARLY_GROWTH ** np.arange(len(YEARS)))
    number, text = 0, {}
    for place, end in enumerate(np.rint(count * parts / parts[-1]).astype(int)):
        weights = sizes * np.exp(trends * place)
        for topic in rng.choice(TOPICS, end - number, p=weights / weights.sum()):
            number += 1
            text = writer.abstract(topics[topic]) if number % REPRINTED else text
            yield text | writer.about(f"a{number}", YEARS[place])


def write(folder: Path, count: int, real: list[str], seed: int) -> set[str]:
    """Returns the ids of the planted documents."""
    writer, added = Writer(seed), round(ADDED * count)
    if real:
        drawn = random.Random(seed).sample([d for path in real for d in load(path)], count + added)
        documents, year = iter(drawn), max(int(d["date"][:4]) for d in drawn if d.get("date"))
    else:
        documents, year = made_up(writer, count + added), YEARS[-1]
    theme, size = writer.topic(), max(round(PLANTED_SHARE * count), FEWEST_PLANTED)
    planted = [writer.abstract(theme) | writer.about(f"p{n}", year) for n in range(size)]
    with (folder / "first.jsonl").open("w") as first, (folder / "added.jsonl").open("w") as later:
        first.writelines(json.dumps(d) + "\n" for d in islice(documents, count - size))
        first.writelines(json.dumps(d) + "\n" for d in planted)
        later.writelines(json.dumps(d) + "\n" for d in islice(documents, added))
    return {document["id"] for document in planted}


def found(study: weaksignal.Study, planted: set[str]) -> str:
    for place, signal in enumerate(weaksignal.latest_run(study).shortlisted, 1):
        shared = len(planted.intersection(signal.documents))
        if shared > max(len(planted), len(signal.documents)) / 2:
            return f"place {place}, with {shared} of {len(planted)} in {len(signal.documents)}"
    return "not found"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=int)
    parser.add_argument("--real", nargs="+", default=[])
    parser.add_argument("--cluster", help="a scratch cluster: the study is left on it")
    parser.add_argument("--keep", help="a folder for the files and the study")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder, name = Path(arguments.keep or scratch), f"scale{secrets.token_hex(3)}"
        planted = write(folder, arguments.documents, arguments.real, arguments.seed)
        store = arguments.cluster or str(folder / "study.db")
        study = weaksignal.Study(store=store, cluster={"study": name})

        def run(*command: str) -> tuple[float, int]:
            options = ["--store", store, "--set", f"cluster.study={name}"]
            seconds, megabytes = measured([sys.executable, "-m", "weaksignal", *command, *options])
            print(f"{command[0]}: {seconds:.1f} s, {megabytes} MB", flush=True)
            return seconds, megabytes

        first, _ = run("scan", str(folder / "first.jsonl"))
        print(f"the planted theme: {found(study, planted)}", flush=True)
        update, _ = run("scan", str(folder / "added.jsonl"))
        print(f"the update took {update / first:.1%} of the first scan")
        print(f"the planted theme: {found(study, planted)}", flush=True)
        run("analyze")
        if not arguments.cluster:
            print(f"store: {Path(store).stat().st_size >> 20} MB")


if __name__ == "__main__":
    main()
