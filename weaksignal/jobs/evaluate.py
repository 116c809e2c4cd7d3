"""Score the latest run against the analyst's own labels."""

from collections import defaultdict
from pathlib import Path

from weaksignal.analysis.evaluation import score
from weaksignal.errors import SourceError
from weaksignal.indexer.readers import origin_of, read_table
from weaksignal.indexer.stores import open_store
from weaksignal.indexer.text.cleaning import one_line
from weaksignal.indexer.urls import address_in, clean_url
from weaksignal.model.scores import Score
from weaksignal.settings import Study
from weaksignal.study.results import require_run


def evaluate(study: Study, labels: str | Path) -> list[Score]:
    """`labels` is a table of `document` and `label`. Only its documents are judged, so list
    those that belong to no topic too, with an empty label."""
    rows = read_table(Path(labels), text="document|id|url", title="label|signal|topic")
    with open_store(study) as store:
        run = require_run(store, study)
        references = list(store.references())
    # A file that has been renamed keeps its id, and is known by its present path too.
    known = {about.file: about for about in references if about.file}
    known |= {address_in(about.url) or about.url: about for about in references if about.url}
    known |= {about.id: about for about in references}
    topics: dict[str, set[str]] = defaultdict(set)
    languages = {}
    for row in rows:
        place, name, label = row.place, one_line(row.text), row.reference.title
        about = known.get(name) or known.get(address_in(name) or name) or known.get(clean_url(name))
        about = about or known.get(origin_of((Path(labels).parent / name).resolve()))
        if not about:
            raise SourceError(f'{place}: the study has no document "{name}". Use its id or URL.')
        languages[about.id] = about.language or "unknown"
        if label:
            topics[label].add(about.id)
    if not topics:
        raise SourceError(f"{labels} holds no label. It needs the columns document and label.")
    return score(run.patterns, dict(sorted(topics.items())), languages)
