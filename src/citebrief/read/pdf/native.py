"""PDFium's most frequent calls, with plain addresses for handles: those compare, and cost less than pointers."""

import ctypes
from array import array
from collections import deque
from collections.abc import Callable, Sequence
from itertools import repeat
from typing import Any

import pypdfium2.raw as raw


def address(handle: Any) -> int:
    return ctypes.cast(handle, ctypes.c_void_p).value or 0


def pointer(at: int) -> Any:
    """An address as an argument for an unchecked call, which would cut a plain number to 32 bits."""
    return ctypes.c_void_p.from_param(at)


def _plain(function: Any, result: type, *arguments: type) -> Callable[..., Any]:
    return ctypes.PYFUNCTYPE(result, *arguments)(address(function))


def _unchecked(function: Any, result: type | None) -> Callable[..., Any]:
    """For what is called for every word, where converting the arguments takes longer than the call."""
    return ctypes.PYFUNCTYPE(result)(address(function))


_HANDLE, _INT = ctypes.c_void_p, ctypes.c_int
text_object = _unchecked(raw.FPDFText_GetTextObject, _HANDLE)
character_matrix = _unchecked(raw.FPDFText_GetMatrix, None)
font_size = _unchecked(raw.FPDFText_GetFontSize, ctypes.c_double)
is_generated = _unchecked(raw.FPDFText_IsGenerated, _INT)
_character_box = _unchecked(raw.FPDFText_GetLooseCharBox, None)
font_of = _plain(raw.FPDFTextObj_GetFont, _HANDLE, _HANDLE)
page_object = _plain(raw.FPDFPage_GetObject, _HANDLE, _HANDLE, _INT)
form_object = _plain(raw.FPDFFormObj_GetObject, _HANDLE, _HANDLE, ctypes.c_ulong)
object_type = _plain(raw.FPDFPageObj_GetType, _INT, _HANDLE)
object_bounds = _plain(raw.FPDFPageObj_GetBounds, _INT, *[_HANDLE] * 5)

_BOX_BYTES, _BATCH = ctypes.sizeof(raw.FS_RECTF), 1024
_boxes = array("f", bytes(_BOX_BYTES * _BATCH))  # shared, as PDFium itself is used by one thread at a time
_slots = [pointer(_boxes.buffer_info()[0] + _BOX_BYTES * n) for n in range(_BATCH)]


def box_sides(text_page: Any, characters: Sequence[int], side: int) -> list[float]:
    """One side of each character's box: 0 to 3 for its left, top, right and bottom."""
    found: list[float] = []
    for first in range(0, len(characters), _BATCH):
        batch = characters[first : first + _BATCH]
        deque(map(_character_box, repeat(text_page), batch, _slots), maxlen=0)
        found += _boxes[side : 4 * len(batch) : 4].tolist()
    return found
