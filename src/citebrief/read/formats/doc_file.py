"""The tables of a Word 97 file, after [MS-DOC]: its text, and the settings that are kept apart from it."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from struct import iter_unpack, unpack_from
from typing import TYPE_CHECKING

from citebrief.read.formats.numbering import Level, Series
from citebrief.read.model import LOCKED, UnreadableError

if TYPE_CHECKING:
    from olefile import OleFileIO

Settings = dict[int, bytes]  # operands, by the code of their "sprm"
# The positions of tables in the file's header.
STYLES, SECTIONS, HEADERS, CHARACTER_PAGES, PARAGRAPH_PAGES, FONTS = 1, 6, 11, 12, 13, 15
OPTIONS, PIECES, COMMENTERS, LISTS, LIST_USES = 31, 33, 36, 73, 74
STORIES = ("body", "footnotes", "headers", "macros", "comments", "endnotes", "boxes", "header boxes")
CELLS, MORE_SETTINGS = 0xD608, (0x6646, 0x646B)
FORMS = {1: "upperRoman", 2: "lowerRoman", 3: "upperLetter", 4: "lowerLetter", 5: "ordinal", 6: "cardinalText"}
FORMS |= {7: "ordinalText", 18: "decimalEnclosedCircle", 22: "decimalZero", 23: "bullet", 255: "none"}
FORMS |= {11: "japaneseCounting", 37: "chineseCounting", 39: "chineseCounting", 58: "russianLower", 59: "russianUpper"}
FONT = 0x4A4F
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, 0, 3)
_PAGE, _WORD_97 = 512, 0xC0


def number(data: bytes, offset: int = 0, size: int = 2) -> int:
    return int.from_bytes(data[offset : offset + size], "little")


def counted_text(data: bytes, offset: int) -> tuple[str, int]:
    """A string that follows its length, and where it ends."""
    end = offset + 2 + 2 * number(data, offset)
    return data[offset + 2 : end].decode("utf-16-le", "replace"), end


def settings(data: bytes) -> Settings:
    found, position = {}, 0
    while position + 2 < len(data):
        code, position = number(data, position), position + 2
        if code == CELLS:
            size, position = number(data, position) - 1, position + 2
        elif not (size := _OPERAND_SIZES[code >> 13]):
            size, position = data[position], position + 1
        found[code] = data[position : position + size]
        position += max(size, 0)
    return found


class WordFile:
    def __init__(self, file: OleFileIO) -> None:
        self._main: bytes = file.openstream("WordDocument").read()
        flags = number(self._main, 0x0A)
        if flags & 0x100:
            raise UnreadableError(LOCKED)
        if number(self._main, 2) < _WORD_97:
            raise UnreadableError("saved by Word 95 or earlier: save it as .docx")
        self._tables: bytes = file.openstream("1Table" if flags & 0x200 else "0Table").read()
        self.data: bytes = file.openstream("Data").read() if file.exists("Data") else b""
        self.stories, start = {}, 0
        for name, size in zip(STORIES, unpack_from("<8I", self._main, 0x4C), strict=True):
            self.stories[name], start = range(start, start + size), start + size
        pieces = self.table(PIECES)
        while pieces[0] == 1:
            pieces = pieces[3 + number(pieces, 1) :]
        self._piece_starts, self._pieces = _entries(pieces[5 : 5 + number(pieces, 1, 4)], 8)
        self._characters = self._formats(CHARACTER_PAGES, 1)
        self._paragraphs = self._formats(PARAGRAPH_PAGES, 13)
        self.fonts = list(self._fonts())

    def table(self, index: int) -> bytes:
        start, size = unpack_from("<2I", self._main, 0x9A + 8 * index)
        return self._tables[start : start + size]

    def entries(self, index: int, size: int = 0) -> tuple[list[int], list[bytes]]:
        """A table of positions in the text, and what it says of each."""
        return _entries(self.table(index), size)

    def runs(self, start: int, end: int) -> Iterator[tuple[int, str, Settings, bytes]]:
        """Each stretch that is set alike: its position, its text, its characters' settings and its paragraph's."""
        while start < end and (n := bisect_right(self._piece_starts, start) - 1) < len(self._pieces):
            place = number(self._pieces[n], 2, 4)
            width, encoding = (1, "cp1252") if place & 1 << 30 else (2, "utf-16-le")
            offset = (place & ~(1 << 30)) * width // 2 + (start - self._piece_starts[n]) * width
            stop = offset + (min(end, self._piece_starts[n + 1]) - start) * width
            if stop > len(self._main):
                raise ValueError("its text ends early")
            found = []
            for ends, formats in (self._characters, self._paragraphs):
                m = bisect_right(ends, offset)
                stop = min([stop, *ends[m : m + 1]])
                found.append(formats[m] if m < len(formats) else b"")
            yield start, self._main[offset:stop].decode(encoding, "replace"), settings(found[0]), found[1]
            start += max((stop - offset) // width, 1)

    def paragraph(self, stored: bytes) -> tuple[int, Settings]:
        """A paragraph's style, and its own settings. Those of a wide table's row are kept elsewhere."""
        found = settings(stored[2:])
        for code in MORE_SETTINGS:
            if code in found:
                start = number(found[code], 0, 4) + 2
                found |= settings(self.data[start : start + number(self.data, start - 2)])
        return number(stored), found

    def styles(self) -> Iterator[tuple[str, int, Settings, Settings]]:
        """Each style's name, the style that it is based on, and its settings for paragraphs and for characters."""
        sheet = self.table(STYLES)
        position = 2 + number(sheet)
        for _ in range(number(sheet, 2)):
            style = sheet[position + 2 : position + 2 + number(sheet, position)]
            position += 2 + len(style)
            name, offset = counted_text(style, number(sheet, 4))
            built_in, kind, parts = number(style) & 0xFFF, number(style, 2) & 0xF, []
            offset += 2
            for _ in range(2):
                parts.append(style[offset + 2 : offset + 2 + number(style, offset)])
                offset += 2 + len(parts[-1]) + len(parts[-1]) % 2
            name = {62: "title", 34: "caption"}.get(built_in, name.partition(",")[0])
            name = (
                f"heading {built_in}" if 0 < built_in < 10 else f"toc {built_in - 18}" if 18 < built_in < 28 else name
            )
            paragraph, characters = (parts[0][2:], parts[1]) if kind == 1 else (b"", parts[0] * (kind == 2))
            yield name, number(style, 2) >> 4, settings(paragraph), settings(characters)

    def lists(self) -> dict[str, Series]:
        """By the number with which paragraphs refer to them."""
        heads, uses = self.table(LISTS), self.table(LIST_USES)
        position = number(self._main, 0x9A + 8 * LISTS, 4) + 2 + 28 * number(heads)
        shared: dict[bytes, Series] = {}
        for start in range(2, 2 + 28 * number(heads), 28):
            levels = {}
            for index in range(1 if heads[start + 26] & 1 else 9):
                levels[index], position = self._level(self._tables, position, index)
            shared[heads[start : start + 4]] = Series(levels, {}, {})
        found, count = {}, number(uses, 0, 4)
        position = 4 + 16 * count
        for n in range(count):
            series = shared.get(uses[4 + 16 * n : 8 + 16 * n], Series({}, {}, {}))
            levels, restarts, position = dict(series.levels), {}, position + 4
            for _ in range(uses[16 + 16 * n]):
                first, flags, position = number(uses, position, 4), number(uses, position + 4), position + 8
                if flags & 0x20:
                    levels[flags & 0xF], position = self._level(uses, position, flags & 0xF)
                    first = levels[flags & 0xF].start
                if flags & 0x10:
                    restarts[flags & 0xF] = first
            found[str(n + 1)] = Series(levels, series.counts, restarts)
        return found

    def has_first_page_headers(self) -> bool:
        starts = (number(section, 2, 4) + 2 for section in self.entries(SECTIONS, 12)[1])
        stored = (self._main[start : start + number(self._main, start - 2)] for start in starts)
        return any(settings(section).get(0x300A) == b"\1" for section in stored)

    def font(self, stored: bytes) -> str:
        return "".join(self.fonts[number(stored) :][:1])

    def _level(self, data: bytes, start: int, index: int) -> tuple[Level, int]:
        first, form, flags, character_size, paragraph_size, limit = unpack_from("<iBB18x3B", data, start)
        start += 28 + paragraph_size
        font = settings(data[start : start + character_size]).get(FONT)
        text, end = counted_text(data, start + character_size)
        pattern = text.translate({n: f"%{n + 1}" for n in range(9)})
        restarts_after = limit if flags & 8 else index
        shape = FORMS.get(form, "decimal")
        return Level(first, shape, pattern, self.font(font) if font else "", restarts_after, bool(flags & 4)), end

    def _fonts(self) -> Iterator[str]:
        names, position = self.table(FONTS), 4
        while position < len(names):
            end = position + 1 + names[position]
            yield names[position + 40 : end].decode("utf-16-le", "replace").partition("\0")[0]
            position = end

    def _formats(self, index: int, entry_size: int) -> tuple[list[int], list[bytes]]:
        """Where each stretch of the stream ends, and its settings."""
        found: dict[int, bytes] = {}
        for entry in self.entries(index, 4)[1]:
            page = self._main[(start := (number(entry, 0, 4) & 0x3FFFFF) * _PAGE) : start + _PAGE]
            for n, (first, end) in enumerate(pairwise(unpack_from(f"<{page[-1] + 1}I", page))):
                offset = 2 * page[4 * (page[-1] + 1) + n * entry_size]
                size = page[offset] if offset else 0
                if offset and index == PARAGRAPH_PAGES:
                    offset, size = (offset, 2 * size - 1) if size else (offset + 1, 2 * page[offset + 1])
                found.setdefault(first, b"")
                found[end] = page[offset + 1 : offset + 1 + size]
        ends = sorted(found)
        return ends, [found[end] for end in ends]


def _entries(table: bytes, size: int) -> tuple[list[int], list[bytes]]:
    count = (len(table) - 4) // (4 + size)
    start = 4 * (count + 1)
    positions = [position for (position,) in iter_unpack("<I", table[:start])]
    return positions, [table[start + n * size : start + (n + 1) * size] for n in range(count)]
