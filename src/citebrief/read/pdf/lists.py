"""What indentation shows: how deep an item is, what belongs to it, and a term with its definition."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from citebrief.read.marks import TICKED, UNTICKED
from citebrief.read.pdf.paragraphs import PrintedParagraph
from citebrief.read.structure import BULLET, NUMBERED
from citebrief.read.wrapping import ends_sentence

LONGEST_TERM = 80
LABEL_REPEATS = 3


def join_terms(paragraphs: Sequence[PrintedParagraph], body: float) -> None:
    """Join a term with the indented text below it, as an item, and a label such as "Note" with its text."""
    labels = Counter(
        p.lines[0].text for p in paragraphs if len(p.lines) == 1 and p.lines[0].bold and p.lines[0].text.isalpha()
    )
    for one, two in pairwise(paragraphs):
        term, text = one.lines[0], two.lines[0]
        if len(one.lines) > 1 or two.kind != "paragraph" or one.kind not in ("paragraph", "code") or text.bold:
            continue
        if term.size > 1.1 * body or term.page != text.page or not 0 < text.y - term.y < 2 * text.size:
            continue
        if is_item(term.text) or is_item(text.text) or len(term.text) > LONGEST_TERM or term.text[-1] in ".?!":
            continue
        is_indented = 0.9 * text.size < text.left - term.left < 7 * text.size
        hangs_on = len(two.lines) == 1 or two.lines[1].left > term.left + 0.9 * text.size
        is_term = is_indented and hangs_on and (term.term or not (ends_sentence(term.text) or term.text.count(" ") > 3))
        if is_term or (labels[term.text] >= LABEL_REPEATS and text.y - term.y < 1.4 * text.size):
            two.lines = [replace(term, text=term.text.rstrip(":") + ":", bold=False, monospace=False), *two.lines]
            two.kind, one.lines = "item" if is_term else "paragraph", []


def mark_depths(paragraphs: Sequence[PrintedParagraph]) -> None:
    """Give each item its depth, and the same to the paragraphs and code that are indented under it."""
    edges: list[float] = []  # of the open lists
    last = None
    for paragraph in paragraphs:
        line = paragraph.lines[0]
        if paragraph.kind in ("heading", "note"):
            edges = edges if paragraph.kind == "note" else []
            continue
        near, opens = (
            0.6 * line.size,
            paragraph.kind == "item" or (paragraph.kind == "paragraph" and is_item(line.text)),
        )
        if (
            edges
            and last
            and (last.page != line.page or line.y < last.y)
            and all(abs(line.left - x) > near for x in edges)
        ):
            edges = [x + line.left - edges[-1] for x in edges] if opens else edges  # the margin is another
        left = line.left if opens else min(other.left for other in paragraph.lines[:2] if other.y >= line.y)
        edges = [edge for edge in edges if edge < left - near]
        edges += [line.left] if opens else []
        paragraph.level, last = len(edges), line


def is_item(text: str) -> bool:
    return bool(BULLET.match(text) or NUMBERED.match(text)) or text[0] in (TICKED, UNTICKED)
