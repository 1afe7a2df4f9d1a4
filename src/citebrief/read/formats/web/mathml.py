"""MathML on one line: 1/2, 10⁶, √(a+b)."""

from collections.abc import Mapping

from citebrief.read.marks import lowered, raised

INVISIBLE_OPERATORS = dict.fromkeys(range(0x2061, 0x2065))


def linear(tag: str, attributes: Mapping[str, str], parts: list[str]) -> str:
    """An element's text, from that of its children."""
    match tag, [part.strip() for part in parts]:
        case "mfrac", [above, below]:  # the spaces keep 1 1/2 from reading as 11/2
            return f" {_grouped(above)}/{_grouped(below)} "
        case "msup" | "mover", [base, above]:
            return base + raised(above)
        case "msub" | "munder", [base, below]:
            return base + lowered(below)
        case "msubsup" | "munderover", [base, below, above]:
            return base + lowered(below) + raised(above)
        case "mroot", [base, degree]:
            return f" {raised(degree)}√{_grouped(base)} "
        case "msqrt", _:
            return f"√{_grouped(''.join(parts).strip())} "
        case "mfenced", inner:
            separator = attributes.get("separators", ",")[:1]
            return attributes.get("open", "(") + separator.join(inner) + attributes.get("close", ")")
        case "mtable", rows:
            return f" {'; '.join(rows)} "
        case "mtr" | "mspace", cells:
            return " ".join(cells) or " "
        case "mphantom", _:
            return ""
    return "".join(parts).translate(INVISIBLE_OPERATORS)


def _grouped(text: str) -> str:
    return text if len(text) == 1 or text.isalpha() or text.replace(".", "").isdecimal() else f"({text})"
