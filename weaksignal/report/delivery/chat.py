"""A digest as one message for Slack, Teams, Discord or Mattermost."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from html import escape
from json import dumps
from typing import Any

from weaksignal.model.digests import Digest
from weaksignal.report.digest import Item, Outline, Section, outline
from weaksignal.report.digest_formats import escaped, markdown_item, markdown_of
from weaksignal.settings import WebhookFormat

Payload = dict[str, Any]

# "@" starts a mention in Mattermost and Discord, and "<" one in those and in Slack and Teams.
# Mattermost cannot be told to ignore them, and reads "<" before it reads a backslash.
_NO_MENTIONS = str.maketrans({"@": "@\u200b", "<": "＜", ">": "＞"})
# Discord's limits for one embed, and for all of a message's.
_EMBED_CHARACTERS, _EMBEDS_CHARACTERS = 4096, 6000
# Teams takes 28 KB with its own wrapping, and Mattermost cuts a post at 16,383 characters.
_CARD_BYTES, _POST_CHARACTERS = 24_000, 16_000
_CUT_SHORT = Section("More", [Item("This message is full", "`weaksignal digest --last` has all.")])


def payload(digest: Digest, kind: WebhookFormat) -> Payload:
    """One message, which arrives whole or not at all. A long digest loses quotations first."""
    build, fits = _FORMATS[kind]
    message = next(filter(fits, map(build, _ever_shorter(outline(digest)))))
    return message | {"digest": digest.model_dump(mode="json")} if kind == "json" else message


def _ever_shorter(said: Outline) -> Iterator[Outline]:
    sections = [Section(section.heading, list(section.items)) for section in said.sections]
    yield said
    for section in reversed(sections):
        for place, item in reversed(list(enumerate(section.items))):
            section.items[place] = Item(item.lead, item.text)
            yield replace(said, sections=[*sections, _CUT_SHORT])
    while sections:
        max(sections, key=lambda section: len(section.items)).items.pop()
        sections = [section for section in sections if section.items]
        yield replace(said, sections=[*sections, _CUT_SHORT])


def _plain(text: str) -> str:
    return text.translate(_NO_MENTIONS)


def _marked_down(text: str) -> str:
    return escaped(_plain(text))


def _mattermost(said: Outline) -> Payload:
    return {"text": markdown_of(said, _marked_down, level=4)}


def _discord(said: Outline) -> Payload:
    embeds = [
        {
            "title": section.heading,
            "description": "\n".join(markdown_item(item, _marked_down) for item in section.items),
        }
        for section in said.sections
    ]
    content = _marked_down(said.title)
    return {"content": content, "embeds": embeds, "allowed_mentions": {"parse": []}}


def _fits_discord(message: Payload) -> bool:
    """Counted in UTF-16, which is never fewer than its characters."""
    sizes = [len("".join(e.values()).encode("utf-16-le")) // 2 for e in message["embeds"]]
    return max(sizes, default=0) <= _EMBED_CHARACTERS and sum(sizes) <= _EMBEDS_CHARACTERS


def _slack(said: Outline) -> Payload:
    """In rich text, since Slack's own markup has no way to escape a star."""

    def text(words: str, **style: bool) -> Payload:
        return {"type": "text", "text": _plain(words)} | ({"style": style} if style else {})

    def parts(item: Item) -> Iterator[Payload]:
        line = [text(item.lead, bold=True), text(f": {item.text}")]
        line += [text(f"\n{item.written}", italic=True)] if item.written else []
        yield {"type": "rich_text_section", "elements": line}
        if item.quotation:
            citation = text(item.citation) | (
                {"type": "link", "url": item.link} if item.link else {}
            )
            yield {"type": "rich_text_quote", "elements": [text(f"“{item.quotation}” "), citation]}

    title = {"type": "rich_text_section", "elements": [text(said.title)]}
    blocks: list[Payload] = [{"type": "rich_text", "elements": [title]}]
    for section in said.sections:
        blocks += [
            {"type": "header", "text": {"type": "plain_text", "text": section.heading}},
            {"type": "rich_text", "elements": [p for item in section.items for p in parts(item)]},
        ]
    notice = escape(_plain(said.subject), quote=False)
    return {"text": notice, "blocks": blocks, "unfurl_links": False, "unfurl_media": False}


def _teams(said: Outline) -> Payload:
    """An Adaptive Card of text runs, which unlike its text blocks are never read as Markdown."""

    def run(words: str, **more: Any) -> Payload:
        return {"type": "TextRun", "text": _plain(words), **more}

    def block(*runs: Payload, spacing: str = "none") -> Payload:
        return {"type": "RichTextBlock", "inlines": runs, "spacing": spacing}

    body = [block(run(said.title, weight="bolder"))]
    for section in said.sections:
        body.append(block(run(section.heading, weight="bolder", size="medium"), spacing="large"))
        for item in section.items:
            body.append(
                block(run(item.lead, weight="bolder"), run(f": {item.text}"), spacing="small")
            )
            if item.written:
                body.append(block(run(item.written, italic=True)))
            if item.quotation:
                opens = {"selectAction": {"type": "Action.OpenUrl", "url": item.link}}
                citation = run(item.citation, **(opens if item.link else {}))
                body.append(block(run(f"“{item.quotation}” ", isSubtle=True), citation))
    card = {
        "$schema": "http://adaptivecards.io/schemas/adaptive-card.json",
        "type": "AdaptiveCard",
        "version": "1.2",
        "body": body,
    }
    kind = "application/vnd.microsoft.card.adaptive"
    attachment = {"contentType": kind, "contentUrl": None, "content": card}
    return {"type": "message", "attachments": [attachment]}


def _fits_card(message: Payload) -> bool:
    return len(dumps(message, ensure_ascii=False).encode()) <= _CARD_BYTES


_FORMATS: dict[WebhookFormat, tuple[Callable[[Outline], Payload], Callable[[Payload], bool]]] = {
    "slack": (_slack, _fits_card),
    "teams": (_teams, _fits_card),
    "discord": (_discord, _fits_discord),
    "mattermost": (_mattermost, lambda message: len(message["text"]) <= _POST_CHARACTERS),
    "json": (_mattermost, lambda _: True),
}
