"""An equation on one line, from Office's markup or from MathML: 1/2, 10⁶, (a+b)/c, √(x+1)."""

import re

from citebrief.read import marks
from citebrief.read.formats.package import Element, attribute, is_on, local_name

_ONE_TERM = re.compile(r"[\d.,]+|[^\W\d]+|\([^()]*\)")


def from_office(element: Element | None) -> str:
    """Office Math, as Word and PowerPoint write it."""
    if element is None or (name := local_name(element)).endswith("Pr") or name == "del":
        return ""
    if any(map(is_on, (element.find(f"{{*}}rPr/{{*}}{kind}") for kind in ("strike", "dstrike", "vanish")))):
        return ""
    if name == "t":
        return element.text or ""

    def part(tag: str) -> str:
        return from_office(element.find(f"{{*}}{tag}"))

    def each(tag: str) -> list[str]:
        return [from_office(child) for child in element.iterchildren(f"{{*}}{tag}")]

    def setting(tag: str, default: str) -> str:
        found = element.find(f"{{*}}{name}Pr/{{*}}{tag}")
        return default if found is None else attribute(found)

    match name:
        case "f" if setting("type", "") == "noBar":
            return f"{part('num')}, {part('den')}"
        case "f":
            return _fraction(part("num"), part("den"))
        case "sSup" | "sSub" | "sSubSup":
            return _scripted(part("e"), part("sub"), part("sup"))
        case "sPre":
            return " " + _scripted("", part("sub"), part("sup")) + part("e")
        case "limLow":
            return _scripted(part("e"), part("lim"), "")
        case "limUpp":
            return _scripted(part("e"), "", part("lim"))
        case "rad":
            return _root(part("e"), part("deg"))
        case "nary":
            return f"{_scripted(setting('chr', '∫'), part('sub'), part('sup'))} {part('e')}"
        case "d":
            return setting("begChr", "(") + setting("sepChr", "|").join(each("e")) + setting("endChr", ")")
        case "func":
            return f" {part('fName')} {part('e')}"
        case "acc":
            return part("e") + setting("chr", "\u0302")
        case "bar":
            return part("e") + ("\u0305" if setting("pos", "") == "top" else "\u0332")
        case "m":
            return "; ".join(each("mr"))
        case "mr":
            return ", ".join(each("e"))
        case "eqArr":
            return "; ".join(each("e")).replace("&", "")
        case "oMathPara":
            return "; ".join(each("oMath"))
    return "".join(each("*"))


def from_mathml(element: Element) -> str:
    """MathML, as OpenDocument embeds it."""
    parts = [from_mathml(child) for child in element.iterchildren("{*}*")]
    match local_name(element), parts:
        case "annotation" | "annotation-xml" | "mphantom", _:
            return ""
        case "mspace", _:
            return " "
        case "mfrac", [above, below]:
            return _fraction(above, below)
        case "msup" | "mover", [base, above]:
            return _scripted(base, "", above)
        case "msub" | "munder", [base, below]:
            return _scripted(base, below, "")
        case "msubsup" | "munderover", [base, below, above]:
            return _scripted(base, below, above)
        case "mroot", [base, degree]:
            return _root(base, degree)
        case "msqrt", _:
            return _root("".join(parts), "")
        case "mfenced", _:
            return element.get("open", "(") + ", ".join(parts) + element.get("close", ")")
        case "mtable", _:
            return "; ".join(parts)
        case "mtr", _:
            return ", ".join(parts)
    return "".join(parts) if parts else element.text or ""


def _term(text: str) -> str:
    text = text.strip()
    return text if _ONE_TERM.fullmatch(text) else f"({text})"


def _fraction(above: str, below: str) -> str:
    """The spaces keep 2½ from reading as 21/2."""
    return f" {_term(above)}/{_term(below)} "


def _scripted(base: str, below: str, above: str) -> str:
    return (_term(base) if "/" in base else base) + marks.lowered(below.strip()) + marks.raised(above.strip())


def _root(base: str, degree: str) -> str:
    return f" {marks.raised(degree.strip())}√{_term(base)} "
