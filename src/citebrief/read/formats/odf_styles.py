"""OpenDocument's styles, resolved through their parents, and its rules for numbering."""

import re
from collections.abc import Sequence

from citebrief.read.formats.numbering import Level
from citebrief.read.formats.package import Element, attribute, integer, local_name
from citebrief.read.formats.runs import Look
from citebrief.read.formats.word_styles import Format, with_name

FORMS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman", "": "none"}
FORMS |= {"01, 02, 03, ...": "decimalZero", "1st, 2nd, 3rd, ...": "ordinal", "①, ②, ③, ...": "decimalEnclosedCircle"}
OUTLINE = "outline style"  # stands for the rules that number headings


class OdfStyles:
    """Of two parts that define one name, the later holds."""

    def __init__(self, parts: Sequence[Element]) -> None:
        def defined(*tags: str) -> list[Element]:
            return [found for part in parts for tag in tags for found in part.iterfind(f"*/{{*}}{tag}")]

        self._styles = {(attribute(style, "family"), attribute(style, "name")): style for style in defined("style")}
        self._fonts = {attribute(font, "name"): attribute(font, "font-family") for font in defined("font-face")}
        self._lists = {attribute(rules, "name"): rules for rules in defined("list-style", "outline-style")}
        self._lists.update((OUTLINE, rules) for rules in defined("outline-style"))
        self._levels: dict[str, dict[int, Level]] = {}
        self._formats: dict[str, Format] = {}
        self._looks: dict[tuple[str, Look], Look] = {}

    def paragraph(self, name: str) -> Format:
        if name not in self._formats:
            found = Format(list_id=OUTLINE)
            for style in self._lineage("paragraph", name):
                found = with_name(found, attribute(style, "display-name") or attribute(style, "name"))
                settings = _settings(style)
                heading = integer(settings.get("default-outline-level", str(found.heading)))
                found = found._replace(look=self._look(found.look, style), heading=heading * (found.role != "title"))
                found = found._replace(list_id=settings.get("list-style-name", found.list_id))
            self._formats[name] = found
        return self._formats[name]

    def span(self, name: str, look: Look) -> Look:
        """The look of text in this style, where the text around it has `look`."""
        if (key := (name, look)) not in self._looks:
            for style in self._lineage("text", name):
                look = self._look(look, style)
            self._looks[key] = look
        return self._looks[key]

    def hides_slide(self, name: str) -> bool:
        settings = (style.find("{*}drawing-page-properties") for style in self._lineage("drawing-page", name))
        return any(attribute(setting, "visibility") == "hidden" for setting in settings)

    def levels(self, name: str) -> dict[int, Level]:
        """Those of a list style. A list that has none has bullets."""
        if not name or name not in self._lists:
            return {} if name == OUTLINE else dict.fromkeys(range(10), Level(1, "bullet", ""))
        if name not in self._levels:
            rules = {integer(attribute(rule, "level"), 1) - 1: rule for rule in self._lists[name]}
            self._levels[name] = {index: self._level(rule, index + 1) for index, rule in rules.items()}
        return self._levels[name]

    def _level(self, rule: Element, depth: int) -> Level:
        if local_name(rule).endswith(("bullet", "image")):
            return Level(1, "bullet", attribute(rule, "bullet-char"), self._look(Look(), rule).font)
        shown = range(max(depth - integer(attribute(rule, "display-levels"), 1), 0) + 1, depth + 1)
        pattern = attribute(rule, "num-prefix") + ".".join(f"%{n}" for n in shown) + attribute(rule, "num-suffix")
        return Level(
            integer(attribute(rule, "start-value"), 1),
            FORMS.get(attribute(rule, "num-format"), "decimal"),
            re.sub(r"(%\d)%", r"\1", attribute(rule, "num-list-format")) or pattern,
            is_legal=attribute(rule, "is-legal") == "true",
        )

    def _lineage(self, family: str, name: str) -> list[Element]:
        found: dict[str, Element] = {}
        while (family, name) in self._styles and name not in found:
            found[name] = self._styles[family, name]
            name = attribute(found[name], "parent-style-name")
        return list(reversed(found.values()))

    def _look(self, look: Look, style: Element) -> Look:
        for name, value in _settings(style.find("{*}text-properties")).items():
            match name:
                case "font-weight":
                    look = look._replace(bold=value == "bold" or integer(value) >= 600)
                case "text-line-through-style":
                    look = look._replace(struck=value != "none")
                case "display":
                    look = look._replace(hidden=value == "none")
                case "text-position":
                    height = value.partition(" ")[0].rstrip("%")
                    shift = {"super": 1, "sub": -1}.get(height) or float(height)
                    look = look._replace(shift=(shift > 0) - (shift < 0))
                case "font-name" | "font-family":
                    look = look._replace(font=(self._fonts.get(value) or value).partition(",")[0].strip("'"))
        return look


def _settings(element: Element | None) -> dict[str, str]:
    return {} if element is None else {str(key).rpartition("}")[2]: str(value) for key, value in element.items()}
