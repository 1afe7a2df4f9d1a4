"""What lies over a page: the fields of a form, typed text boxes, and marks that strike text out."""

import ctypes
from collections.abc import Callable
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from citebrief.read.clean import one_line
from citebrief.read.marks import tick_box
from citebrief.read.pdf.frame import Frame
from citebrief.read.pdf.page import Box

UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
PASSWORD = 1 << 13


class FormField(NamedTuple):
    text: str
    box: Box


def annotations_of(page: pdfium.PdfPage, frame: Frame) -> tuple[list[FormField], list[Box]]:
    """The fields that show something, and the areas that are struck out."""
    fields: list[FormField] = []
    struck: list[Box] = []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        if kind == raw.FPDF_ANNOT_STRIKEOUT:
            struck += _marked(annotation, frame)
        elif (
            kind in (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT) and not raw.FPDFAnnot_GetFlags(annotation) & UNSEEN
        ):
            is_typed = kind == raw.FPDF_ANNOT_FREETEXT
            text = _entry(annotation, b"Contents") if is_typed else _value(page.formenv, annotation)
            box, seen = _box(annotation, frame), frame.visible
            if (
                text
                and box.left < seen.right
                and seen.left < box.right
                and box.top < seen.bottom
                and seen.top < box.bottom
            ):
                fields.append(FormField(text, box))
        raw.FPDFPage_CloseAnnot(annotation)
    return fields, struck


def _value(form: Any, widget: Any) -> str:
    if not form:  # a page that was taken out of its form keeps its widgets
        state = _entry(widget, b"AS")
        return tick_box(state != "Off") if state else _entry(widget, b"V")
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
        return tick_box(bool(raw.FPDFAnnot_IsChecked(form, widget)))
    if kind in (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX):
        options = range(raw.FPDFAnnot_GetOptionCount(form, widget))
        if chosen := [n for n in options if raw.FPDFAnnot_IsOptionSelected(form, widget, n)]:
            return ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, form, widget, n) for n in chosen)
    elif kind != raw.FPDF_FORMFIELD_TEXTFIELD or raw.FPDFAnnot_GetFormFieldFlags(form, widget) & PASSWORD:
        return ""
    return _string(raw.FPDFAnnot_GetFormFieldValue, form, widget)


def _entry(annotation: Any, key: bytes) -> str:
    return _string(raw.FPDFAnnot_GetStringValue, annotation, key)


def _string(get: Callable[..., int], *arguments: object) -> str:
    buffer = ctypes.create_string_buffer(get(*arguments, None, 0))
    get(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), len(buffer))
    return one_line(buffer.raw.decode("utf-16-le", "replace"))


def _box(annotation: Any, frame: Frame) -> Box:
    rect = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, rect)
    return frame.box(rect.left, rect.bottom, rect.right, rect.top)


def _marked(annotation: Any, frame: Frame) -> list[Box]:
    boxes, quad = [], raw.FS_QUADPOINTSF()
    for n in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, n, quad)
        across, up = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        boxes.append(frame.box(min(across), min(up), max(across), max(up)))
    return boxes or [_box(annotation, frame)]
