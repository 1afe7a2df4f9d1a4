"""Word's styles, resolved through those that they are based on."""

import re
from typing import NamedTuple

from citebrief.read.formats.flow import Role, role_of
from citebrief.read.formats.package import Element, attribute, integer, is_on, local_name
from citebrief.read.formats.runs import Look

BODY_TEXT = 9  # the outline level of what is no heading
# Word keeps a built-in style's name in English, but other programs write the name that their user saw.
_HEADING = re.compile(
    r"(?:heading|überschrift|titre|título|titolo|kop|rubrik|overskrift|otsikko|nagłówek|nadpis|заголовок|标题|見出し)"
    r" ?([1-9])"
)
_LIST = re.compile(r"list (?:bullet|number|continue)(?: ([2-5]))?")
_CLEAR_SHIFT = 6  # half-points; text is moved by less than this only to line it up


class Format(NamedTuple):
    """A paragraph's. `list_level` is None where the list itself says which of its levels has this style."""

    look: Look = Look()
    heading: int = 0
    role: Role = ""
    list_id: str = ""
    list_level: int | None = None
    list_style: str = ""  # the style that set `list_id`
    style_depth: int = 0  # "List Bullet 2" is a list of its own, which looks like a second level


class WordStyles:
    def __init__(self, part: Element | None) -> None:
        styles = [] if part is None else part.findall("{*}style")
        self._styles = {attribute(style, "styleId"): style for style in styles}
        defaults = (style for style in styles if attribute(style, "default") in ("1", "true", "on"))
        self._default = next((attribute(s, "styleId") for s in defaults if attribute(s, "type") == "paragraph"), "")
        self._base = _with_run_settings(Look(), None if part is None else part.find(".//{*}rPrDefault/{*}rPr"))
        self._formats: dict[str, Format] = {}
        self._looks: dict[tuple[str, Look], Look] = {}

    def paragraph(self, settings: Element | None) -> Format:
        """The format of a paragraph with these settings."""
        style_id = attribute(None if settings is None else settings.find("{*}pStyle")) or self._default
        if style_id not in self._formats:
            self._formats[style_id] = self._format(style_id)
        return _with_paragraph_settings(self._formats[style_id], settings, "")

    def run(self, look: Look, settings: Element | None) -> Look:
        """The look of a run with these settings, in a paragraph that has `look`."""
        if settings is None:
            return look
        if style_id := attribute(settings.find("{*}rStyle")):
            if (key := (style_id, look)) not in self._looks:
                for style in self._lineage(style_id):
                    look = _with_run_settings(look, style.find("{*}rPr"))
                self._looks[key] = look
            look = self._looks[key]
        return _with_run_settings(look, settings)

    def stresses_first_row(self, settings: Element | None) -> bool:
        """Whether a table with these settings has its first row made bold by its style."""
        if settings is None or (options := settings.find("{*}tblLook")) is None:
            return False
        is_chosen = attribute(options, "firstRow") in ("1", "true") or int(attribute(options) or "0", 16) & 0x20
        return bool(is_chosen) and any(
            attribute(part, "type") == "firstRow" and is_on(part.find("{*}rPr/{*}b"))
            for style in self._lineage(attribute(settings.find("{*}tblStyle")))
            for part in style.iterfind("{*}tblStylePr")
        )

    def _format(self, style_id: str) -> Format:
        found = with_name(Format(self._base), "" if style_id in self._styles else style_id)
        for style in self._lineage(style_id):
            found = with_name(found, attribute(style.find("{*}name")))
            found = _with_paragraph_settings(found, style.find("{*}pPr"), attribute(style, "styleId"))
            found = found._replace(look=_with_run_settings(found.look, style.find("{*}rPr")))
        return found

    def _lineage(self, style_id: str) -> list[Element]:
        """A style, after those that it is based on."""
        found: dict[str, Element] = {}
        while style_id in self._styles and style_id not in found:
            found[style_id] = self._styles[style_id]
            style_id = attribute(found[style_id].find("{*}basedOn"))
        return list(reversed(found.values()))


def shift_of(half_points: int) -> int:
    """Whether text that is moved up by so much is raised (1), lowered (-1) or neither."""
    return (half_points >= _CLEAR_SHIFT) - (half_points <= -_CLEAR_SHIFT)


def with_name(found: Format, name: str) -> Format:
    """What a style's name says of its paragraphs."""
    if heading := _HEADING.fullmatch(name.lower()):
        return found._replace(heading=int(heading[1]), role="")
    if listed := _LIST.fullmatch(name.lower()):
        return found._replace(style_depth=int(listed[1] or 1))
    if name.lower() == "subtitle":
        return found._replace(heading=0, role="")
    return found._replace(role=role, heading=0) if (role := role_of(name)) else found


def _with_paragraph_settings(found: Format, settings: Element | None, style_id: str) -> Format:
    for setting in [] if settings is None else settings.iterchildren("{*}outlineLvl", "{*}numPr"):
        if local_name(setting) == "outlineLvl":
            level = integer(attribute(setting), BODY_TEXT)
            found = found._replace(heading=level + 1 if 0 <= level < BODY_TEXT and found.role != "title" else 0)
            continue
        if list_id := attribute(setting.find("{*}numId")):
            found = found._replace(list_id=list_id, list_style=style_id or found.list_style)
        if list_level := attribute(setting.find("{*}ilvl")):
            found = found._replace(list_level=integer(list_level))
    return found


def _with_run_settings(look: Look, settings: Element | None) -> Look:
    strikes = []
    for setting in [] if settings is None else settings:
        match local_name(setting):
            case "b":
                look = look._replace(bold=is_on(setting))
            case "strike" | "dstrike":
                strikes.append(is_on(setting))
            case "vanish":
                look = look._replace(hidden=is_on(setting))
            case "vertAlign":
                look = look._replace(shift={"superscript": 1, "subscript": -1}.get(attribute(setting), 0))
            case "position" if shift := shift_of(integer(attribute(setting))):
                look = look._replace(shift=shift)
            case "rFonts" if font := attribute(setting, "asciiTheme") or attribute(setting, "ascii"):
                look = look._replace(font=font)
    return look._replace(struck=any(strikes)) if strikes else look
