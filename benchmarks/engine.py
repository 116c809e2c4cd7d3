"""How fast a cluster takes sentences in and gives term vectors back.

python benchmarks/engine.py DOCUMENTS.jsonl URL
"""

import argparse
import json
import secrets
import time

import weaksignal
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
        start = time.perf_counter()
        pull_documents(store, corpus.entries)
        by_document = time.perf_counter() - start
        corpus.sentence_counts(corpus.sentences.document >= 0)
        by_sentence = time.perf_counter() - start - by_document
    documents, sentences = len(corpus.entries), len(corpus.sentences.document)
    figures = {
        "documents": documents,
        "sentences": sentences,
        "sentences indexed a second": sentences / indexing,
        "document vectors a second": documents / by_document,
        "sentence vectors a second": sentences / by_sentence,
    }
    print(json.dumps({name: round(value) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
