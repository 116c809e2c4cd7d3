"""Remove what publishers add to a text: their notices, and the list of references."""

import re

_YEAR = r"(?:19|20)\d\d\b"
_CLAIM = (
    rf"(?:(?:Crown )?(?:Copyright|COPYRIGHT):? ?(?:©|\([cC]\))? ?{_YEAR}"
    rf"|(?:Crown )?Copyright:? ?(?:©|\([cC]\))|©|\([cC]\) ?{_YEAR},? (?=[A-Z]|by ))"
)
# Only whole sentences at the end of a paragraph, so that a text about copyright keeps its words.
_CLOSING = re.compile(
    rf"(?:(?:(?<=[.!?)\]\"”])|^) *+(?:{_CLAIM}|This article is protected by copyright"
    rf"|All [Rr]ights [Rr]eserved|Published by Elsevier)| ©(?= ?{_YEAR}))"
    r"(?:.{0,300}|(?=.{0,300}(?:Creative Commons|[Ll]icen[cs]e)).{0,800})$"
    r"| ?\(ABSTRACT TRUNCATED[^()]{0,20}\)| ?\[References: \d+\]"
    r"| ?\[(?:ABSTRACT FROM \w+|PUBLICATION ABSTRACT)\](?:\s*Copyright of .*)?"
    r"| ?Copyright of .{1,200} is the property of .*"
    r"| ?\((?:APA )?Psyc(?:Info|INFO) Database Record.{0,80}$",
    re.M,
)
_OPENING = re.compile(
    rf"^{_CLAIM}.{{0,150}}?(?:[Rr]eserved\.|Ltd\.?|Inc\.|B\.V\.|IEEE\.|Society\.|Authors?\.|\(s\)\.)"
    r"(?: All [Rr]ights [Rr]eserved\.)? ?(?=[A-Z].{200})",
    re.M,
)
# Looking for these is many times faster than the patterns, and few texts have one.
_BRACKETED = r"(?:[cC]\) ?[12]|ABSTRACT |PUBLICATION A|References: |(?:APA )?PsycI)"
# One pattern for both brackets would be several times slower.
_ROUND_HINT, _SQUARE_HINT = re.compile(rf"\({_BRACKETED}"), re.compile(rf"\[{_BRACKETED}")
_HINTS = ("©", "opyright", "COPYRIGHT", "ghts reserved", "ghts Reserved", "by Elsevier")

_REFERENCES = re.compile(
    r"^([ \t]*(?:[\dIVX]{1,4}\.? +)?(?:references(?: and notes| cited)?|bibliograph(?:y|ie)"
    r"|literature cited|works cited|literatur(?:verzeichnis|a)?|quellenverzeichnis|références"
    r"|referencias|referências|bibliograf[ií][ae]):?[ \t\r]*)$",
    re.I | re.M,
)
_NEXT_PART = re.compile(r"(?:appendi|annex|anhang|chapter|kapitel|supplement)\w*\b.{0,60}", re.I)
_CITED = re.compile(r"\b(?:1[89]|20)\d\d[a-z]?(?:[).,;:]|\s*$)|doi\.org|\bdoi:", re.I)
# No entry of a reference list runs longer than this without a year or a DOI.
_ENTRY_CHARACTERS = 700


def without_notices(text: str) -> str:
    has_hint = any(map(text.__contains__, _HINTS))
    if not (has_hint or _ROUND_HINT.search(text) or _SQUARE_HINT.search(text)):
        return text
    return _CLOSING.sub("", _OPENING.sub("", text))


def without_references(text: str) -> str:
    """What follows a list, such as an appendix or the next chapter, stays."""
    first, *parts = _REFERENCES.split(text)
    return "".join([first, *map(_after_list, parts[::2], parts[1::2])])


def _after_list(heading: str, text: str) -> str:
    lines = text.splitlines(keepends=True)
    end = entries = gap = 0
    for number, line in enumerate(lines, 1):
        gap += len(line)
        if gap > _ENTRY_CHARACTERS or _NEXT_PART.fullmatch(line.strip()):
            break
        if _CITED.search(line):
            end, entries, gap = number, entries + 1, 0
    if entries < 2:  # a table of contents, or a heading of another meaning
        return heading + text
    # The last entry may go on after its year.
    for line in lines[end : end + 3]:
        is_whole = lines[end - 1].rstrip().endswith(".") and not line[:1].islower()
        if not line.strip() or _NEXT_PART.fullmatch(line.strip()):
            break
        if is_whole and "".join(lines[end + 3 :]).strip():
            break
        end += 1
    return "\n" + "".join(lines[end:])
