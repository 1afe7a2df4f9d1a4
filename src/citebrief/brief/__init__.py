"""From a question and a searcher to a cited brief."""

from citebrief.brief.composing import BriefOptions, BriefStream, compose
from citebrief.brief.relevance import Relevance
from citebrief.brief.results import Brief, Citation, Sentence

__all__ = ["Brief", "BriefOptions", "BriefStream", "Citation", "Relevance", "Sentence", "compose"]
