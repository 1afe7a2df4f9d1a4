"""Hebrew and Arabic, which a PDF holds only as shapes at positions, put in the order in which they are read."""

import re
import unicodedata
from dataclasses import replace
from itertools import groupby, pairwise
from operator import attrgetter

from citebrief.read.pdf.lines import GAP_EMS
from citebrief.read.pdf.page import Page, Rule
from citebrief.read.pdf.text_layer import GlyphRun, TextLayer

LETTER = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
WORD_GAP_EMS = 0.2  # some letters' boxes only go round their ink, which leaves gaps inside a word
LAM_ALEF = re.compile(
    "\u0644([\u0622\u0623\u0625\u0627])"
)  # PDFium turns a ligature's letters, but not always this one's
PRESENTATION_FORM = re.compile("[\ufb1d-\ufdff\ufe70-\ufefc]+")


def in_reading_order(runs: list[GlyphRun], layer: TextLayer) -> list[GlyphRun]:
    """One run for each stretch of a baseline that has such letters. Other baselines stay as they are."""
    found: list[GlyphRun] = []
    for same in _baselines(runs):
        if not any(LETTER.search(run.text) for run in same):
            found += same
            continue
        characters = sorted((c for run in same if run.text for c in layer.characters(run)), key=attrgetter("left"))
        cuts = [n for n, (a, b) in enumerate(pairwise(characters), 1) if b.left - a.right > GAP_EMS * b.size]
        stretches = [characters[start:end] for start, end in pairwise([0, *cuts, len(characters)])]
        found += map(_logical, reversed(stretches))
    return found


def mirror(page: Page) -> None:
    """Flip a page that is mostly in such letters, so that its columns, cells and indents are read as any other's."""
    text = "".join(line.text for line in page.lines)
    if len(LETTER.findall(text)) > 0.8 * sum(map(str.isalpha, text)):
        page.rules = [Rule(at, -end, -start) for at, start, end in page.rules]
        for line in page.lines:
            line.left, line.right, line.mirrored = -line.right, -line.left, True


def _baselines(runs: list[GlyphRun]) -> list[list[GlyphRun]]:
    found: list[list[GlyphRun]] = []
    for run in runs:
        if found and abs(run.y - found[-1][0].y) < 0.5 * run.size:
            found[-1].append(run)
        else:
            found.append([run])
    return found


def _logical(characters: list[GlyphRun]) -> GlyphRun:
    from bidi import get_display

    parts, right = [], characters[0].left
    for _, same in groupby(characters, attrgetter("left", "right")):  # a ligature's letters share its box
        glyph = list(same)
        text = "".join(character.text for character in glyph)
        parts += [" " * (glyph[0].left - right > WORD_GAP_EMS * glyph[0].size), LAM_ALEF.sub("\\1\u0644", text)]
        right = max(right, glyph[0].right)
    shown = "".join(parts)
    is_rightward = 3 * len(LETTER.findall(shown)) < sum(map(str.isalpha, shown))
    text = get_display(shown, base_dir="L" if is_rightward else "R")
    text = PRESENTATION_FORM.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), text)
    return replace(characters[len(characters) // 2], text=text, left=characters[0].left, right=right)
