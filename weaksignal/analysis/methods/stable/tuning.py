"""Every number of the stable method, with its reason, in the order of the method's steps.

"Tuned" means that the value did well on the planted benchmark, and that no theory stands behind
it. docs/figures.md says what each part adds. After a change, run
benchmarks/parts.py and tests/test_method_parts.py.
"""

# The sample

# Themes are found and judged on at most so many documents, to bound the time. All are then
# assigned. A theme of 2% still has 80 documents in the sample.
SAMPLED_DOCUMENTS = 4000
# And on at most so many of their passages.
SAMPLED_PASSAGES = 6000
# No document gives the sample more passages than so many typical ones do.
DOCUMENTS_WORTH = 4

# The space

# The dimensions of the SVD. Tuned.
DIMENSIONS = 150
# A small collection gets fewer, or single documents would have dimensions to themselves.
PASSAGES_PER_DIMENSION = 4
# The leading dimensions that each of the two views of the space reads. Tuned.
RARE_VIEW_DIMENSIONS = 80
PLAIN_VIEW_DIMENSIONS = 100
# Where the typical document has several passages, a weak theme is a smaller part of the text. All
# three then grow with the root of that number, up to this factor.
MOST_ROOM = 1.6

# The sweep

# Runs of k-means. The time grows with them. Tuned.
RUNS = 60
# Each run has a round for every so many passages, within these bounds. The runs vote, so none has
# to settle, and each further round magnifies small changes, most of all in a small sample. Tuned.
PASSAGES_A_ROUND = 150
FEWEST_ROUNDS, MOST_ROUNDS = 4, 12
# A passage's pull on a centre grows by the factor e with each 1/16 of their cosine. With a sharper
# pull one more document changes more, and with a softer one neighbouring themes melt into one.
SHARPNESS = 16
# Two centres are one from this cosine, without the direction that all passages share. Tuned.
SAME_CENTRE = 0.9
# Runs are multiplied together until they have so many centres. This only saves time.
CENTRES_AT_ONCE = 96
# A theme that holds a third of the documents is whole only at so small a k.
K_MIN = 3
# The largest k is this over `weak_from`, so that its mean cluster is just under the weak band.
K_BEYOND_WEAK = 1.2
# However low `weak_from` is, k stops here, because matching the clusters takes k squared.
K_LIMIT = 200

# Candidates

# Fewer documents share terms by chance too easily. A round number, not measured.
FEWEST_MEMBERS = 4
# Two sets of documents are the same if their Jaccard coefficient is over this: they then share
# more than they differ.
SAME_DOCUMENTS = 0.5
# Only so many of the most persistent clusters go on, to bound the time and the memory.
MOST_CANDIDATES = 240
# Where k goes higher, there are so many for each cluster of the largest k.
CANDIDATES_A_CLUSTER = 3
# A run's vote counts by its agreement with the candidate to this power, so that a run which
# merged or split the theme has little say. Tuned.
VOTE_POWER = 2
# The penalty of the ridge regression: as much as one document, which keeps it solvable.
RIDGE_PENALTY = 1
# The prediction's part in an impact. The rest is the votes. With more, small themes swell. Tuned.
PREDICTED_PART = 0.5
# Predictions are divided by the typical member's. This floor keeps a candidate that the space
# cannot predict from being inflated.
LEAST_TYPICAL_PREDICTION = 0.05
# The impact that makes a document a member, where the typical member has about 1. Tuned.
IMPACT_CUT = 0.6
# So many passages are assigned at a time. This only bounds the memory.
ASSIGNED_AT_ONCE = 2000

# Chance

# The search of shuffled terms is smaller than the real one, so that it adds little time.
SHUFFLED_PASSAGES = 2000
SHUFFLED_RUNS = 10
# Small collections vary more. They are shuffled as often as they fit into so many passages.
MOST_SHUFFLES = 6
# The evidence in noise is the mean of so many of its best candidates. The best alone varies by 10%
# from one shuffle to the next, and this mean by 4%.
CHANCE_CANDIDATES = 10
# A small sample has few candidates, so only one is taken for every so many passages.
PASSAGES_A_CANDIDATE = 40
# A passage counts for no more terms than so many typical ones have.
PASSAGES_WORTH = 2
# One shared word or phrase makes no theme, so a candidate's strongest terms are no evidence.
TERMS_IGNORED = 5
# Nor is any term beyond so many, or thousands of slight excesses would add up. Tuned.
EVIDENCE_TERMS = 400
# The nats taken off each term's surprise, since many terms reach that much by chance. Tuned.
CHANCE_SURPRISE = 2
# Shuffled terms may show no evidence at all. Strength is then measured against this. Tuned.
LEAST_CHANCE_EVIDENCE = 0.05
# The confidence curve passes through this strength and confidence, with this steepness. The curve
# was fitted to runs on real words dealt out at random.
FITTED_STRENGTH = 1.75
FITTED_CONFIDENCE = 0.99
FITTED_STEEPNESS = 9
# The curve is at 0 long before this strength. The floor only avoids a division by zero.
LEAST_STRENGTH = 0.1

# Nesting

# The likeness under which two groups have nothing to do with each other. Tuned.
UNRELATED_LIKENESS = 0.12
# A candidate is a catch-all if more than this part of it is unrelated to the rest: a majority.
CATCH_ALL_PART = 0.5

# Rank

# The weights of the standard scores that add up to merit. Tuned.
PERSISTENCE_WEIGHT = 1.5
LEAKAGE_WEIGHT = 1.9
ECHO_WEIGHT = 1.0
# Persistence is measured over this stretch of the runs, which is k from 5 to 34 by default. At the
# smallest k no small theme is a cluster, and at the largest every fragment is. Tuned.
PERSISTENCE_RUNS = (1 / 6, 13 / 16)
# Leakage is measured over this first part of the runs, where large themes are still whole. Tuned.
LEAKAGE_RUNS = 0.5
# Echo is measured on so many of the commonest terms, since a fragment shares those with its large
# theme, and not its rare ones. Tuned.
ECHO_TERMS = 1000
# The floor that keeps the logarithm of an echo finite.
LEAST_ECHO = 1e-5
# Within a class, a theme that overlaps a better one by more than this is not listed. It is stricter
# than SAME_DOCUMENTS, so that variants of one theme do not fill the first ten. Tuned.
SAME_IN_CLASS = 0.15
# Nor is a theme of any class, if its terms have this cosine with those of a listed one. At 0.72
# half of the large themes were lost to their own parts.
SAME_TERMS = 0.8
# From so many times the size, the larger is another theme, of which the smaller is a part.
SIMILAR_SIZE = 2.5
# The size at which it is listed is the one that so many runs match most closely. They are few,
# because a large theme is whole only in the first runs.
CLOSEST_RUNS = 8
# A weak one gets this lead, since its swollen variant has often taken in a neighbouring theme.
WEAK_LEAD = 0.3

# Terms and the hypothesis
# A related theme gains merit, from the first bonus to the second as its cosine rises between these
# values. Merit has a standard deviation of about 3. A broad hypothesis touches many themes a
# little, so only a theme that a statement is plainly about gains much. Tuned.
BONUS_COSINES = (0.25, 0.45)
RELATED_BONUSES = (1.5, 6)
# By meaning, nearly every theme is related to a broad hypothesis, so that alone gains nothing.
RELATED_BONUSES_BY_MEANING = (0, 6)
