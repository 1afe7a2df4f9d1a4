"""PDFium's most frequent calls, with plain addresses for handles: those compare, and cost less than pointers."""

import ctypes
from collections.abc import Callable
from typing import Any

import pypdfium2.raw as raw


def address(handle: Any) -> int:
    return ctypes.cast(handle, ctypes.c_void_p).value or 0


def _plain(function: Any, result: type, *arguments: type) -> Callable[..., Any]:
    return ctypes.PYFUNCTYPE(result, *arguments)(address(function))


_HANDLE, _INT = ctypes.c_void_p, ctypes.c_int
text_object = _plain(raw.FPDFText_GetTextObject, _HANDLE, _HANDLE, _INT)
character_box = _plain(raw.FPDFText_GetLooseCharBox, _INT, _HANDLE, _INT, _HANDLE)
character_matrix = _plain(raw.FPDFText_GetMatrix, _INT, _HANDLE, _INT, _HANDLE)
font_size = _plain(raw.FPDFText_GetFontSize, ctypes.c_double, _HANDLE, _INT)
font_of = _plain(raw.FPDFTextObj_GetFont, _HANDLE, _HANDLE)
page_object = _plain(raw.FPDFPage_GetObject, _HANDLE, _HANDLE, _INT)
form_object = _plain(raw.FPDFFormObj_GetObject, _HANDLE, _HANDLE, ctypes.c_ulong)
object_type = _plain(raw.FPDFPageObj_GetType, _INT, _HANDLE)
object_bounds = _plain(raw.FPDFPageObj_GetBounds, _INT, *[_HANDLE] * 5)
