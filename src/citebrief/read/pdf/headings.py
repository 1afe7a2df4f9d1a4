"""Which paragraphs are headings, and how deep: by the file's bookmarks, and by size, weight and numbering."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low

from citebrief.read.pdf.page import Bookmark, Page, letters
from citebrief.read.pdf.paragraphs import LARGER, PrintedParagraph
from citebrief.read.pdf.table_finding import CAPTION
from citebrief.read.structure import BULLET, NUMBERED
from citebrief.read.wrapping import ends_sentence, hangs

FULL_PAGE = 15  # lines
PROSE_LINE = 50  # characters
MOST_LINES, MOST_WORDS, MOST_ASKING_WORDS = 4, 16, 40
SECTION = re.compile(r"(?:\d{1,3}|[A-Z](?=\.\d))((?:\.\d{1,3})*)\.? ")
DIVISION = re.compile(
    r"[^\W\d]+ (?:\d{1,3}|[A-Z]|[IVX]+)\.?|\d{1,2}|(?:CHAPTER|APPENDIX)(?: [A-Z-]+)?"
)  # "Chapter 5", above its title

Style = tuple[float, bool]


def mark_headings(
    paragraphs: Sequence[PrintedParagraph], pages: Sequence[Page], bookmarks: Sequence[Bookmark], body: float
) -> None:
    """Set the kind and level of each heading. A paragraph that became part of another is left without lines."""
    _join_divisions(paragraphs, body)
    candidates = [p for p in paragraphs if p.lines and p.kind != "note" and len(p.lines) <= MOST_LINES]
    _mark_bookmarked(candidates, bookmarks, body)
    marked = [p for p in candidates if p.kind == "heading"]
    lines = [line for p in paragraphs for line in p.lines]
    bold_stands_out = sum(len(line.text) for line in lines if line.bold) < 0.7 * sum(len(line.text) for line in lines)
    # Where small print is most of the text, a page's ordinary lines are larger than the body.
    usual = {page.number: median_low(line.size for line in page.lines) for page in pages if len(page.lines) > FULL_PAGE}
    unmarked = (p for p in candidates if p.kind == "paragraph")
    # Tables are often in smaller type than the prose, and may outweigh it.
    body = max(body, median_low([line.size for line in lines for _ in range(len(line.text) // PROSE_LINE)] or [body]))
    guessed = [p for p in unmarked if _stands_out(p, max(body, usual.get(p.lines[0].page, 0)), bold_stands_out)]
    levels = _levels(marked, guessed)
    for paragraph in guessed:
        paragraph.kind, paragraph.level = "heading", levels[paragraph]


def _text(paragraph: PrintedParagraph) -> str:
    return " ".join(line.text for line in paragraph.lines)


def _style(paragraph: PrintedParagraph) -> Style:
    return round(paragraph.lines[-1].size * 2) / 2, paragraph.lines[-1].bold


def _join_divisions(paragraphs: Sequence[PrintedParagraph], body: float) -> None:
    """Make one of "Chapter 5" and the title below it, and of the lines of a title in large type."""
    for one, two in pairwise(paragraphs):
        above, below = one.lines[-1], two.lines[0]
        is_large = below.size >= LARGER * body and (
            above.size >= LARGER * body or (above.bold and above.text.isupper())
        )
        if not is_large or above.page != below.page or "code" in (one.kind, two.kind):
            continue
        is_wrapped = _style(one) == _style(two) and 0 < below.y - above.y < 1.4 * below.size
        if (is_wrapped and not SECTION.match(below.text)) or (
            below.size >= above.size and DIVISION.fullmatch(_text(one))
        ):
            one.lines, two.lines = [], one.lines + two.lines


def _mark_bookmarked(candidates: Sequence[PrintedParagraph], bookmarks: Sequence[Bookmark], body: float) -> None:
    wanted: defaultdict[int, list[tuple[str, int]]] = defaultdict(list)
    for title, level, page in bookmarks:
        wanted[page].append(
            (letters(title.partition(" ")[2] if re.match(r"[A-Z][. ][\d. ]*\w", title) else title), level)
        )
    on_page: defaultdict[int, list[PrintedParagraph]] = defaultdict(list)
    for paragraph in candidates:
        if paragraph.lines[0].page in wanted:
            on_page[paragraph.lines[0].page].append(paragraph)
    for page, found in on_page.items():
        keys = {p: letters(_text(p)) for p in sorted(found, key=lambda p: (-max(_style(p)[0], body), not _style(p)[1]))}
        for title, level in wanted[page]:
            for paragraph, key in keys.items():
                is_set_off = _style(paragraph)[1] or _style(paragraph)[0] > LARGER * body
                if (
                    title
                    and key.endswith(title)
                    and len(key) - len(title) <= (len("chapterseventeen") if is_set_off else 0)
                ):
                    paragraph.kind, paragraph.level = "heading", level
                    del keys[paragraph]
                    break


def _stands_out(paragraph: PrintedParagraph, body: float, bold_stands_out: bool) -> bool:
    size, is_bold = paragraph.lines[-1].size, bold_stands_out and all(line.bold for line in paragraph.lines)
    if not (size > LARGER * body or (is_bold and size > 0.9 * body)):
        return False
    text = _text(paragraph)
    if len(letters(text)) < 2 or BULLET.match(text) or CAPTION.match(text) or hangs(text):
        return False
    if text.endswith(("?", "？")):
        return text.count(" ") < MOST_ASKING_WORDS
    is_sentence = ends_sentence(text) and text[-1] != ":" and text.count(" ") > (6 if NUMBERED.match(text) else 2)
    is_label = bool(re.search(r"; |(?:,.*){3}", text)) or (
        size <= LARGER * body and (text[0].islower() or bool(re.search(r": .*\d", text)))
    )
    return text.count(" ") < MOST_WORDS and not is_sentence and not is_label


def _levels(marked: Sequence[PrintedParagraph], guessed: Sequence[PrintedParagraph]) -> dict[PrintedParagraph, int]:
    """A style has the level that the bookmarks give it, or else the one below the next larger style's."""
    depths = {p: section[1].count(".") for p in (*marked, *guessed) if (section := SECTION.match(_text(p)))}
    shallowest: dict[Style, int] = {}
    for paragraph, depth in depths.items():
        shallowest[_style(paragraph)] = min(depth, shallowest.get(_style(paragraph), depth))

    def rank(paragraph: PrintedParagraph) -> tuple[float, bool, int, bool]:
        size, bold = style = _style(paragraph)
        text = _text(paragraph)
        return -size, not bold, depths.get(paragraph, shallowest.get(style, 0)), not text.isupper()

    known: defaultdict[tuple[float, bool, int, bool], Counter[int]] = defaultdict(Counter)
    for paragraph in marked:
        known[rank(paragraph)][paragraph.level] += 1
    levels, level = {}, 0
    for key in sorted({*known, *map(rank, guessed)}):
        is_above_marked = bool(known) and key < min(known)
        levels[key] = level = known[key].most_common(1)[0][0] if key in known else 1 if is_above_marked else level + 1
    return {paragraph: levels[rank(paragraph)] for paragraph in guessed}
