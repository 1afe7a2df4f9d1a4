"""Deciding that the documents hold no answer: by one score, and by the absence of the question's subject."""

import re
from collections.abc import Sequence

from citebrief.brief.evidence.amounts import is_picked_by_amount
from citebrief.brief.evidence.answer_signals import row_label, share_asked
from citebrief.brief.evidence.contradictions import figures_in
from citebrief.brief.evidence.names import has_capital, is_identifier, names_in, terms_of_word
from citebrief.brief.evidence.ranking import Ranked, Ranker
from citebrief.brief.evidence.scope import Reach
from citebrief.brief.evidence.sentences import SourceSentence
from citebrief.brief.question import Question
from citebrief.read.english import english_words
from citebrief.search import Searcher
from citebrief.text import terms
from citebrief.text.context import file_name

# A logistic regression on answerable questions and near misses.
WEIGHTS = {
    "passage": 0.23,
    "sentence": 0.62,
    "words": 0.7,
    "section": 0.8,
    "row label": 1.4,
    "row value": 2.5,
    "one document": 0.6,  # which has fewer passages that match by chance
    "short question": 3.25,  # the rerankers' scores rise with every word that matches. A lone word must match
    "named": -1.05,  # and a name matches all that its document says
    "no figure": -1.35,
}
BIAS = -0.1
LEAST_SUPPORT = 0.0
FOR_AN_OVERVIEW, MISSING_WORD = -4.9, 4.0
WORDS_FOR_AN_OVERVIEW = -1.0  # where only the share of the question's words can judge
# Where the cross-encoder has no say. Of a question of two words, one is not enough.
LEAST_COVERAGE, LEAST_EXACT_COVERAGE, LEAST_SHORT_COVERAGE = 0.33, 0.4, 0.5


def missing_words(question: Question, searcher: Searcher, reach: Reach) -> list[re.Match[str]]:
    """The question's words that no document within reach has, nor any translation of them."""
    language, missing = searcher.query_language(question.text), set()
    for concept in searcher.equivalents(question.subject, language):
        own = searcher.document_bm25.holders(terms_of_word(concept.word, searcher))
        if not concept.weight or (len(own) and not searcher.translator.needed and not reach.documents[own].any()):
            missing.add(concept.word)
    # "DEC-0054" is missing even if "DEC" is not, but "long-term" is not missing if "long" and "term" are there.
    words = re.finditer(r"\w\w+(?:[-.]\w+)*", question.subject)
    return [word for word in words if (file_name(word[0]) or word[0]).lower() in missing]


def lacks_its_subject(question: Question, missing: Sequence[re.Match[str]], searcher: Searcher) -> bool:
    """However well the text about one bridge fits, it says nothing about another."""
    language = searcher.query_language(question.text)
    names = {word for name in names_in(question, searcher) for word in name.text.split()} if missing else set()
    for word in missing:
        # In "Is the lease under French law?", the name is no subject but a guess at the answer.
        is_guess = question.is_yes_or_no and len(terms([word.string[: word.start()]])[0]) > 1 and has_capital(word)
        if not is_guess and _is_subject(word[0], word[0] in names, language, searcher):
            return True
    return False


def _is_subject(word: str, is_name: bool, language: str, searcher: Searcher) -> bool:
    """A name, an identifier, or a term of art that is nowhere in the collection."""
    if parts := re.fullmatch(
        r"([A-Za-z]{3,})(\d+)|[A-Z]+((?:19|20)\d\d)", word
    ):  # "IFRS 9" and "FY 2019" with no space
        return not all(len(terms_of_word(part.lower(), searcher)) for part in parts.groups() if part)
    if is_identifier(word) or file_name(word):
        return True
    if word.isupper() and len(word) < 5:  # the documents may spell it out
        return False
    is_rare = language == "en" and word.isalpha() and len(word) > 3 and word.lower() not in english_words()
    return is_name or (is_rare and not len(terms_of_word(word.lower(), searcher)))


def support(ranked: Sequence[Ranked], sentences: Sequence[SourceSentence], ranker: Ranker, reach: Reach) -> float:
    """The log odds that the documents hold the answer. Both lists have the best first."""
    if not ranked[0].is_judged:
        return 10 * (ranked[0].coverage - _least_coverage(ranked[0], ranker))
    best, question = sentences[0], ranker.question
    words = ranker.coverage([best.antecedent or best, best])
    signals = {
        "passage": max(entry.logit for entry in ranked),
        "sentence": max(ranker.second_logits(sentences[:2])),
        "words": words,
        "section": _asks_for_its_section(question, best),
        "row label": row_label(best, question),
        "row value": is_picked_by_amount(best, question),
        "one document": reach.documents.sum() == 1 and not reach.names,
        "short question": 1 / len(question.terms) if len(question.terms) > 1 else words > 0,
        "named": bool(reach.names),
        "no figure": question.wants_figure and not figures_in(best.text),
    }
    return BIAS + sum(WEIGHTS[name] * value for name, value in signals.items())


def _asks_for_its_section(question: Question, sentence: SourceSentence) -> bool:
    """As "the cap on liability" does for "5. Liability", whose text may have no other word of the question."""
    sections = [heading for heading in sentence.block.headings if heading != sentence.document.title]
    return bool(sections) and share_asked(sections[-1], question) == 1


def is_enough(support: float, question: Question, missing: Sequence[re.Match[str]], best: Ranked) -> bool:
    """No one passage need answer a broad question, so what counts more is that the documents have its words."""
    if not question.terms:
        return False
    # A meeting names its subject in one place, and decides it in another.
    is_broad = question.is_broad or (question.wants_outcome and best.retrieved.sentences[-1].block.kind == "turn")
    if not (is_broad and best.is_judged):
        return support >= LEAST_SUPPORT + WORDS_FOR_AN_OVERVIEW * is_broad
    doubt = (WEIGHTS["short question"] + MISSING_WORD * len(missing)) / len(question.terms)
    return support >= LEAST_SUPPORT or support - doubt >= FOR_AN_OVERVIEW


def _least_coverage(best: Ranked, ranker: Ranker) -> float:
    if best.language != ranker.matcher.language:
        return LEAST_COVERAGE  # a dictionary loses some words on the way
    return LEAST_SHORT_COVERAGE if len(ranker.matcher.concepts(best.language)) <= 2 else LEAST_EXACT_COVERAGE
