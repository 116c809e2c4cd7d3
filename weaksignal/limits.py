"""Limits on input. Each is far above what real material needs; docs/limits.md lists them."""

MEGABYTE = 1024 * 1024

# About 5,000 printed pages of plain text.
DOCUMENT_BYTES = 20 * MEGABYTE
# A longer "sentence" is a table or a list. It is cut, so that evidence stays readable.
SENTENCE_CHARACTERS = 1000
TITLE_CHARACTERS = 500
ID_CHARACTERS = 4000
# Longer runs of letters are hashes and encoded data, not words.
WORD_CHARACTERS = 50
QUERY_WORDS = 100
# Also Elasticsearch's default result window.
SEARCH_HITS = 10_000

# Two documents can share words by chance.
PATTERN_DOCUMENTS = 3
# With fewer, three documents are already more than the 6% that a weak signal may hold.
STUDY_DOCUMENTS = 51
