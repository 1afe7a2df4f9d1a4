"""The numbers that Word puts before clauses and headings. A file holds only the rules, so they are counted here."""

import re
from typing import NamedTuple

from citebrief.read.formats.numerals import bullet_label, numeral
from citebrief.read.formats.package import Element, attribute, integer, is_on
from citebrief.read.formats.word_styles import Format


class Level(NamedTuple):
    start: int
    form: str
    pattern: str  # "%1.%2", or the bullet
    font: str
    style: str
    restarts_after: int  # the deepest level, from 1, whose next number starts this one again
    is_legal: bool  # every level's count is written in digits


class _List(NamedTuple):
    definition: str  # lists of one definition share their counters
    levels: dict[int, Level]
    restarts: dict[int, int]  # each applies once, when the list first uses that level


class Numbering:
    """Ask it about each paragraph in turn."""

    def __init__(self, part: Element | None) -> None:
        self._lists: dict[str, _List] = {}
        self._counts: dict[str, dict[int, int]] = {}
        if part is None:
            return
        definitions = {attribute(found, "abstractNumId"): found for found in part.iterfind("{*}abstractNum")}
        by_style = {attribute(found.find("{*}styleLink")): key for key, found in definitions.items()}
        levels = {key: _levels(found) for key, found in definitions.items()}
        for entry in part.iterfind("{*}num"):
            if (key := attribute(entry.find("{*}abstractNumId"))) not in definitions:
                continue
            if style := attribute(definitions[key].find("{*}numStyleLink")):
                key = by_style.get(style, key)
            found = self._lists[attribute(entry, "numId")] = _List(key, dict(levels[key]), {})
            for override in entry.iterfind("{*}lvlOverride"):
                found.levels.update(_levels(override))
                if start := attribute(override.find("{*}startOverride")):
                    found.restarts[integer(attribute(override, "ilvl"))] = integer(start)

    def next(self, paragraph: Format) -> tuple[int, str]:
        """A paragraph's depth in its list, or 0, and its number."""
        if paragraph.list_id not in self._lists:
            return 0, ""
        definition, levels, restarts = self._lists[paragraph.list_id]
        index = paragraph.list_level
        if index is None:
            index = next((n for n, level in levels.items() if level.style and level.style == paragraph.list_style), 0)
        if index not in levels:
            return 0, ""
        level, counts = levels[index], self._counts.setdefault(definition, {})
        counts[index] = restarts.pop(index, counts.get(index, level.start - 1) + 1)
        for n, other in levels.items():
            if n < index:
                counts.setdefault(n, restarts.pop(n, other.start))
            elif n > index < other.restarts_after:
                counts.pop(n, None)
        if level.form == "bullet":
            return index + 1, bullet_label(level.pattern, level.font)

        def written(match: re.Match[str]) -> str:
            if (n := int(match[1]) - 1) not in levels:
                return ""
            form = "decimal" if level.is_legal and levels[n].form != "decimalZero" else levels[n].form
            return numeral(counts.get(n, levels[n].start), form)

        label = re.sub(r"%([1-9])", written, level.pattern).strip()
        return (index + 1, label) if label else (0, "")


def _levels(parent: Element) -> dict[int, Level]:
    found = {}
    for level in parent.iterfind("{*}lvl"):
        index = integer(attribute(level, "ilvl"))
        found[index] = Level(
            integer(attribute(level.find("{*}start"))),
            attribute(level.find(".//{*}numFmt")),
            attribute(level.find("{*}lvlText")),
            attribute(level.find("{*}rPr/{*}rFonts"), "ascii"),
            attribute(level.find("{*}pStyle")),
            integer(attribute(level.find("{*}lvlRestart")), index),
            is_on(level.find("{*}isLgl")),
        )
    return found
