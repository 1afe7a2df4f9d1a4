"""Deciding that the documents hold no answer: by one score, and by the absence of the question's subject."""

import math
import re
from collections.abc import Sequence

from citebrief.brief.evidence.names import has_capital, is_identifier, terms_of_word
from citebrief.brief.evidence.ranking import Ranked, Ranker, has_figure
from citebrief.brief.evidence.scope import Reach
from citebrief.brief.evidence.sentences import SourceSentence
from citebrief.brief.question import Question
from citebrief.read.english import english_words
from citebrief.search import Searcher
from citebrief.text.context import file_name

LEAST_SUPPORT = 0.0
FOR_AN_OVERVIEW = -4.0
# Where the cross-encoder has no say. Of a question of two words, one is not enough.
LEAST_COVERAGE, LEAST_EXACT_COVERAGE, LEAST_SHORT_COVERAGE = 0.33, 0.4, 0.5


def missing_words(question: Question, searcher: Searcher, reach: Reach) -> list[re.Match[str]]:
    """The question's words that no document within reach has, nor any translation of them."""
    language, missing = searcher.query_language(question.text), set()
    for concept in searcher.equivalents(question.subject, language):
        own = searcher.document_bm25.holders(terms_of_word(concept.word, searcher))
        if not concept.weight or (len(own) and not searcher.bridge.needed and not reach.documents[own].any()):
            missing.add(concept.word)
    # "DEC-0054" is missing even if "DEC" is not, but "long-term" is not missing if "long" and "term" are there.
    words = re.finditer(r"\w\w+(?:[-.]\w+)*", question.subject)
    return [word for word in words if (file_name(word[0]) or word[0]).lower() in missing]


def is_absent_subject(word: re.Match[str], language: str) -> bool:
    """A name or a term of art. However well the text about one bridge fits, it says nothing about another."""
    text = word[0]
    if is_identifier(text) or file_name(text):
        return True
    if text.isupper() and len(text) < 5:  # the documents may spell it out
        return False
    if language != "de" and has_capital(word):  # German gives every noun a capital
        return True
    return language == "en" and text.isalpha() and len(text) > 3 and text.lower() not in english_words()


def features(
    ranked: Sequence[Ranked], best: SourceSentence, ranker: Ranker, missing: Sequence[re.Match[str]], reach: Reach
) -> dict[str, float]:
    return {
        "passage": max(entry.logit for entry in ranked),
        "sentence": ranker.logits([best])[0],
        "coverage": ranked[0].coverage,
        "own": ranker.coverage([best.antecedent or best, best]),
        "most": max(entry.coverage for entry in ranked[:5]),
        "size": math.log(max(int(reach.passages.sum()), 1)),
        "missing": len(missing),
        "rarity": max((20 - math.log(english_words().get(w[0].lower(), 50)) for w in missing), default=0),
        "absent": any(is_absent_subject(w, "en") for w in missing),
        "named": bool(reach.names),
        "speech": best.block.kind == "turn",
        "row": best.block.kind == "row",
        "terms": len(ranker.question.terms),
        "nofigure": ranker.question.wants_figure and not has_figure(best),
    }


def support(
    ranked: Sequence[Ranked], best: SourceSentence, ranker: Ranker, missing: Sequence[re.Match[str]], reach: Reach
) -> float:
    """The log odds that the documents hold the answer."""
    if not ranked[0].is_judged:
        return 10 * (ranked[0].coverage - _least_coverage(ranked[0], ranker))
    found = features(ranked, best, ranker, missing, reach)
    return 0.4 * found["passage"] + 3 * found["most"] - 1.5


def is_enough(support: float, question: Question, missing: Sequence[re.Match[str]], language: str) -> bool:
    if any(is_absent_subject(word, language) for word in missing):
        return False
    return support >= (FOR_AN_OVERVIEW if question.is_broad else LEAST_SUPPORT)


def _least_coverage(best: Ranked, ranker: Ranker) -> float:
    if best.language != ranker.matcher.language:
        return LEAST_COVERAGE  # a dictionary loses some words on the way
    return LEAST_SHORT_COVERAGE if len(ranker.matcher.concepts(best.language)) <= 2 else LEAST_EXACT_COVERAGE
