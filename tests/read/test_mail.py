from email.message import EmailMessage

import pytest
from read.samples import block, only, pdf, read

from citebrief.read import limits


def message(body, subject="Roof", subtype="plain"):
    mail = EmailMessage()
    mail["Subject"], mail["From"], mail["Date"] = subject, "Zoë <z@example.org>", "Tue, 02 May 2023 09:00:00 +0200"
    mail.set_content(body, subtype=subtype)
    return mail


def test_headers_become_title_and_metadata(tmp_path):
    document = only(tmp_path, "m.eml", bytes(message("It leaks.", "Tak på låven")))
    assert (document.text, document.title) == ("It leaks.", "Tak på låven")
    assert document.metadata == {"from": "Zoë <z@example.org>", "date": "2023-05-02"}


@pytest.mark.parametrize(
    ("body", "subtype"),
    [
        ("Friday suits.\n\nOn Mon, 1 May 2023, Al <al@example.org>\nwrote:\n> Is Monday free?\n>\n> Al", "plain"),
        ("> Is Monday free?\nFriday suits.", "plain"),
        ("Friday suits.\n\n-----Original Message-----\nFrom: Al\nIs Monday free?", "plain"),
        ("<p>Friday suits.</p><div>On Monday Al wrote:</div><blockquote><p>Is Monday free?</blockquote>", "html"),
        ("<p>Friday suits.</p><hr><b>From:</b> Al<br><b>Sent:</b> Monday<p>Is Monday free?", "html"),
    ],
)
def test_quoted_replies_are_left_out(tmp_path, body, subtype):
    assert only(tmp_path, "m.eml", bytes(message(body, "Re: Roof", subtype))).text == "Friday suits."


def test_forwarded_text_is_kept(tmp_path):
    mail = message("See below.\n\nFrom: Al\nSent: Monday\n\nThe slates came.", "FW: Roof")
    assert "The slates came." in only(tmp_path, "m.eml", bytes(mail)).text


def test_mailbox_with_attachments(tmp_path):
    second = message("Two quotes.")
    second.add_alternative("<p>Two quotes.</p>", subtype="html")
    for price in ("Slate costs more.", "Tin costs less."):
        second.add_attachment(pdf(block(price)), "application", "pdf", filename="quote.pdf")
    second.add_attachment(b"AC1", "application", "octet-stream", filename="plan.dwg")
    second.add_attachment(message("The old survey."))
    mails = [message("It leaks.\n\n>From the ridge."), second]
    reading = read(
        tmp_path, "in.mbox", b"".join(b"From z Tue May  2 09:00:00 2023\n" + bytes(m) + b"\n" for m in mails)
    )
    assert [(d.id, d.text) for d in reading.documents] == [
        ("in.mbox#1", "It leaks.\n\nFrom the ridge."),
        ("in.mbox#2", "Two quotes."),
        ("in.mbox#2#quote.pdf", "Slate costs more."),
        ("in.mbox#2#quote.pdf~2", "Tin costs less."),
        ("in.mbox#2#message.eml", "The old survey."),
    ]
    assert [d.places[0].label for d in reading.documents[:3]] == ["message 1", "message 2", "p. 1"]
    assert [(s.path, s.reason) for s in reading.skipped] == [("in.mbox#2#plan.dwg", ".dwg files are not supported")]


def test_a_mailbox_needs_no_extension(tmp_path):
    document = only(tmp_path, "Inbox", b"From z Tue May  2 09:00:00 2023\n" + bytes(message("It leaks.")))
    assert (document.id, document.text) == ("Inbox#1", "It leaks.")


def test_nesting_is_limited(tmp_path):
    mail = message("Innermost.")
    for _ in range(limits.MAIL_DEPTH + 1):
        mail, inner = message("Passing this on."), mail
        mail.add_attachment(inner)
    reading = read(tmp_path, "m.eml", bytes(mail))
    assert len(reading.documents) == limits.MAIL_DEPTH + 1
    assert "messages deep" in reading.skipped[0].reason


def test_a_message_cut_short_is_reported(tmp_path):
    mail = message("Attached.")
    mail.add_attachment("A long note. " * 50, filename="note.txt")
    assert "cut short" in read(tmp_path, "m.eml", bytes(mail)[:-200]).skipped[-1].reason
