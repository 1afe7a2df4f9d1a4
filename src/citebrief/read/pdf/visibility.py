"""Text that the file holds but its reader does not take as said: struck through, or cropped away."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from citebrief.read.pdf.page import Box, Rule
from citebrief.read.pdf.text_layer import GlyphRun, TextLayer

STRIKE_EMS = (0.14, 0.48)  # above the baseline; an underline is below, and a table's rule beyond
OVERHANG_EMS = 1.5  # a stroke ends about where the text does, and a rule of a chart or a table goes on


def within_crop(runs: list[GlyphRun], layer: TextLayer, sheet: Box) -> list[GlyphRun] | None:
    """The runs inside the crop box, or None if all are. A line that only runs off the sheet is kept whole."""
    left, top, right, bottom = layer.frame.visible
    if all(run.left >= left and run.right <= right and top < run.y < bottom for run in runs):
        return None
    low, high = (
        edge if abs(edge - far) > 1 else side * 1e9
        for edge, far, side in ((left, sheet.left, -1), (right, sheet.right, 1))
    )
    shown = [run for run in runs if top < run.y < bottom + 0.5 * run.size]
    starts = {round(run.y) for run in shown if run.left < right and run.right > left}
    kept: list[GlyphRun] = []
    for run in (run for run in shown if round(run.y) in starts):
        is_whole = low <= run.left and run.right <= high
        kept += [run] if is_whole else [part for part in layer.characters(run) if low < part.right and part.left < high]
    return kept if _count(kept) < _count(runs) else None


def unstruck(runs: list[GlyphRun], layer: TextLayer, rules: Sequence[Rule], marked: Sequence[Box]) -> list[GlyphRun]:
    """Struck characters stay as runs with no text, so that they leave no gap in their line."""
    if not (rules or marked):
        return runs
    baselines: defaultdict[float, list[GlyphRun]] = defaultdict(list)
    for run in runs:
        baselines[run.y].append(run)
    strokes = {y: found for y, same in baselines.items() if (found := _strokes(same, rules, marked))}
    if not strokes:
        return runs
    kept: list[GlyphRun] = []
    for run in runs:
        over = [(start, end) for start, end in strokes.get(run.y, ()) if start < run.right and run.left < end]
        for part in layer.characters(run) if over else [run]:
            is_struck = any(start < (part.left + part.right) / 2 < end for start, end in over)
            kept.append(replace(part, text="") if is_struck else part)
    return kept


def _strokes(runs: list[GlyphRun], rules: Sequence[Rule], marked: Sequence[Box]) -> list[tuple[float, float]]:
    y, size = runs[0].y, runs[-1].size
    found = [(box.left, box.right) for box in marked if box.top < y - 0.3 * size < box.bottom]
    for rule in rules[
        bisect_left(rules, (y - STRIKE_EMS[1] * size,)) : bisect_left(rules, (y - STRIKE_EMS[0] * size,))
    ]:
        under = [run for run in runs if rule.start < run.right and run.left < rule.end]
        reach = OVERHANG_EMS * size
        if under and min(r.left for r in under) - reach < rule.start and rule.end < max(r.right for r in under) + reach:
            found.append((rule.start, rule.end))
    return found


def _count(runs: list[GlyphRun]) -> int:
    return sum(len(run.text) - run.text.count(" ") for run in runs)
