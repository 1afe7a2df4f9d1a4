"""The marks inside a paragraph of reStructuredText."""

import re

from citebrief.read.marks import lowered, raised

MARK = re.compile(
    r"``(?P<literal>.{1,400}?)``(?!`)"
    r"|(?::(?P<role>[\w:-]{1,40}):)?`(?P<interpreted>[^`]{1,400})`(?::(?P<late_role>\w{1,40}):|_{0,2})"
    r"|(?<![\w*)])(?P<stars>\*\*?)(?=[^\s*])(?P<stressed>[^*]{1,400}?)(?<=\S)(?P=stars)(?![\w*])"
    r"| ?\[(?P<note>[\w#*.-]{1,40})\]_"
    r"|\|(?P<substitution>[\w -]{1,80})\|_{0,2}"
    r"|\\(?P<escaped>.)"
)
TARGET = re.compile(r"\s<[^<>]*>$")
REPLACEMENT = re.compile(r"^ *\.\. +\|([^|\n]{1,80})\| +replace:: *(.*)", re.MULTILINE)
STRUCK = frozenset({"del", "strike", "strikethrough"})


class RstInline:
    """Of one document, whose substitutions it knows."""

    def __init__(self, source: str) -> None:
        self._replacements: dict[str, str] = {}
        self._replacements = {name: self.text(words) for name, words in REPLACEMENT.findall(source)}

    def text(self, source: str) -> str:
        return MARK.sub(self._shown, source)

    def note_mark(self, label: str) -> str:
        return raised(label) if label.isdecimal() else f"[{label.lstrip('#') or '*'}]"

    def _shown(self, mark: re.Match[str]) -> str:
        if text := mark["interpreted"]:
            role = mark["role"] or mark["late_role"] or ""
            if role in ("sup", "superscript", "sub", "subscript"):
                return raised(text) if role.startswith("sup") else lowered(text)
            return "" if role in STRUCK else text if role == "math" else TARGET.sub("", text).removeprefix("~")
        if mark["note"]:
            return self.note_mark(mark["note"])
        if mark["substitution"]:
            return self._replacements.get(mark["substitution"], mark[0])
        return mark["literal"] or mark["stressed"] or mark["escaped"].strip()
