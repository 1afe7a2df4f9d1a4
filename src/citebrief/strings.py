"""Strings that any terminal, file or transport takes as plain text."""

import re

# Control codes, line separators, the marks that reverse the direction of text, and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_SPACES = re.compile("[\t-\r\x85\u2028\u2029 ]+")


def printable(text: str) -> str:
    """Text on one line, with no code that a terminal would obey."""
    return _UNPRINTABLE.sub("\ufffd", _SPACES.sub(" ", text))


def printable_lines(text: str) -> list[str]:
    """Each line with its own spacing, as code needs."""
    return [_UNPRINTABLE.sub("\ufffd", line) for line in text.expandtabs().splitlines()]


def printable_name(name: str) -> str:
    """The same codes are written as escapes, so that two names stay two."""
    return name if name.isprintable() else _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], name)


def inert(text: str) -> str:
    """For CSV: text that a spreadsheet would run as a formula gets an apostrophe in front."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text


def encodable(text: str) -> str:
    """A lone surrogate, which UTF-8 cannot hold, becomes a question mark."""
    return text.encode(errors="replace").decode()
