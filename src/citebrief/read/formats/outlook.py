"""Outlook's .msg files."""

from io import BytesIO

import oxmsg
from olefile import OleFileIO
from oxmsg.attachment import Attachment as StoredAttachment
from oxmsg.domain import constants
from oxmsg.storage import Storage, Stream

from citebrief.documents import Skipped
from citebrief.read.clean import decode
from citebrief.read.formats.mail import header_text
from citebrief.read.formats.messages.message import Attachment, Body, Message, documents
from citebrief.read.model import Content, Found, UnreadableError

PROPERTIES = "__properties_version1.0"
EMBEDDED_MESSAGE = "__substg1.0_3701000D"
RECIPIENT_TYPES = {"to": 1, "cc": 2}


def read(content: Content) -> Found:
    """The message and its attachments."""
    with OleFileIO(BytesIO(content.data)) as file:
        storage = Storage.from_ole(file)
    stored = oxmsg.Message(storage)
    if stored.message_class.lower() == "ipm.note.smime":
        raise UnreadableError("an encrypted or sealed message: save it as .eml, decrypted")
    message = _message(storage)
    yield from documents(message, content)
    if not message.bodies and stored.properties.binary_prop_value(constants.PID_RTF_COMPRESSED):
        yield Skipped(content.id, "its text is only in Outlook's rich text: save it as .eml or HTML")


def _message(storage: Storage) -> Message:
    stored = oxmsg.Message(storage)
    properties = stored.properties
    sender = stored.sender or properties.str_prop_value(constants.PID_SENDER_NAME) or ""
    headers = {"from": header_text(sender)} | {name: _recipients(stored, name) for name in RECIPIENT_TYPES}
    sent = stored.sent_date or properties.date_prop_value(constants.PID_MESSAGE_DELIVERY_TIME)
    answers_another = bool(properties.str_prop_value(constants.PID_IN_REPLY_TO_ID))
    attachments = list(map(_attachment, storage.iter_attachment_storages()))
    return Message(stored.subject, headers, sent, answers_another, _bodies(stored), attachments)


def _recipients(stored: oxmsg.Message, field: str) -> str:
    return ", ".join(
        f"{recipient.name} <{recipient.email_address}>".removesuffix(" <>").strip()
        for recipient in stored.recipients
        if (recipient.properties.int_prop_value(constants.PID_RECIPIENT_TYPE) or 1) == RECIPIENT_TYPES[field]
    )


def _bodies(stored: oxmsg.Message) -> list[Body]:
    if data := stored.properties.binary_prop_value(constants.PID_HTML):
        return [Body(decode(data, stored.properties.body_encoding), is_html=True)]
    markup = stored.html_body
    text = markup or stored.body
    return [Body(text, bool(markup))] if text else []


def _attachment(storage: Storage) -> Attachment:
    stored = StoredAttachment(storage)
    name = stored.file_name or stored.properties.str_prop_value(constants.PID_ATTACH_FILENAME) or ""
    for inner in storage.storages:
        if inner.name == EMBEDDED_MESSAGE and any(stream.name == PROPERTIES for stream in inner.streams):
            return Attachment(f"{(name or 'message').removesuffix('.msg')}.msg", "", _message(_as_top_level(inner)))
    is_inline = bool(stored.properties.str_prop_value(constants.PID_ATTACH_CONTENT_ID))
    return Attachment(name, stored.mime_type or "", stored.file_bytes or b"", is_inline)


def _as_top_level(storage: Storage) -> Storage:
    """An embedded message differs in the header of its properties, which is 24 bytes long and not 32."""
    streams = tuple(
        Stream(stream.path, stream.bytes_[:24] + bytes(8) + stream.bytes_[24:]) if stream.name == PROPERTIES else stream
        for stream in storage.streams
    )
    return Storage(storage.path, streams, storage.storages)
