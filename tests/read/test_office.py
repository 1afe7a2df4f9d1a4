import datetime
import zipfile
from io import BytesIO

import docx
import pptx
import pytest
from read.samples import label_of, only, paragraphs, read, reason, to_bytes, zipped

from citebrief.read import limits

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def word_file(body, footnotes=""):
    archive = zipfile.ZipFile(BytesIO(to_bytes(docx.Document())))
    parts = {name: archive.read(name) for name in archive.namelist()}
    link = f'<Relationship Id="notes" Type="{RELATION}/footnotes" Target="footnotes.xml"/></Relationships>'
    parts["word/_rels/document.xml.rels"] = parts["word/_rels/document.xml.rels"].replace(
        b"</Relationships>", link.encode()
    )
    parts["word/document.xml"] = f"<w:document {WORD}><w:body>{body}</w:body></w:document>"
    parts["word/footnotes.xml"] = f"<w:footnotes {WORD}>{footnotes}</w:footnotes>"
    return zipped(parts)


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def book(**extra):
    items = '<item id="b" href="two%20b.xhtml"/><item id="a" href="one.xhtml"/>'
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="book/root.opf"/></container>',
            "book/root.opf": f"<package><title>Moors</title><date>1999-02-03</date>{items}"
            '<itemref idref="a"/><itemref idref="b"/></package>',
            "book/two b.xhtml": "<html><head><title/></head><body><h1>Peat</h1><p>It burns.</p></body></html>",
            "book/one.xhtml": "<html><body><h1>Heather</h1><p>It blooms.</p></body></html>",
            **extra,
        }
    )


def test_word_changes_are_accepted_and_footnotes_follow_their_paragraph(tmp_path):
    changes = f"<w:del><w:r><w:delText>May</w:delText></w:r></w:del><w:ins>{run('June')}</w:ins>"
    moved = f"<w:moveFrom>{run(' Moved.')}</w:moveFrom>"
    note = '<w:r><w:footnoteReference w:id="5"/></w:r>'
    body = f"<w:p>{run('Due in ')}{changes}{note}{run('.')}{moved}</w:p><w:p><w:moveTo>{run('Moved.')}</w:moveTo></w:p>"
    file = word_file(body, f'<w:footnote w:id="5"><w:p>{run("Weather allowing.")}</w:p></w:footnote>')
    assert paragraphs(tmp_path, "a.docx", file) == ["Due in June.", "Weather allowing.", "Moved."]


def test_word_tables_lists_and_properties(tmp_path):
    file = docx.Document()
    file.core_properties.title, file.core_properties.modified = "Care plan", datetime.datetime(2022, 7, 8)
    file.add_paragraph("Check weekly", style="List Bullet")
    for rows in ([("Part", "Hours", "By"), ("belt", "200", "Ann")], [("Tenant", "Acme"), ("Rent", "900")]):
        for row, texts in zip(file.add_table(2, len(rows[0])).rows, rows, strict=True):
            for cell, text in zip(row.cells, texts, strict=True):
                cell.text = text
    document = only(tmp_path, "a.docx", to_bytes(file))
    assert document.text.split("\n\n") == [
        "Check weekly",
        "Part: belt; Hours: 200; By: Ann",
        "Tenant: Acme",
        "Rent: 900",
    ]
    assert (document.title, document.metadata) == ("Care plan", {"date": "2022-07-08"})


def test_word_numbers_keep_their_meaning(tmp_path):
    power = '<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>6</w:t></w:r>'
    hidden = "<w:r><w:rPr><w:vanish/></w:rPr><w:t>0</w:t></w:r>"
    box = f"<w:r><w:pict><w:txbxContent><w:p>{run('In a box.')}</w:p></w:txbxContent></w:pict></w:r>"
    body = f"<w:p>{run('Use 1')}<w:r><w:noBreakHyphen/></w:r>{run('5')}{hidden}{box}{run(' of 10')}{power}</w:p>"
    assert read(tmp_path, "a.docx", word_file(body)).documents[0].text == "Use 1-5 of 10⁶\n\nIn a box."


def test_word_comments_are_labelled_and_headers_are_kept(tmp_path):
    file = docx.Document()
    file.add_comment(file.add_paragraph("Rent is due.").runs, "Says who?", author="Bo")
    file.sections[0].header.paragraphs[0].text = "Draft"
    document = only(tmp_path, "a.docx", to_bytes(file))
    assert (document.text, document.metadata["header"]) == (
        "Draft\n\nRent is due.\n\nComment by Bo: Says who?",
        "Draft",
    )


def test_open_document_text(tmp_path):
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "text"))
    deleted = (
        "<text:changed-region text:id='c'><text:deletion><text:p>Old.</text:p></text:deletion></text:changed-region>"
    )
    note = "<text:note><text:note-body><text:p>Or rye.</text:p></text:note-body></text:note>"
    body = (
        f"<text:tracked-changes>{deleted}</text:tracked-changes><text:h>Bread</text:h><text:p>Use wheat{note}.</text:p>"
    )
    body = f"<office:body><office:text>{body}</office:text></office:body>"
    content = f"<office:document-content {spaces}>{body}</office:document-content>"
    file = zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})
    assert paragraphs(tmp_path, "a.odt", file) == ["Bread", "Use wheat.", "Or rye."]


def test_rich_text(tmp_path):
    file = r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}}The caf\'e9 is {\deleted shut}{\b open}.\par Come 1\_5.\par}"
    assert paragraphs(tmp_path, "a.rtf", file) == ["The café is open.", "Come 1-5."]
    assert "cut short" in read(tmp_path, "a.rtf", file[:-8]).skipped[0].reason


def test_slides_with_groups_tables_and_notes(tmp_path):
    deck = pptx.Presentation()
    first, _, third = (deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(3))
    first.shapes.title.text = "Wind farm"
    first.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "Nine masts"
    first.notes_slide.notes_text_frame.text = "Mention the geese."
    table = third.shapes.add_table(2, 3, 0, 0, 900, 900).table
    for cell, text in zip(table.iter_cells(), ["Mast", "Output", "Age", "north", "2 MW", "9"], strict=True):
        cell.text = text
    reading = read(tmp_path, "a.pptx", to_bytes(deck))
    (document,) = reading.documents
    assert document.text.split("\n\n") == [
        "Wind farm",
        "Nine masts",
        "Mention the geese.",
        "Mast: north; Output: 2 MW; Age: 9",
    ]
    assert [(place.label, place.page) for place in document.places] == [("slide 1", 1), ("slide 3", 3)]
    assert [skipped.reason for skipped in reading.skipped] == ["slide 2: no text"]


def test_book_in_reading_order(tmp_path):
    document = only(tmp_path, "a.epub", book())
    assert document.text.split("\n\n") == ["Heather", "It blooms.", "Peat", "It burns."]
    assert (document.title, document.metadata["date"], label_of(document, "burns")) == ("Moors", "1999-02-03", "“Peat”")


def test_locked_files_say_so(tmp_path):
    locked = book(**{"META-INF/encryption.xml": '<encryption><CipherReference URI="book/one.xhtml"/></encryption>'})
    assert "locked" in reason(tmp_path, "a.epub", locked)
    for suffix in ("docx", "pptx", "xlsx"):
        assert "password" in reason(
            tmp_path, f"a.{suffix}", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le")
        )


@pytest.mark.parametrize("suffix", ["docx", "pptx", "xlsx", "epub"])
def test_unpacked_size_is_limited(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.MEGABYTE)
    assert "unpacks to 3 MB" in reason(tmp_path, f"a.{suffix}", zipped({"part": bytes(3 * limits.MEGABYTE)}))
