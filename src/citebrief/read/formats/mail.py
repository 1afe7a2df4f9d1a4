"""Messages and mailboxes in the Internet's format. Each message and each attachment is a document."""

import email
import email.policy
import email.utils
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from email.message import EmailMessage
from itertools import pairwise

from citebrief.documents import Document, Place, Skipped
from citebrief.read import limits
from citebrief.read.clean import decode, one_line
from citebrief.read.dates import iso_date
from citebrief.read.formats.messages.flowed import unflowed
from citebrief.read.formats.messages.message import Attachment, Body, Message, documents
from citebrief.read.model import CUT_SHORT, Content, Found, UnreadableError
from citebrief.read.readers import read_content

SEPARATOR = re.compile(rb"^From [^\n]*\n(?=[\w-]+:)", re.MULTILINE)


def read(content: Content) -> Found:
    """The messages and attachments in an .eml or .mbox file."""
    data = content.data.removeprefix(b"\xef\xbb\xbf").lstrip()
    if b"\n" not in data:  # the line ends of classic Mac OS
        data = data.replace(b"\r", b"\n")
    if content.suffix == ".eml":
        yield from _message(content, data)
        return
    cuts = [(match.start(), match.end()) for match in SEPARATOR.finditer(data)]
    if not cuts or cuts[0][0]:
        cuts.insert(0, (0, 0))
    for number, ((_, start), (end, _)) in enumerate(pairwise([*cuts, (len(data), 0)]), 1):
        message_id = f"{content.id}#{number}"
        unescaped = re.sub(rb"\n>(>*From )", rb"\n\1", data[start:end])
        for item in read_content(replace(content, id=message_id, suffix=".eml", data=unescaped)):
            if isinstance(item, Document) and item.id == message_id:
                item = replace(item, places=(Place(0, f"message {number}"),))
            yield item
        limits.note_progress()


def header_text(value: str) -> str:
    """A header as text. Addresses are not parsed, since a malformed one must not cost the message."""
    return one_line(str(email.policy.default.header_factory("subject", one_line(value))))


def _message(content: Content, data: bytes) -> Found:
    parsed = email.message_from_bytes(data, policy=email.policy.default)
    if parsed.get_content_type() == "multipart/encrypted":
        raise UnreadableError("an encrypted message: save a decrypted copy")
    headers = {name: _header(parsed, name) for name in ("from", "to", "cc")}
    date, parts = _header(parsed, "date"), list(_leaves(parsed))
    message = Message(
        _header(parsed, "subject"),
        headers | {"date": iso_date(date)},
        _sent(date),
        "In-Reply-To" in parsed,
        [_body(part) for part in parts if _is_body(part)],
        [_attachment(part) for part in parts if not _is_body(part)],
    )
    yield from documents(message, content)
    if any(type(defect).__name__ == "CloseBoundaryNotFoundDefect" for defect in parsed.defects):
        yield Skipped(content.id, CUT_SHORT)


def _header(message: EmailMessage, name: str) -> str:
    value = next((value for key, value in message.raw_items() if key.lower() == name), "")
    return header_text(value if value.isascii() else decode(value.encode(errors="surrogateescape")))


def _sent(date: str) -> datetime | None:
    try:
        return email.utils.parsedate_to_datetime(date)
    except ValueError, OverflowError:
        return None


def _leaves(part: EmailMessage) -> Iterator[EmailMessage]:
    """The parts that hold content. Of alternatives, the last is the fullest."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    children = [child for child in part.iter_parts() if isinstance(child, EmailMessage)]
    if part.get_content_subtype() == "alternative":
        readable = [child for child in children if child.is_multipart() or (_is_body(child) and _bytes(child).strip())]
        children = readable[-1:] or children
    for child in children:
        yield from _leaves(child)


def _is_body(part: EmailMessage) -> bool:
    is_text = part.get_content_type() in ("text/plain", "text/html") or part.get_content_maintype() == "multipart"
    return is_text and not part.is_attachment() and not part.get_filename()


def _bytes(part: EmailMessage) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _body(part: EmailMessage) -> Body:
    text = decode(_bytes(part), part.get_content_charset("ascii"))
    if str(part.get_param("format")).lower() == "flowed":
        text = unflowed(text, deletes_space=str(part.get_param("delsp")).lower() == "yes")
    return Body(text, part.get_content_subtype() == "html")


def _attachment(part: EmailMessage) -> Attachment:
    name, media_type = part.get_filename() or "", part.get_content_type()
    if media_type == "message/rfc822":
        inner = next(part.iter_parts()).as_bytes(policy=email.policy.default.clone(refold_source="none"))
        return Attachment(f"{(name or 'message').removesuffix('.eml')}.eml", media_type, inner)
    data, charset = _bytes(part), part.get_content_charset("")
    if media_type.startswith("text/") and charset not in (
        "",
        "us-ascii",
        "utf-8",
    ):  # its reader will not see the header
        data = decode(data, charset).encode(errors="replace")
    return Attachment(name, media_type, data, "Content-ID" in part and not part.is_attachment())
