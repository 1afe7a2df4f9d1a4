"""reStructuredText, by its indentation.

docutils drops the content of directives that it does not know, which in a Sphinx project is much of the text.
"""

import re
import textwrap
from collections.abc import Iterator

from citebrief.read import structure
from citebrief.read.clean import clean, decode
from citebrief.read.dates import iso_date
from citebrief.read.draft import Piece, document
from citebrief.read.formats import rst_tables
from citebrief.read.formats.rst_inline import RstInline
from citebrief.read.formats.web import shapes
from citebrief.read.model import Content, Found
from citebrief.read.wrapping import joined

ADORNMENT = re.compile(r"([-=~^\"'`#*+.:_])\1{2,}+")
DATE = re.compile(r"^:date: *(.*)", re.MULTILINE | re.IGNORECASE)
DIRECTIVE = re.compile(r"\.\. +([\w:-]+):: *(.*)")
FOOTNOTE = re.compile(r"\.\. +\[([^\]]{1,40})\] *(.*)")
FIELD = re.compile(r":([^:`]{1,80}):(?: +|$)(.*)")
ITEM = re.compile(r"(?:[-*+•]|(\(?(?:\d{1,4}|#|[a-z]|[ivx]{2,5})[.)])) +")
NOT_TEXT = frozenset({"contents", "highlight", "image", "include", "index", "literalinclude", "meta", "raw", "toctree"})
NOT_TEXT |= {"role", "default-role", "currentmodule", "module"}
CODE = frozenset({"code", "code-block", "doctest", "math", "parsed-literal", "sourcecode", "testcode", "testoutput"})
LABELS = {name: name.title() for name in ("attention", "caution", "danger", "error", "hint", "important", "note")}
LABELS |= {"tip": "Tip", "warning": "Warning", "seealso": "See also"}
VERSIONS = {"versionadded": "Added", "versionchanged": "Changed", "deprecated": "Deprecated"}
DEEPEST = 40


def read(content: Content) -> Found:
    """One document."""
    text = clean(decode(content.data)).expandtabs()
    parser = _Parser(RstInline(text))
    pieces = parser.body([line.rstrip() for line in text.split("\n")], 0)
    title = pieces[0].text if pieces and pieces[0].kind == "heading" else ""
    date = DATE.search(text)
    metadata = {"date": iso_date(date[1] if date else "")}
    yield document(content.id, structure.recognise(pieces, headings=not parser.adornments), title, metadata)


class _Parser:
    def __init__(self, inline: RstInline) -> None:
        self.adornments: list[str] = []  # in the order of their first use, which is that of their levels
        self._inline = inline
        self._depth = 0

    def body(self, lines: list[str], level: int) -> list[Piece]:
        """`level` is the number of lists around the lines."""
        if self._depth >= DEEPEST:
            return [Piece(joined(lines), level=level)]
        self._depth += 1
        pieces = [piece for piece in self._blocks(lines, level) if piece.text]
        self._depth -= 1
        return pieces

    def _blocks(self, lines: list[str], level: int) -> Iterator[Piece]:
        n, number, is_literal = 0, 0, False
        while n < len(lines):
            if not (line := lines[n]):
                n += 1
                continue
            end = _indented_end(lines, n + 1)
            below, item = lines[n + 1 : end], ITEM.match(line)
            heading = self._heading(lines[n : n + 3])
            if line[0] == " ":
                inner = _dedented(lines[n:end])
                yield from [Piece("\n".join(inner), "code", level)] if is_literal else self.body(inner, level)
            elif heading:
                end = n + heading[1]
                yield heading[0]
            elif line == ".." or line.startswith((".. ", "__ ")):
                yield from self._explicit(line, _dedented(below), level)
            elif table_end := rst_tables.end(lines, n):
                end = table_end
                yield from rst_tables.drawn(lines[n:end], lambda cell: self.body(cell, 0)).pieces()
            elif item and (below or end == len(lines) or not lines[end] or ITEM.match(lines[end])):
                marker = (item[1] or "").replace("#", str(number + 1))
                number = int(marker.strip("().")) if marker.strip("().").isdecimal() else 0
                inner = [line[item.end() :], *(text[min(item.end(), _indent(text)) :] for text in below)]
                pieces = self.body(inner, level + 1)
                yield from [shapes.item(first, marker and f"{marker} ", level + 1) for first in pieces[:1]] + pieces[1:]
            elif field := FIELD.fullmatch(line):
                yield from self._defined(field[1], [field[2], *_dedented(below)], level)
            elif below and below[0] and not line.endswith("::") and not line.startswith((">>>", "| ")):
                yield from self._defined(line, _dedented(below), level)
            else:
                end = next(
                    (m for m in range(n + 1, len(lines)) if not lines[m] or _opens_literal(lines, m)), len(lines)
                )
                yield from self._paragraph(lines[n:end], level)
            number *= bool(item)
            is_literal, n = lines[end - 1].endswith("::") and not line.startswith(".. "), end

    def _heading(self, lines: list[str]) -> tuple[Piece, int] | None:
        """With the number of its lines."""
        is_overlined = len(lines) == 3 and lines[0] == lines[2] and bool(ADORNMENT.fullmatch(lines[0]))
        text, rule = [*lines[is_overlined:], ""][:2]
        if not (text and ADORNMENT.fullmatch(rule)) or lines[0][0] == " ":
            return None
        if (style := rule[0] * (1 + is_overlined)) not in self.adornments:
            self.adornments.append(style)
        return Piece(self._inline.text(text.strip()), "heading", self.adornments.index(style) + 1), 2 + is_overlined

    def _paragraph(self, lines: list[str], level: int) -> list[Piece]:
        if lines[0].startswith(">>>"):
            return [Piece("\n".join(lines), "code", level)]
        if lines[0].startswith("| "):
            return [Piece(self._inline.text(line.removeprefix("|").strip()), level=level) for line in lines]
        text = joined(lines)
        if ADORNMENT.fullmatch(text):
            return []
        text = (
            text[:-2].rstrip() if text == "::" or text.endswith(" ::") else text[: -1 if text.endswith("::") else None]
        )
        return [Piece(self._inline.text(text), level=level)]

    def _defined(self, term: str, lines: list[str], level: int) -> list[Piece]:
        pieces = self.body(lines, level + 1)
        (name,) = shapes.term([Piece(self._inline.text(term))], level + 1)
        return shapes.defined(name, *pieces[:1]) + pieces[1:]

    def _explicit(self, line: str, lines: list[str], level: int) -> list[Piece]:
        """A footnote or a directive. Comments, targets and substitutions show nothing."""
        if note := FOOTNOTE.fullmatch(line):
            return [Piece(f"{self._inline.note_mark(note[1])} {self._inline.text(joined([note[2], *lines]))}", "note")]
        if not (directive := DIRECTIVE.fullmatch(line)) or directive[1] in NOT_TEXT:
            return []
        name, argument = directive[1].lower(), directive[2]
        count = (
            next((n for n, text in enumerate(lines) if not text), len(lines)) if lines and FIELD.match(lines[0]) else 0
        )
        options = {field[1]: field[2] for field in map(FIELD.fullmatch, lines[:count]) if field}
        lines = lines[count:]
        if name in CODE:
            return [Piece("\n".join([argument * (name == "math"), *_dedented(lines)]), "code", level)]
        if name in ("list-table", "csv-table"):
            table = rst_tables.listed(name, lines, options, lambda cell: self.body(cell, 0))
            return [Piece(self._inline.text(argument)), *table.pieces()]
        if name in LABELS or name in VERSIONS:
            version, _, words = argument.partition(" ") if name in VERSIONS else ("", "", argument)
            label = LABELS.get(name) or f"{VERSIONS[name]} in version {version}"
            return shapes.labelled(label, self.body([words, *lines], level))
        return self.body([argument * (name not in ("figure", "only", "container")), *lines], level)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _opens_literal(lines: list[str], n: int) -> bool:
    return lines[n][0] == " " and lines[n - 1].endswith("::")


def _indented_end(lines: list[str], start: int) -> int:
    end = start
    for n in range(start, len(lines)):
        if lines[n][:1] not in ("", " "):
            break
        end = n + 1 if lines[n] else end
    return end


def _dedented(lines: list[str]) -> list[str]:
    return textwrap.dedent("\n".join(lines)).split("\n") if lines else []
