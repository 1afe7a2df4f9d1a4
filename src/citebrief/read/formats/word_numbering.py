"""Word's lists, from its numbering part."""

from citebrief.read.formats.numbering import Level, Series
from citebrief.read.formats.package import Element, attribute, integer, is_on
from citebrief.read.formats.word_styles import Format


def lists(part: Element | None) -> dict[str, Series]:
    """By their ids. The lists of one definition count on from each other, unless they say to start again."""
    if part is None:
        return {}
    definitions = {attribute(found, "abstractNumId"): found for found in part.iterfind("{*}abstractNum")}
    by_style = {attribute(found.find("{*}styleLink")): key for key, found in definitions.items()}
    shared = {key: Series(_levels(found), {}, {}) for key, found in definitions.items()}
    found = {}
    for entry in part.iterfind("{*}num"):
        if (key := attribute(entry.find("{*}abstractNumId"))) not in definitions:
            continue
        if style := attribute(definitions[key].find("{*}numStyleLink")):
            key = by_style.get(style, key)
        levels, restarts = dict(shared[key].levels), {}
        for override in entry.iterfind("{*}lvlOverride"):
            levels.update(_levels(override))
            if start := attribute(override.find("{*}startOverride")):
                restarts[integer(attribute(override, "ilvl"))] = integer(start)
        found[attribute(entry, "numId")] = Series(levels, shared[key].counts, restarts)
    return found


def count(known: dict[str, Series], paragraph: Format) -> tuple[int, str]:
    """The next paragraph's depth in its list, or 0, and its number."""
    if (series := known.get(paragraph.list_id)) is None:
        return 0, ""
    by_style = (n for n, level in series.levels.items() if level.style and level.style == paragraph.list_style)
    depth, label = series.next(next(by_style, 0) if paragraph.list_level is None else paragraph.list_level)
    return depth and max(depth, paragraph.style_depth), label


def _levels(parent: Element) -> dict[int, Level]:
    found = {}
    for level in parent.iterfind("{*}lvl"):
        index = integer(attribute(level, "ilvl"))
        found[index] = Level(
            integer(attribute(level.find("{*}start"))),
            attribute(level.find(".//{*}numFmt")),
            attribute(level.find("{*}lvlText")),
            attribute(level.find("{*}rPr/{*}rFonts"), "ascii"),
            integer(attribute(level.find("{*}lvlRestart")), index),
            is_on(level.find("{*}isLgl")),
            attribute(level.find("{*}pStyle")),
        )
    return found
