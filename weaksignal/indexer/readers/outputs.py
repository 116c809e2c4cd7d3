"""Recognise what weaksignal has written, even when it has been renamed or edited."""

from collections.abc import Iterable
from typing import Any

from weaksignal.decoding import Unreadable
from weaksignal.writing import DIGEST_MARK

REASON = "our own output"
DETAIL = "results are not read back as documents"

# What only an export, a glossary, a digest and Kibana's objects have among their fields.
_MARKS = (
    {"signal_id", "signal_name", "signal_class"},
    {"language", "word", "translation", "documents", "corrected"},
    {"entered", "crossed", "moved", "novel", "silent"},
    {"type", "attributes", "references", "typeMigrationVersion"},
)


def is_output_table(names: Iterable[str]) -> bool:
    present = set(names)
    return any(marks <= present for marks in _MARKS)


def refuse_digest(markdown: str) -> None:
    if DIGEST_MARK in markdown.partition("\n")[0]:
        raise Unreadable(REASON, DETAIL)


def refuse_report(tree: Any) -> None:
    if tree.xpath('//meta[@name="generator"][@content="weaksignal"]'):
        raise Unreadable(REASON, DETAIL)
