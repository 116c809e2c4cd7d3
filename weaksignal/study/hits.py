"""Where the words of a search meet in each document, and which signals are there."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cache

from weaksignal.analysis.describe.places import places_in
from weaksignal.indexer.stores import Query
from weaksignal.indexer.text.analyzers import Analyzers, words_of
from weaksignal.indexer.text.literals import Literal, is_literal
from weaksignal.model.documents import Document
from weaksignal.model.hits import Hit, Tag
from weaksignal.model.records import Pattern

# Words that are at most so many sentences apart are still likely to be on one subject.
_NEAR_SENTENCES = 3


def hits_of(
    documents: Sequence[Document], query: Query, patterns: Sequence[Pattern], analyzers: Analyzers
) -> list[Hit]:
    """First those whose words are in one sentence, and then those whose words are near."""
    holding: dict[str, list[Pattern]] = {document.reference.id: [] for document in documents}
    for pattern in patterns:
        for name in holding.keys() & pattern.documents:
            holding[name].append(pattern)
    ranked = []
    for document in documents:
        number, distance = _meeting(document, query.groups, analyzers)
        hit = _hit(document, number, holding[document.reference.id], is_whole=not query.groups)
        ranked.append(((distance > _NEAR_SENTENCES, distance > 0), hit))
    return [hit for _, hit in sorted(ranked, key=lambda pair: pair[0])]


def _hit(document: Document, number: int, patterns: Sequence[Pattern], *, is_whole: bool) -> Hit:
    """A search without words finds a document as a whole, and no place in it."""
    name = document.reference.id
    is_divided = any(name in pattern.passages for pattern in patterns)
    place = None if is_whole else places_in(document, [number], is_divided=is_divided)[0]
    here: list[Tag] = []
    elsewhere: list[Tag] = []
    for pattern in patterns:
        span = pattern.passages.get(name)
        tag = Tag(id=pattern.id, signal_class=pattern.signal_class, name=pattern.name)
        (here if is_whole or not span or number in range(*span) else elsewhere).append(tag)
    return Hit(
        document=document.reference,
        sentence=document.sentences[number],
        place=place,
        signals=here,
        signals_elsewhere=elsewhere,
    )


def _meeting(
    document: Document, groups: Sequence[Sequence[str]], analyzers: Analyzers
) -> tuple[int, int]:
    """The sentence that is nearest to a phrase of every group, and how far the farthest is."""
    sentences, language = document.sentences, document.reference.read_as
    # Of equals the first is quoted, but a title is shown anyway.
    first = 1 if document.reference.title else 0
    numbers = [*range(first, len(sentences)), *range(first)]
    if not groups:
        return numbers[0], 0

    @cache
    def terms(text: str) -> str:
        return f" {' '.join(filter(None, analyzers.stems(words_of(text, language), language)))} "

    def finder(phrase: str) -> Callable[[str], bool]:
        if is_literal(phrase):
            return Literal(phrase).is_in
        return lambda sentence: bool(terms(phrase).strip()) and terms(phrase) in terms(sentence)

    phrases = {phrase for group in groups for phrase in group}
    uses = {p: {n for n, has in enumerate(map(finder(p), sentences)) if has} for p in phrases}
    places = [sorted({n for phrase in group for n in uses[phrase]}) for group in groups]
    # A store may find a phrase that is in no one sentence. Its words then choose the quotation.
    wanted = {term for phrase in phrases for term in terms(phrase).split()}

    def distances(number: int) -> list[int]:
        return [_distance(number, found) for found in places if found]

    def rank(number: int) -> tuple[bool, int, int]:
        apart = distances(number)
        held = len(wanted.intersection(terms(sentences[number]).split()))
        return 0 not in apart, sum(apart), -held

    best = min(numbers, key=rank)
    return best, max(distances(best)) if all(places) else len(sentences)


def _distance(number: int, places: Sequence[int]) -> int:
    """To the nearest of the places, which rise."""
    after = bisect_left(places, number)
    return min(abs(place - number) for place in places[max(after - 1, 0) : after + 1])
