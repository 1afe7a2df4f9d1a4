"""Deciding that the documents hold no answer."""

import re

from citebrief.brief.evidence import Evidence
from citebrief.brief.question import Question
from citebrief.brief.relevance import Scores
from citebrief.search import Searcher

# Support is the cross-encoder's best logit, plus this much for a passage that holds all the question's words.
FULL_COVERAGE = 8.0
LEAST_SUPPORT = -4.0
# A near miss shares the question's subject, and so scores well. These ask more of the likeliest near misses.
FOR_A_FACT = 7.0  # "when", "who" and "how many" have one answer, which the cross-encoder knows when it sees it
FOR_A_MISSING_TERM = 11.0
FOR_A_MISSING_WORD = 4.0
FOR_SPEECH = -3.0  # the cross-encoder learned from written text, and underrates talk
RICH_VOCABULARY = 300  # passages, from which a collection lacks few everyday words
# Where the cross-encoder has no say. Of a question of two words, one is not enough.
LEAST_COVERAGE, LEAST_EXACT_COVERAGE, LEAST_SHORT_COVERAGE = 0.33, 0.4, 0.5
EVERYDAY_ENDING = re.compile(
    r"(?:ion|ment|ship|nce|ing|ed|ity|ly|al|ive|ist|ure|ble|ant|ent|ness|ous|er|est|ate|ise|ize|ude|ry|ck)s?$"
)


def answering_languages(question: Question, evidence: Evidence, scores: Scores, searcher: Searcher) -> set[str]:
    """The question's own language if its evidence holds an answer, or else any that does. None is a refusal."""
    if question.is_broad or not question.terms:
        return set(scores.coverage) if question.is_broad else set()
    asked_in = searcher.query_language(question.text)
    missing = missing_words(question, searcher)
    # However well the text about one bridge fits, it does not answer a question about another.
    if asked_in != "de" and any(map(question.names, missing)):  # German gives every noun a capital
        return set()
    is_rich = searcher.snapshot.first_passages[-1] >= RICH_VOCABULARY
    lacks_a_term = is_rich and asked_in == "en" and any(map(is_technical, missing))

    # A word of the question that only the other languages have.
    is_elsewhere = any(c.weight and 1 not in c.stems.values() for c in searcher.equivalents(question.subject, asked_in))

    def answers(language: str, coverage: float) -> bool:
        if language != asked_in:
            return coverage >= LEAST_COVERAGE  # a dictionary loses some words on the way

        if scores.best_logit is None:
            is_short = len(searcher.equivalents(question.subject, language)) <= 2
            least = LEAST_SHORT_COVERAGE if is_short else LEAST_EXACT_COVERAGE
            if language == "en" and not is_rich and not question.asks_for_a_fact:
                least = LEAST_COVERAGE
            return coverage >= least and not lacks_a_term
        if question.is_about_the_text and coverage >= (0.5 if question.names_an_aspect else 0.9):
            return True
        lacks_a_word = is_rich and (bool(missing) or is_elsewhere)
        doubt = FOR_A_FACT * question.asks_for_a_fact + FOR_A_MISSING_WORD * lacks_a_word
        doubt = max(doubt, FOR_A_MISSING_TERM * lacks_a_term) + FOR_SPEECH * bool(evidence.statements[0].label)
        return scores.best_logit + FULL_COVERAGE * coverage >= LEAST_SUPPORT + doubt

    found = {language for language, coverage in scores.coverage.items() if answers(language, coverage)}
    return {asked_in} & found or found


def documents_naming(question: Question, evidence: Evidence) -> set[str]:
    """A fact about someone or something that has a name comes from a document that has the name too."""
    words = re.findall(r"\w+", question.subject) if question.asks_for_a_fact else []
    names = [re.compile(re.escape(word[:5]), re.IGNORECASE) for word in words if question.names(word)]
    return {
        doc_id
        for doc_id, first in {s.document.id: s for s in evidence.statements}.items()
        if first.language != "en"
        or all(any(map(name.search, (doc_id, first.document.title, first.document.text))) for name in names)
    }


def missing_words(question: Question, searcher: Searcher) -> list[str]:
    """The question's words that no document has, as the user spelled them."""
    unknown = {concept.word for concept in searcher.equivalents(question.subject, "en") if not concept.weight}
    words = re.findall(r"\w\w+(?:[-.]\w+)*", question.subject)
    # "DEC-0054" is missing even if "DEC" is not, but "long-term" is not missing if "long" and "term" are there.
    return [
        word for word in dict.fromkeys(words) if word.lower() in unknown and not re.fullmatch(r"[^\d]+-[^\d]+", word)
    ]


def is_technical(word: str) -> bool:
    return len(word) >= 9 and word.isascii() and not EVERYDAY_ENDING.search(word)
