"""Word 97 documents as they would print with all changes accepted. Notes and comments follow their paragraph."""

import re
from collections.abc import Iterator
from itertools import pairwise
from struct import unpack_from

from citebrief.read.formats import prose, typeset, word_numbering
from citebrief.read.formats.doc_file import (
    CELLS,
    COMMENTERS,
    FONT,
    HEADERS,
    OPTIONS,
    SECTIONS,
    Settings,
    WordFile,
    counted_text,
    number,
)
from citebrief.read.formats.fields import Fields
from citebrief.read.formats.flow import Flow, Paragraph
from citebrief.read.formats.runs import Look, Run, box
from citebrief.read.formats.story import CellRule, Story
from citebrief.read.formats.word_styles import BODY_TEXT, Format, shift_of, with_name
from citebrief.read.model import Found

DELETED, FORM_DATA, BOLD, STRUCK, TWICE_STRUCK, HIDDEN, SHIFT = 0x0800, 0x6A03, 0x0835, 0x0837, 0x2A53, 0x083C, 0x2A48
HEIGHT, CHARACTER_STYLE, SYMBOL, OUTLINE_LEVEL, LIST, LIST_LEVEL = 0x4845, 0x4A30, 0x6A09, 0x2640, 0x460B, 0x260A
IN_TABLE, TABLE_DEPTH, ENDS_ROW, ENDS_INNER_CELL, ENDS_INNER_ROW, IS_HEADER = (
    0x2416,
    0x6649,
    0x2417,
    0x244B,
    0x244C,
    0x3404,
)
NOTES = {
    "footnotes": (2, 2),
    "endnotes": (46, 2),
    "comments": (4, 30),
}  # the table of their marks, and its entries' size
CHARACTERS = {"\t": "\t", "\x0b": "\n", "\f": "\n", "\x0e": "\n", "\x01": " ", "\x1e": "-"}
CONTROL = re.compile(r"([\x00-\x1f])")
UNDEFINED = 25  # a form field's result, where its default holds
Stretch = tuple[int, str, Settings]


def read(doc_id: str, file: WordFile) -> Found:
    """One document. Its text boxes come last."""
    walk = _DocWalk(file)
    body = walk.flow(file.stories["body"]) + walk.flow(file.stories["boxes"])
    yield from prose.read(doc_id, body, walk.margins(), "", "", walk.has_hidden_text)


class _DocWalk:
    def __init__(self, file: WordFile) -> None:
        self.has_hidden_text = False
        self._file, self._lists, self._styles = file, file.lists(), list(file.styles())
        self._formats: dict[int, Format] = {}
        self._notes: dict[int, tuple[range, str | None]] = {}  # by the position of the mark
        self._in_margin, self._section_ends = False, set(file.entries(SECTIONS, 12)[0])
        names, commenters, position = file.table(COMMENTERS), [], 0
        while position < len(names):
            name, position = counted_text(names, position)
            commenters.append(name)
        for story, (index, size) in NOTES.items():
            texts = pairwise(file.entries(index + 1)[0])
            for mark, entry, (start, end) in zip(*file.entries(index, size), texts, strict=False):
                commenter = "".join(commenters[number(entry, 20) :][:1]) if story == "comments" else None
                self._notes[mark] = file.stories[story][start:end], commenter

    def margins(self) -> Flow:
        """After six separators, each section has a header and a footer for even, odd and first pages."""
        self._in_margin = True
        even, first = number(self._file.table(OPTIONS)) & 1, self._file.has_first_page_headers()
        shown = (even, True, even, True, first, first)
        spans = list(pairwise(self._file.entries(HEADERS)[0][6:-1]))
        texts = [self._file.stories["headers"][start:end] for n, (start, end) in enumerate(spans) if shown[n % 6]]
        return [part for text in (*texts, self._file.stories["header boxes"]) for part in self.flow(text)]

    def flow(self, span: range) -> Flow:
        story, paragraph, fields = Story(), Paragraph(), Fields(self._in_margin)
        for stretches, stored in self._paragraphs(span):
            style_index, settings = self._file.paragraph(stored)
            style = _with_paragraph_settings(self._format(style_index), settings)
            for stretch in stretches:
                self._collect(stretch, style.look, paragraph, fields)
            _, mark, mark_settings = stretches[-1]
            if mark == "\r" and number(mark_settings.get(DELETED, b"")) & 1:
                continue
            on = {code for code, operand in settings.items() if any(operand)}
            depth = number(settings.get(TABLE_DEPTH, b""), 0, 4) or int(IN_TABLE in on or mark == "\a")
            if on & {ENDS_ROW, ENDS_INNER_ROW}:
                story.end_row(depth, list(_cell_rules(settings.get(CELLS, b"\0"))), IS_HEADER in on)
            else:
                paragraph.heading, paragraph.role = style.heading, style.role
                paragraph.depth, paragraph.label = word_numbering.count(self._lists, style)
                story.add([paragraph], depth)
                if mark == "\a" or ENDS_INNER_CELL in on:
                    story.end_cell(depth)
            paragraph = Paragraph()
        return story.flow()

    def _paragraphs(self, span: range) -> Iterator[tuple[list[Stretch], bytes]]:
        """A paragraph's settings are those at its mark."""
        stretches: list[Stretch] = []
        for position, text, settings, stored in self._file.runs(span.start, span.stop):
            for part in filter(None, CONTROL.split(text)):
                stretches.append((position, part, settings))
                position += len(part.encode("utf-16-le")) // 2
                if part in ("\r", "\a") or (part == "\f" and position in self._section_ends):
                    yield stretches, stored
                    stretches = []
        if stretches:
            yield stretches, b""

    def _collect(self, stretch: Stretch, inherited: Look, paragraph: Paragraph, fields: Fields) -> None:
        position, text, settings = stretch
        for index in self._lineage(number(settings[CHARACTER_STYLE])) if CHARACTER_STYLE in settings else []:
            inherited = self._look(inherited, self._styles[index][3])
        look, note = self._look(inherited, settings), self._notes.pop(position, None)
        if number(settings.get(DELETED, b"")) & 1:
            return
        if note and not (look.hidden or look.struck):
            paragraph.notes += typeset.notes(self.flow(note[0]), note[1])
        if text in ("\x13", "\x14", "\x15"):
            paragraph.runs.append(fields.step(("begin", "separate", "end")[ord(text) - 0x13]))
        elif text == "\x01" and FORM_DATA in settings and fields.kind in ("FORMCHECKBOX", "FORMDROPDOWN"):
            paragraph.runs.append(self._form_field(number(settings[FORM_DATA], 0, 4), look._replace(hidden=False)))
        elif not fields.is_shown:
            fields.instruct(text)
        elif SYMBOL in settings and text >= " ":
            symbol = settings[SYMBOL]
            paragraph.runs.append(Run(chr(number(symbol, 2)) * len(text), look._replace(font=self._file.font(symbol))))
        else:
            self.has_hidden_text |= look.hidden and text > " "
            paragraph.runs.append(Run(text if text >= " " else CHARACTERS.get(text, ""), look))

    def _form_field(self, start: int, look: Look) -> Run:
        data = self._file.data[start + number(self._file.data, start + 4) : start + number(self._file.data, start, 4)]
        flags, position = number(data, 4), counted_text(data, 10)[1] + 2
        result = number(data, position) if flags >> 2 & 0x1F == UNDEFINED else flags >> 2 & 0x1F
        if flags & 3 == 1:
            return box(bool(result), look)
        for _ in range(5):  # its format, help, status line and two macros
            position = counted_text(data, position + 2)[1]
        entry, position = "", position + 8
        for _ in range(min(result, 25) + 1):
            entry, position = counted_text(data, position)
        return Run(entry, look)

    def _lineage(self, index: int) -> list[int]:
        found: list[int] = []
        while index < len(self._styles) and index not in found:
            found.insert(0, index)
            index = self._styles[index][1]
        return found

    def _format(self, index: int) -> Format:
        if index not in self._formats:
            found = Format()
            for name, _, paragraph, characters in map(self._styles.__getitem__, self._lineage(index)):
                found = _with_paragraph_settings(with_name(found, name), paragraph)
                found = found._replace(look=self._look(found.look, characters))
            self._formats[index] = found
        return self._formats[index]

    def _look(self, look: Look, settings: Settings) -> Look:
        def switch(code: int, inherited: bool) -> bool:
            """0 is off, 1 on, 128 as the style has it, and 129 the opposite."""
            value = number(settings.get(code, b"\x80"))
            return bool(value & 1) != (inherited and value >= 0x80)

        shift = {1: 1, 2: -1}.get(number(settings[SHIFT]), 0) if SHIFT in settings else look.shift
        return Look(
            switch(BOLD, look.bold),
            switch(STRUCK, look.struck) or switch(TWICE_STRUCK, False),
            switch(HIDDEN, look.hidden),
            shift or shift_of(int.from_bytes(settings.get(HEIGHT, b""), "little", signed=True)),
            self._file.font(settings[FONT]) if FONT in settings else look.font,
        )


def _with_paragraph_settings(found: Format, settings: Settings) -> Format:
    if OUTLINE_LEVEL in settings and found.role != "title":
        found = found._replace(heading=(number(settings[OUTLINE_LEVEL]) + 1) % (BODY_TEXT + 1))
    if LIST in settings:
        found = found._replace(list_id=str(abs(int.from_bytes(settings[LIST], "little", signed=True))))
    return found._replace(list_level=number(settings[LIST_LEVEL])) if LIST_LEVEL in settings else found


def _cell_rules(row: bytes) -> Iterator[CellRule]:
    for n in range(row[0]):
        flags = number(row, 3 + 2 * row[0] + 20 * n)
        yield CellRule(unpack_from("<h", row, 3 + 2 * n)[0], joins_above=flags >> 5 & 3 == 1)
