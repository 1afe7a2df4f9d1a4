"""reStructuredText, without its markup.

docutils drops the content of directives that it does not know, which in a Sphinx project is much of the text.
"""

import re

from citebrief.read.clean import clean, decode
from citebrief.read.dates import iso_date
from citebrief.read.model import Content, Found
from citebrief.read.unconverted import document, paragraphs

ADORNMENT = re.compile(r"^([-=~^\"'`#*+.:_])\1{2,}+(?: +=+)* *$", re.MULTILINE)
TITLE = re.compile(r"\s*(?:[-=~#*]{3,}\n)? *(\S.{0,200})\n[-=~#*]{3,} *$", re.MULTILINE)
DATE = re.compile(r"^:date: *(.*)", re.MULTILINE | re.IGNORECASE)
DIRECTIVE = re.compile(r"^ *\.\. +([\w:-]+):: *(.*)(?:\n +:[\w-]+:(?: .*)?$)*", re.MULTILINE)
FOOTNOTE = re.compile(r"^ *\.\. +\[[^\]\n]{1,40}\] *", re.MULTILINE)
COMMENT = re.compile(r"^( *)\.\.(?: .*)?$(?:\n\1 +.*)*", re.MULTILINE)
NOT_TEXT = frozenset(
    {"code", "code-block", "figure", "highlight", "image", "include", "literalinclude", "raw", "toctree"}
)
INLINE = [
    (re.compile(r"(?::[\w:-]{1,40}:)?(``?)~?([^`]{1,400}?)(?:\s<[^`<>]{1,400}>)?\1_{0,2}"), r"\2"),
    (re.compile(r"(?<![\w*])(\*\*?)(?=\w)([^*]{1,400}?)(?<=\S)\1(?![\w*])"), r"\2"),
    (re.compile(r" ?\[(?:\d{1,3}|#\w{0,40}|\*)\]_"), ""),
    (re.compile(r"^:([\w -]{1,40}): ", re.MULTILINE), r"\n\1: "),
    (re.compile(r"::$", re.MULTILINE), ":"),
]


def read(content: Content) -> Found:
    """One document."""
    text = clean(decode(content.data))
    date = DATE.search(text)
    text = DIRECTIVE.sub(lambda match: "" if match[1] in NOT_TEXT else f"\n{match[2]}", text)
    text = COMMENT.sub("", FOOTNOTE.sub("\n", text))
    has_title = TITLE.match(text)
    text = ADORNMENT.sub("", text)
    for pattern, replacement in INLINE:
        text = pattern.sub(replacement, text)
    found = paragraphs(text)
    yield document(
        content.id, found, found[0] if has_title and found else "", {"date": iso_date(date[1] if date else "")}
    )
