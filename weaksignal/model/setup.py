"""What a study is made from, as its study file and folder have it."""

from weaksignal.model.record import Record


class AddedFile(Record):
    """A file that was copied into the study's folder."""

    name: str
    size: int  # in bytes
