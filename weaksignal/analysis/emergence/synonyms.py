"""Join the phrases that name one theme, such as "prompt tuning" and "prompt-based"."""

from dataclasses import dataclass, replace

import numpy as np

from weaksignal.analysis.arrays import cosine
from weaksignal.analysis.emergence.comparison import Comparison, growth
from weaksignal.analysis.emergence.phrase_candidates import PhraseCandidates
from weaksignal.analysis.emergence.recent import RecentSpace
from weaksignal.analysis.emergence.trends import LEAST_CHANGE
from weaksignal.model.corpus import Floats, Integers

# A phrase marks a cluster if the cluster has this part of its recent documents, and so many.
_SPECIFIC, FEWEST_IN_CLUSTER = 0.6, 3
_CLUSTER_PHRASES = 6
# k-means also throws strangers together. The documents of two marks must have this cosine.
_SAME_PLACE = 0.6

# Two phrases are related if they share a word, or this part of the rarer one's documents.
_SHARED_DOCUMENTS = 0.3
# A word of over this part of the recent documents is the whole field's, and relates nothing.
_EVERYDAY = 0.3
# A related phrase joins if the documents that it adds are this like the first phrase's documents,
# where 1 is as like them as they are like one another. Tuned in back-tests.
_LIKENESS = 0.7
# A phrase with more times the documents is a broader theme.
_BROADER = 3
# Headlines on one story share few words. Two passing mentions whose contexts have this cosine are
# one story.
_SAME_CONTEXT = 0.2


def cluster_groups(candidates: PhraseCandidates, space: RecentSpace) -> list[list[int]]:
    """For each cluster of the recent documents, the few phrases that together cover it best.

    This finds a theme that has no name yet, or several, none of which stands out alone.
    """
    recent, clusters = candidates.mentions.members[:, space.rows], space.clusters()
    inside = (clusters @ recent.T).toarray()
    is_mark = inside >= np.maximum(_SPECIFIC * recent.sum(axis=1), FEWEST_IN_CLUSTER)
    groups = set()
    for cluster in np.flatnonzero(is_mark.sum(axis=1) > 1):
        marks, places = np.flatnonzero(is_mark[cluster]), clusters[[cluster]].indices
        chosen = _covering(recent[marks][:, places].toarray(), space.points[places])
        groups.add(tuple(marks[chosen].tolist()))
    return [list(group) for group in sorted(groups) if len(group) > 1]


def _covering(uncovered: Floats, points: Floats) -> list[int]:
    """Rows that each add at least two documents, and lie where the first does."""
    chosen: list[int] = []
    centre = uncovered[uncovered.sum(axis=1).argmax()] @ points
    while len(chosen) < _CLUSTER_PHRASES and uncovered.sum(axis=1).max() > 1:
        best = int(uncovered.sum(axis=1).argmax())
        if cosine(uncovered[best] @ points, centre) >= _SAME_PLACE:
            chosen.append(best)
            uncovered *= 1 - uncovered[best]
        uncovered[best] = 0
    return chosen


@dataclass
class _Group:
    rows: list[int]
    members: Integers  # among all analysed documents
    places: Integers  # among the recent ones
    tokens: set[int]
    in_passing: bool


def synonym_groups(
    candidates: PhraseCandidates, comparison: Comparison, space: RecentSpace
) -> list[list[int]]:
    """The candidates come with the best first, and so does each group."""
    members, in_passing = candidates.mentions.members, candidates.in_passing(comparison.is_now)
    usual, everyday = space.usual_context(), space.terms_of_over(_EVERYDAY)

    def adds_a_rise(group: _Group, other: _Group) -> bool:
        """A first name such as "Joe" rises with one story, and brings many flat ones."""
        new = np.setdiff1d(other.members, group.members, assume_unique=True)
        (now_of, before_of), now = comparison.sizes, comparison.now[new].sum()
        return bool(growth(now, now_of, comparison.before[new].sum(), before_of) >= LEAST_CHANGE)

    def is_synonym(first: _Group, other: _Group) -> bool:
        added = np.setdiff1d(other.places, first.places, assume_unique=True)
        size, shared = len(first.places), len(other.places) - len(added)
        is_related = bool((first.tokens & other.tokens) - everyday) or (
            shared >= _SHARED_DOCUMENTS * min(size, len(other.places))
        )
        if not is_related or not len(added) or len(other.places) > _BROADER * size:
            return False
        # Without the phrases themselves, which would make each seem to stand apart.
        tokens = first.tokens | other.tokens
        context, within = space.context(first.places, tokens)
        across, anywhere = space.context(added, tokens)[0] @ context, usual @ context
        is_alike = across - anywhere >= _LIKENESS * (within - anywhere)
        return bool(is_alike) and adds_a_rise(first, other)

    def is_same_story(story: _Group, other: _Group) -> bool:
        if not (story.in_passing and other.in_passing):
            return False
        tokens = story.tokens | other.tokens
        left, right = (space.context(each.places, tokens)[0] - usual for each in (story, other))
        # Lacking the same usual words makes no two contexts alike.
        right[(left < 0) & (right < 0)] = 0
        return cosine(left, right) >= _SAME_CONTEXT and adds_a_rise(story, other)

    groups: list[tuple[_Group, _Group]] = []  # the first of each, and all of it
    for row, places in enumerate(space.places(members)):
        found = _Group(
            [row], members[[row]].indices, places, candidates.tokens(row), in_passing[row]
        )
        for first, whole in groups:
            if is_synonym(first, found) or is_same_story(whole, found):
                # One that adds no document would only let strangers into the definition later.
                whole.rows += [row] * (not np.isin(places, whole.places).all())
                whole.members = np.union1d(whole.members, found.members)
                whole.places = np.union1d(whole.places, places)
                whole.tokens = whole.tokens | found.tokens
                break
        else:
            groups.append((found, replace(found, rows=[row])))
    return [whole.rows for _, whole in groups]
