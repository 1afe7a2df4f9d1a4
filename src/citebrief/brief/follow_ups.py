"""A question that leans on earlier ones, made complete."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from citebrief.brief.evidence.names import names_in
from citebrief.brief.question import Question, parse_question
from citebrief.brief.spelling import corrected
from citebrief.search import Searcher
from citebrief.text import terms

REMEMBERED = 4  # questions
_PRONOUN = re.compile(
    r"\b(?:he|she|it|they|him|her|them|his|its|their|(?:this|that|these|those)(?: ones?)?(?=\W*$| \w+\W*$))\b", re.I
)
_ASKING = re.compile(r"^(?:what|who) \w+ (?=\w)", re.I)  # "what happened", "what law": the point, not the subject
_CONTINUES = re.compile(r"^(?:(?:and|also|but|so|ok|okay)\b,? *)*(?:(?:what|how) about\b *)?", re.I)


def readings(question: Question, earlier: Sequence[str], searcher: Searcher) -> list[Question]:
    """The question alone or completed; or, where only the documents can tell which is meant, both in that order."""
    before: Question | None = None
    for text in earlier[-REMEMBERED:]:
        asked = corrected(parse_question(text), searcher)
        before = (_readings(asked, before, searcher)[0] if before else asked) if asked.terms else before
    return _readings(question, before, searcher) if before else [question]


def _readings(question: Question, before: Question, searcher: Searcher) -> list[Question]:
    text = _CONTINUES.sub("", question.text)
    own, theirs = (names_in(asked, searcher) for asked in (question, before))
    named = set(terms([" ".join(name.text for name in own)])[0])
    if own and text != question.text and named >= set(question.terms):  # "and Acme?"
        swapped = before.text.replace(theirs[0].text, own[0].text) if theirs else f"{before.text} {own[0].text}"
        return [replace(question, text=swapped)]
    topic = " ".join(name.text for name in theirs[:2]) or _topic(before, searcher)
    if not topic or set(terms([topic])[0]) <= set(question.terms):
        return [question]
    pronoun = _PRONOUN.search(text)
    if (
        pronoun
        and len(terms([text[: pronoun.start()]])[0]) < 3
        and not (own and text.find(own[0].text) < pronoun.start())
    ):
        head, tail = text[: pronoun.start()], text[pronoun.end() :]
        is_bare_possessive = not head and pronoun[0].lower() in ("its", "his", "her", "their")  # "its side effects?"
        asked = f"What are the{tail.rstrip('?. ')} of {topic}?" if is_bare_possessive else head + topic + tail
        completed = replace(question, text=asked)
        return [completed] if len(question.terms) <= 3 and not own else [question, completed]
    completed = replace(question, text=f"{text.rstrip('?. ')} for {topic}?")
    if own:
        return [question]
    return (
        [completed]
        if len(question.terms) <= 2 and (text != question.text or not question.terms)
        else [question, completed]
    )


def _topic(question: Question, searcher: Searcher) -> str:
    """The run of content words that most names a subject: rare in the collection, and repeated where it is used."""
    query = searcher.parse(question.subject, subjects=True)
    weights = dict(zip(searcher.snapshot.vocabulary.terms(query.terms), query.passage_weights.tolist(), strict=True))
    weights = {term[3:]: weight for term, weight in weights.items()}
    words = re.findall(r"[\w'’-]+", _ASKING.sub("", question.subject))
    stems = dict(zip(words, terms(words, searcher.query_language(question.text)), strict=True))
    runs = [list(run)[-3:] for is_content, run in groupby(words, lambda word: bool(stems[word])) if is_content]
    # Of "the side effects of orlistat", the last. A word that the collection lacks stays the subject.
    unknown = max(weights.values(), default=0) + 1
    scored = [
        (max(weights.get(s, unknown) for word in run for s in stems[word]) + n, run) for n, run in enumerate(runs)
    ]
    return " ".join(max(scored)[1]) if scored else ""
