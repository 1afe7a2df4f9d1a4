"""PowerPoint 97 decks, after [MS-PPT]: each slide's text, tables and speaker's notes."""

import re
from collections.abc import Iterator
from struct import unpack_from
from typing import NamedTuple

from citebrief.read.formats import symbol_fonts, typeset
from citebrief.read.formats.deck import Slide
from citebrief.read.formats.doc_file import number
from citebrief.read.formats.flow import Flow, FlowCell, FlowTable, Paragraph
from citebrief.read.formats.runs import Look, Run
from citebrief.read.model import LOCKED, UnreadableError

SLIDE, SLIDE_ENTRY, SHOW, PLACEHOLDER, FONT, SLIDE_LIST = 1007, 1011, 1017, 3011, 4023, 4080
OUTLINE_TEXT, TEXT_KIND, WIDE_TEXT, TEXT_STYLE, NARROW_TEXT = 3998, 3999, 4000, 4001, 4008
GROUP, SHAPE, TEXT_BOX, ANCHOR, MORE_OPTIONS = 0xF003, 0xF004, 0xF00D, 0xF00F, 0xF122
PAGE_FIELDS = (4056, 4087, 4088, 4089, 4090, 4117)  # each stands for the slide's number, the date, a header or a footer
TITLES, BULLETED, FURNITURE, FOOTERS, IS_TABLE = (0, 6), (1, 7, 8), (7, 8), (9, 10), 0x39F
ENCRYPTED = 0xF3D1C4DF
# The size of each setting that a style's mask may announce, in the order in which they follow it.
PARAGRAPH_SETTINGS = {0xF: 2, 0x80: 2, 0x10: 2, 0x40: 2, 0x20: 4, 0x800: 2, 0x1000: 2, 0x2000: 2, 0x4000: 2, 0x100: 2}
PARAGRAPH_SETTINGS |= {0x400: 2, 0x8000: 2, 0x100000: 2, 0x10000: 2, 0xE0000: 2, 0x200000: 2}
CHARACTER_SETTINGS = {0xFFFF: 2, 0x10000: 2, 0x200000: 2, 0x400000: 2, 0x800000: 2, 0x20000: 2, 0x40000: 4, 0x80000: 2}
BULLET, TAB_STOPS, TYPE, TYPEFACE, SYMBOL_TYPEFACE, HEIGHT = 0xF, 0x100000, 0xFFFF, 0x10000, 0x800000, 0x80000


class Record(NamedTuple):
    kind: int
    instance: int
    body: bytes
    is_container: bool

    def children(self) -> Iterator[Record]:
        position = 0
        while self.is_container and position + 8 <= len(self.body):
            yield (child := _record(self.body, position))
            position += 8 + len(child.body)

    def find(self, kind: int) -> Iterator[Record]:
        """The records of that kind, at any depth."""
        for child in self.children():
            yield from [child] if child.kind == kind else child.find(kind)

    def value(self, kind: int, offset: int, size: int) -> int:
        """A number in the first record of that kind, or 0."""
        return next((number(found.body, offset, size) for found in self.find(kind)), 0)


def slides(stream: bytes, user: bytes) -> Iterator[Slide]:
    """A file may keep earlier saves of a slide. Each edit points to the one before it, and the latest holds."""
    if number(user, 12, 4) == ENCRYPTED:
        raise UnreadableError(LOCKED)
    places: dict[int, int] = {}
    edits = [number(user, 16, 4)]
    for edit in edits:
        earlier, directory = unpack_from("<2I", stream, edit + 16)
        listing, position = _record(stream, directory).body, 0
        while position < len(listing):
            count, first = divmod(number(listing, position, 4), 1 << 20)
            for key, place in enumerate(unpack_from(f"<{count}I", listing, position + 4), first):
                places.setdefault(key, place)
            position += 4 + 4 * count
        edits += [earlier] if earlier and earlier not in edits else []
    document = _record(stream, places[number(stream, edits[0] + 24, 4)])
    fonts = [font.body[:64].decode("utf-16-le", "replace").partition("\0")[0] for font in document.find(FONT)]
    pages: dict[int, dict[int, _SlideRecord]] = {0: {}, 2: {}}  # the slides and the pages of notes, by their ids
    for listed in document.find(SLIDE_LIST):
        for record in listed.children() if listed.instance in pages else []:
            if record.kind == SLIDE_ENTRY:
                page = _SlideRecord(_record(stream, places[number(record.body, 0, 4)]), [], fonts)
                pages[listed.instance][number(record.body, 12, 4)] = page
            elif record.kind == TEXT_KIND:
                page.outline.append([record])
            elif page.outline:
                page.outline[-1].append(record)
    for page in pages[0].values():
        slide = page.slide()
        if notes := pages[2].get(page.record.value(SLIDE, 16, 4)):
            slide.notes += typeset.notes(notes.slide().body)
        yield slide


class _SlideRecord(NamedTuple):
    record: Record
    outline: list[list[Record]]  # the texts of its placeholders, which are kept in the list of slides
    fonts: list[str]

    def slide(self) -> Slide:
        slide = Slide(is_hidden=bool(self.record.value(SHOW, 10, 2) & 4))
        used = {number(reference.body, 0, 4) for reference in self.record.find(OUTLINE_TEXT)}
        for text in (text for n, text in enumerate(self.outline) if n not in used):
            self._place(text, 0, slide)
        for group in self.record.find(GROUP):
            self._collect(group, slide)
        return slide

    def _collect(self, group: Record, slide: Slide) -> None:
        shapes = list(group.children())
        if shapes and _is_table(shapes[0]):
            slide.body.append(self._table(shapes[1:]))
            return
        for shape in shapes:
            if shape.kind == GROUP:
                self._collect(shape, slide)
            else:
                self._place(self._text(shape), shape.value(PLACEHOLDER, 4, 1), slide)

    def _place(self, text: list[Record], placeholder: int, slide: Slide) -> None:
        if text and placeholder not in FURNITURE:
            flow = slide.footers if placeholder in FOOTERS else slide.body
            (slide.title if number(text[0].body) in TITLES else flow).extend(_paragraphs(text, self.fonts))

    def _text(self, shape: Record) -> list[Record]:
        records = [record for text_box in shape.find(TEXT_BOX) for record in text_box.children()]
        return self.outline[number(records[0].body, 0, 4)] if records and records[0].kind == OUTLINE_TEXT else records

    def _table(self, shapes: list[Record]) -> FlowTable:
        """A table is a group of rectangles, with lines for its borders."""
        anchored = [(unpack_from("<4i", anchor.body), shape) for shape in shapes for anchor in shape.find(ANCHOR)]
        cells = {edges: shape for edges, shape in anchored if edges[2] - edges[0] > 1 and edges[3] - edges[1] > 1}
        lefts, tops = (sorted({edges[side] for edges in cells}) for side in (0, 1))
        rows: dict[int, list[FlowCell]] = {top: [] for top in tops}
        for (left, top, right, bottom), shape in sorted(cells.items()):
            columns, height = sum(left <= x < right - 1 for x in lefts), sum(top <= y < bottom - 1 for y in tops)
            rows[top].append(FlowCell(_paragraphs(self._text(shape), self.fonts), columns, height))
        return FlowTable(list(rows.values()))


def _record(data: bytes, position: int) -> Record:
    flags, kind, size = unpack_from("<2HI", data, position)
    return Record(kind, flags >> 4, data[position + 8 : position + 8 + size], flags & 0xF == 0xF or kind == TEXT_BOX)


def _is_table(shape: Record) -> bool:
    options = ((found.body, 6 * n) for found in shape.find(MORE_OPTIONS) for n in range(found.instance))
    return shape.kind == SHAPE and any(number(body, n) == IS_TABLE and body[n + 2] & 1 for body, n in options)


def _paragraphs(records: list[Record], fonts: list[str]) -> Flow:
    """Styles count in units of UTF-16, so the text is cut before it is decoded."""
    parts = {record.kind: record.body for record in records}
    text = bytearray(parts.get(WIDE_TEXT) or parts.get(NARROW_TEXT, b"").decode("latin-1").encode("utf-16-le"))
    for start in (2 * number(record.body, 0, 4) for record in records if record.kind in PAGE_FIELDS):
        text[start : start + 2] = b" \0"
    style, length = parts.get(TEXT_STYLE, b""), len(text) // 2
    blocks, end = _styles(style, 0, length, PARAGRAPH_SETTINGS)
    stretches = _styles(style, end, length, CHARACTER_SETTINGS)[0]
    found, position = [Paragraph()], 0
    for count, _, chosen, settings in stretches:
        words = text[2 * position : 2 * (position + count)].decode("utf-16-le", "replace").replace("\v", "\n")
        font, symbols = ("".join(fonts[settings.get(key, len(fonts)) :][:1]) for key in (TYPEFACE, SYMBOL_TYPEFACE))
        height, is_bold = settings.get(HEIGHT, 0), bool(settings.get(TYPE, 0) & chosen & 1)
        look = Look(is_bold, shift=-1 if height >= 0x8000 else int(height > 0), font=font)
        for part in re.split(r"(\r)", words):
            while len(blocks) > 1 and blocks[0][0] <= position:
                blocks[:2] = [(blocks[0][0] + blocks[1][0], *blocks[1][1:])]
            _, level, mask, own = blocks[0]
            is_item = own[BULLET] & 1 if mask & 1 else number(parts.get(TEXT_KIND, b"")) in BULLETED
            position += len(part.encode("utf-16-le")) // 2
            if part == "\r":
                found.append(Paragraph())
            elif part:
                found[-1].runs.append(Run(symbol_fonts.shown_if_private(part, symbols), look))
                found[-1].depth = (level + 1) * is_item
    return [*found]


def _styles(
    data: bytes, position: int, length: int, sizes: dict[int, int]
) -> tuple[list[tuple[int, int, int, dict[int, int]]], int]:
    """The length, depth, mask and settings of each stretch of a text, and where they end."""
    found, covered = [], 0
    while covered <= length and position < len(data):
        count, level = number(data, position, 4), number(data, position + 4)
        position += 6 if sizes is PARAGRAPH_SETTINGS else 4
        mask, settings, position = number(data, position, 4), {}, position + 4
        for bits, size in sizes.items():
            if mask & bits:
                settings[bits] = number(data, position, size)
                position += size + 4 * settings[bits] * (bits == TAB_STOPS)
        found.append((count, level, mask, settings))
        covered += count
    return [*found, (length, 0, 0, {})], position
