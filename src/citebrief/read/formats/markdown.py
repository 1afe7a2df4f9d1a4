"""Markdown, read as the page that it makes. Front matter gives the title and the date."""

import re
import textwrap
from collections.abc import Iterator
from html import escape
from typing import Any

import pyromark

from citebrief.read import structure
from citebrief.read.clean import clean, decode
from citebrief.read.dates import iso_date
from citebrief.read.draft import Piece, document
from citebrief.read.formats import html
from citebrief.read.formats.web.blocks import Blocks
from citebrief.read.marks import raised, tick_box
from citebrief.read.model import Content, Found

OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_HEADING_ATTRIBUTES
    | pyromark.Options.ENABLE_WIKILINKS
    | pyromark.Options.ENABLE_GFM
    | pyromark.Options.ENABLE_DEFINITION_LIST
)
FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+) *\n((?:#.*\n)*+[\w-]+ *[:=].*\n"
    r"(?:(?:[\w-]+ *[:=].*|[ \t#\[\]].*|- .*)?\n)*+)(?:\1|\.\.\.) *(?:\n|$)"
)
FIELD = re.compile(r"^([\w-]+) *[:=] *(\S.*)$", re.MULTILINE)
TAGS = {
    **{"Paragraph": "p", "CodeBlock": "pre", "Item": "li", "BlockQuote": "blockquote"},
    **{"DefinitionList": "dl", "DefinitionListTitle": "dt", "DefinitionListDefinition": "dd"},
    **{"Table": "table", "TableHead": "thead", "TableRow": "tr", "TableCell": "td"},
    **{"Strong": "b", "Strikethrough": "del", "Image": "template"},
}
# MkDocs indents the text of a box or a tab, which CommonMark would take for code.
BOX = re.compile(
    r'^(?:!!!|\?\?\?\+?|===) +(?=[\w"])([\w-]*)[\w -]*(?:"(.*)")? *\n((?:(?: {4}.*| *)(?:\n|\Z))++)', re.MULTILINE
)
STARS = {"Emphasis": "*", "Strong": "**"}
# Anything else in angle brackets, as in List<T> or --user <name>, is text.
HTML_TAG = re.compile(
    r"<!--|<input\s[^>]*=|</?(?:a|abbr|b|br|code|del|div|em|font|i|img|ins|kbd|li|mark|ol|p|s|small|span|strike|strong"
    r"|su[bp]|u|ul|m(?:ath|row|frac|sup|sub|subsup|sqrt|root|text|[ino]))(?=[\s/>])",
    re.IGNORECASE,
)

Event = tuple[str, str, Any]  # its kind, the name of what starts or ends, and its value


def read(content: Content) -> Found:
    """One document."""
    text, fields = clean(decode(content.data)), {}
    if front := FRONT_MATTER.match(text):
        text = text[front.end() :]
        fields = {key.lower(): value.strip("\"' ") for key, value in FIELD.findall(front[2])}
    page = parse(text)
    metadata = fields | {"date": iso_date(fields.get("date", ""))}
    title = metadata.pop("title", page.heading if page.pieces and page.pieces[0].text == page.heading else "")
    yield document(content.id, page.recognised(), title, metadata)
    if page.hides_text:
        yield html.hidden_text(content.id)


def parse(text: str) -> html.WebPage:
    if "\n    " in text:
        text = BOX.sub(_unboxed, text)
    events = _with_typed_stars(list(map(_event, pyromark.events(text, options=OPTIONS))))
    return html.parse("".join(_markup(events)), Blocks(_unwrap, menus=False))


def _unboxed(box: re.Match[str]) -> str:
    if not box[3].strip():
        return box[0]
    return f"<aside><h6>{escape(box[2] or box[1].title())}</h6>\n\n{textwrap.dedent(box[3])}\n\n</aside>\n\n"


def _event(event: Any) -> Event:
    kind, value = _variant(event)
    return (kind, *_variant(value)) if kind in ("Start", "End") else (kind, "", value)


def _variant(value: Any) -> tuple[str, Any]:
    return next(iter(value.items())) if isinstance(value, dict) else (value, None)


def _with_typed_stars(events: list[Event]) -> list[Event]:
    """In 2*3*4 or x**2 + y**2 the stars are signs, although CommonMark takes them for emphasis."""
    starts = []
    for n, (kind, name, _) in enumerate(events):
        if name in STARS and kind == "Start":
            starts.append(n)
        elif name in STARS:
            start = starts.pop()
            before, inner, after = (
                events[m][2] if events[m][0] == "Text" else " " for m in (start - 1, start + 1, n + 1)
            )
            is_inside = re.fullmatch(r"[A-Za-z\d)\]][A-Za-z\d(.-]", before[-1:] + after[:1])
            if (
                is_inside
                and (after[0].isalnum() or inner[:1].isdigit())
                and (name == "Emphasis" or inner[:1].isdigit())
            ):
                events[start] = events[n] = "Text", "", STARS[name]
    return events


def _markup(events: list[Event]) -> Iterator[str]:
    notes: dict[str, int] = {}
    closings = []
    for n, (kind, name, value) in enumerate(events):
        if kind in ("Text", "Code") or (kind == "InlineHtml" and not HTML_TAG.match(value)):
            yield escape(value, quote=False)
        elif kind == "Start":
            if name == "FootnoteDefinition":
                yield f"<div class=footnote>{raised(str(notes.setdefault(value, len(notes) + 1)))} "
                closings.append("</div>")
            else:
                opening, closing = _tags(name, value)
                is_in_note = name == "Paragraph" and closings[-1:] == ["</div>"]  # so that it follows the note's mark
                closings.append("<br>" if is_in_note else closing)
                yield "" if is_in_note else opening
        elif kind == "End":
            yield closings.pop()
        elif kind in ("Html", "InlineHtml"):
            yield value
        elif kind == "FootnoteReference":
            yield "," * (events[n - 1][0] == kind) + raised(str(notes.setdefault(value, len(notes) + 1)))
        elif kind == "TaskListMarker":
            yield f"{tick_box(value)} "
        else:
            yield {"SoftBreak": "\n", "HardBreak": "<br>", "Rule": "<hr>"}.get(kind, "")


def _tags(name: str, value: Any) -> tuple[str, str]:
    if name == "Heading":
        return f"<{value['level']}>", f"</{value['level']}>"
    if name == "List":
        return ("<ul>", "</ul>") if value is None else (f"<ol start={value}>", "</ol>")
    if name == "TableHead":
        return "<thead><tr>", "</tr></thead>"
    if name == "BlockQuote" and value:
        return f"<aside><h6>{value}</h6>", "</aside>"
    return (f"<{TAGS[name]}>", f"</{TAGS[name]}>") if name in TAGS else ("", "")


def _unwrap(text: str) -> list[Piece]:
    """The lines of a paragraph run on, except where they were typed as a list, a form or a dialogue."""
    runs: list[list[Piece]] = []
    for piece in structure.split("\n".join(line.strip() for line in text.split("\n"))):
        is_apart = any(mark.match(piece.text) for mark in (structure.SPEAKER, structure.BULLET, structure.NUMBERED))
        if runs and runs[-1][-1].text.endswith(".") and runs[-1][-1].kind == piece.kind == "paragraph" and not is_apart:
            runs[-1].append(piece)
        else:
            runs.append([piece])
    return [run[0]._replace(text=" ".join(piece.text for piece in run)) for run in runs]
