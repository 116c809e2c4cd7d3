"""The names of the store's shelves."""

SKIPPED = "skipped"  # by place: why it was not indexed

ALL = (SKIPPED,)
