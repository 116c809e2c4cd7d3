"""How fast a cluster takes sentences in and gives term vectors back.

    python benchmarks/engine.py DOCUMENTS.jsonl URL

Beside it stands the server's own pace: bare sentences, encoded beforehand, into one index with the
stock English analyzer and stored term vectors. Run it twice, so that the server has warmed up.
"""

import argparse
import json
import secrets
import time
from collections.abc import Callable
from contextlib import closing

import weaksignal
from weaksignal.batches import batched, in_parallel
from weaksignal.indexer.stores import open_store
from weaksignal.indexer.stores.cluster.connection import Connection
from weaksignal.indexer.stores.cluster.vectors import pull_documents, pull_sentences


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def new_study(url: str) -> weaksignal.Study:
    return weaksignal.Study(store=url, cluster={"study": f"b{secrets.token_hex(4)}"})


def store_only(study: weaksignal.Study, documents: list) -> None:
    with open_store(study, create=True) as store:
        for batch in batched(documents, 2000):
            store.add(batch)


def bare_bulk_seconds(study: weaksignal.Study, documents: list) -> float:
    lines = (
        f"{json.dumps({'index': {'_id': f'{number}.{position}'}})}\n{json.dumps({'text': text})}\n"
        for number, document in enumerate(documents)
        for position, text in enumerate(document.sentences)
    )
    bodies = ["".join(batch).encode() for batch in batched(lines, 4000)]
    field = {"type": "text", "analyzer": "english", "term_vector": "yes"}
    index = f"/weaksignal-{study.cluster.study}-bare"
    with closing(Connection(study.store, study.cluster)) as server:

        def send(body: bytes) -> bool:
            return server.call("POST", f"{index}/_bulk", body, filter_path="errors")["errors"]

        def send_all() -> None:
            assert not any(in_parallel(send, bodies))
            server.call("POST", f"{index}/_refresh")

        server.call("PUT", index, {"mappings": {"properties": {"text": field}}})
        return seconds(send_all)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents")
    parser.add_argument("url", help="a scratch cluster: the studies are left on it")
    arguments = parser.parse_args()
    study = new_study(arguments.url)
    indexing = seconds(lambda: weaksignal.index(study, arguments.documents))
    with open_store(study) as store, store.corpus() as corpus:
        prepared = list(store.documents(corpus.ids(range(len(corpus.entries)))))
        by_document = seconds(lambda: list(pull_documents(store, (d.reference for d in prepared))))
        sizes = zip(corpus.entries, (len(d.sentences) for d in prepared), strict=True)
        places = [(entry, position) for entry, size in sizes for position in range(size)]
        by_sentence = seconds(lambda: list(pull_sentences(store, places)))
    storing = seconds(lambda: store_only(new_study(arguments.url), prepared))
    documents, sentences = len(corpus.entries), len(corpus.sentences.document)
    figures = {
        "documents": documents,
        "sentences": sentences,
        "sentences indexed a second": sentences / indexing,
        "the same, once read and split": sentences / storing,
        "the server's own pace": sentences / bare_bulk_seconds(study, prepared),
        "document vectors a second": documents / by_document,
        "sentence vectors a second": sentences / by_sentence,
    }
    print(json.dumps({name: round(value) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
