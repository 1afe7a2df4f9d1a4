import struct

from read.samples import only, read, reason

END, NONE, SECTOR, SMALL = 0xFFFFFFFE, 0xFFFFFFFF, 512, 64
SUBJECT, BODY, HTML, SENDER, ADDRESS, SENT, RTF = 0x37, 0x1000, 0x1013, 0x0C1A, 0x0C1F, 0x39, 0x1009


def stored(header, properties, **storages):
    """A storage of MAPI properties: text, bytes, or a time in seconds since 1970."""
    streams, table = {}, bytes(header)
    for key, value in properties.items():
        if isinstance(value, int):
            table += struct.pack("<HHIQ", 0x40, key, 6, (value + 11_644_473_600) * 10**7)
            continue
        kind, data = (0x1F, value.encode("utf-16-le")) if isinstance(value, str) else (0x102, value)
        streams[f"__substg1.0_{key:04X}{kind:04X}"] = data
        table += struct.pack("<HHIQ", kind, key, 6, len(data))
    return {"__properties_version1.0": table, **streams, **storages}


def chain(links, data, size):
    """Link enough sectors for `data`. Gives the first, and the data padded to fill them."""
    first, count = len(links), -(-len(data) // size)
    links += [*range(first + 1, first + count), END]
    return first, data.ljust(count * size, b"\0")


def compound_file(tree):
    """Every stream is under 4,096 bytes, so all lie in the root's own."""
    entries, small_links, small = [["Root Entry", 5, NONE, NONE, 0, 0]], [], bytearray()

    def add(parent, children):
        for name, child in children.items():
            entry = [name, 1 if isinstance(child, dict) else 2, parent[3], NONE, 0, 0]
            parent[3] = len(entries)
            entries.append(entry)
            if isinstance(child, dict):
                add(entry, child)
            else:
                first, padded = chain(small_links, child, SMALL)
                entry[4:] = first, len(child)
                small.extend(padded)

    def table(links):
        return struct.pack(f"<{len(links)}I", *links) + b"\xff" * (-4 * len(links) % SECTOR)

    add(entries[0], tree)
    links = [0xFFFFFFFD]
    entries[0][4], streams = chain(links, bytes(small), SECTOR)
    entries[0][5] = len(small)
    directory = b"".join(
        struct.pack("<64sHBB3I36xIQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, NONE, *rest)
        for name, kind, *rest in entries
    )
    directory_start, directory = chain(links, directory, SECTOR)
    small_start, small_table = chain(links, table(small_links), SECTOR)
    counts = (0, 1, directory_start, 0, 4096, small_start, len(small_table) // SECTOR, END, 0, 0)
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H6x10I", 62, 3, 0xFFFE, 9, 6, *counts)
    return header.ljust(SECTOR, b"\xff") + table(links) + streams + directory + small_table


def test_a_reply_with_attachments(tmp_path):
    body = "Friday suits.\r\n\r\nFrom: Al\r\nSent: Monday\r\n\r\nIs Monday free?"
    properties = {SUBJECT: "RE: Roof", BODY: body, SENDER: "Zoë", ADDRESS: "z@example.org", SENT: 86_400}
    survey = stored(24, {SUBJECT: "Survey", BODY: "It leaks.", SENDER: "Bo"})
    parts = {
        "__recip_version1.0_#00000000": stored(8, {0x3001: "Al", 0x39FE: "al@example.org"}),
        "__attach_version1.0_#00000000": stored(8, {0x3707: "price.txt", 0x3701: b"Slate costs more."}),
        "__attach_version1.0_#00000001": stored(8, {}, **{"__substg1.0_3701000D": survey}),
    }
    reading = read(tmp_path, "m.msg", compound_file(stored(32, properties, **parts)))
    message, price, attached = reading.documents
    assert (reading.skipped, message.title) == ([], "RE: Roof")
    assert message.metadata == {
        "from": '"Zoë" <z@example.org>',
        "to": "Al <al@example.org>",
        "date": "1970-01-02",
        "sent": "1970-01-02T00:00:00Z",
    }
    assert [(block.kind, block.author) for block in message.blocks] == [("paragraph", "Zoë"), *[("quote", "Al")] * 3]
    assert (price.id, price.text) == ("m.msg#price.txt", "Slate costs more.")
    assert (attached.id, attached.text, attached.blocks[0].author) == ("m.msg#message.msg", "It leaks.", "Bo")


def test_html_is_preferred(tmp_path):
    message = stored(32, {BODY: "106 cells", HTML: b"<p>10<sup>6</sup> cells"})
    assert only(tmp_path, "m.msg", compound_file(message)).text == "10⁶ cells"


def test_what_cannot_be_read_is_reported(tmp_path):
    assert "rich text" in reason(tmp_path, "m.msg", compound_file(stored(32, {RTF: b"LZFu"})))
    assert "not a .msg file" in reason(tmp_path, "m.msg", "Only words.")
