"""Queries, the filter, ranking and snippets."""

from citebrief.search.filter import EVERYTHING, Filter
from citebrief.search.results import Concept, Hit, Passage, RelatedWord, undated_note
from citebrief.search.searcher import Searcher, searcher_for

__all__ = [
    "EVERYTHING",
    "Concept",
    "Filter",
    "Hit",
    "Passage",
    "RelatedWord",
    "Searcher",
    "searcher_for",
    "undated_note",
]
