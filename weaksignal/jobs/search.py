"""Full-text search over the documents, tagged with the signals of the latest run."""

from collections import defaultdict
from dataclasses import replace

from weaksignal import limits
from weaksignal.errors import SettingsError
from weaksignal.indexer.stores import open_store
from weaksignal.indexer.text.analyzers import Analyzers
from weaksignal.indexer.text.languages import language_code
from weaksignal.model.hits import Hit, Tag
from weaksignal.model.records import CLASSES, SignalClass
from weaksignal.settings import Study
from weaksignal.study.results import current_run, find_signal, require_run
from weaksignal.study.searching import best_sentence, parse_query


def search(
    study: Study,
    query: str = "",
    *,
    signal: str | None = None,
    signal_class: SignalClass | None = None,
    language: str | None = None,
    source: str | None = None,
    limit: int = 10,
) -> list[Hit]:
    """Every word must occur, in any form. `"a phrase"` and `-word` work; all else is text."""
    if not 1 <= limit <= limits.SEARCH_HITS:
        raise SettingsError(f"The limit must be from 1 to {limits.SEARCH_HITS}.")
    if signal_class and signal_class not in CLASSES:
        raise SettingsError(
            f'There is no class "{signal_class}". Choose from {", ".join(CLASSES)}.'
        )
    analyzers = Analyzers()
    parsed = parse_query(query, analyzers, study.language or "en")
    with open_store(study) as store:
        is_filtered = bool(signal or signal_class)
        run = require_run(store, study) if signal_class else current_run(store, study.name)
        patterns = run.of_class(*CLASSES) if run else []
        chosen = [find_signal(store, study, signal)] if signal else patterns
        ids = {
            document
            for pattern in chosen
            if signal_class in (None, pattern.signal_class)
            for document in pattern.documents
        }
        asked = replace(
            parsed,
            language=language and (language_code(language) or language),
            source=source,
            ids=ids if is_filtered else None,
            limit=limit,
        )
        documents = list(store.documents(store.search(asked)))
    tags = defaultdict(list)
    for pattern in patterns:
        tag = Tag(id=pattern.id, signal_class=pattern.signal_class, name=pattern.name)
        for document in pattern.documents:
            tags[document].append(tag)
    return [
        Hit(
            document=document.reference,
            sentence=best_sentence(document, parsed.required, analyzers),
            signals=tags[document.reference.id],
        )
        for document in documents
    ]
