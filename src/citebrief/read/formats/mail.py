"""Messages and mailboxes. Each message and each attachment is a document; quoted replies are left out."""

import email
import email.policy
import mimetypes
import re
from collections.abc import Iterator
from dataclasses import replace
from email.message import EmailMessage
from itertools import pairwise

from citebrief.documents import Document, Place, Skipped
from citebrief.read import limits
from citebrief.read.clean import UniqueNames, clean, decode, one_line
from citebrief.read.dates import iso_date
from citebrief.read.formats import html
from citebrief.read.formats.web.blocks import Blocks
from citebrief.read.model import CUT_SHORT, Content, Found, UnreadableError
from citebrief.read.readers import read_content, suffix_of
from citebrief.read.unconverted import document, paragraphs

SEPARATOR = re.compile(rb"^From [^\n]*\n(?=[\w-]+:)", re.MULTILINE)
FORWARD = re.compile(r"\s*(?:\[[^\]]*\]\s*)?(?:fwd?|wg|tr|rv|enc)\s*:", re.IGNORECASE)
REPLY = re.compile(r"\s*(?:\[[^\]]*\]\s*)?(?:re|aw|sv|antw|res)\s*:", re.IGNORECASE)
FORWARDED = re.compile(r"^\W{0,20}(?:begin )?forwarded message", re.IGNORECASE | re.MULTILINE)
ATTRIBUTION = re.compile(
    r"^(?:(?:On|Am|Le|El|Il|Em|Op) .{0,200}\n?)?"
    r".{0,200}\b(?:wrote|writes|schrieb.{0,100}|a écrit|escribió|ha scritto) ?: *\n\s*(?=>)",
    re.MULTILINE,
)
HISTORY = re.compile(
    r"^(?:-{2,20} ?Original Message|(?:From|Von|De) ?: .{1,300}\n\n?(?:Sent|Date|Gesendet|Envoyé|Enviado(?: el)?) ?: )",
    re.MULTILINE | re.IGNORECASE,
)
SIGNATURES = frozenset({"pgp-signature", "pkcs7-signature", "x-pkcs7-signature"})
LOGO_BYTES = 20_000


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


def _message(content: Content, data: bytes) -> Found:
    if content.depth > limits.MAIL_DEPTH:
        raise UnreadableError(f"attached more than {limits.MAIL_DEPTH} messages deep")
    message = email.message_from_bytes(data, policy=email.policy.default)
    if message.get_content_type() == "multipart/encrypted":
        raise UnreadableError("an encrypted message: save a decrypted copy")
    headers = {name: _header(message, name) for name in ("subject", "from", "to", "cc", "date")}
    subject, metadata = headers.pop("subject"), headers | {"date": iso_date(headers["date"])}
    is_reply = bool(REPLY.match(subject) or "In-Reply-To" in message)
    bodies, names = [], UniqueNames()
    attachments: list[Content] = []
    for part in _leaves(message):
        if _is_body(part):
            bodies.append(_text(part, is_reply))
        elif attached := _attachment(part):
            name = names.take(attached[0])
            attachments.append(Content(f"{content.id}#{name}", suffix_of(attached[0]), attached[1], content.columns))
    text = "\n\n".join(bodies)
    own = "" if FORWARD.match(subject) else _without_quotes(text)
    found = paragraphs(own if own.strip() else re.sub(r"(?m)^[> ]+", "", text))
    yield document(content.id, found or [subject], subject, metadata)
    for attachment in attachments:
        for item in read_content(replace(attachment, depth=content.depth + 1)):
            known = {key: value for key, value in metadata.items() if value}
            yield replace(item, metadata=known | dict(item.metadata)) if isinstance(item, Document) else item
    if any(type(defect).__name__ == "CloseBoundaryNotFoundDefect" for defect in message.defects):
        yield Skipped(content.id, CUT_SHORT)


def _header(message: EmailMessage, name: str) -> str:
    """A header as text. Addresses are not parsed, since a malformed one must not cost the message."""
    value = next((value for key, value in message.raw_items() if key.lower() == name), "")
    if not value.isascii():
        value = decode(value.encode(errors="surrogateescape"))
    return one_line(str(email.policy.default.header_factory("subject", one_line(value))))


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


def _text(part: EmailMessage, is_reply: bool) -> str:
    try:
        text = _bytes(part).decode(part.get_content_charset("ascii").replace("iso-8859-1", "cp1252"))
    except (LookupError, UnicodeError):  # mail often declares the wrong character set
        text = decode(_bytes(part))
    if part.get_content_subtype() == "html":
        quotes = is_reply or "gmail_quote" in text or 'type="cite"' in text
        text = "\n\n".join(piece.text for piece in html.parse(text, Blocks(quote_mark="> " if quotes else "")).pieces)
    return clean(text)


def _attachment(part: EmailMessage) -> tuple[str, bytes] | None:
    """The name and bytes of a part, unless it is a digital signature or a logo."""
    name, kind = one_line(part.get_filename() or ""), part.get_content_type()
    if kind == "message/rfc822":
        inner = next(part.iter_parts()).as_bytes(policy=email.policy.default.clone(refold_source="none"))
        return f"{(name or 'message').removesuffix('.eml')}.eml", inner
    data = _bytes(part)
    is_logo = kind.startswith("image/") and "Content-ID" in part and not part.is_attachment() and len(data) < LOGO_BYTES
    if is_logo or part.get_content_subtype() in SIGNATURES:
        return None
    return name if suffix_of(name) else (name or "attachment") + (mimetypes.guess_extension(kind) or ".bin"), data


def _without_quotes(text: str) -> str:
    """What the sender wrote or forwarded, without the earlier messages that the reply repeats."""
    forwarded = FORWARDED.search(text)
    history = HISTORY.search(text)
    if forwarded and not (history and history.start() < forwarded.start()) and not forwarded[0].startswith(">"):
        return _without_quotes(text[: forwarded.start()]) + re.sub(r"(?m)^[> ]+", "", text[forwarded.start() :])
    text = text[: history.start()] if history else text
    return re.sub(r"(?m)^ ?>(?![=\d]).*", "", ATTRIBUTION.sub("", text)) if ">" in text else text
