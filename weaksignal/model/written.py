"""What a language model has written of a signal. Whoever shows it says that a model wrote it."""

from typing import Literal

from weaksignal.model.documents import Reference
from weaksignal.model.record import Record


class Quotation(Record):
    sentence: str
    document: Reference


class Claim(Record):
    """One sentence of plain text, and the stored evidence that it cites."""

    text: str
    cites: list[Quotation]  # never empty


class SuggestedVerdict(Claim):
    """Its text gives the reason."""

    statement: int  # counted from 1
    verdict: Literal["supports", "contradicts"]


class Written(Record):
    model: str  # who said it
    created: str
    documents: list[str] = []  # those that it was shown sentences of
    name: str = ""  # a suggestion, which never replaces the signal's name
    summary: list[Claim] = []  # up to two sentences
    verdicts: list[SuggestedVerdict] = []  # only on statements that the analyst has not judged


class KeptWriting(Record):
    question: str  # a hash of all that was sent, so that the same is never asked twice
    statements: list[str]  # as they were numbered then
    written: Written


class Asked(Record):
    """What one `write` did. The lists hold signals' ids."""

    answered: list[str]
    cached: list[str]  # not asked again, since their evidence is the same
    unusable: list[str]  # the answer was not what was asked for
    dropped: int  # claims that did not rest on the evidence
    written: dict[str, Written] = {}  # by signal: all that there now is for those asked about
