"""The names of the store's shelves."""

SKIPPED = "skipped"  # by place: why it was not indexed

VISITS = "visits"  # by address or search: its last outcome
CRAWL = "crawl"  # when the unfinished crawl started

ALL = (SKIPPED, VISITS, CRAWL)
