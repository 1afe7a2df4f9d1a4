"""OpenDocument, RTF and Office 97. Their suffixes are often wrong, so the content picks the reader."""

from io import BytesIO

from olefile import OleFileIO

from citebrief.read.formats import deck, doc, docx, odf, ppt, rtf, slides
from citebrief.read.formats.doc_file import WordFile
from citebrief.read.formats.package import Package, is_package
from citebrief.read.model import Content, Found


def read(content: Content) -> Found:
    """One document."""
    if content.data.lstrip().startswith(b"{\\rtf"):
        yield from rtf.read(content)
    elif is_package(content.data):
        names = Package(content.data).names
        yield from (odf if "content.xml" in names else slides if "ppt/presentation.xml" in names else docx).read(
            content
        )
    else:
        with OleFileIO(BytesIO(content.data)) as file:
            if file.exists("WordDocument"):
                yield from doc.read(content.id, WordFile(file))
            else:
                streams = (file.openstream(name).read() for name in ("PowerPoint Document", "Current User"))
                yield from deck.read(content.id, ppt.slides(*streams), "", "")
