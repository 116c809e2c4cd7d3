"""A digest in words, as plain parts that each format lays out and escapes in its own way."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from textwrap import shorten

from weaksignal.model.digests import Digest, Novelty, SignalNews
from weaksignal.model.written import Claim, Quotation
from weaksignal.report.plain import link_of, one_line, title_of
from weaksignal.report.wording import counted, date, listed

# So many signals that entered the shortlist are quoted, and so many sources named, on one screen.
_QUOTED, _SILENT = 5, 5
_QUOTATION_CHARACTERS, _TITLE_CHARACTERS, _CITED_CHARACTERS = 240, 120, 40
_NAMES_IN_SUBJECT = 3


@dataclass(frozen=True)
class Item:
    lead: str
    text: str = ""
    written: str = ""  # by a language model, and marked so
    quotation: str = ""
    citation: str = ""
    link: str | None = None


@dataclass(frozen=True)
class Section:
    heading: str
    items: list[Item]


@dataclass(frozen=True)
class Outline:
    """No part has a line break or a control character."""

    subject: str
    title: str  # all that a quiet digest says
    sections: list[Section]


def outline(digest: Digest) -> Outline:
    name = "" if digest.name == "main" else f" of {digest.name}"
    if digest.is_quiet:
        line = _quiet_line(digest, name)
        return Outline(line.rstrip("."), line, [])
    entered = [_item(news, has_entered=True) for news in digest.entered[:_QUOTED]]
    if others := digest.entered[_QUOTED:]:
        names = listed([f"{one_line(news.name)} ({news.signal})" for news in others])
        entered.append(Item("Also", f"{names}."))
    silent = [
        Item(one_line(each.source), f"{one_line(date(each.reason))}.") for each in digest.silent
    ]
    if more := silent[_SILENT:]:
        silent = [*silent[:_SILENT], Item("Also", f"{counted(len(more), 'other')}.")]
    sections = {
        "Stopped delivering": silent,
        "New on the shortlist" if digest.since else "On the shortlist": entered,
        "Watched topics": [*map(_item, digest.moved)],
        "Changed class": [*map(_item, digest.crossed)],
        "Worth reading": [*map(_item, digest.reading)],
        "Unlike anything before": [*map(_novel_item, digest.novel)],
    }
    heading = f"Digest {digest.number}{name}"
    return Outline(
        f"{heading}: {_headlines(digest)}",
        f"{heading}: {_documents(digest)}",
        [Section(heading, items) for heading, items in sections.items() if items],
    )


def _quiet_line(digest: Digest, name: str) -> str:
    if not digest.since:
        return f"Digest {digest.number}{name}: nothing stands out yet in {_documents(digest)}."
    if not digest.documents:
        return f"Nothing new since the digest{name} of {date(digest.since[:10])}."
    return f"Digest {digest.number}{name}: nothing stands out in {_documents(digest)}."


def _documents(digest: Digest) -> str:
    words = counted(digest.documents, "new document" if digest.since else "document")
    span = " to ".join(dict.fromkeys(date(day, short=True) for day in digest.dates or ()))
    return f"{words} ({span})" if span else words


def _headlines(digest: Digest) -> str:
    signals = [*digest.entered, *digest.moved, *digest.crossed, *digest.reading]
    names = [news.name for news in signals] + [_subject_of(group) for group in digest.novel]
    return one_line("; ".join(names[:_NAMES_IN_SUBJECT])) or "a source has stopped delivering"


def _item(news: SignalNews, *, has_entered: bool = False) -> Item:
    facts = [date(news.reason, short=True)]
    if news.class_before:
        facts.insert(0, f"from {news.class_before} to {news.signal_class}")
    elif news.direction:
        facts.insert(0, news.direction)
    elif has_entered and news.status == "tentative":
        facts.insert(0, "an early sign")
    if has_entered and news.noted_in:
        facts.append(f"first noted in digest {news.noted_in}")
    if news.statements:
        numbers = listed([*map(str, sorted(news.statements))])
        facts.append(f"bears on statement{'s' * (len(news.statements) > 1)} {numbers}")
    lead = f"{one_line(news.name)} ({news.signal})"
    return _quoting(lead, facts, news.quotation, _written(news))


def _novel_item(group: Novelty) -> Item:
    facts = counted(len(group.documents), "document")
    if group.sources > 1:
        facts += f" from {group.sources:,} sources"
    return _quoting(_subject_of(group), [facts], group.quotation)


def _subject_of(group: Novelty) -> str:
    """Its terms in the order of its quotation, with what a hyphen binds to them there."""
    found = {}
    for term in group.terms:
        use = re.search(rf"(\w+-)*\b{re.escape(term)}\b(-\w+)*", group.quotation.sentence, re.I)
        found[use[0] if use else term] = use.start() if use else len(group.quotation.sentence)
    return one_line(", ".join(sorted(found, key=found.__getitem__)))


def _written(news: SignalNews) -> str:
    if not news.written or not news.written.summary:
        return ""
    text = " ".join(f"{claim.text} [{_cited(claim)}]" for claim in news.written.summary)
    return one_line(f"Model-written ({news.written.model}): {text}")


def _cited(claim: Claim) -> str:
    abouts = (quotation.document for quotation in claim.cites)
    names = (a.source or a.site or _cut(title_of(a), _CITED_CHARACTERS) for a in abouts)
    return ", ".join(dict.fromkeys(names))


def _quoting(lead: str, facts: Sequence[str], quoted: Quotation | None, written: str = "") -> Item:
    text = f"{'; '.join(facts)}."
    if quoted is None:
        return Item(lead, text, written)
    about = quoted.document
    source = about.source or about.site
    title = about.title if about.title != quoted.sentence else None
    parts = [_cut(title or "", _TITLE_CHARACTERS), source, about.date and date(about.date, True)]
    if not (title or source or about.link):
        parts.insert(0, _cut(title_of(replace(about, title=None)), _TITLE_CHARACTERS))
    citation = one_line(", ".join(filter(None, parts))) or "source"
    sentence = _cut(quoted.sentence, _QUOTATION_CHARACTERS)
    return Item(lead, text, written, sentence, citation, link_of(about))


def _cut(text: str, length: int) -> str:
    """At a space, unless the script has none."""
    text = one_line(text)
    if len(text) <= length:
        return text
    cut = shorten(text, length, placeholder="…")
    return cut if len(cut) > length / 2 else f"{text[: length - 1]}…"
