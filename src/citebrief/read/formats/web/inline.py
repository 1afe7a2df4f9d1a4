"""The text of one block, as its styles, formulas and form fields show it."""

import re
from collections.abc import Mapping

from citebrief.read import marks
from citebrief.read.clean import squeeze
from citebrief.read.formats import symbol_fonts
from citebrief.read.formats.web import mathml
from citebrief.read.formats.web.styles import Effects

BREAK = "\u2028"
UNSHOWN_INPUTS = frozenset({"hidden", "password", "submit", "reset", "button", "image", "file", "search"})
# A line break inside a sentence is only a wrap.
WRAP = re.compile(rf"(?<=[\w,]){BREAK}[^\S{BREAK}]{{0,80}}(?=[a-zß-ÿ])")


class InlineText:
    """Gathers text until the block ends. `open` and `close` are called for every element that is shown."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._bold: list[str] = []  # the same text, with a break for whatever is not bold
        self._taken = 0  # parts, in earlier blocks
        self._open: list[tuple[int, Effects, Effects]] = []  # where it starts, its own effects, and those around it
        self._inherited: Effects = {}
        self._formula: list[list[str]] = []  # the children of each open MathML element
        self._options: list[tuple[bool, str]] = []

    def open(self, tag: str, attributes: Mapping[str, str], effects: Effects) -> None:
        around = self._inherited
        self._open.append((self._taken + len(self._parts), effects, around))
        if effects:  # no element takes back a line through its parent
            self._inherited = {**around, **effects, "struck": bool(around.get("struck") or effects.get("struck"))}
        if self._formula or tag.rpartition(":")[2] == "math":
            self._formula.append([])
        elif tag == "br":
            self._parts.append(BREAK)
            self._bold.append(BREAK)
        elif tag == "input":
            self.add(_field(attributes))

    def add(self, text: str) -> None:
        if self._formula:
            self._formula[-1] += [text] if text.strip() else []
        elif not self._inherited.get("struck"):
            if font := self._inherited.get("font"):
                text = symbol_fonts.shown(text.replace("\xa0", " "), str(font))
            if self._inherited.get("preformatted"):
                text = text.replace("\n", BREAK)
            self._parts.append(text)
            self._bold.append(text if self._inherited.get("bold") or text.isspace() else "\0")

    def close(self, tag: str, attributes: Mapping[str, str]) -> None:
        start, effects, around = self._open.pop()
        if self._formula:
            text = mathml.linear(tag.rpartition(":")[2], attributes, self._formula.pop())
            if self._formula:
                self._formula[-1].append(text)
            else:
                follows_number = bool(self._parts) and self._parts[-1][-1:].isalnum()
                self.add(" " * follows_number + text.strip())
        elif effects.get("raised") or effects.get("lowered"):
            self._parts.append((marks.raised if effects.get("raised") else marks.lowered)(self._cut(start)))
        elif tag == "option":
            self._options.append(("selected" in attributes, self._cut(start)))
        elif tag == "select":
            chosen = [text for is_chosen, text in self._options if is_chosen]
            shown = chosen or [text for _, text in self._options[: "multiple" not in attributes]]
            self.add(f" {', '.join(shown)} ")
            self._options = []
        elif tag in ("textarea", "button"):
            self._parts.append(f" {self._cut(start)} ")
        self._inherited = around

    def take(self) -> tuple[str, set[str]]:
        """The block's text, and those of its lines that are all bold."""
        if not self._parts:
            return "", set()
        bold = "".join(self._bold)
        self._bold.clear()
        text = self._cut(self._taken)
        self._taken += 1 << 32  # past every element that is still open
        if not bold.strip("\0 \n"):
            return text, set()
        return text, {squeeze(line) for line in (bold, *bold.replace("\n", BREAK).split(BREAK))} - {""}

    def _cut(self, start: int) -> str:
        start = max(start - self._taken, 0)
        text = "".join(self._parts[start:])
        del self._parts[start:]
        return text


def lines(text: str) -> list[str]:
    """A block's text, parted at its line breaks."""
    return WRAP.sub(" ", text).split(BREAK) if BREAK in text else [text]


def _field(attributes: Mapping[str, str]) -> str:
    kind = attributes.get("type", "").lower()
    if kind in ("checkbox", "radio"):
        return f" {marks.tick_box('checked' in attributes)} "
    return "" if kind in UNSHOWN_INPUTS else f" {attributes.get('value', '')} "
