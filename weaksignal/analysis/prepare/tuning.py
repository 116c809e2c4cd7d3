"""Every number that preparation depends on, with its reason.

"Tuned" means that the value did well on the planted benchmark, with off-topic pages mixed in, or
on the made-up collections of the tests. No theory stands behind such a value.
"""

# Reprints and repeated sentences

# The overlap of two documents' terms, each weighted by its rarity, that makes them one. It leaves
# room for small edits, a header and a footer.
SAME_DOCUMENT = 0.8
# MinHash compares a pair that overlaps by 0.8 with a chance of 1 - (1 - 0.8**3)**7, or 99.3%.
BANDS = 7
HASHES_IN_BAND = 3
# A sentence in so many documents counts only once. Three documents are enough for a theme, so a
# footer or a quotation would otherwise form one.
REPEATED_IN = 3
# A short story is also reprinted between a header and a footer that are nearly as long as itself.
# The sentences that two documents share must then hold this part of each one's terms, and so many
# terms, which is more than a stock phrase has.
SHARED_STORY = 0.5
FEWEST_STORY_TERMS = 15
# A header or a footer has at most so many sentences. More are a comment on a quotation.
FRAME_SENTENCES = 3
# So many documents, or pairs of them, are handled at a time. This only bounds the memory.
BLOCK_DOCUMENTS = 1000
BLOCK_PAIRS = 5000

# Passages

# With fewer terms, a stretch of text says too little to have a subject of its own. Tuned.
SHORTEST_PASSAGE = 30
# Passages are not joined beyond so many terms, which is about three pages.
LONGEST_PASSAGE = 800
# A paragraph of over so many terms, as in a transcript, may be divided after every so many.
LONGEST_PARAGRAPH = 250
PIECE_TERMS = 50
# A term's rarity is that among stretches of so many terms, since the documents may be few.
STRETCH_TERMS = 150
# Neighbours are on one subject if they share so many times what chance would give them. Tuned.
SAME_SUBJECT = 1.25
# A cut rises with this power of a document's passages, counted in typical documents, but by no
# more than this factor. A passage that is as strong as the typical member still passes that.
STRICTNESS_POWER = 0.1
MOST_STRICTNESS = 1.5
# So many paragraphs are handled at a time. This only bounds the memory.
BLOCK_PARAGRAPHS = 5000

# Terms and their weights

# With fewer terms left after the Zipf cut, the SVD has too few dimensions to sweep.
FEWEST_TERMS = 4
# The powers of a term's idf, and of how often it recurs in the documents that use it. Tuned.
RARITY_POWER = 1.1
BURSTINESS_POWER = 0.5
# A slip in a shorter word too often gives another real word or an abbreviation.
SHORTEST_CORRECTED_WORD = 6
# Typing errors are corrected only to a word of so many documents, so that it is the likely one.
CORRECT_WORD_DOCUMENTS = 5

# Which statements a theme bears on

# The cosine of their terms from which a theme is related to a statement. The theme's first term
# alone gives as much in a statement of up to 25 terms.
RELATED_IN_WORDS = 0.1
# The same for the cosine of their meanings. On news, discussions, abstracts and descriptions of
# software, anything from 0.17 to 0.23 does about as well.
RELATED_IN_MEANING = 0.2
# By meaning, a theme bears on its closest statement, on any that has this part of that cosine...
RIVAL_STATEMENT = 0.92
# ...and on any with this cosine, which statements on other subjects hardly ever reach. Tuned.
PLAINLY_RELATED = 0.45
# This cosine is enough if the statement has the theme's first term, for it shows the same sense.
NAMED_IN_MEANING = 0.3
# The larger themes around a theme cannot lower this cosine, so that a statement on a narrow subject
# keeps its signal. Anything from 0.25 to 0.45 does about as well on broad statements.
RELATED_ALONE = 0.3
# In one narrow field, every theme is near to a statement about that field. So where there are so
# many themes, a related one must also lead their median by this much, or be plainly related. On
# papers about computer vision, this took a statement from 24 of 53 signals to 8.
THEMES_COMPARED = 20
RELATED_LEAD = 0.08
# A statement that names a theme outright must count, even if the encoder does not know the name. So
# the cosine of their terms is taken if it is higher, reaches this, and rests on so many terms. One
# shared word may have two senses.
NAMED_IN_WORDS = 0.3
NAMING_TERMS = 2
# So many tokens are read of a list of terms, or of a sentence. The time grows with them.
TOKENS_READ = 40
# To an encoder, all words that it has never met mean much the same. So it is used only if this part
# of the hypothesis's words, and of the documents' commonest so many terms, are in the dictionary.
KNOWN_WORDS = 0.5
TESTED_TERMS = 100

# Relevance: sentences and passages

# The paper's method keeps a sentence from this Jaccard coefficient with a statement. On news with
# 43% off-topic pages, F1 falls by a fifth at 0.04.
SENTENCE_CUT = 0.03
# A paragraph is a passage by itself from so many terms. Fields are best learnt from long passages,
# but judging short ones keeps a brief document from going with its off-topic section. Tuned.
LEARNED_PARAGRAPH_TERMS = 30
JUDGED_PARAGRAPH_TERMS = 15
# A passage with fewer different terms, such as a heading, says too little to learn from.
FEWEST_PASSAGE_TERMS = 5
# The fields are learnt from at most so many passages, to bound the time.
SAMPLED_PASSAGES = 4000
# An everyday term is among the commonest, and stands in at least so many passages. Rarer terms
# would set each small theme apart as a field of its own. Tuned.
MOST_EVERYDAY_TERMS = 2000
EVERYDAY_PASSAGES = 5
# With fewer everyday terms, or fewer uses of the hypothesis's terms, rates are mostly chance, and
# nothing is left out. Both are round numbers, not measured.
FEWEST_EVERYDAY_TERMS = 20
FEWEST_HITS = 10
# Added to each count of a term in a field, so that one unseen term cannot rule the field out.
SMOOTHING = 0.1
# The most that a neighbouring passage adds to the log odds of being on topic. It is enough to
# settle a title, and too little to overrule a paragraph. Tuned.
MOST_CONTEXT = 4.0

# Relevance: from groups of passages to fields

# There is a group for every so many passages, within these bounds. Coarser groups hide a small
# foreign field, and finer ones have too little text to compare. Tuned.
GROUP_PASSAGES = 30
FEWEST_GROUPS = 4
MOST_GROUPS = 24
# Rounds of k-means. The groups are merged afterwards, so they need not settle fully.
GROUP_ROUNDS = 14
# Vocabularies are compared by halves of a group, and a smaller group's halves are too small.
SMALLEST_GROUP = 8
# Overlaps are divided by that of a group's two halves. This floor keeps chance from inflating them.
LEAST_SELF_OVERLAP = 0.05
# The overlap of vocabulary from which two groups are one field. Tuned.
SAME_FIELD = 0.55

# Relevance: which fields stay

# Added to each hypothesis term's total, so that a term used once or twice decides nothing.
MENTIONS_ADDED = 10
# The typical rate of hypothesis terms is one that this part of the text reaches. It is more than
# any weak or strong theme holds, so that a hypothesis about one cannot put the rest off topic.
TYPICAL_TEXT = 0.2
# A field stays if it has this part of the typical rate. Tuned.
ON_TOPIC_RATE = 0.55
# It is surely under that rate only if it is so many standard errors short: the usual 95%.
STANDARD_ERRORS = 2
# A hypothesis term in this part of the passages of two fields is a subject that they share, and
# they stay together. Tuned.
SHARED_SUBJECT = 1 / 3
# A field with less of the text may be a signal, so it needs more against it than a low rate. This
# lies above the 10% from which a theme is well known.
SMALL_FIELD = 0.15
# A field stays if its vocabulary overlaps so much with that of one that stays, or by this part of
# the overlap that the large staying fields have with one another. Tuned.
AKIN_FIELD = 0.7
AKIN_MARGIN = 0.85
# A field of any size goes if it has less than this overlap with all that stay, and less than this
# part of the rate needed. Tuned.
FOREIGN_FIELD = 0.25
SILENT_RATE = 0.2
# A doubtful field goes with the off-topic ones only if it overlaps so many times more with them
# than with the rest. A new development is unlike both, and must stay. Tuned.
CLEARLY_NEARER = 1.15
# Stray pages use the hypothesis's terms at under this part of the other pages' rate. Tuned.
STRAY_RATE = 1 / 3
# They must also be another kind of text: the other pages use their 30 commonest terms at under this
# part of their rate. A neighbouring subject in the same kind of text shares those terms. Tuned.
STRAY_TERMS = 30
STRAY_TERM_USE = 0.37

# Relevance: a second look, by meaning, at what would be left out

# It is divided into subjects of so many passages, and at most so many, which bounds the time.
SUBJECT_PASSAGES = 20
MOST_SUBJECTS = 32
# A related subject stays. But where all that would leave is nearly related, one subject may reach
# the cut by chance. So it must lead the median by this much, or else reach this cosine. Tuned.
SUBJECT_LEAD = 0.1
BEARING_SUBJECT = 0.25
# A whole field stays if this part of it is in such subjects. A round number, not measured.
BEARING_FIELD = 1 / 3

# A term's weight in a theme is scaled by the part of the members that use it, to this power. So a
# term that a few members repeat does not lead. A mild value, not measured.
SPREAD_POWER = 0.25
