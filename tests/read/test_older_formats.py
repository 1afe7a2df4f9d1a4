"""Office 97 and OpenDocument. No library writes doc or ppt, so those follow [MS-CFB], [MS-DOC] and [MS-PPT]."""

import struct

import pytest
from odf import draw, opendocument, text
from read.samples import paragraphs, read, to_bytes

PARAGRAPHS = ["The café opens at nine.", "Gulls nest on the pier."]
NONE, END, TABLE_SECTOR = -1, -2, -3


def compound_file(streams):
    """Sector 0 is the table and sector 1 the directory. Then come up to three streams of 8 sectors each."""

    def entry(name, kind, right=NONE, child=NONE, start=END, size=0):
        encoded = f"{name}\0".encode("utf-16-le")
        return struct.pack("<64sHBB3i36xiQ", encoded, len(encoded), kind, 1, NONE, right, child, start, size)

    names = sorted(streams, key=len)
    chains, directory = [TABLE_SECTOR, END], entry("Root Entry", 5, child=1)
    for number, name in enumerate(names, 1):
        directory += entry(name, 2, number + 1 if number < len(names) else NONE, start=len(chains), size=4096)
        chains += [*range(len(chains) + 1, len(chains) + 8), END]
    directory += struct.pack("<68x3i48x", NONE, NONE, NONE) * (3 - len(names))
    fields = 0x3E, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, END, 0, END, 0, 0
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H6x10i", *fields)
    sectors = [header.ljust(512, b"\xff"), struct.pack(f"<{len(chains)}i", *chains).ljust(512, b"\xff"), directory]
    return b"".join([*sectors, *(streams[name].ljust(4096, b"\0") for name in names)])


def doc():
    body = "".join(f"{paragraph}\r" for paragraph in PARAGRAPHS)
    pieces = struct.pack("<BI2IHIH", 2, 16, 0, len(body), 0, 1024, 0)
    header = bytearray(1024)
    struct.pack_into("<6H", header, 0, 0xA5EC, 0xC1, 0, 0x409, 0, 0x1200)
    for offset, value in {0x20: 14, 0x3E: 22, 0x4C: len(body), 0x98: 93, 0x1A6: len(pieces)}.items():
        struct.pack_into("<H", header, offset, value)
    return compound_file({"WordDocument": bytes(header) + body.encode("utf-16-le"), "1Table": pieces})


def ppt():
    def record(kind, body, version=0):
        return struct.pack("<HHI", version, kind, len(body)) + body

    words = record(3999, struct.pack("<I", 1)) + record(4000, "\r".join(PARAGRAPHS).encode("utf-16-le"))
    document = record(1000, record(4080, record(1011, struct.pack("<5I", 2, 0, 1, 256, 0)) + words, 15), 15)
    slide = record(1006, record(1007, bytes(24), 2), 15)
    places = record(6002, struct.pack("<3I", 1 | 2 << 20, 0, len(document)))
    edit = record(4085, struct.pack("<IHBB4I2H", 256, 0, 0, 3, 0, len(document + slide), 1, 3, 1, 0))
    user = record(4086, struct.pack("<3I2H2BHI", 20, 0xE391C05F, len(document + slide + places), 0, 0x3F4, 3, 0, 0, 8))
    return compound_file({"PowerPoint Document": document + slide + places + edit, "Current User": user})


def nested(parent, *children):
    for child in children:
        parent.addElement(child)
    return parent


def odp():
    file = opendocument.OpenDocumentPresentation()
    for paragraph in PARAGRAPHS:
        frame = nested(draw.Frame(), nested(draw.TextBox(), text.P(text=paragraph)))
        nested(file.presentation, nested(draw.Page(masterpagename="Plain"), frame))
    return to_bytes(file)


@pytest.mark.parametrize("make", [doc, ppt, odp])
def test_prose(tmp_path, make):
    assert paragraphs(tmp_path, f"a.{make.__name__}", make()) == PARAGRAPHS


@pytest.mark.parametrize("make", [doc, ppt, odp])
def test_a_file_cut_short_is_reported(tmp_path, make):
    assert read(tmp_path, f"a.{make.__name__}", make()[:700]).skipped
