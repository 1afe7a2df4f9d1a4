"""Markdown, without its markup."""

import re

import pyromark

from citebrief.read import html
from citebrief.read.clean import clean, decode, document
from citebrief.read.dates import iso_date
from citebrief.read.model import Content, Found

OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_GFM
)


def read(content: Content) -> Found:
    page = html.parse(pyromark.html(clean(decode(content.data)), options=OPTIONS))
    yield document(content.id, page.paragraphs, page.heading)
