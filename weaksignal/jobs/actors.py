"""Read who is behind the signals."""

from weaksignal.indexer.stores import open_store
from weaksignal.model.actors import Actor
from weaksignal.settings import Study
from weaksignal.study.results import find_signal, require_run


def actors(study: Study, signal: str | None = None) -> list[Actor]:
    """Who was first, is most active or has just entered: in one signal, or in the shortlist."""
    with open_store(study) as store:
        if signal:
            return find_signal(store, study, signal).actors
        return [actor for each in require_run(store, study).shortlisted for actor in each.actors]
