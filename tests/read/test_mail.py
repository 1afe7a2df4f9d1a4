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
    assert document.metadata == {"from": "Zoë <z@example.org>", "date": "2023-05-02", "sent": "2023-05-02T07:00:00Z"}
    assert document.blocks[0].author == "Zoë"


def said(tmp_path, body, subject, subtype="plain"):
    """Each block's text, with its author and whether it is a quote."""
    document = only(tmp_path, "m.eml", bytes(message(body, subject, subtype)))
    return {document.text[b.start : b.end]: (b.author, b.kind == "quote") for b in document.blocks}


@pytest.mark.parametrize(
    ("earlier", "subtype", "author"),
    [
        ("On Mon, 1 May 2023, Al Roy <al@example.org>\nwrote:\n> Is Monday free?\n>\n> Al", "plain", "Al Roy"),
        ("On Mon, May 1, 2023 at 9:12 AM Al Roy <al2@example.org> wrote:\n\n> Is Monday free?", "plain", "Al Roy"),
        ("On Monday, 1 May 2023, 09:12:00 BST, Al Roy <al@example.org> wrote:\n\nIs Monday free?", "plain", "Al Roy"),
        ("On Mon, 1 May, Al Roy wrote:\n> Is Monday free?", "plain", "Al Roy"),
        ("Am 01.05.23 um 09:12 schrieb Al Roy:\n> Is Monday free?", "plain", "Al Roy"),
        ("Le 1 mai 2023 à 09:12, <al@example.org> a écrit :\n> Is Monday free?", "plain", "al@example.org"),
        ("> Is Monday free?", "plain", None),
        ("-----Original Message-----\nFrom: Al [mailto:al@example.org]\n\nIs Monday free?", "plain", "Al"),
        ("Von: Roy, Al <al@example.org>\nGesendet: Montag\nBetreff: Roof\n\nIs Monday free?", "plain", "Roy, Al"),
        ("<div>On Monday, Al wrote:</div><blockquote><p>Is Monday free?</blockquote>", "html", "Al"),
        (
            "<blockquote type=cite>On 1 May 2023, at 09:12, Al wrote:<br></blockquote><blockquote>Is Monday free?",
            "html",
            "Al",
        ),
        ("<hr><b>From:</b> Al<br><b>Sent:</b> Monday<p>Is Monday free?", "html", "Al"),
    ],
)
def test_an_earlier_message_is_a_quote_of_its_own_sender(tmp_path, earlier, subtype, author):
    blocks = said(tmp_path, f"Friday suits.\n\n{earlier}", "[EXT] Re: Roof", subtype)
    assert blocks.pop("Friday suits.") == ("Zoë", False)
    assert blocks["Is Monday free?"] == (author, True)
    assert all(is_quote for _, is_quote in blocks.values())


def test_replies_between_nested_quotes(tmp_path):
    body = "On 2 May 2023, Al wrote:\n> On 1 May 2023, Bo wrote:\n>> Tin?\n> Slate?\n\nYes.\n\n> 1. When?\n\nIn June."
    blocks = said(tmp_path, body, "Re: Roof")
    assert [blocks[text] for text in ("Tin?", "Slate?", "1. When?")] == [("Bo", True), ("Al", True), ("Al", True)]
    assert blocks["Yes."] == blocks["In June."] == ("Zoë", False)


def test_answers_typed_into_the_earlier_message_are_the_senders(tmp_path):
    blocks = said(tmp_path, "From: Al\nSent: Monday\n\nHow much?\n[Zoë] 400 pounds.\nAnd when?", "RE: Roof")
    assert blocks["[Zoë] 400 pounds."] == ("Zoë", False)
    assert blocks["How much?"] == blocks["And when?"] == ("Al", True)


@pytest.mark.parametrize(
    ("subject", "forwarded"),
    [
        ("EXTERNAL: FW: Roof", "From: Al\nSent: Monday\n\nThe slates came."),
        ("Re: Roof", "---------- Forwarded message ---------\nFrom: Al <al@example.org>\n\nThe slates came."),
        ("Roof", "Begin forwarded message:\n\n> From: Al <al@example.org>\n> Subject: Re: Roof\n>\n> The slates came."),
        ("Fwd: Roof", "-------- Original Message --------\nSubject: Roof\nFrom: Al\n\nThe slates came."),
    ],
)
def test_a_forwarded_message_is_no_quote(tmp_path, subject, forwarded):
    blocks = said(tmp_path, f"See below.\n\n{forwarded}", subject)
    assert (blocks["See below."], blocks["The slates came."]) == (("Zoë", False), ("Al", False))


@pytest.mark.parametrize("subject", ["Doses", "Re: Doses"])
@pytest.mark.parametrize(
    ("body", "subtype", "last"),
    [
        ("< 50 kg: one tablet.\n> 50 kg: two tablets.", "plain", "> 50 kg: two tablets."),
        ("<p>&gt; 50 kg: two tablets.", "html", "> 50 kg: two tablets."),
        ("From: Euston\nDate: 12 March\nTo: Glasgow\n\nYour seat is 41.", "plain", "Your seat is 41."),
        ("<blockquote style='margin:0 0 0 40px;border:none'>Indented.</blockquote>", "html", "Indented."),
    ],
)
def test_what_only_looks_quoted_is_the_senders(tmp_path, subject, body, subtype, last):
    blocks = said(tmp_path, body, subject, subtype)
    assert list(blocks)[-1] == last
    assert set(blocks.values()) == {("Zoë", False)}


@pytest.mark.parametrize(
    ("parameters", "body", "text"),
    [
        ("format=flowed; delsp=yes", b"The gate was op \nen.", "The gate was open."),
        ("format=Flowed", b"Ask \nAnn Lee.\n\n > Sure.", "Ask Ann Lee.\n\n> Sure."),
        ("charset=iso-8859-15", b"It is 5 \xa4.", "It is 5 €."),
        ("charset=iso-8859-1", b"It\x92s 5 \x80.", "It’s 5 €."),
        ("charset=iso-8859-1", "The café in Zürich.".encode(), "The café in Zürich."),
        ("charset=no-such", "The café in Zürich.".encode(), "The café in Zürich."),
    ],
)
def test_the_declared_format_and_encoding(tmp_path, parameters, body, text):
    headers = f"From: al@example.org\nContent-Type: text/plain; {parameters}\n\n"
    document = only(tmp_path, "m.eml", headers.encode() + body)
    assert (document.text, document.blocks[0].author) == (text, "al@example.org")


def test_an_attachments_declared_encoding(tmp_path):
    mail = message("Attached.")
    mail.add_attachment("It is 5 €.", charset="iso-8859-15", filename="fee.txt")
    assert read(tmp_path, "m.eml", bytes(mail)).documents[1].text == "It is 5 €."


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
