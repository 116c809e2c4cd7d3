"""The sentence that tells a newcomer what a signal is.

Evidence shows that a document belongs to a signal, and is often about that document's detail. An
introduction has the signal as its subject, says what it is or does, and needs no sentence before
it. The cues are English. Other languages are judged by subject, length and terms alone.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from weaksignal.analysis.describe.places import places_in
from weaksignal.model.briefing import Introduction
from weaksignal.model.documents import Document
from weaksignal.model.periods import ends_of, start_of
from weaksignal.model.records import Pattern, Run
from weaksignal.model.scripts import EAST_ASIAN

# No further document is opened after so many sentences, which bounds the time on long reports.
_SENTENCES_READ = 10_000
# In characters: what says something, and fits two printed lines.
_SHORTEST, _LONGEST, _NEVER_LONGER = 70, 220, 400
# What each way of naming the signal counts for: its name, a phrase that defines it, a first term.
_BY_NAME, _BY_PHRASE, _BY_TERM = 3.0, 0.5, -4.0
# For being the subject. It falls to nothing over so many characters before the name.
_AS_SUBJECT, _LEAD_IN = 2.0, 60
# For using the words that the signal's other sentences use.
_TYPICAL = 2.5
# For each of the signal's terms, up to so many.
_BY_EACH_TERM, _MOST_TERMS = 0.6, 4
_AS_TITLE, _AS_FRAGMENT, _IN_ANOTHER_LANGUAGE = -1.0, -1.5, -2.0
# An earlier document may use the name for something else than what is rising now.
_EARLIER = -2.2
# For each ten characters too few or too many.
_ILL_FITTING = -0.35
# For words that have lost the space between them, as text from a PDF does at the end of a line.
_RUN_TOGETHER = -4.0

_ASIDE = r"(?: ?\([^)]{1,40}\))?"
# With another noun after the name, the sentence may be about something narrower.
_BEFORE_PREDICATE = [(_ASIDE, 1), (_ASIDE + r" [\w-]+", 0.6)]
# What follows the name, and what that counts for. The first that fits applies.
_PREDICATES = [
    (
        r",? (?:which )?(?:refers? to|(?:is|are) defined as|means|consists? (?:of|in)|involves?"
        r"|aims? (?:to|at)|seeks? to|(?:is|are) the (?:task|process|problem|practice) of)\b",
        3.0,
    ),
    (r" (?:is|are) (?:an?|the) |, an? ", 2.5),
    (
        r" (?:has|have) (?:\w+ )?(?:emerged as|become) |,? (?:which|where|who) "
        r"|, \w+ed (?:in|by|as) ",
        2.0,
    ),
    (
        r" (?:can |\w+ly )?(?:allow|enable|use|employ|offer|provide|combine|represent|make|let"
        r"|convert|produce|generate|extend|replace|turn|eliminate|train|bypass|exploit|pose)s? ",
        2.0,
    ),
    (r" (?:is|are|has|have|had|was|were|can|will|said|\w+ed) ", 0.7),
]
# What counts wherever it stands.
_CUES = [
    # It tells of one writer's work.
    (r"\b(?:[Ww]e|[Oo]ur|I|[Mm]y|us|you|[Tt]his (?:paper|work|study|article|report))\b", -2.5),
    # It leans on the sentence before.
    (
        r"^\W*(?:However|But|And|Also|Yet|Thus|Hence|Therefore|Moreover|Furthermore|Additionally"
        r"|Then|Finally|First|Second|Specifically|Instead|Meanwhile|Nevertheless|Nonetheless|It|Its"
        r"|He|She|His|Her|They|Their|That|Those|Such|Except|For (?:instance|example)"
        r"|In (?:addition|contrast|particular))\b"
        r"|\b(?:[Tt]his|[Tt]hese|the (?:former|latter|proposed))\b",
        -2.0,
    ),
    # It tells of a shortcoming or a score, and takes the subject as known.
    (
        r"\b(?:[Ee]xisting|[Cc]urrent|[Pp]revious|[Pp]rior|[Dd]espite|[Aa]lthough|whereas|[Ww]hile|but"
        r"|struggles?|suffers?|fails?|remains?)\b",
        -1.0,
    ),
    (r"\b(?:outperforms?|[Ee]xperiments?|[Ee]valuations?|benchmarks?|then)\b|\d\.\d+%", -2.5),
    # It praises, and does not explain.
    (
        r"\b(?:remarkable|impressive|significant(?:ly)?|great|tremendous|attention|success"
        r"|progress|advance(?:ment)?s)\b",
        -0.5,
    ),
    (r"\?|https?:|www\.|@|\[\d|[|>=]", -2.0),
    (r'^[^"]*"[^"]*$', -1.5),  # half of a quotation
]
# Latin, Greek and Cyrillic. A class of all letters but the East Asian ones is slow to compile.
_LETTER = r"[0-9A-Za-z\u00c0-\u052f]"
_WORD = re.compile(rf"[{EAST_ASIAN}]{{2}}|\w{{5,}}")
# Shorter words, such as "into" and "another", are often two others by chance.
_LONG_WORD = re.compile(r"\b[a-z]{9,}\b")
_ENDS_AS_SENTENCE = re.compile(r"[.。!！][\"'”’)]?$")


@dataclass(frozen=True)
class _Candidate:
    sentence: str
    document: Document
    score: float
    words: set[str]


def introduction(signal: Pattern, documents: Iterable[Document], run: Run) -> Introduction | None:
    """`signal` has the name that the analysis gave it. None if no sentence names it."""
    candidates = list(_candidates(signal, documents, run))
    if not candidates:
        return None
    uses = Counter(word for candidate in candidates for word in candidate.words)
    named = set(_WORD.findall(signal.name.lower()))

    def typical(candidate: _Candidate) -> float:
        shared = sum((uses[word] - 1) ** 0.5 for word in sorted(candidate.words - named))
        return float(shared / (len(candidate.words) + 5))

    most = max(map(typical, candidates)) or 1
    text = " ".join(candidate.sentence for candidate in candidates).lower()
    spaced = {first + second for first, second in pairwise(re.findall(r"[\w-]+|\S", text))}

    def worth(candidate: _Candidate) -> float:
        unique = (word for word in _LONG_WORD.findall(candidate.sentence) if uses[word] == 1)
        is_garbled = any(word in spaced or word.endswith("the") for word in unique)
        return candidate.score + _TYPICAL * typical(candidate) / most + _RUN_TOGETHER * is_garbled

    best = max(candidates, key=worth)
    number = best.document.sentences.index(best.sentence)
    (place,) = places_in(best.document, [number], is_divided=False)
    return Introduction(sentence=best.sentence, document=best.document.reference, place=place)


def _namings(signal: Pattern) -> list[tuple[re.Pattern[str], float]]:
    """An acronym counts as a phrase, since a sentence that spells it out explains more."""
    parts = re.sub(r" \(.*?\)", "", signal.name).split(" & ")
    ways = [(parts, _BY_NAME), (signal.phrases, _BY_PHRASE), (signal.terms[:2], _BY_TERM)]
    return [(_any_of(phrases), worth) for phrases, worth in ways if any(phrases)]


def _any_of(phrases: Sequence[str]) -> re.Pattern[str]:
    spellings = (
        r"[\s-]+".join(re.escape(word.removesuffix("s")) + "s?" for word in words)
        for phrase in sorted(phrases, key=len, reverse=True)
        if (words := phrase.replace("-", " ").split())
    )
    return re.compile(rf"(?<!{_LETTER})(?i:{'|'.join(spellings) or '(?!)'})(?!{_LETTER})")


def _candidates(signal: Pattern, documents: Iterable[Document], run: Run) -> Iterator[_Candidate]:
    namings = _namings(signal)
    terms = [_any_of([term]) for term in signal.terms]
    present = start_of(ends_of(run.compared.now)[0]) if run.compared else ""
    read = 0
    for document in documents:
        if read >= _SENTENCES_READ:
            return
        read += len(sentences := document.sentences)
        about = document.reference
        is_earlier = bool(about.date and about.date < present)
        standing = _EARLIER * is_earlier + _IN_ANOTHER_LANGUAGE * (about.read_as != run.language)
        for sentence in dict.fromkeys(sentences):
            if len(sentence) > _NEVER_LONGER:
                continue
            mentions = [
                worth + _as_subject(sentence, found)
                for naming, worth in namings
                if (found := naming.search(sentence))
            ]
            if mentions:
                score = max(mentions) + _as_sentence(sentence) + standing
                score += _AS_TITLE * (sentence == about.title)
                used = sum(bool(term.search(sentence)) for term in terms)
                score += _BY_EACH_TERM * min(used, _MOST_TERMS)
                words = set(_WORD.findall(sentence.lower()))
                yield _Candidate(sentence, document, score, words)


def _as_subject(sentence: str, name: re.Match[str]) -> float:
    nearness = max(0, 1 - name.start() / _LEAD_IN)
    rest = sentence[name.end() :]
    predicate = max(
        next((worth * part for cue, worth in _PREDICATES if re.match(f"{gap}(?:{cue})", rest)), 0)
        for gap, part in _BEFORE_PREDICATE
    )
    return _AS_SUBJECT * nearness + predicate * (0.4 + 0.6 * nearness)


def _as_sentence(sentence: str) -> float:
    misfit = max(_SHORTEST - len(sentence), len(sentence) - _LONGEST, 0) / 10
    is_whole = _ENDS_AS_SENTENCE.search(sentence) and not sentence[0].islower()
    cues = sum(worth for cue, worth in _CUES if re.search(cue, sentence))
    return cues + _ILL_FITTING * misfit + (0 if is_whole else _AS_FRAGMENT)
