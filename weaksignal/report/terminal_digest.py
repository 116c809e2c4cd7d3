"""A digest in the terminal."""

from weaksignal.model.digests import Digest
from weaksignal.report.console import say, text
from weaksignal.report.digest import outline
from weaksignal.report.digest_formats import details


def print_digest(digest: Digest) -> None:
    said = outline(digest)
    say(said.title, style="bold" if said.sections else "")
    for section in said.sections:
        say("", section.heading, style="bold underline")
        for item in section.items:
            say(text("  ") + text(item.lead, "bold") + text(f": {item.text}"))
            say(*(f"    {line}" for line in details(item)))
