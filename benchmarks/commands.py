"""Time every command, through the command line and the library, on each store.

    python benchmarks/commands.py DATED.jsonl [--cluster URL] [--rivals gensim bertopic]

Gives seconds, and for the command line the peak megabytes of its largest process. `init` reads no
study, `glossary` needs several languages and `write` a language model, so they are left out.
"""

import argparse
import secrets
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from corpora import load

import weaksignal

# A process inherits the peak memory of its parent, so a small one starts it.
_STARTER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024
print(time.perf_counter() - start, megabytes)
"""


def measured(command: list[str]) -> tuple[float, int]:
    """Its seconds, and the peak megabytes of its largest process."""
    seconds, megabytes = subprocess.check_output([sys.executable, "-c", _STARTER, *command]).split()
    return float(seconds), int(megabytes)


def timed(command: list[str]) -> str:
    return "{:.1f} ({} MB)".format(*measured(command))


def jobs(source: str, folder: Path) -> dict:
    """Each command's arguments, and the same job as a function of the study."""
    documents = load(source)
    problem = "\n\n".join(document["text"][:1300] for document in documents[:3])
    hypothesis, word = problem[:400], max(documents[0]["text"].split()[:20], key=len)
    files = {name: str(folder / name) for name in ("p.txt", "l.csv", "r.html", "e.csv", "k.ndjson")}
    Path(files["p.txt"]).write_text(problem)
    Path(files["l.csv"]).write_text(
        "\n".join(["id,label", *(f"{d['id']},x" for d in documents[:200])])
    )
    first = documents[0]["id"]
    return {
        "scan": ([source], lambda s: weaksignal.scan(s, source)),
        "index": ([source], lambda s: weaksignal.index(s, source)),
        "analyze": (
            ["--hypothesis", hypothesis],
            lambda s: weaksignal.analyze(s.model_copy(update={"hypothesis": hypothesis})),
        ),
        "show": (["s1"], lambda s: weaksignal.show(s, "s1")),
        "search": ([word], lambda s: weaksignal.search(s, word)),
        "list": (["sources"], weaksignal.list_sources),
        "trace": ([], weaksignal.trace),
        "ideas": (["--problem", files["p.txt"]], lambda s: weaksignal.ideas(s, problem=problem)),
        "label": (["s1", "--pin"], lambda s: weaksignal.label(s, "s1", pinned=True)),
        "watch": ([word], lambda s: weaksignal.watch(s, word)),
        "actors": (["s1"], lambda s: weaksignal.actors(s, "s1")),
        "digest": ([], weaksignal.digest),
        "backtest": (["--last", "1"], lambda s: weaksignal.backtest(s, last=1)),
        "evaluate": ([files["l.csv"]], lambda s: weaksignal.evaluate(s, files["l.csv"])),
        "report": (
            [files["r.html"], "--force"],
            lambda s: weaksignal.write_report(s, files["r.html"], force=True),
        ),
        "export": (
            [files["e.csv"], "--force"],
            lambda s: weaksignal.export(s, files["e.csv"], force=True),
        ),
        "kibana": (["--output", files["k.ndjson"], "--force"], weaksignal.kibana_objects),
        "reindex": ([], weaksignal.reindex),
        "remove": ([first], lambda s: weaksignal.remove(s, first)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("--cluster", help="a scratch cluster: the studies are left on it")
    parser.add_argument("--rivals", nargs="*", default=[], choices=["gensim", "bertopic"])
    parser.add_argument("--in-library", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        every = jobs(arguments.source, Path(folder))
        if arguments.in_library:
            store, name = arguments.in_library
            for _, job in every.values():
                start = time.perf_counter()
                job(weaksignal.Study(store=store, cluster={"study": name}))
                print(f"{time.perf_counter() - start:.2f}")
            return
        columns = {}
        for kind in ["SQLite", *["cluster"] * bool(arguments.cluster)]:
            for way in ("command", "library"):
                name = f"b{secrets.token_hex(4)}"
                store = arguments.cluster if kind == "cluster" else f"{folder}/{name}.db"
                if way == "library":
                    child = [
                        sys.executable,
                        __file__,
                        arguments.source,
                        "--in-library",
                        store,
                        name,
                    ]
                    columns[f"{kind}, {way}"] = subprocess.check_output(child, text=True).split()
                    continue
                program, where = (
                    [sys.executable, "-m", "weaksignal"],
                    ["--store", store, "--study", name],
                )
                columns[f"{kind}, {way}"] = [
                    timed([*program, command, *options, *where])
                    for command, (options, _) in every.items()
                ]
    for row in [["Command", *columns], *zip(every, *columns.values(), strict=True)]:
        print(f"| {' | '.join(row)} |")
    for rival in arguments.rivals:
        command = [
            sys.executable,
            str(Path(__file__).with_name("rivals.py")),
            rival,
            arguments.source,
        ]
        print(f"| {rival} | {timed(command)} |")


if __name__ == "__main__":
    main()
