"""Fonts that draw a symbol where the file holds a letter: "m" in Symbol is μ, and "þ" in Wingdings is a ticked box."""

from citebrief.read.marks import TICKED, UNTICKED

PRIVATE = 0xF000  # Office also stores a symbol at this offset, in Unicode's private area
_CODES = range(0x21, 0x100)
# From 0x21 and from 0xA0 on. A space stands for a piece of a tall bracket or rule.
_SYMBOL_LOW = "!∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
_SYMBOL_HIGH = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…  ↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑           ⟩∫"
_SHOWN = {
    "symbol": dict(enumerate(_SYMBOL_LOW, 0x21)) | dict(enumerate(_SYMBOL_HIGH, 0xA0)),
    "wingdings": {
        **dict.fromkeys((0x6F, 0x70, 0x71, 0x72, 0xA8), UNTICKED),
        **dict.fromkeys((0x78, 0xFD, 0xFE), TICKED),
        **dict(zip(b'"()*JKL', "✂☎✆✉☺😐☹", strict=True)),
        **dict(zip(b"lmnuv\x9f\xa1\xa4\xa7\xab\xd8\xfb\xfc", "●○■◆❖•○◉▪★➢✗✓", strict=True)),
        **dict(enumerate("⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿", 0x80)),
        **dict(enumerate("←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳", 0xDF)),
    },
    "wingdings 2": {
        **dict.fromkeys((0x2A, 0x30, 0x35, 0xA3), UNTICKED),
        **dict.fromkeys(b"QRST", TICKED),
        **dict(zip(b"OP", "✗✓", strict=True)),
    },
    "wingdings 3": dict(zip(b'!"#$fghipqtu', "←→↑↓←→↑↓▲▼◀▶", strict=True)),
    "webdings": dict(zip(b"acr", f"✓{UNTICKED}✗", strict=True)),
}


def _translation(symbols: dict[int, str]) -> dict[int, str]:
    """A picture with no counterpart becomes a space: its letter would be a false reading."""
    table = {code + offset: symbols.get(code, " ") for code in _CODES for offset in (0, PRIVATE)}
    windows = {ord(bytes([code]).decode("cp1252", "replace")): table[code] for code in range(0x80, 0xA0)}
    return table | windows | {PRIVATE + 0x20: " "}


_TRANSLATIONS = {font: _translation(symbols) for font, symbols in _SHOWN.items()}


def shown(text: str, font: str) -> str:
    """What `text` looks like in `font`."""
    table = _TRANSLATIONS.get(font.lower())
    return text.translate(table) if table else text


def shown_if_private(text: str, font: str) -> str:
    """For a font that a run keeps for its symbols, beside the one for its letters."""
    return "".join(shown(letter, font) if 0 <= ord(letter) - PRIVATE < 0x100 else letter for letter in text)
