"""Markdown, without its markup. Front matter gives the title and the date."""

import re
from typing import Any

import pyromark

from citebrief.read.clean import clean, decode
from citebrief.read.dates import iso_date
from citebrief.read.model import Content, Found
from citebrief.read.unconverted import document, table_paragraphs, unwrap

OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_HEADING_ATTRIBUTES
    | pyromark.Options.ENABLE_WIKILINKS
    | pyromark.Options.ENABLE_GFM
)
FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+) *\n((?:#.*\n)*+[\w-]+ *[:=].*\n"
    r"(?:(?:[\w-]+ *[:=].*|[ \t#\[\]].*|- .*)?\n)*+)(?:\1|\.\.\.) *(?:\n|$)"
)
FIELD = re.compile(r"^([\w-]+) *[:=] *(\S.*)$", re.MULTILINE)
INLINE = frozenset({"Emphasis", "Strong", "Link"})
UNREAD = frozenset({"Image", "Strikethrough"})
# Anything else in angle brackets, as in List<T> or --user <name>, is text.
HTML_TAG = re.compile(
    r"<!--|</?(?:a|abbr|b|code|del|div|em|font|i|img|ins|kbd|mark|p|s|small|span|strong|su[bp]|u)\b(?!-)"
)


def read(content: Content) -> Found:
    """One document."""
    text, fields = clean(decode(content.data)), {}
    if front := FRONT_MATTER.match(text):
        text = text[front.end() :]
        fields = {key.lower(): value.strip("\"' ") for key, value in FIELD.findall(front[2])}
    walk = _Walk()
    for event in pyromark.events(text, options=OPTIONS):
        walk.visit(*(next(iter(event.items())) if isinstance(event, dict) else (event, None)))
    metadata = fields | {"date": iso_date(fields.get("date", ""))}
    title = metadata.pop("title", walk.title)
    yield document(content.id, walk.paragraphs, title, metadata)


class _Walk:
    def __init__(self) -> None:
        self.paragraphs: list[str] = []
        self.title = ""
        self._text: list[str] = []
        self._rows: list[list[list[str]]] = []
        self._unread = 0

    def visit(self, kind: str, value: Any) -> None:
        if kind in ("Start", "End"):
            tag = next(iter(value)) if isinstance(value, dict) else value
            if tag in UNREAD:
                self._unread += 1 if kind == "Start" else -1
            elif tag not in INLINE:
                self._boundary(
                    tag if kind == "End" else "", starts_row=kind == "Start" and tag in ("TableHead", "TableRow")
                )
        elif self._unread:
            return
        elif kind in ("SoftBreak", "HardBreak") or (kind == "InlineHtml" and value.lower().startswith("<br")):
            self._text.append("\n")
        elif kind in ("Text", "Code", "Html") or (kind == "InlineHtml" and not HTML_TAG.match(value.lower())):
            self._text.append(value)

    def _boundary(self, ended: str, starts_row: bool) -> None:
        text = "".join(self._text)
        self._text.clear()
        if starts_row:
            self._rows.append([])
        if ended == "TableCell":
            self._rows[-1].append([text.strip()])
        elif ended == "Table":
            self.paragraphs += table_paragraphs(self._rows, has_header=True)
            self._rows = []
        elif ended == "HtmlBlock":
            from citebrief.read.formats import html

            self.paragraphs += html.parse(text).paragraphs
        elif ended in ("CodeBlock", "Heading"):
            self.title = text if ended == "Heading" and not self.paragraphs else self.title
            self.paragraphs.append(text)
        elif text:
            self.paragraphs += unwrap(text.split("\n"))
