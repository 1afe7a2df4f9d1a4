"""Accents that are drawn apart from their letters, as TeX draws them, put back on those letters."""

import re
import unicodedata

from citebrief.read.pdf.text_layer import GlyphRun, TextLayer

COMBINING = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ¸", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", strict=True)
)
ACCENT = re.compile(f"[{''.join(COMBINING)}]")
NEARBY = 60  # characters; PDFium may put an accent some words away from its letter


def with_accents(runs: list[GlyphRun], layer: TextLayer) -> list[GlyphRun]:
    """An accent that stands over no letter stays as it is."""
    if not ACCENT.search(layer.text):
        return runs
    baselines = {round(run.y) for run in runs if not run.font.monospace and ACCENT.search(run.text)}
    near = {y + step for y in baselines for step in range(-1, 6)}  # an accent is lifted over a capital
    parts = [part for run in runs for part in (layer.characters(run) if round(run.y) in near else [run])]
    placed = set()
    for n, accent in enumerate(parts):
        if accent.text in COMBINING:
            around = parts[max(0, n - NEARBY) : n + NEARBY]
            if letter := next((part for part in around if _is_under(part, accent)), None):
                letter.text = unicodedata.normalize("NFC", letter.text.replace("ı", "i") + COMBINING[accent.text])
                placed.add(n)
    return [part for n, part in enumerate(parts) if n not in placed] if placed else runs


def _is_under(letter: GlyphRun, accent: GlyphRun) -> bool:
    is_letter = len(letter.text) == 1 and letter.text.isalpha() and letter.text not in COMBINING
    is_near = abs(letter.y - accent.y) < 0.5 * letter.size
    return is_letter and is_near and letter.left < (accent.left + accent.right) / 2 < letter.right
