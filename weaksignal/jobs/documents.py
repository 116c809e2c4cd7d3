"""Read one stored document."""

from weaksignal.errors import SettingsError
from weaksignal.indexer.stores import open_store
from weaksignal.model.documents import Document
from weaksignal.settings import Study


def read_document(study: Study, document: str) -> Document:
    """By its id, with its whole text."""
    with open_store(study) as store:
        for found in store.documents([document]):
            return found
    raise SettingsError(f'The study has no document "{document}". It may have been removed.')
