"""What a font says of the text that is set in it."""

import ctypes
import re
from typing import NamedTuple

import pypdfium2.raw as raw

from citebrief.read.formats import symbol_fonts

# Few files set the flags for these, and the weight that PDFium reports is a guess from the width of a stem.
BOLD = re.compile(r"bold|black|heavy|demi|-medi(?!um)|cmb(?!r)|(?:sf|ec|ss)bx|xbtt|-bd", re.IGNORECASE)
MONOSPACE = re.compile(
    r"mono(?!type)|monl|courier|consol|menlo|monaco|typewriter|code(?!c)|(?:cm|cmsl|cmi|sf|ec|x|xb)tt", re.IGNORECASE
)
SYMBOLS = re.compile(r"(?:standard)?(symbol)(?:mt|sps|,.*)?$|(opensymbol)|(w(?:ing|eb)dings)[ -]?(\d?)", re.IGNORECASE)
# Boxes, ticks and bullets in Wingdings, which in Symbol are seldom or never text.
DINGBATS = re.compile("[\uf06f\uf0a7\uf0a8\uf0d8\uf0e8\uf0fb-\uf0fe]")
LETTERS, PRIVATE, LETTERS_OR_PRIVATE = map(re.compile, ("[A-Za-z]", "[\uf020-\uf0ff]", "[A-Za-z\uf020-\uf0ff]"))
# Bullets, boxes and arrows in Wingdings, which in Symbol are small Greek letters or narrow signs.
IN_EITHER_FONT = re.compile("[\uf06c-\uf072\uf075\uf076\uf078\uf080-\uf095\uf0ab\uf0df-\uf0e1\uf0e6-\uf0f4]")
SQUARE, ABOVE_SMALL_LETTERS = 0.78, 0.6  # the ratio of a glyph's sides, and its top in ems
FIXED_PITCH, FORCE_BOLD = 1, 1 << 18


class Font(NamedTuple):
    symbols: str  # its family, if it draws symbols for letters
    bold: bool
    monospace: bool

    def shown(self, text: str) -> str:
        """What its symbols are. PDFium knows those of Symbol, unless the file gives letters or private codes."""
        if not self.symbols.endswith("symbol"):
            return symbol_fonts.shown(text, self.symbols)
        return (LETTERS if self.symbols == "opensymbol" else LETTERS_OR_PRIVATE).sub(_in_symbol, text)

    def drawn(self, code: str, width: float, height: float, top: float) -> str:
        """A code `IN_EITHER_FONT` as the picture, if this font does not name its family and its glyph is one."""
        is_picture = top > ABOVE_SMALL_LETTERS and min(width, height) > SQUARE * max(width, height)
        return symbol_fonts.shown(code, "wingdings") if is_picture and self.symbols in ("", "opensymbol") else code


def without_private_codes(text: str) -> str:
    """For a font whose name does not say whether it stands for Symbol or for Wingdings, as LibreOffice's does not."""
    return PRIVATE.sub(_in_symbol, DINGBATS.sub(lambda code: symbol_fonts.shown(code[0], "wingdings"), text))


def _in_symbol(codes: re.Match[str]) -> str:
    return symbol_fonts.shown(codes[0], "symbol")


def font_at(address: int | None) -> Font:
    handle, buffer = ctypes.cast(address or 0, raw.FPDF_FONT), ctypes.create_string_buffer(256)
    raw.FPDFFont_GetBaseFontName(handle, buffer, len(buffer))
    name, flags = buffer.value.decode("latin-1").rpartition("+")[2], max(raw.FPDFFont_GetFlags(handle), 0)
    symbols = " ".join(filter(None, family.groups())).lower() if (family := SYMBOLS.match(name)) else ""
    is_bold = bool(flags & FORCE_BOLD or BOLD.search(name))
    return Font(symbols, is_bold, bool(flags & FIXED_PITCH or MONOSPACE.search(name)))
