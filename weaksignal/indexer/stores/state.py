"""The sections of a store's state: the small JSON values that a study keeps by key."""

SKIPPED = "skipped"  # by place: why it was not indexed
HOLDERS = "holders"  # by document: the version in each file or page, if several hold it
COLUMNS = "columns"  # by file: those that the analyst has named for it
OUTPUTS = "outputs"  # by command and hash: where that file was written

VISITS = "visits"  # by address or search: its last outcome
CRAWL = "crawl"  # when the unfinished crawl started
VECTORS = "vectors"  # by encoder and word
TRANSLATIONS = "translations"  # by service, languages and word
GLOSSARIES = "glossaries"  # by target language: the one last worked out
CORRECTIONS = "corrections"  # by languages and word
DEFINITIONS = "memories"  # by analysis: every signal that it has had
OUTLINES = "outlines"  # by analysis: the title, summary and signals of its briefing
BASES = "bases"  # by run: the documents that it rests on
LABELS = "labels"  # by analysis and signal
EARLIER_LABELS = "earlier labels"  # by analysis: what its last changes replaced, for undoing
IDEAS = "ideas"  # by analysis and problem: those last mined for it
TRACES = "traces"  # by analysis: the last trace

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
    BASES,
    LABELS,
    EARLIER_LABELS,
    IDEAS,
    TRACES,
)
