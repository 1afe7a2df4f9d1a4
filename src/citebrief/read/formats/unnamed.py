"""Files with no extension, as mail programs and downloads leave them: their first bytes say what they are."""

import re
from dataclasses import replace

from citebrief.read.model import Content, Found
from citebrief.read.readers import read_content

OPENINGS = {
    ".pdf": re.compile(rb"%PDF-"),
    ".mbox": re.compile(rb"From \S+ .*\d{4}.*\n[\w-]+:"),
    ".eml": re.compile(rb"(?:Return-Path|Received|Delivered-To|Message-ID|MIME-Version):", re.IGNORECASE),
    ".html": re.compile(rb"\s*<(?:!doctype html|html)", re.IGNORECASE),
}


def read(content: Content) -> Found:
    """Whatever the right reader gives, which by default is the one for plain text."""
    suffix = next((suffix for suffix, opening in OPENINGS.items() if opening.match(content.data[:500])), ".txt")
    return read_content(replace(content, suffix=suffix))
