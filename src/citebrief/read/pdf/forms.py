"""A form's values and tick boxes, each put with its label."""

from collections.abc import Sequence
from statistics import median

from citebrief.read.marks import TICKED, UNTICKED
from citebrief.read.pdf.annotations import FormField
from citebrief.read.pdf.page import Box, TextLine

BOX_REACH_EMS = 3  # from a tick box to its label


def fill_in(lines: list[TextLine], fields: Sequence[FormField]) -> list[TextLine]:
    """The lines with the fields among them. One with no label of its own stays a line, as a table's cell does."""
    if not fields:
        return lines
    size = median(line.size for line in lines) if lines else 10.0
    labels = {field: _label(field, lines, fields, size) for field in fields}
    taken = list(labels.values())
    after: dict[TextLine | None, list[TextLine]] = {}
    for field in sorted(fields, key=lambda field: field.box.left):
        label, (left, top, right, bottom) = labels[field], field.box
        if label and _is_box(field) and taken.count(label) == 1:
            label.text, label.left, label.right = (
                f"{field.text} {label.text}",
                min(left, label.left),
                max(right, label.right),
            )
        elif label and (taken.count(label) == 1 or label.text.endswith(":")):
            label.text, label.bold = f"{label.text.rstrip(':_. ')}: {field.text}", False
        else:
            level = _beside(field.box, lines)
            y = level[0].y if level else min((top + bottom) / 2 + 0.35 * size, top + 1.3 * size)
            line = TextLine(field.text, left + 1, min(right - 1, left + 1 + 0.5 * size * len(field.text)), y, size)
            earlier = (other for other in lines if (other.y, other.left) < (y, left))
            after.setdefault(max(earlier, key=lambda other: (other.y, other.left), default=None), []).append(line)
    for added in after.values():
        added.sort(key=lambda line: (round(line.y), line.left))
    return after.get(None, []) + [placed for line in lines for placed in (line, *after.get(line, ()))]


def _is_box(field: FormField) -> bool:
    return field.text in (TICKED, UNTICKED)


def _beside(box: Box, lines: list[TextLine]) -> list[TextLine]:
    return [
        line for line in lines if box.top - 0.2 * line.size < line.y - 0.3 * line.size < box.bottom + 0.2 * line.size
    ]


def _label(field: FormField, lines: list[TextLine], fields: Sequence[FormField], size: float) -> TextLine | None:
    box, level = field.box, _beside(field.box, lines)
    before = max(
        (line for line in level if line.left < box.left - size / 2), key=lambda line: (line.left, -line.y), default=None
    )
    if _is_box(field):
        boxes = [
            other.box
            for other in fields
            if _is_box(other) and other.box.top < box.bottom and box.top < other.box.bottom
        ]
        if _following(max(boxes), level, size):  # else the labels of this row stand before their boxes
            return _following(box, level, size)
        return before if len(boxes) == 1 or (before and box.left - before.right < BOX_REACH_EMS * size) else None
    above = [
        line for line in lines if box.top - 1.2 * size < line.y < box.top + size and abs(line.left - box.left) < size
    ]
    if above and not (before and before.text.endswith(":")):
        is_column = any(
            abs(other.box.left - box.left) < 2 and 0 <= other.box.top - box.bottom + 2 < size for other in fields
        )
        return None if is_column else above[-1]
    return before


def _following(box: Box, level: list[TextLine], size: float) -> TextLine | None:
    near = [line for line in level if -size / 2 < line.left - box.right < BOX_REACH_EMS * size]
    return min(near, key=lambda line: line.left, default=None)
