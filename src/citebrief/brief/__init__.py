"""From a question and a searcher to a cited brief."""

from citebrief.brief.options import BriefOptions
from citebrief.brief.pipeline import compose
from citebrief.brief.relevance import Relevance
from citebrief.brief.results import Brief, Citation, Sentence
from citebrief.brief.stream import BriefStream

__all__ = ["Brief", "BriefOptions", "BriefStream", "Citation", "Relevance", "Sentence", "compose"]
