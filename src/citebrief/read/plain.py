"""Plain text: paragraphs are unwrapped, and lists, speakers' turns and drawn tables keep their shape."""

import re
from collections import Counter
from itertools import pairwise

from citebrief.read.clean import clean, decode, document, squeeze
from citebrief.read.model import Content, Found
from citebrief.read.tables import table_paragraphs

BULLETS = "•◦▪▫‣●○■□➢✓\uf0b7\uf0a7"
BULLET = re.compile(rf"[{BULLETS}]\s*|[-*+]\s+(?=\S)")
NUMBERED = re.compile(r"(?:\(?\d{1,3}(?:\.\d{1,3})*[.)]|\(?[a-z]\)|\[\d{1,3}\])\s")
SPEAKER = re.compile(r"(?:\[?\d[\d:]{3,8}\]? )?[A-ZÀ-Þ][\w.'’-]{0,30}(?: [A-ZÀ-Þ\d][\w.'’-]{0,30}){0,3}: ")
SENTENCE_END = re.compile(r"[.!?:。！？…][\"'”’)\]]{0,3}$")
RULE = re.compile(r"[-=~^*_#+]{3,}")
GRID_RULE = re.compile(r"[+|][+|: ]*+[-=][-=+|: ]*+")
UNSPACED = re.compile("[\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
CONTENTS = frozenset({"contents", "table of contents", "list of tables", "list of figures"})
NARROWEST, WIDEST = 45, 200  # text is hard-wrapped somewhere between these columns


def read(content: Content) -> Found:
    """One document."""
    yield document(content.id, paragraphs(clean(decode(content.data))))


def paragraphs(text: str) -> list[str]:
    """Split clean text into paragraphs."""
    found: list[str] = []
    for block in re.split(r"\n\s*\n", text):
        lines = [line for line in block.split("\n") if line.strip()]
        top = next((n for n, line in enumerate(lines) if GRID_RULE.fullmatch(line.strip())), len(lines))
        if all(line.lstrip().startswith(("|", "+")) for line in lines[top:]) and len(lines) - top > 2:
            found += unwrap(lines[:top]) + _drawn_table([line.strip() for line in lines[top:]])
        else:
            found += unwrap(lines)
    return _without_contents(found)


def unwrap(lines: list[str]) -> list[str]:
    """Join the lines that were broken only to fit a width."""
    width = max(NARROWEST, min(WIDEST, max(map(len, lines), default=0)))
    found: list[list[str]] = []
    before = ""
    for raw in lines:
        line = raw.strip()
        if not line or RULE.fullmatch(line):
            before = ""
            continue
        if before and _wraps(before, line, width):
            found[-1] += [glue(before, line), line]
        else:
            bullet = BULLET.match(line) if not line[2:3].isdigit() or line[0] not in "+-" else None
            found.append([line[bullet.end() :] if bullet else line])
        before = raw.rstrip()
    return [squeeze("".join(parts)) for parts in found]


def glue(before: str, after: str) -> str:
    """What goes between two wrapped lines: nothing after "well-" or "/usr/", or in a script that has no spaces."""
    if (
        before[-1] in "-/"
        and (before[-2:-1].isalnum() or before.endswith("//"))
        and not after.startswith(("and ", "or "))
    ):
        return ""
    return "" if UNSPACED.match(before[-1]) and UNSPACED.match(after) else " "


def ends_sentence(line: str) -> bool:
    """Whether a line closes with a full stop or its like."""
    return bool(SENTENCE_END.search(line[-4:]))


def hangs(line: str) -> bool:
    """Whether a line stops where no sentence or heading would: after a comma, or a word such as "of"."""
    last = line[-5:].rpartition(" ")[2]
    return line.endswith(",") or last in ("a", "an", "and", "at", "by", "for", "from", "of", "or", "the", "to", "with")


def _wraps(before: str, line: str, width: int) -> bool:
    if len(before) > WIDEST or BULLET.match(line) or line.startswith("$ "):
        return False
    full = len(before) + len(line.partition(" ")[0]) >= 0.85 * width
    if NUMBERED.match(line) or SPEAKER.match(line):
        return full and hangs(before)
    return full or (not ends_sentence(before) and (line[0].islower() or hangs(before)))


def _drawn_table(lines: list[str]) -> list[str]:
    """A table drawn with bars. Where rules part the rows, a cell may run over several lines."""
    ruled = sum(bool(GRID_RULE.fullmatch(line)) for line in lines[1:-1]) > 1
    rows: list[list[list[str]]] = []
    for above, line in pairwise(["+--+", *lines]):
        if GRID_RULE.fullmatch(line):
            continue
        cells = [cell.strip() for cell in line.strip("|").split("|")]
        if not ruled or GRID_RULE.fullmatch(above) or len(cells) != len(rows[-1]):
            rows.append([[] for _ in cells])
        for parts, cell in zip(rows[-1], cells, strict=True):
            if cell and not RULE.fullmatch(cell):
                parts += [glue(parts[-1], cell), cell] if parts else [cell]
    has_header = any(GRID_RULE.fullmatch(line) for line in lines[1:-1])
    return table_paragraphs([[["".join(parts)] for parts in row] for row in rows], has_header)


def _without_contents(found: list[str]) -> list[str]:
    """Drop a table of contents: the entries under such a heading that stand again further on."""
    if not any(len(paragraph) < 20 and paragraph.lower() in CONTENTS for paragraph in found):
        return found
    keys = [re.sub(r"^(?:chapter|table|figure|appendix) ", "", paragraph.lower()) for paragraph in found]
    to_come = Counter(keys)
    kept: list[str] = []
    patience = 0
    for paragraph, key in zip(found, keys, strict=True):
        to_come[key] -= 1
        if paragraph[:20].lower() in CONTENTS or (patience and to_come[key]):
            patience = 4
        else:
            patience = 0 if ends_sentence(paragraph) else max(0, patience - 1)
            kept.append(paragraph)
    return kept
