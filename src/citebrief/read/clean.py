"""Bytes to clean text."""

import codecs
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress

from citebrief.read.model import UnreadableError

REPLACEMENTS = {
    **dict.fromkeys("\r\x0b\x85\u2028", "\n"),
    **dict.fromkeys("\x0c\u2029", "\n\n"),
    **dict.fromkeys("\xa0\u202f\u205f\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a", " "),
    **dict.fromkeys("\u2010\u2011", "-"),
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"},
}
# Whatever matches and has no replacement is dropped: control codes, soft hyphens, invisible marks, lone surrogates.
SPECIAL = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\xa0\xad\u2000-\u200b\u200e-\u2011\u2028-\u202f\u205f\u2060\u2066-\u2069"
    "\ud800-\udfff\ufb00-\ufb06\ufeff\ufffc\ufffe\uffff]"
)
# Those in everyday use. Among all that chardet knows, a rare one often fits a few accented letters better.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "utf-32-be", "utf-32-le"),
    *(f"cp{page}" for page in (866, 874, 932, 949, *range(1250, 1259))),
    *("mac-roman", "koi8-r", "koi8-u", "gb18030", "big5hkscs", "euc_jis_2004", "shift_jis_2004", "iso2022_jp_2"),
)
# Colours and cursor moves, then titles and links. `tput sgr0` sends "ESC ( B" with the colour's end.
TERMINAL_CODE = re.compile(r"\x1b(?:(?:\(B\x1b)?\[[0-?]{0,60}[@-~]|\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\))")
TERMINAL_BYTES = re.compile(TERMINAL_CODE.pattern.encode())
# What programs fill in when the author gave no title.
NO_TITLE = re.compile(
    r"untitled.*|title|unknown|(?:word )?document ?\d*|powerpoint presentation|presentation ?\d*|slide \d+"
    r"|microsoft \w+ - .*|.*\.(?:docx?|pdf|dvi|tex|indd|qxd|rtf|odt|pptx?|xlsx?)",
    re.IGNORECASE,
)


def decode(data: bytes, declared: str = "") -> str:
    """The text in some bytes, in the encoding that a message `declared` or else in whichever they were saved."""
    if declared:
        with suppress(LookupError, ValueError):  # mail often declares the wrong character set
            codec = codecs.lookup(declared).name
            return _decoded(data, "cp1252" if codec == "iso8859-1" else codec, "strict")
    return _detected(data, ENCODINGS)


def decode_markup(data: bytes) -> str:
    """The same for HTML, which may declare any encoding. chardet weighs the declaration as a browser does."""
    from chardet.pipeline.markup import iter_declarations

    return _detected(data, (*ENCODINGS, *(found.encoding for found in iter_declarations(data) if found.encoding)))


def _detected(data: bytes, encodings: Sequence[str]) -> str:
    import chardet

    shown = TERMINAL_BYTES.sub(b"", data)  # chardet takes a coloured log for binary data
    found = chardet.detect(
        shown, max_bytes=len(data), include_encodings=encodings, compat_names=False, prefer_superset=True
    )
    if found["encoding"] is None:
        raise UnreadableError("holds binary data, not text")
    return _decoded(data, found["encoding"], "replace")


def _decoded(data: bytes, encoding: str, errors: str) -> str:
    """One stray byte makes UTF-8 pass for an older encoding, which ftfy undoes. Valid Unicode never reaches it."""
    text = data.decode(encoding, errors)
    if text.isascii() or encoding.lower().startswith("utf"):
        return text
    import ftfy

    config = ftfy.TextFixerConfig(restore_byte_a0=False, replace_lossy_sequences=False, explain=False)
    return "\n".join(line if line.isascii() else ftfy.fix_encoding(line, config) for line in text.split("\n"))


def clean(text: str) -> str:
    """Text in NFC, with "\\n" for line ends, and without ligatures, odd spaces or control characters."""
    text = TERMINAL_CODE.sub("", text.replace("\r\n", "\n"))
    return unicodedata.normalize("NFC", SPECIAL.sub(lambda match: REPLACEMENTS.get(match[0], ""), text))


def one_line(text: str) -> str:
    """Clean text with each run of white space made one space."""
    return squeeze(text if text.isascii() and text.isprintable() else clean(text))


def squeeze(text: str) -> str:
    """Text with each run of white space made one space."""
    return " ".join(text.split())


def real_title(title: str) -> str:
    """The title from a file's properties, unless it is a placeholder."""
    return "" if NO_TITLE.fullmatch(title.strip()) else title.strip()


def in_short(numbers: Sequence[int], noun: str) -> str:
    """Ascending numbers in short: "page 3", "pages 1-4, 9"."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and number == runs[-1][1] + 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    listed = ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in runs[:12])
    rest = f", ... ({len(numbers):,} in all)" if len(runs) > 12 else ""
    return f"{noun}{'s' if len(numbers) > 1 else ''} {listed}{rest}"


class UniqueNames:
    """Hands out each name once. Repeats become "name~2", "name~3"."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def take(self, name: str) -> str:
        """`name`, or the next free form of it."""
        free = name
        while free in self._uses:
            self._uses[name] += 1
            free = f"{name}~{self._uses[name]}"
        self._uses[free] = 1
        return free
