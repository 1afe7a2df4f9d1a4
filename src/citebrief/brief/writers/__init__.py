"""Writers: excerpts with their relevance in, verified sentences out."""

from citebrief.brief.options import is_url
from citebrief.brief.writers.excerpts import Excerpt, Written
from citebrief.brief.writers.loading import load_ahead, load_writer
from citebrief.brief.writers.openings import write_answer, write_plainly
from citebrief.brief.writers.server import ServerDrafter
from citebrief.brief.writers.writing import Writer, write_overview

__all__ = [
    "Excerpt",
    "ServerDrafter",
    "Writer",
    "Written",
    "is_url",
    "load_ahead",
    "load_writer",
    "write_answer",
    "write_overview",
    "write_plainly",
]
