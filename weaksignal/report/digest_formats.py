"""A digest as plain text, Markdown, HTML and JSON."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from weaksignal.errors import SettingsError
from weaksignal.model.digests import Digest
from weaksignal.report.digest import Item, Outline, outline
from weaksignal.writing import DIGEST_MARK

# What could start emphasis, code, a link, a tag, an entity, a formula or a table inside a line.
_MARKDOWN = re.compile(r"[\\`*_\[\]<>~|$]|&(?=#?\w+;)")
# And what could start a heading or a list at its beginning.
_MARKDOWN_BLOCK = re.compile(r"^(\d*)([#+\-=.)])")


def as_text(digest: Digest) -> str:
    said = outline(digest)
    lines = [said.title]
    for section in said.sections:
        lines += ["", section.heading]
        for item in section.items:
            lines += [f"  {item.lead}: {item.text}", *(f"    {line}" for line in details(item))]
    return "\n".join(lines) + "\n"


def details(item: Item) -> Iterator[str]:
    if item.written:
        yield item.written
    if item.quotation:
        yield f"“{item.quotation}”"
        yield " ".join(filter(None, [item.citation, item.link]))


def as_markdown(digest: Digest) -> str:
    return markdown_of(outline(digest), escaped, level=1).replace("\n", f" {DIGEST_MARK}\n", 1)


def escaped(text: str) -> str:
    return _MARKDOWN_BLOCK.sub(r"\1\\\2", _MARKDOWN.sub(r"\\\g<0>", text))


def markdown_of(said: Outline, escape: Callable[[str], str], level: int) -> str:
    """`level` is that of the title's heading."""
    marks = "#" * level
    lines = [f"{marks} {escape(said.title)}" if said.sections else escape(said.title)]
    for section in said.sections:
        lines.append(f"\n{marks}# {section.heading}\n")
        lines += [markdown_item(item, escape) for item in section.items]
    return "\n".join(lines) + "\n"


def markdown_item(item: Item, escape: Callable[[str], str]) -> str:
    lines = [f"- **{escape(item.lead)}**: {escape(item.text)}"]
    if item.written:
        lines.append(f"  *{escape(item.written)}*")
    if item.quotation:
        citation = f"[{escape(item.citation)}]({item.link})" if item.link else escape(item.citation)
        lines.append(f"  > “{escape(item.quotation)}” {citation}")
    return "\n".join(lines)


def as_html(digest: Digest) -> str:
    from weaksignal.report.pages import environment

    return environment().get_template("digest.html").render(said=outline(digest))


def as_json(digest: Digest) -> str:
    return digest.model_dump_json(indent=1) + "\n"


_BY_SUFFIX = {".md": as_markdown, ".html": as_html, ".htm": as_html, ".json": as_json}


def format_for(path: Path) -> Callable[[Digest], str]:
    if path.suffix.lower() not in _BY_SUFFIX:
        raise SettingsError(f"Cannot write {path}. End its name with .md, .html or .json.")
    return _BY_SUFFIX[path.suffix.lower()]
