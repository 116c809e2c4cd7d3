"""Which parts of a language model's answer can be kept: plain text that rests on the evidence."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from weaksignal.model.scripts import UNSPACED
from weaksignal.model.written import Claim, Quotation, SuggestedVerdict
from weaksignal.report.plain import one_line
from weaksignal.study.questions import SENTENCES, Question, shown

# A longer text is no name, or no sentence.
_NAME_CHARACTERS, _CLAIM_CHARACTERS = 80, 400
# A claim rests on its evidence only if this part of its terms are there. Others may be paraphrase.
_FOUND_PART = 1 / 3
_WORD, _NUMBER = re.compile(r"[^\W\d_]+"), re.compile(r"\d+(?:[.,]\d+)*")
_LINK_OR_TAG = re.compile(r"://|www\.|\]\(|</?[a-z!@#]|\w@\w", re.IGNORECASE)
_MARKUP = re.compile(r"[*`]|^#+ |\s*\[\d+(?:, ?\d+)*\]")

Stemmer = Callable[[Sequence[str], str], list[str | None]]


class _Cited(BaseModel):
    text: str
    evidence: list[int] = []


class _Judged(_Cited):
    statement: int
    verdict: Literal["supports", "contradicts", "neither"]


class _Answer(BaseModel):
    name: str
    summary: list[Any]
    verdicts: list[Any] = []


@dataclass(frozen=True)
class Usable:
    name: str
    summary: list[Claim]
    verdicts: list[SuggestedVerdict]
    dropped: int  # claims that cite no evidence, or are not borne out by what they cite


def usable(question: Question, answer: str, stems: Stemmer) -> Usable | None:
    """None if it is not the JSON that was asked for. Reasoning or a fence may surround that."""
    answer = answer.rpartition("</think>")[2]
    try:
        parsed = _Answer.model_validate_json(answer[answer.find("{") : answer.rfind("}") + 1])
    except ValidationError:
        return None
    checker = _Checker(question, stems)
    claims = [*map(checker.claim, parsed.summary)]
    verdicts = [checker.verdict(item) for item in parsed.verdicts if not _is_undecided(item)]
    summary = list({claim.text: claim for claim in claims if claim}.values())[:SENTENCES]
    by_statement = {each.statement: each for each in reversed(verdicts) if each}
    dropped = sum(each is None for each in (*claims, *verdicts))
    kept = [by_statement[number] for number in sorted(by_statement)]
    return Usable(checker.name(parsed.name), summary, kept, dropped)


class _Checker:
    def __init__(self, question: Question, stems: Stemmer) -> None:
        self._question, self._stems = question, stems

    def name(self, text: str) -> str:
        name, question = _plain(text, _NAME_CHARACTERS).strip('."“”'), self._question
        known = " ".join([*question.terms, _all_shown(question.quotations)])
        is_sound = _numbers(name) <= _numbers(known) and self._terms(name) & self._terms(known)
        return name if is_sound else ""

    def claim(self, item: Any) -> Claim | None:
        try:
            return self._checked(_Cited.model_validate(item))
        except ValidationError:
            return None

    def verdict(self, item: Any) -> SuggestedVerdict | None:
        try:
            judged = _Judged.model_validate(item)
        except ValidationError:
            return None
        statement = self._question.statements.get(judged.statement)
        if not statement or not (claim := self._checked(judged, statement)):
            return None
        return SuggestedVerdict.model_validate(dict(judged) | dict(claim))

    def _checked(self, cited: _Cited, statement: str = "") -> Claim | None:
        numbered = dict(enumerate(self._question.quotations, 1))
        cites = [numbered[number] for number in dict.fromkeys(cited.evidence) if number in numbered]
        text = _plain(cited.text, _CLAIM_CHARACTERS)
        is_sound = cites and self._rests_on(text, cites, statement)
        return Claim(text=text, cites=cites) if is_sound else None

    def _rests_on(self, text: str, cites: Sequence[Quotation], statement: str) -> bool:
        """Its numbers must be there, and enough of its terms, unless they are translations."""
        evidence = _all_shown(cites)
        if not text or not _numbers(text) <= _numbers(f"{evidence} {statement}"):
            return False
        if any(each.document.read_as != self._question.language for each in cites):
            return True
        # A reason that only repeats the statement is none.
        terms = self._terms(text) - self._terms(statement)
        return bool(terms) and len(terms & self._terms(evidence)) >= _FOUND_PART * len(terms)

    def _terms(self, text: str) -> set[str]:
        words = [term for word in _WORD.findall(text) for term in _pieces(word)]
        return set(filter(None, self._stems(words, self._question.language)))


def _all_shown(quotations: Sequence[Quotation]) -> str:
    return " ".join(part for each in quotations for part in shown(each).values())


def _pieces(word: str) -> list[str]:
    """A script without spaces is compared by pairs of characters."""
    is_unspaced = len(word) > 2 and re.search(f"[{UNSPACED}]", word)
    return [word[start : start + 2] for start in range(len(word) - 1)] if is_unspaced else [word]


def _is_undecided(item: Any) -> bool:
    return isinstance(item, dict) and item.get("verdict") == "neither"


def _plain(text: str, longest: int) -> str:
    """Empty if it cannot be plain text."""
    text = _MARKUP.sub("", one_line(text)) if len(text) <= longest else ""
    return "" if _LINK_OR_TAG.search(text) else text.strip()


def _numbers(text: str) -> set[str]:
    return {re.sub(r"\D", "", number).lstrip("0") for number in _NUMBER.findall(text)}
