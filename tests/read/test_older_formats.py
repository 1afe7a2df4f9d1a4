"""Office 97 and OpenDocument. No library writes doc or ppt, so those follow [MS-CFB], [MS-DOC] and [MS-PPT]."""

import struct
from itertools import accumulate

import pytest
from odf import draw, opendocument, text
from read.samples import blocks, only, paragraphs, read, reason, to_bytes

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


def sprm(code, form, *operand):
    return struct.pack(f"<H{form}", code, *operand)


def format_page(ends, formats, entry_size):
    """Where each stretch ends, an entry for each, and from the middle of the page on their settings."""
    entries = stored = b""
    for settings in formats:
        entries += bytes([128 + len(stored) // 2]).ljust(entry_size, b"\0")
        settings += bytes(entry_size > 1 and len(settings) % 2)
        stored += bytes([0, len(settings) // 2] if entry_size > 1 else [len(settings)]) + settings
        stored += bytes(len(stored) % 2)
    head = struct.pack(f"<{len(ends) + 1}I", 1024, *ends) + entries
    return (head.ljust(256, b"\0") + stored).ljust(511, b"\0") + bytes([len(ends)])


def doc(*runs):
    """Each run is its text, its characters' settings and its paragraph's. List 1 is numbered "1)"."""
    runs = runs or [(f"{paragraph}\r", b"", b"") for paragraph in PARAGRAPHS]
    body = "".join(words for words, _, _ in runs).encode("cp1252")
    ends = [1024 + end for end in accumulate(len(words) for words, _, _ in runs)]
    pages = format_page(ends, [run[1] for run in runs], 1) + format_page(ends, [bytes(2) + run[2] for run in runs], 13)
    tables = {
        33: struct.pack("<BI2IHIH", 2, 16, 0, len(body), 0, 2048 | 1 << 30, 0),
        12: struct.pack("<3I", 1024, ends[-1], 3),
        13: struct.pack("<3I", 1024, ends[-1], 4),
        15: struct.pack("<IB39x14s", 1, 53, "Symbol".encode("utf-16-le")),
        73: struct.pack("<HI22xBx", 1, 7, 1) + struct.pack("<i24x3H", 1, 2, 0, ord(")")),
        74: struct.pack("<2I16x", 1, 7),
    }
    header, position = bytearray(1024), 0
    struct.pack_into("<6H64xI", header, 0, 0xA5EC, 0xC1, 0, 0x409, 0, 0x1200, len(body))
    for index, stored in tables.items():
        struct.pack_into("<2I", header, 0x9A + 8 * index, position, len(stored))
        position += len(stored)
    main = bytes(header) + body.ljust(512, b"\0") + pages
    return compound_file({"WordDocument": main, "1Table": b"".join(tables.values())})


def record(kind, body, version=0):
    return struct.pack("<HHI", version, kind, len(body)) + body


def ppt(words="", style=b"", show=b""):
    words = words or "\r".join(PARAGRAPHS)
    text = record(3999, struct.pack("<I", 1)) + record(4000, words.encode("utf-16-le")) + record(4001, style)
    document = record(1000, record(4080, record(1011, struct.pack("<5I", 2, 0, 1, 256, 0)) + text, 15), 15)
    slide = record(1006, record(1007, bytes(24), 2) + show, 15)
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


def test_word_97_values(tmp_path):
    raised, struck, hidden, deleted = (sprm(code, "B", 1) for code in (0x2A48, 0x0837, 0x083C, 0x0800))
    runs = [("10", b""), ("6", raised), (" for ", b""), ("30", deleted), ("40", struck), ("60", b""), ("0", hidden)]
    runs += [(" \x13 REF a \x14in\x15 1\x1e5 ", b""), ("(", sprm(0x6A09, "2H", 0, 0xF06D)), ("g\r", b"")]
    reading = read(tmp_path, "a.doc", doc(*((words, settings, b"") for words, settings in runs)))
    assert reading.documents[0].text == "10⁶ for 60 in 1-5 μg"
    assert [entry.lost for entry in reading.skipped] == [False]


def test_word_97_structure(tmp_path):
    cell, listed = sprm(0x2416, "B", 1), sprm(0x460B, "H", 1)
    row = cell + sprm(0x2417, "B", 1) + sprm(0xD608, "HB3h", 8, 2, 0, 900, 1800)
    parts = [("Fees\r", sprm(0x2640, "B", 0)), ("Pay.\r\fWait.\r", listed), ("Part\aBy\a", cell)]
    parts += [("\a", row + sprm(0x3404, "B", 1)), ("belt\aAnn\a", cell), ("\a", row)]
    assert blocks(only(tmp_path, "a.doc", doc(*((words, b"", settings) for words, settings in parts)))) == [
        ("heading", "Fees"),
        ("item", "1) Pay."),
        ("item", "2) Wait."),
        ("row", "Part: belt; By: Ann"),
    ]


def test_powerpoint_97_exponents_and_hidden_slides(tmp_path):
    style = struct.pack("<IHI", 4, 1, 0) + struct.pack("<2I", 2, 0) + struct.pack("<2Ih", 2, 0x80000, 30)
    document = only(tmp_path, "a.ppt", ppt("106", style))
    assert (blocks(document), document.blocks[0].level, document.places[0].label) == ([("item", "10⁶")], 2, "slide 1")
    assert reason(tmp_path, "a.ppt", ppt(show=record(1017, struct.pack("<10xH4x", 4)))) == "slide 1: hidden"
