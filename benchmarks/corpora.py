"""Reading and writing the benchmarks' JSON Lines."""

import gzip
import json
from collections.abc import Iterable
from pathlib import Path


def load(path: str | Path) -> list[dict]:
    opener = gzip.open if str(path).endswith(".gz") else open
    with opener(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def write(path: Path, documents: Iterable[dict]) -> Path:
    """Without their labels, which no method may see."""
    with path.open("w", encoding="utf-8") as lines:
        for document in documents:
            lines.write(json.dumps({k: v for k, v in document.items() if k != "label"}) + "\n")
    return path
