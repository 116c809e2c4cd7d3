"""How `analyze` and `label` on a cluster compare with the same commands on SQLite.

    python benchmarks/cluster.py DOCUMENTS.jsonl URL

Each round analyses under a new name, so that it reuses nothing and writes every table. The first
round only warms the server up. Each figure is the median of the others, start-up included.
"""

import argparse
import json
import secrets
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from statistics import median

import weaksignal
from weaksignal.indexer.stores.cluster.connection import Connection


def seconds(study: weaksignal.Study, *arguments: str) -> float:
    where = ["--store", str(study.store), "--study", study.cluster.study]
    start = time.perf_counter()
    command = [sys.executable, "-m", "weaksignal", *arguments, *where]
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def one_round(study: weaksignal.Study, name: str) -> dict[str, float]:
    figures = {"analyze": seconds(study, "analyze", "--as", name)}
    run = weaksignal.latest_run(study.model_copy(update={"name": name}))
    by_size = sorted(run.patterns, key=lambda pattern: len(pattern.documents))
    for which, signal in (("median", by_size[len(by_size) // 2]), ("largest", by_size[-1])):
        arguments = ("label", signal.id, "--name", f"The {which}", "--as", name)
        figures[f"label the {which} signal"] = seconds(study, *arguments)
        figures[f"documents of the {which} signal"] = len(signal.documents)
    return figures


def delete(study: weaksignal.Study) -> None:
    with closing(Connection(study.store, study.cluster)) as server:
        for index in server.call("GET", f"/weaksignal-{study.cluster.study}-*/_alias"):
            server.call("DELETE", f"/{index}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents")
    parser.add_argument("url", help="a cluster, on which a study is made and deleted again")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    figures: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    on_cluster = weaksignal.Study(
        store=arguments.url, cluster={"study": f"b{secrets.token_hex(4)}"}
    )
    with tempfile.TemporaryDirectory() as folder:
        studies = {
            "SQLite": weaksignal.Study(store=Path(folder, "study.db")),
            "cluster": on_cluster,
        }
        try:
            for store, study in studies.items():
                figures[store]["index"].append(seconds(study, "index", arguments.documents))
                one_round(study, "warm")
            for number in range(arguments.rounds):
                for store, study in studies.items():
                    for name, value in one_round(study, f"round{number}").items():
                        figures[store][name].append(value)
        finally:
            delete(on_cluster)
    medians = {
        store: {name: round(median(values), 2) for name, values in each.items()}
        for store, each in figures.items()
    }
    ratio = medians["cluster"]["analyze"] / medians["SQLite"]["analyze"]
    print(json.dumps(medians | {"analyze, cluster to SQLite": round(ratio, 2)}, indent=2))


if __name__ == "__main__":
    main()
