"""Runs put together into lines, with raised and lowered text marked."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import groupby

from citebrief.read import marks
from citebrief.read.clean import one_line
from citebrief.read.pdf.drawings import Drawings
from citebrief.read.pdf.fonts import without_private_codes
from citebrief.read.pdf.page import Box, Rule, TextLine
from citebrief.read.pdf.text_layer import GlyphRun

GAP_EMS = 0.9  # more than a space: the next column or cell
SPACE_EMS = 0.17
LINES_OF_CELL = 5
COMMENT_SIGNS = ("#", "##", "//")
SHIFT_EMS = 0.62  # the farthest that text is raised or lowered


def lines_of(runs: list[GlyphRun], drawings: Drawings) -> list[TextLine]:
    """In the order drawn, parted at wide gaps and at upright rules."""
    groups: list[list[GlyphRun]] = []
    y = size = right = -1e9
    upright = drawings.upright
    for run in runs:
        larger = size if size > run.size else run.size
        if (
            -SHIFT_EMS * larger < run.y - y < SHIFT_EMS * larger
            and -1.5 * larger < run.left - right < GAP_EMS * larger
            and not (run.apart and run.size == size)
            and not (
                upright and (run.y != y or not -0.3 < run.left - right <= 1) and _is_ruled(upright, groups[-1], run)
            )
        ):
            groups[-1].append(run)
            right = run.right if run.right > right else right
            if run.size >= size:
                y, size = run.y, run.size
        else:
            groups.append([run])
            y, size, right = run.y, run.size, run.right
    lines = [line for line in map(_line, groups) if line.text]
    if upright:
        _keep_in_cells(lines, upright)
    if drawings.dots:
        _add_bullets(lines, drawings.dots)
    return lines


def readable(text: str) -> str:
    """PDFium's text on one line, with its signs for a hyphen spelled out and its surrogates paired."""
    if text.isascii() and text.isprintable():
        return " ".join(text.split()) if "  " in text else text.strip()
    text = text.replace("\ufffe", "-").replace("\x02", "-").encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    text = without_private_codes(text)
    return one_line(text[:-1] + "-" if text.endswith("\xad") else text)


def _is_ruled(upright: Sequence[Rule], before: list[GlyphRun], run: GlyphRun) -> bool:
    """Whether a rule stands between a run and the text before it, which may have overflowed its cell."""
    return bool(_walls(upright, max(before[0].left, min(before[-1].right, run.left - run.size)), run.left, run))


def _walls(upright: Sequence[Rule], left: float, right: float, text: GlyphRun | TextLine) -> list[Rule]:
    """The upright rules between two places, at the height of the text."""
    between = upright[bisect_left(upright, (left,)) : bisect_left(upright, (right,))]
    return [rule for rule in between if rule.start < text.y - 0.6 * text.size and text.y < rule.end]


def _keep_in_cells(lines: list[TextLine], upright: Sequence[Rule]) -> None:
    """A line that overflows its cell into the next would seem to span both columns."""
    for n, line in enumerate(lines):
        for wall in _walls(upright, line.left + line.size, line.right, line)[:1]:
            if any(0 < later.left - wall.at < later.size for later in lines[n + 1 : n + LINES_OF_CELL]):
                line.right = wall.at - 1


def _line(runs: list[GlyphRun]) -> TextLine:
    first = runs[0]
    if len(runs) == 1:
        text, (_, bold, monospace) = readable(first.text), first.font
        return TextLine(
            text, first.left, first.right, first.y, first.size, bold, monospace, len(text) * (bold or monospace)
        )
    main, right, is_level = first, first.left, True
    parts: list[str] = []
    for run in runs:
        gap = run.left - right
        parts.append(
            " " + run.text if gap > SPACE_EMS * run.size or (run.spaced and gap > 0.05 * run.size) else run.text
        )
        right = run.right if run.right > right else right
        is_level = is_level and run.y == first.y
        if len(run.text) > len(main.text):
            main = run
    if not is_level:
        main = max(runs, key=lambda run: (any(map(str.isalnum, run.text)), round(run.size), len(run.text)))
        parts = _shifted(runs, parts, main)
    text = readable("".join(parts))
    line = TextLine(text, first.left, right, main.y, main.size)
    if first.font.bold or first.font.monospace or main.font.bold:
        worded = [run.font for run in runs if run.size > 0.85 * main.size and any(map(str.isalpha, run.text))] or [
            main.font
        ]
        line.bold = any(font.bold for font in worded) and all(font.bold or font.monospace for font in worded)
        line.monospace = all(font.monospace for font in worded) and first.font.monospace
        line.monospace |= first.font.monospace and first.text in COMMENT_SIGNS  # the comment itself may be in roman
        plain = next((n for n, run in enumerate(runs) if not (run.font.bold or run.font.monospace)), len(runs))
        line.term = len(readable("".join(parts[:plain])))
    return line


def _shifted(runs: list[GlyphRun], parts: list[str], main: GlyphRun) -> list[str]:
    """The parts, with each stretch of raised or lowered ones written so in the first of them."""

    def direction(n: int) -> int:
        rise, is_small = (main.y - runs[n].y) / main.size, runs[n].size < 0.92 * main.size
        if not (is_small or runs[n].text.isdigit()):
            return 0
        return (rise > (0.15 if is_small else 0.25)) - (rise < (-0.07 if is_small else -0.2))

    written: list[str] = []
    for way, same in groupby(range(len(runs)), direction):
        texts = [parts[n] for n in same]
        if way:
            joined = "".join(texts)
            texts = [marks.raised(joined) if way > 0 else marks.lowered(joined), *[""] * (len(texts) - 1)]
        written += texts
    return written


def _add_bullets(lines: list[TextLine], dots: Sequence[Box]) -> None:
    """Browsers draw a list's bullets as shapes."""
    tops = [dot.top for dot in dots]
    for line in lines:
        for dot in dots[bisect_left(tops, line.y - 0.8 * line.size) : bisect_left(tops, line.y - 0.2 * line.size)]:
            if 0.2 * line.size < line.left - dot.right < 1.5 * line.size:
                line.text, line.left, line.monospace, line.term = f"• {line.text}", dot.left, False, 0
                break
