"""Files made for the tests, and a short way to read them."""

import zipfile
from io import BytesIO
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont
from reportlab.pdfgen.canvas import Canvas

from citebrief.read import Columns, discover, read_file

WIDE_FONT = str(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf"))  # it has many scripts


def read(folder, name, content, **columns):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_file(discover(path).files[0], Columns(**columns))


def only(folder, name, content):
    """The one document of a file that is read with nothing skipped."""
    reading = read(folder, name, content)
    assert reading.skipped == []
    (document,) = reading.documents
    return document


def paragraphs(folder, name, content):
    return only(folder, name, content).text.split("\n\n")


def reason(folder, name, content, **columns):
    """Why a file gave no document."""
    reading = read(folder, name, content, **columns)
    assert reading.documents == []
    (skipped,) = reading.skipped
    assert skipped.path == name
    return skipped.reason


def label_of(document, words):
    return document.place_at(document.text.index(words)).label


def to_bytes(file, **options):
    buffer = BytesIO()
    file.save(buffer, **options)
    return buffer.getvalue()


def zipped(parts):
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def block(*lines, x=72, y=700, size=11):
    return [(x, y - 1.25 * size * n, line, size) for n, line in enumerate(lines)]


def pdf(*pages, prepare=lambda canvas: None, **options):
    """Each page is a list of (x, y, text, size), or a function that draws it."""
    canvas = Canvas(BytesIO(), pagesize=(612, 792), **options)
    prepare(canvas)
    for page in pages:
        if callable(page):
            page(canvas)
        else:
            for x, y, text, size in page:
                canvas.setFont("Times-Roman", size)
                canvas.drawString(x, y, text)
        canvas.showPage()
    return canvas.getpdfdata()


def picture(text, font=None):
    image = Image.new("L", (900, 200), "white")
    face = ImageFont.truetype(font, 36) if font else ImageFont.load_default(36)
    ImageDraw.Draw(image).multiline_text((30, 40), text, font=face, spacing=10)
    return image


def blocks(document):
    """The kind and the text of each block."""
    return [(block.kind, document.text[block.start : block.end]) for block in document.blocks]
