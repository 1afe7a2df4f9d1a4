"""RTF as a tree of groups, control words and bytes of text, and the fonts that say what the bytes mean."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|(?P<text>(?:[^\\{}]++|\\'[0-9a-fA-F]{2}|\\[\\{}])++)"
    rb"|\\(?P<sign>.)|(?P<open>\{)|(?P<close>\})",
    re.DOTALL,
)
_ESCAPE = re.compile(rb"\\'(..)|\\(.)")
CODE_PAGES = {2: "latin-1", 77: "mac-roman", 128: "cp932", 129: "cp949", 130: "johab", 134: "gbk", 136: "cp950"}
CODE_PAGES |= {161: "cp1253", 162: "cp1254", 163: "cp1258", 177: "cp1255", 178: "cp1256", 186: "cp1257"}
CODE_PAGES |= {204: "cp1251", 222: "cp874", 238: "cp1250", 254: "cp437", 255: "cp850"}


class ControlWord(NamedTuple):
    """A control word or sign. One that is given no number has 1, which switches a setting on."""

    name: str
    number: int = 1


class Group(list["Group | ControlWord | bytes"]):
    @property
    def name(self) -> str:
        """The word that opens it, which says what it holds."""
        return next((token.name for token in self[:2] if isinstance(token, ControlWord) and token.name != "*"), "")

    @property
    def is_optional(self) -> bool:
        """Whether a reader that does not know its name is to pass over it."""
        return self[:1] == [ControlWord("*")]

    def groups(self) -> list[Group]:
        return [token for token in self if isinstance(token, Group)]

    def words(self) -> dict[str, int]:
        return dict(token for token in self if isinstance(token, ControlWord))

    def find(self, name: str) -> Iterator[Group]:
        """The groups of that name, at any depth."""
        for token in self:
            if isinstance(token, Group):
                yield from [token] if token.name == name else token.find(name)


def parse(data: bytes) -> tuple[Group, bool]:
    """The file's content, and whether it is complete."""
    groups, position = [Group()], 0
    while token := _TOKEN.match(data, position):
        position = token.end()
        match token.lastgroup:
            case "open":
                groups[-1].append(group := Group())
                groups.append(group)
            case "close" if len(groups) > 1:
                groups.pop()
            case "text" if text := token["text"].translate(None, b"\r\n\0"):
                groups[-1].append(_ESCAPE.sub(lambda found: found[2] or bytes([int(found[1], 16)]), text))
            case "sign":
                groups[-1].append(ControlWord("par" if token["sign"] in b"\r\n" else token["sign"].decode("latin-1")))
            case "number" if token["word"] == b"bin":
                position += max(int(token["number"]), 0)
            case "word" | "number":
                groups[-1].append(ControlWord(token["word"].decode(), int(token["number"] or 1)))
    return groups[0], len(groups) == 1


def fonts(table: Group) -> dict[int, tuple[str, str]]:
    """Each font's name and, unless it is that of the file, its encoding."""
    found = {}
    for group in (table, *table.groups()):
        number, encoding = 0, ""
        for token in group:
            if isinstance(token, bytes) and (name := token.decode("latin-1").strip("; ")):
                found[number] = name, encoding
            elif isinstance(token, ControlWord) and token.name == "f":
                number, encoding = token.number, ""
            elif isinstance(token, ControlWord) and token.name == "fcharset":
                encoding = CODE_PAGES.get(token.number, "")
                found[number] = "", encoding
    return found
