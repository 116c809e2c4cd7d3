"""Limits on input. Each is far above what real material needs; docs/limits.md lists them."""

MEGABYTE = 1024 * 1024

# About 5,000 printed pages of plain text.
DOCUMENT_BYTES = 20 * MEGABYTE
# For files that are parsed whole: PDF, DOCX, spreadsheets, JSON and RIS.
FILE_BYTES = 200 * MEGABYTE
# Text shrinks about 4 times and HTML about 10. Any archive may expand to EXPANDED_BYTES.
EXPANSION, EXPANDED_BYTES = 100, 50 * MEGABYTE
PARSE_SECONDS = 60
# After so many bad records in a row, a file is not of the kind that its name says.
BAD_RECORDS = 10_000
# A longer "sentence" is a table or a list. It is cut, so that evidence stays readable.
SENTENCE_CHARACTERS = 1000
TITLE_CHARACTERS = 500
ID_CHARACTERS = 4000
# Longer runs of letters are hashes and encoded data, not words.
WORD_CHARACTERS = 50
QUERY_WORDS = 100
# About fifteen pages. Time grows with the problem times the text.
PROBLEM_CHARACTERS = 50_000
# Also Elasticsearch's default result window.
SEARCH_HITS = 10_000

REDIRECTS = 10
SITEMAP_NESTING = 5
# A host or service that asks for a longer wait is left for the next run.
WAIT_SECONDS = 60

# Two documents can share words by chance.
PATTERN_DOCUMENTS = 3
# With fewer, three documents are already more than the 6% that a weak signal may hold.
STUDY_DOCUMENTS = 51
