"""Crawled text made safe to place in a line of any format."""

import re
from pathlib import PurePath
from urllib.parse import quote

from weaksignal.model.documents import Reference

# Escape sequences could rewrite the screen, and direction marks could disguise a link.
UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# A longer address would crowd a chat message.
_LINK_CHARACTERS = 500


def one_line(text: str) -> str:
    return " ".join(UNSAFE.sub(" ", text).split())


def title_of(about: Reference) -> str:
    """A page travels, so it names a file without the folders that it lay in."""
    return about.title or about.link or (PurePath(about.file).name if about.file else about.id)


def link_of(about: Reference) -> str | None:
    """Without a sign that could end a link in Markdown or Slack, or start a mention."""
    link = about.link and quote(about.link, safe="%/:=&?~#+$,;-._", errors="replace")
    return link if link and len(link) <= _LINK_CHARACTERS else None
