"""The ideas that were mined for a problem."""

from collections.abc import Sequence
from typing import Any

from pydantic import model_validator

from weaksignal.model.documents import Reference
from weaksignal.model.indexing import Indexed
from weaksignal.model.record import Record


class IdeaParts(Record):
    balance: float
    known: float
    new: float
    signal_words: float


class Idea(Record):
    """One approach to a problem, in the words of its best source."""

    name: str = ""  # what is new in it; the paper's method gives none
    score: float  # what ideas are ranked by
    measure: float  # the paper's idea measure
    parts: IdeaParts  # of the measure
    text: str
    document: str
    reference: Reference
    known: list[str]
    new: list[str]
    glosses: dict[str, str]
    answers: str  # the sentences of the problem
    sources: int
    repeats: list[str]  # other documents that state it
    others: list["Idea"] = []  # the same approach in their words
    other_field: bool = False
    # Filled when it is read from a study.
    problem: int | None = None
    signals: list[str] = []  # those that it is about
    emerging: list[str] = []  # the shortlisted signals that it or one of the others is about

    @model_validator(mode="before")
    @classmethod
    def _with_measure(cls, values: Any) -> Any:
        """In format 1 the score was the measure."""
        return {"measure": values.get("score")} | values if isinstance(values, dict) else values

    @property
    def marks(self) -> list[str]:
        emerging = [f"emerging signal {signal}" for signal in self.emerging]
        return ["another field", *emerging] if self.other_field else emerging

    def joined_by(self, others: Sequence["Idea"]) -> "Idea":
        """This idea, as the entry for others that take the same approach."""
        stated = [self, *others]
        return self.model_copy(
            update={
                "others": list(others),
                "repeats": list(dict.fromkeys(idea.document for idea in stated))[1:],
                "sources": len({idea.reference.source or idea.document for idea in stated}),
            }
        )


class Mined(Record):
    problem: str
    number: int | None = None  # of the problem, if the study keeps it
    documents: int
    ideas: list[Idea]
    notes: list[str]
    indexed: Indexed | None = None  # of the sources that were given for this alone
