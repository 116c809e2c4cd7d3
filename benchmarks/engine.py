"""How fast a cluster takes sentences in and gives term vectors back.

python benchmarks/engine.py DOCUMENTS.jsonl URL
"""

import argparse
import json
import secrets
import time

import weaksignal
from weaksignal.batches import batched
from weaksignal.indexer.stores import open_store
from weaksignal.indexer.stores.cluster.vectors import pull_documents


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents")
    parser.add_argument("url", help="a scratch cluster: the study is left on it")
    arguments = parser.parse_args()
    study = weaksignal.Study(store=arguments.url, cluster={"study": f"b{secrets.token_hex(4)}"})

    start = time.perf_counter()
    weaksignal.index(study, arguments.documents)
    indexing = time.perf_counter() - start
    with open_store(study) as store, store.corpus() as corpus:
        prepared = list(store.documents(corpus.ids(range(len(corpus.entries)))))
        start = time.perf_counter()
        pull_documents(store, corpus.entries)
        by_document = time.perf_counter() - start
        corpus.sentence_counts(corpus.sentences.document >= 0)
        by_sentence = time.perf_counter() - start - by_document
    second = weaksignal.Study(store=study.store, cluster={"study": f"{study.cluster.study}_2"})
    start = time.perf_counter()
    with open_store(second, create=True) as store:
        for batch in batched(prepared, 2000):
            store.add(batch)
    storing = time.perf_counter() - start
    documents, sentences = len(corpus.entries), len(corpus.sentences.document)
    figures = {
        "documents": documents,
        "sentences": sentences,
        "sentences indexed a second": sentences / indexing,
        "the same, once read and split": sentences / storing,
        "document vectors a second": documents / by_document,
        "sentence vectors a second": sentences / by_sentence,
    }
    print(json.dumps({name: round(value) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
