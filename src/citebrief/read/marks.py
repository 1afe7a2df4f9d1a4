"""How every reader writes what a page shows by position or by shape: raised and lowered text, and tick boxes."""

import re

TICKED, UNTICKED = "☒", "☐"
COMMENT_BY = "Comment by "  # opens the note that holds a reviewer's remark
_LEVEL = "0123456789+-−–=()"
_RAISED = str.maketrans(_LEVEL, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾")
_LOWERED = str.maketrans(_LEVEL, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
_ORDINALS = frozenset({"st", "nd", "rd", "th", "er", "re", "ème"})


def raised(text: str) -> str:
    """An exponent or a footnote's mark, which cannot be read as part of its neighbour: 10⁶, Quill³, x^(n+1)."""
    return text if text.strip() in _ORDINALS else _shifted(text, _RAISED, "^")


def lowered(text: str) -> str:
    """H₂O, T_(max)."""
    return _shifted(text, _LOWERED, "_")


def tick_box(is_ticked: bool) -> str:
    return TICKED if is_ticked else UNTICKED


def _shifted(text: str, small: dict[int, int], sign: str) -> str:
    inner = text.strip()
    if not any(character.isascii() and character.isalnum() for character in inner) and not inner.isalpha():
        return text.translate(small)  # ®, † and the like are raised by their shape
    if inner.startswith("["):
        return text
    fits = all(character in _LEVEL or character in ", " for character in inner)
    bracketed = inner if re.fullmatch(r"\([^()]*\)", inner) else f"({inner})"
    return text.replace(inner, inner.translate(small) if fits else sign + bracketed)
