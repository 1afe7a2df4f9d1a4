"""A message as documents: one for its body, and those of each attachment."""

import mimetypes
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import NamedTuple

from citebrief.documents import Document
from citebrief.read import limits, structure
from citebrief.read.clean import UniqueNames, clean, one_line
from citebrief.read.draft import Piece, document
from citebrief.read.formats import html, plain
from citebrief.read.formats.messages import attributions
from citebrief.read.formats.messages.attributions import Purpose
from citebrief.read.formats.messages.voices import QUOTE_MARK, Voice, by_voice
from citebrief.read.formats.web.blocks import Blocks
from citebrief.read.model import Content, Found, UnreadableError
from citebrief.read.readers import read_content, suffix_of

SIGNATURES = frozenset({"pgp-signature", "pkcs7-signature", "x-pkcs7-signature"})
LOGO_BYTES = 20_000


class Body(NamedTuple):
    text: str
    is_html: bool


class Attachment(NamedTuple):
    name: str
    media_type: str
    data: bytes | Message
    is_inline: bool = False


@dataclass(frozen=True)
class Message:
    """`headers` become metadata."""

    subject: str
    headers: Mapping[str, str]
    sent: datetime | None
    answers_another: bool
    bodies: Sequence[Body]
    attachments: Sequence[Attachment]


def documents(message: Message, content: Content) -> Found:
    """`content` gives the message's id and depth."""
    if content.depth > limits.MAIL_DEPTH:
        raise UnreadableError(f"attached more than {limits.MAIL_DEPTH} messages deep")
    sender = attributions.display_name(message.headers["from"])
    purpose = attributions.purpose(message.subject)
    purpose = "reply" if purpose == "new" and message.answers_another else purpose
    pieces: list[Piece] = []
    hides_text = False
    for body in message.bodies:
        if body.is_html:
            page = html.parse(body.text, Blocks(quote_mark=QUOTE_MARK))
            hides_text |= page.hides_text
            pieces += _html_pieces(page, sender, purpose)
        else:
            pieces += _plain_pieces(body.text, sender, purpose)
    metadata = {key: value for key, value in {**message.headers, **_times(message)}.items() if value}
    yield document(content.id, pieces or [Piece(message.subject, author=sender)], message.subject, metadata)
    if hides_text:
        yield html.hidden_text(content.id)
    for item in _attached(message.attachments, content):
        yield replace(item, metadata=metadata | dict(item.metadata)) if isinstance(item, Document) else item


def _times(message: Message) -> dict[str, str]:
    """The day is the sender's own. A time with no zone is taken as UTC."""
    if not message.sent:
        return {}
    sent = message.sent.replace(tzinfo=message.sent.tzinfo or UTC)
    return {"date": sent.date().isoformat(), "sent": sent.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")}


def _plain_pieces(text: str, sender: str | None, purpose: Purpose) -> Iterator[Piece]:
    for voice, lines in by_voice(list(map(Piece, clean(text).split("\n"))), sender, purpose, ">"):
        yield from _said_by(voice, plain.pieces("\n".join(line.text for line in lines), headings=False))


def _html_pieces(page: html.WebPage, sender: str | None, purpose: Purpose) -> Iterator[Piece]:
    for voice, pieces in by_voice(page.pieces, sender, purpose, QUOTE_MARK):
        unmarked = [piece._replace(text=piece.text.lstrip(QUOTE_MARK)) for piece in pieces if piece.text]
        yield from _said_by(voice, structure.recognise(unmarked, headings=False))


def _said_by(voice: Voice, pieces: list[Piece]) -> Iterator[Piece]:
    for piece in pieces:
        if voice.is_quote:
            yield Piece(piece.text, "quote", author=voice.author)
        else:
            yield piece._replace(kind="paragraph" if piece.kind == "turn" else piece.kind, author=voice.author)


def _attached(attachments: Sequence[Attachment], content: Content) -> Found:
    names = UniqueNames()
    for name, media_type, data, is_inline in attachments:
        is_logo = is_inline and media_type.startswith("image/") and isinstance(data, bytes) and len(data) < LOGO_BYTES
        if is_logo or media_type.partition("/")[2] in SIGNATURES:
            continue
        name = one_line(name)
        name = name if suffix_of(name) else (name or "attachment") + (mimetypes.guess_extension(media_type) or ".bin")
        inner = replace(content, id=f"{content.id}#{names.take(name)}", suffix=suffix_of(name), depth=content.depth + 1)
        yield from documents(data, inner) if isinstance(data, Message) else read_content(replace(inner, data=data))
