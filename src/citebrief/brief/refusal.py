"""Deciding that the documents hold no answer."""

from citebrief.brief.question import Question
from citebrief.brief.relevance import Scores


def is_answered(question: Question, scores: Scores) -> bool:
    if question.is_broad or question.is_about_the_text:
        return True
    if scores.best_logit is None:
        return scores.coverage >= 0.45
    return scores.best_logit + 10 * scores.coverage >= -3
