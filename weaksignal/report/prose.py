"""The sentences that a briefing writes for itself: title, summary, reasons, changes and limits."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from weaksignal.model.briefing import Briefing, Since
from weaksignal.model.periods import ends_of
from weaksignal.model.records import Pattern, Run, SignalClass
from weaksignal.report.entries import Entry, Statement
from weaksignal.report.wording import counted, language, listed, percent, present_share, span

# From so many signals inside one theme, that theme is where things move.
_CLUSTER = 3
_FINDINGS = {
    "new": ("is new", "are new"),
    "growing": ("is growing", "are growing"),
    "tentative": ("is an early sign that could be chance", "are early signs that could be chance"),
}
_CHANGES = {
    "appeared": "Newly found",
    "split": "Newly found",
    "rising": "Begun to rise",
    "larger": "Larger",
    "smaller": "Smaller",
    "merged": "Now part of another signal",
    "disappeared": "No longer found",
}
# The reasons that do not explain themselves.
LEFT_OUT = {
    "reprint": "a copy of another document",
    "no terms": "no usable words",
    "not relevant to the hypothesis": "not relevant to the statements",
}
# Advice to the analyst: a command, an option, a setting or a variable of the method.
_FOR_THE_ANALYST = re.compile(r"`|--\w|\b[a-z]+[._][a-z_]{2,}\b|\bk\b")


@dataclass(frozen=True)
class News:
    signal: str
    name: str
    detail: str


def title(briefing: Briefing) -> str:
    run = briefing.run
    return briefing.outline.title or f"{count(run)} in {counted(run.documents, 'document')}"


def count(run: Run) -> str:
    """The one count of a briefing: that of the shortlist."""
    noun = "rising signal" if run.looks_ahead else "weak signal"
    return counted(len(run.shortlist), noun) if run.shortlist else f"No {noun}s"


def summary(
    briefing: Briefing, entries: Mapping[str, Entry], statements: Sequence[Statement]
) -> list[str]:
    """The sentences of the conclusion, for an analyst who has written none."""
    run = briefing.run
    sentences = [
        _finding(run),
        _cluster(run, entries),
        _leader(briefing, entries),
        _standing(statements),
    ]
    if briefing.since and (news := changes(briefing.since, entries)):
        found = len(news.get(_CHANGES["appeared"], ()))
        changed = counted(sum(map(len, news.values())), "signal has", "signals have")
        newly = f", and {found:,} of them {'is' if found == 1 else 'are'} newly found" * bool(found)
        sentences.append(f"Since the last analysis, {changed} changed{newly}.")
    return list(filter(None, sentences))


def _finding(run: Run) -> str:
    signals, sizes = run.shortlisted, size_names(run)
    subjects = counted(len(signals), "subject is", "subjects are") if signals else "No subject is"
    if not run.looks_ahead:
        found = f"{subjects} distinct and yet small, at {sizes['weak']} of the documents."
        if more := sum(signal.id not in run.shortlist for signal in run.of_class("weak")):
            found += f" The appendix has {more:,} more of that size, which rank lower."
        return found + " Without enough dates, no trend can be told." * (not run.compared)
    if not signals:
        return "No small subject has risen by more than chance would explain."
    statuses = Counter(str(signal.status) for signal in signals)
    kinds = [
        f"{number:,} {forms[number > 1]}"
        for status, forms in _FINDINGS.items()
        if (number := statuses[status])
    ]
    if len(signals) == 1:
        return f"One subject is on the way up, and it {kinds[0].removeprefix('1 ')}."
    return f"{subjects} on the way up: {listed(kinds)}."


def _leader(briefing: Briefing, entries: Mapping[str, Entry]) -> str:
    if not briefing.top:
        return ""
    first = entries[briefing.top[0]].signal
    is_put_first = briefing.outline.signals or briefing.top[:1] != briefing.run.shortlist[:1]
    lead = (
        f"The analyst puts “{first.name}” first" if is_put_first else f"“{first.name}” ranks first"
    )
    latest = "latest " * (first.share_now is not None)
    return f"{lead}. It is in {percent(present_share(first))} of the {latest}documents."


def _cluster(run: Run, entries: Mapping[str, Entry]) -> str:
    parents = Counter(signal.parent for signal in run.shortlisted if signal.parent in entries)
    for parent, number in parents.most_common(1):
        if parent and number >= _CLUSTER:
            name = entries[parent].signal.name
            return f"The wider theme “{name}” holds {number} of the {len(run.shortlist)}."
    return ""


def _standing(statements: Sequence[Statement]) -> str:
    if not statements:
        return ""
    kinds = Counter((bool(s.supporting), bool(s.contradicting)) for s in statements)
    if kinds[False, False] == len(statements):
        return "The analyst has not yet judged the statements that were tested."
    wordings = {
        (True, False): ("is supported", "are supported"),
        (False, True): ("is contradicted", "are contradicted"),
        (True, True): ("has signals on both sides", "have signals on both sides"),
        (False, False): ("is still open", "are still open"),
    }
    parts = [f"{kinds[k]} {forms[kinds[k] > 1]}" for k, forms in wordings.items() if kinds[k]]
    if len(statements) == 1:
        return f"In the analyst's judgement, the statement that was tested {parts[0][2:]}."
    return f"The analyst has judged the {len(statements)} statements tested: {listed(parts)}."


def why(entry: Entry) -> str:
    """Its counts, in a sentence."""
    signal, compared = entry.signal, entry.run.compared
    sources = re.search(r"from (?:at least )?[\d,]+ sources?$", signal.reason)
    by = f" {sources[0]}" if sources else ""
    if not (compared and signal.history and signal.share_now is not None):
        documents = counted(len(signal.documents), "document")
        return f"{documents}{by} on this subject ({percent(signal.share)} of all)."
    now, before = (_documents_in(signal, window) for window in (compared.now, compared.before))
    shares = signal.share_now, before / compared.before_documents
    latest = f"{counted(now, 'document')}{by} in {span(compared.now)} ({percent(shares[0])} of all)"
    if not now:
        latest = f"No document in {span(compared.now)}"
    if not before:
        return f"{latest}, {'after' if now else 'and'} none in {span(compared.before)}."
    is_up = signal.status in _FINDINGS and shares[0] > shares[1]
    turn = "up from" if is_up else "down from" if signal.status in ("fading", "gone") else "against"
    return f"{latest}, {turn} {percent(shares[1])} in {span(compared.before)}."


def _documents_in(signal: Pattern, window: str) -> int:
    first, last = ends_of(window)
    return sum(point.documents for point in signal.history if first <= point.period <= last)


def size_names(run: Run) -> dict[SignalClass, str]:
    """Each class as the shares that it stands for."""
    bands = run.settings["analysis"]
    weak, strong, known = (
        f"{100 * bands[f'{name}_from']:g}%" for name in ("weak", "strong", "known")
    )
    return {
        "faint": f"under {weak}",
        "weak": f"{weak} to {strong}",
        "strong": f"{strong} to {known}",
        "known": f"over {known}",
    }


def groups(run: Run, entries: Mapping[str, Entry]) -> dict[str, list[Entry]]:
    """The appendix's rows, under their headings."""
    headings = {
        "shortlist": f"The {count(run).removeprefix('1 ')}",
        "analyst": "Chosen or watched by the analyst",
        "theme": "The background: other themes, the largest first",
    }
    grouped: dict[str, list[Entry]] = {heading: [] for heading in headings.values()}
    for entry in entries.values():
        if outer := entries.get(entry.group):
            heading = f"Inside “{outer.signal.name}”, as shares of its documents"
            grouped.setdefault(heading, []).append(entry)
        elif entry.group in headings:
            grouped[headings[entry.group]].append(entry)
    return {heading: members for heading, members in grouped.items() if members}


def changes(since: Since, entries: Mapping[str, Entry]) -> dict[str, list[News]]:
    """Under plain headings, each in the briefing's order."""
    earlier = {signal.id: present_share(signal) for signal in since.earlier.patterns}
    order = {signal: place for place, signal in enumerate(entries)}
    grouped: dict[str, list[News]] = {heading: [] for heading in _CHANGES.values()}
    for change in sorted(since.changes, key=lambda change: order.get(change.signal, len(order))):
        kind, detail, entry = str(change.kind), "", entries.get(change.signal)
        if kind == "reclassified" and entry:
            was, now = earlier[change.signal], present_share(entry.signal)
            kind, detail = "larger" if now > was else "smaller", f"{percent(was)} to {percent(now)}"
        elif kind == "merged" and change.other and change.other in entries:
            detail = f"of {entries[change.other].signal.name}"
        if bool(entry) != (kind in ("merged", "disappeared")):
            grouped[_CHANGES.get(kind, _CHANGES["disappeared"])].append(
                News(change.signal, change.name, detail)
            )
    return {heading: news for heading, news in grouped.items() if news}


def limits(run: Run) -> list[str]:
    """The run's notes, without their advice to the analyst and their technical causes."""
    plain = []
    for note in run.notes:
        note = re.sub(r": (?!\d).*", ".", note, flags=re.DOTALL)
        kept = [s for s in re.split(r"(?<=\.) (?=[A-Z])", note) if not _FOR_THE_ANALYST.search(s)]
        note = " ".join(kept).replace("(s)", "s").replace("this run", "this analysis")
        plain.append(re.sub(r"(?<=\bin )[a-z]{2}\b|(?<=\binto )[a-z]{2}\b", _language, note))
    return list(filter(None, plain))


def _language(code: re.Match[str]) -> str:
    """Some codes, as in "in no trend", are English words too. No noun follows a real one."""
    is_code = re.match(r"[,.]|$| (?:are|were)\b", code.string[code.end() :])
    return language(code[0]) if is_code else code[0]
