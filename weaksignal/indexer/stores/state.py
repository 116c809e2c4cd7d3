"""The sections of a store's state: the small JSON values that a study keeps by key."""

SKIPPED = "skipped"  # by place: why it was not indexed
HOLDERS = "holders"  # by document: the version in each file or page, if several hold it
COLUMNS = "columns"  # by file: those that the analyst has named for it
OUTPUTS = "outputs"  # by command and hash: where that file was written
# These two only save time, and the next `index` makes them again. So they are not in ALL.
RECEIPTS = "receipts"  # by file: what reading it gave
RECEIPT_PAGES = "receipt pages"  # by hash: the parts of a long receipt

VISITS = "visits"  # by address or search: its last outcome
CRAWL = "crawl"  # when the unfinished crawl started
VECTORS = "vectors"  # by encoder and word
TRANSLATIONS = "translations"  # by service, languages and word
GLOSSARIES = "glossaries"  # by target language: the one last worked out
CORRECTIONS = "corrections"  # by languages and word
DEFINITIONS = "memories"  # by analysis: every signal that it has had
OUTLINES = "outlines"  # by analysis: the title, summary and signals of its briefing
FINDINGS = "findings"  # by analysis: the themes that its latest run was made of
BASES = "bases"  # by run: the documents that it rests on
LABELS = "labels"  # by analysis and signal
EARLIER_LABELS = "earlier labels"  # by analysis: what its last changes replaced, for undoing
UNPUBLISHED = "unpublished"  # by analysis: true while its tables may lack a change
REMOVALS = "removals"  # a count that rises whenever documents are removed
IDEAS = "ideas"  # by analysis and problem: those last mined for it
TRACES = "traces"  # by analysis: the last trace
ARRIVALS = "arrivals"  # by run: what its documents add to the last digest
DIGESTS = "digests"  # by analysis and number
TOLD = "told"  # by analysis: what its digests have said so far
SEEN = "seen"  # by analysis and its last digest's number: the documents covered so far
DELIVERED = "delivered"  # by analysis and recipient: the last digest that reached them
FAILED_SOURCES = "failed sources"  # by address or search that a crawl started from: the cause
WRITTEN = "written"  # by analysis: what a language model has said of each signal

ALL = (
    SKIPPED,
    HOLDERS,
    COLUMNS,
    OUTPUTS,
    VISITS,
    CRAWL,
    VECTORS,
    TRANSLATIONS,
    GLOSSARIES,
    CORRECTIONS,
    DEFINITIONS,
    OUTLINES,
    FINDINGS,
    BASES,
    LABELS,
    EARLIER_LABELS,
    UNPUBLISHED,
    REMOVALS,
    IDEAS,
    TRACES,
    ARRIVALS,
    DIGESTS,
    TOLD,
    SEEN,
    DELIVERED,
    FAILED_SOURCES,
    WRITTEN,
)
