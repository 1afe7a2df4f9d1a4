"""The only guesser: blocks where the format marks none.

`split` finds the blocks of running text. `recognise` tells what kind each is, and serves any reader whose paragraphs
may hold typed bullets, speakers' names or unstyled headings.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from citebrief.documents import Block, Document
from citebrief.read.draft import Outline, Piece
from citebrief.read.marks import TICKED, UNTICKED
from citebrief.read.wrapping import UNSPACED, ends_sentence, hangs, joined

BULLETS = "•◦▪▫‣●○■➢◆❖"
BULLET = re.compile(rf"[{BULLETS}·\uf0b7\uf0a7]\s*|[*–]\s+(?=\S)|[-+]\s+(?=[^\s\d])")
NUMBERED = re.compile(r"(?:\(?\d{1,3}(?:\.\d{1,3})*[.)]|\d{1,2}(?:\.\d{1,3})+(?= [A-Z])|\(?[a-z]\)|\[\d{1,3}\])\s")
SPEAKER = re.compile(
    r"(?:\[?\d[\d:]{3,8}\]? )?(?P<name>[A-ZÀ-Þ][\w.'’-]{0,30}(?: (?:[A-ZÀ-Þ\d][\w.'’-]{0,30}|of|van|von|de)){0,4}"
    r"(?: [(\[][^\n:]{1,120}[)\]])?): "
)
CONTENTS = frozenset({"contents", "table of contents", "list of tables", "list of figures"})
UNNUMBERED_LEVEL = 7  # below any heading whose level is known
NARROWEST, WIDEST = 45, 200  # text is hard-wrapped somewhere between these columns
_SECTION = re.compile(
    r"(?:(?:Chapter|Section|Part|Appendix|Article) )?((?:\d{1,3}|[A-Z](?=\.\d))(?:\.\d{1,3})*)[.:]? +\D"
)
_MARKED_HEADING = re.compile(r"(#{1,6}|={2,6}) +(\S.*?)(?: +\1)?")
_RULE = re.compile(r"[-=~^*_#+]{3,}")
_LINES = re.compile(r"^[^\S\n]*\S.*(?:\n[^\S\n]*\S.*)*", re.MULTILINE)
_BOXES = (TICKED, UNTICKED, "☑", "□", "✓", "[ ]", "[x]", "[X]")
_HEADING_WORDS, _QUESTION_WORDS = 12, 25
_CODE_INDENT = 4

Located = tuple[Piece, int, int]


def with_blocks(document: Document) -> Document:
    """The document, with inferred blocks if it came without any. Its text stays as it is."""
    return document if has_blocks(document) else replace(document, blocks=infer_blocks(document.text))


def has_blocks(document: Document) -> bool:
    """False also where they end elsewhere than the text does, as after `replace(document, text=...)`."""
    return bool(document.blocks) and document.blocks[-1].end == len(document.text.rstrip())


def infer_blocks(text: str) -> tuple[Block, ...]:
    if "\n" not in text:
        return (Block("paragraph", _indent(text), len(text.rstrip())),) if text.strip() else ()
    found, outline = list(_split(text)), Outline()
    pieces = recognise([piece for piece, _, _ in found])
    return tuple(outline.block(piece, start, end) for piece, (_, start, end) in zip(pieces, found, strict=True))


def split(text: str) -> list[Piece]:
    """The pieces of running text, with wrapped lines joined, for `recognise`."""
    return [piece for piece, _, _ in _split(text)]


def recognise(pieces: Sequence[Piece], headings: bool = True) -> list[Piece]:
    """The same pieces, with each paragraph that reads as a turn, a list item or a heading made one.

    Turn `headings` off for a document that marks its own. An item loses its bullet, and keeps its number.
    """
    found = _with_turns(list(pieces))
    if headings:
        for n in reversed(range(len(found) - 1)):
            if found[n].kind == "paragraph" and (level := _heading_level(found, n)):
                found[n] = found[n]._replace(kind="heading", level=level)
    return _with_bare_lists([_as_item(piece) if piece.kind == "paragraph" else piece for piece in found])


def without_contents(pieces: list[Piece]) -> list[Piece]:
    """Drop a table of contents: the entries under such a heading that stand again further on."""
    if not any(len(piece.text) < 20 and piece.text.lower() in CONTENTS for piece in pieces):
        return pieces
    keys = [re.sub(r"^(?:chapter|table|figure|appendix) ", "", piece.text.lower()) for piece in pieces]
    to_come = Counter(keys)
    kept: list[Piece] = []
    patience = 0
    for piece, key in zip(pieces, keys, strict=True):
        to_come[key] -= 1
        if piece.text[:20].lower() in CONTENTS or (patience and to_come[key]):
            patience = 4
        else:
            patience = 0 if ends_sentence(piece.text) else max(0, patience - 1)
            kept.append(piece)
    return kept


def _split(text: str) -> Iterator[Located]:
    underlines: list[str] = []  # in the order of their first use, which is that of their levels
    last = ""
    for run in _LINES.finditer(text):
        lines = run[0].split("\n")
        if _is_code(lines, last):
            margin = min(map(_indent, lines))
            code = "\n".join(line[margin:].rstrip() for line in lines)
            yield Piece(code, "code"), run.start() + margin, run.start() + len(run[0].rstrip())
            continue
        for group, start, underline in _unwrapped(lines, run.start()):
            raw = "\n".join(group)
            last = joined(group)
            piece = Piece(last)
            if underline and len(group) == 1 and abs(len(underline) - len(last)) < 8 and not last.endswith("."):
                underlines += [] if underline[0] in underlines else [underline[0]]
                piece = Piece(last, "heading", underlines.index(underline[0]) + 1)
            elif len(last) <= WIDEST and not _is_indented(raw) and (marked := _MARKED_HEADING.fullmatch(last)):
                piece = Piece(marked[2], "heading", len(marked[1]))
            yield piece, start + _indent(raw), start + len(raw.rstrip())


def _unwrapped(lines: list[str], position: int) -> list[tuple[list[str], int, str]]:
    """Each group of lines that is one block, where it starts, and the rule that underlines it."""
    width = max(NARROWEST, min(WIDEST, max(map(len, lines))))
    groups: list[tuple[list[str], int, str]] = []
    before = ""
    for raw in lines:
        line = raw.strip()
        if _RULE.fullmatch(line):
            if before:
                groups[-1] = (*groups[-1][:2], line)
            before = ""
        else:
            if before and _wraps(before, line, width):
                groups[-1][0].append(raw)
            else:
                groups.append(([raw], position, ""))
            before = raw.rstrip()
        position += len(raw) + 1
    return groups


def _wraps(before: str, line: str, width: int) -> bool:
    if len(before) > WIDEST or BULLET.match(line) or line.startswith(("$ ", "#", *_BOXES)) or before[0] == "#":
        return False
    full = width < WIDEST and len(before) + len(line.partition(" ")[0]) >= 0.85 * width
    if NUMBERED.match(line) or SPEAKER.match(line):
        return full and hangs(before)
    return full or (not ends_sentence(before) and (line[0].islower() or hangs(before)))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_indented(line: str) -> bool:
    return _indent(line.expandtabs()) >= _CODE_INDENT


def _is_code(lines: list[str], before: str) -> bool:
    """A shell's prompt, or indented lines that a colon introduces and that are no sentences or list."""
    first = lines[0].lstrip()
    if first.startswith(("$ ", ">>> ")) or (first.startswith("# ") and _is_indented(lines[0])):
        return True
    if not before.endswith(":") or not all(map(_is_indented, lines)):
        return False
    return not (BULLET.match(first) or NUMBERED.match(first) or (first[0].isupper() and ends_sentence(lines[-1])))


def _with_turns(pieces: list[Piece]) -> list[Piece]:
    """A transcript has labels that come back, and speech after them. "Note: ..." in a manual, or a form, has not."""
    labels = {n: label for n, p in enumerate(pieces) if p.kind == "paragraph" and (label := SPEAKER.match(p.text))}
    names = Counter(label["name"] for label in labels.values())
    if names.keys() == {"Q", "A"}:
        return pieces
    spoken = [n for n in labels if ends_sentence(pieces[n].text) or pieces[n].text.count(" ") > _HEADING_WORDS]
    recurring = sum(count for count in names.values() if count > 1)
    if len(names) < 2 or not recurring or len(spoken) < 0.6 * len(labels) or len(labels) < 0.3 * len(pieces):
        return pieces
    first, speaker = min(n for n in labels if n in spoken or names[labels[n]["name"]] > 1), None
    for n in range(first, len(pieces)):
        speaker = labels[n]["name"] if n in labels else None if pieces[n].kind == "heading" else speaker
        if speaker and pieces[n].kind == "paragraph":
            pieces[n] = pieces[n]._replace(kind="turn", author=speaker)
    return pieces


def _is_label(text: str) -> bool:
    """A few words that are no sentence."""
    if len(text) > (30 if UNSPACED.match(text) else 100) or text.count(" ") >= _HEADING_WORDS:
        return False
    return not (ends_sentence(text) or hangs(text) or text.endswith(";"))


def _heading_level(pieces: list[Piece], n: int) -> int:
    """0 unless the piece is a label or a question, with something under it. Later pieces are already settled."""
    text, following = pieces[n].text, pieces[n + 1]
    asks = text.endswith(("?", "？")) and text.count(" ") < _QUESTION_WORDS and ". " not in text[5:]
    if not (asks or _is_label(text)) or text[0].islower() or not text[0].isalnum() or "://" in text:
        return 0
    section = _SECTION.match(text)
    level = section[1].count(".") + 1 if section else UNNUMBERED_LEVEL + asks
    before = pieces[n - 1].text if n else ""
    if following.kind == "heading":
        return min(level, following.level - 1) if not n else level if level < following.level else 0
    if section and (before.endswith(":") or _is_next(section[1], following.text) or _is_next(before, text)):
        return 0  # one of a list's steps
    if asks:
        return 0 if following.text.endswith("?") or before.endswith((":", "?")) else level
    in_a_list = (
        not section and n > 1 and (before.endswith(":") or (_is_label(before) and _is_label(pieces[n - 2].text)))
    )
    has_body = following.kind != "paragraph" or not _is_label(following.text) or BULLET.match(following.text)
    return level if has_body and not in_a_list and (section or not SPEAKER.match(text)) else 0


def _is_next(first: str, second: str) -> bool:
    """Whether two texts open with whole numbers that follow one another."""
    one, two = (text.partition(" ")[0].rstrip(".)") for text in (first[:5], second[:5]))
    return one.isdecimal() and two.isdecimal() and int(two) == int(one) + 1


def _as_item(piece: Piece) -> Piece:
    if bullet := BULLET.match(piece.text):
        return piece._replace(text=piece.text[bullet.end() :] or piece.text, kind="item", level=max(piece.level, 1))
    if NUMBERED.match(piece.text) or piece.text.startswith(_BOXES):
        return piece._replace(kind="item", level=max(piece.level, 1))
    return piece


def _with_bare_lists(pieces: list[Piece]) -> list[Piece]:
    """Short lines under a colon are a list whose bullets were lost."""
    found: list[Piece] = []
    for is_short, group in groupby(pieces, lambda piece: piece.kind == "paragraph" and _is_label(piece.text)):
        run = list(group)
        is_list = is_short and len(run) > 1 and found and found[-1].text.endswith(":")
        found += [piece._replace(kind="item", level=piece.level + 1) for piece in run] if is_list else run
    return found
