"""Find short reprints, which their own headers and footers make look unlike one another."""

from itertools import pairwise

import numpy as np

from weaksignal.analysis.prepare import tuning
from weaksignal.model.corpus import Corpus

# A document's sentences, each as its fingerprint and its number of terms.
_Body = list[tuple[int, float]]


def framed_reprints(corpus: Corpus) -> list[tuple[int, int]]:
    """Pairs of documents that share a story, and differ only before it and after it.

    Text that differs on one side alone proves nothing: what is shared may be a long disclaimer.
    """
    bodies = _mostly_shared(corpus)
    holders: dict[int, list[int]] = {}
    for document, body in bodies.items():
        for fingerprint in dict(body):
            holders.setdefault(fingerprint, []).append(document)
    # With the first and the previous holder only, so that n reprints give 2n pairs.
    pairs = {
        (other, later)
        for documents in holders.values()
        for earlier, later in pairwise(documents)
        for other in (documents[0], earlier)
    }
    return [
        (left, right)
        for left, right in sorted(pairs)
        if _frames(bodies[left], bodies[right]) and _frames(bodies[right], bodies[left])
    ]


def _mostly_shared(corpus: Corpus) -> dict[int, _Body]:
    """The documents of which enough stands in some other, without their titles."""
    rows = np.flatnonzero(~corpus.is_title)
    fingerprints, documents = corpus.sentences.fingerprint[rows], corpus.sentences.document[rows]
    lengths = np.diff(corpus.words.sentence_counts.indptr)[rows]
    _, text, uses = np.unique(fingerprints, return_inverse=True, return_counts=True)
    total, shared = (np.bincount(documents, each) for each in (lengths, lengths * (uses[text] > 1)))
    is_enough = shared >= np.maximum(tuning.SHARED_STORY * total, tuning.FEWEST_STORY_TERMS)
    bodies: dict[int, _Body] = {}
    columns = (each[is_enough[documents]].tolist() for each in (documents, fingerprints, lengths))
    for document, fingerprint, length in zip(*columns, strict=True):
        bodies.setdefault(document, []).append((fingerprint, length))
    return bodies


def _frames(body: _Body, other: _Body) -> bool:
    """Whether `body` is what it shares with the other, alone or between a header and a footer."""
    known = dict(other)
    places = [place for place, (fingerprint, _) in enumerate(body) if fingerprint in known]
    shared, total = sum(body[place][1] for place in places), sum(length for _, length in body)
    story = sum(length for _, length in body[places[0] : places[-1] + 1])
    needed = max(
        tuning.SHARED_STORY * total, tuning.FEWEST_STORY_TERMS, tuning.SAME_DOCUMENT * story
    )
    header, footer = places[0], len(body) - 1 - places[-1]
    is_frame = bool(header) == bool(footer) and max(header, footer) <= tuning.FRAME_SENTENCES
    return is_frame and shared >= needed
