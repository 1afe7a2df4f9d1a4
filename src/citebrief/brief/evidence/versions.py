"""Where versions differ, the one in force: a policy's successor, a contract's amendment, a thread's last word."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from citebrief.brief.evidence.contradictions import disagree, figures_in
from citebrief.brief.evidence.ranking import Ranker
from citebrief.brief.evidence.retrieval import Library
from citebrief.brief.evidence.scope import OPENING, Reach
from citebrief.brief.evidence.sentences import SourceSentence, SourceText
from citebrief.brief.evidence.speech import decides, opens_a_subject
from citebrief.documents import Document
from citebrief.read.dates import iso_date
from citebrief.search.bm25 import best
from citebrief.text import terms
from citebrief.text.context import file_name

MOST_RELATIVES = 12
SHARED_TERMS = 2  # by which a later decision is on the same point
LONGEST_DISCUSSION = 15  # sentences between a subject and its decision
MOST_JUDGED = 12  # sentences of another version
MARGIN = 3.0  # logits by which a newer version's sentence may fall short, and still be on the same point
_EDITION = re.compile(
    r"(?i)\b(?:v|ver|version|rev|revision|issue|edition)\.? ?(\d+(?:\.\d+)*)"
    r"|\b(?:re|fwd?|aw|draft|final|revised|updated|old|new)\b|\d+"
)
_AMENDS = re.compile(r"(?i)\b(?:amend|addend|variation|varies|supersed|replac|side letter|erratum|errata)")
_DATE = re.compile(
    r"\b(?:\d\d?(?:st|nd|rd|th)? [A-Z][a-z]+,?|[A-Z][a-z]+ \d\d?(?:st|nd|rd|th)?,?) \d{4}\b|\b\d{4}-\d\d-\d\d\b"
)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_CLAUSE = re.compile(r"(\d+(?:\.\d+)*)\.? ")


@dataclass(frozen=True)
class Succession:
    current: SourceSentence
    older: SourceSentence | None = None  # what it replaced, if that says something else
    silent: Document | None = None  # a newer version that says nothing on the point


def age_of(document: Document) -> str:
    """Its date, as well as it is known. What the text says comes before what the file's properties do."""
    if sent := document.metadata.get("sent"):
        return sent
    name, saved = f"{document.title} {file_name(document.id)}", document.metadata.get("date", "")
    stated = [
        day
        for text in (document.id, document.text[:OPENING])
        for found in _DATE.findall(text)
        if (day := iso_date(found))
    ]
    year = _YEAR.search(name)
    return max(stated, default=saved if not year or saved.startswith(year[0]) else year[0])


def in_force(answer: SourceSentence, ranker: Ranker, library: Library, reach: Reach) -> Succession:
    versions = versions_of(answer.source, library, reach)
    years = _YEAR.findall(ranker.question.text)
    asked_for = [source for source in versions if age_of(source.document)[:4] in years]
    if asked_for and len(asked_for) < len(versions):  # "under the 2023 policy"
        chosen = None if answer.source in asked_for else _counterpart(answer, asked_for[-1], ranker)
        return Succession(chosen or answer)
    place = versions.index(answer.source)
    for newer in reversed(versions[place + 1 :]):
        if current := _counterpart(answer, newer, ranker):
            return Succession(current, answer if _differs(current, answer) else None)
    for older in reversed(versions[:place][-1:]):
        replaced = _counterpart(answer, older, ranker)
        is_amended = replaced and _amends(answer.document) and _citing(replaced, answer.source) is answer
        if replaced and (is_amended or disagree(answer, replaced)):
            return Succession(answer, replaced)
    newest = versions[-1].document
    is_successor = versions[-1] is not answer.source and not _amends(newest) and "from" not in newest.metadata
    return Succession(answer, silent=newest if is_successor else None)


def last_word(answer: SourceSentence, scores: Mapping[SourceSentence, float], ranker: Ranker) -> Succession:
    """A meeting's outcome is the last thing that it says on the subject."""
    speakers = set(terms([" ".join(s.block.author or "" for s in scores)])[0])
    asked = set(ranker.question.terms) - speakers
    subject = asked.intersection(answer.terms) or asked
    later = [s for s in scores if s.source is answer.source and s.number > answer.number and subject & set(s.terms)]
    later = [s for s in later if scores[s] >= scores[answer] - 2 * MARGIN and not s.text.endswith("?")]
    outcome = max(later, key=lambda sentence: sentence.start, default=answer)
    discussion = takewhile(lambda s: not opens_a_subject(s.text), _after(outcome)[:LONGEST_DISCUSSION])
    if not decides(outcome.text):
        outcome = next((sentence for sentence in discussion if decides(sentence.text)), outcome)
    # A decision is taken back in the words of the proposal, which need not be the question's.
    for sentence in _after(outcome):
        if decides(sentence.text) and len(set(sentence.terms) & set(outcome.terms) - speakers) >= SHARED_TERMS:
            outcome = sentence
    return Succession(outcome)


def _after(sentence: SourceSentence) -> list[SourceSentence]:
    return sentence.source.between(sentence.end, len(sentence.document.text), sentence.indexed_as)


def are_versions(one: Document, other: Document) -> bool:
    """One's title is part of the other's, or of the opening of one that amends; and they can be put in order."""
    is_mail = ["from" in document.metadata for document in (one, other)]
    is_row = ["#" in document.id and not mail for document, mail in zip((one, other), is_mail, strict=True)]
    if (
        any(is_row)
        or is_mail[0] != is_mail[1]
        or _order(one) == _order(other)
        or not all(any(_order(d)) for d in (one, other))
    ):
        return False
    older, newer = sorted((one, other), key=_order)
    names = [d.title if one.title and other.title else file_name(d.id) for d in (older, newer)]
    first, second = (set(words) for words in terms([_EDITION.sub(" ", name) for name in names]))
    if _amends(newer):
        return bool(first) and first <= second.union(terms([newer.text[:OPENING]])[0])
    # Numbers that are no dates or editions tell things apart: "Lease 1" and "Lease 2".
    numbers = [
        re.findall(r"\d+", _YEAR.sub("", _DATE.sub("", _EDITION.sub(lambda m: m[0] * m[0].isdecimal(), name))))
        for name in names
    ]
    return bool(first) and first == second and numbers[0] == numbers[1]


def versions_of(source: SourceText, library: Library, reach: Reach) -> list[SourceText]:
    """The document among its other versions, the oldest first."""
    document, searcher = source.document, library.searcher
    if not any(_order(document)):
        return [source]
    query = searcher.parse(_EDITION.sub(" ", document.title or file_name(document.id)))
    firsts = searcher.snapshot.document_passages[:-1]
    scores = searcher.passage_bm25.scores(query.terms, query.passage_weights, query.senses)[firsts] * reach.documents
    numbers = best(scores * (scores >= 0.5 * np.max(scores)), MOST_RELATIVES, searcher.document_order).tolist()
    others = (library.open(doc_id) for doc_id in map(searcher.snapshot.doc_id, numbers) if doc_id != document.id)
    found = [source, *(other for other in others if are_versions(document, other.document))]
    return sorted(found, key=lambda version: _order(version.document))


def _order(document: Document) -> tuple[list[int], str]:
    editions = (found[1] for found in _EDITION.finditer(f"{document.title} {file_name(document.id)}") if found[1])
    return [int(part) for part in next(editions, "").split(".") if part], age_of(document)


def _amends(document: Document) -> bool:
    return bool(_AMENDS.search(f"{document.title} {file_name(document.id)}"))


def _counterpart(answer: SourceSentence, version: SourceText, ranker: Ranker) -> SourceSentence | None:
    """What another version says on the same point: by the clause that it cites, by its heading, or by the question."""
    if _amends(version.document) and (citing := _citing(answer, version)):
        return citing
    heading = _unnumbered(answer.block.headings[-1:]) - {answer.document.title}
    body = [n for n, block in enumerate(version.blocks) if block.kind not in ("heading", "quote")]
    section = [n for n in body if heading & _unnumbered(version.blocks[n].headings[-1:])]
    wanted = {*answer.terms, *ranker.question.terms}
    sentences = [s for n in section or body for s in version.sentences(n, answer.indexed_as)]
    sentences = sorted(sentences, key=lambda s: -len(wanted.intersection(s.terms)))[:MOST_JUDGED]
    if not sentences:
        return None
    own, *logits = ranker.logits([answer, *sentences])
    likeness = [len(set(answer.terms) & set(s.terms)) / len({*answer.terms, *s.terms} or [0]) for s in sentences]
    figures = [ranker.question.wants_figure and bool(figures_in(s.text)) for s in sentences]
    chosen = int(np.argmax(np.array(logits) + 6 * np.array(likeness) + 2 * np.array(figures)))
    is_lone = len(sentences) == 1 and bool(section)
    is_near = logits[chosen] >= own - MARGIN * (2 if section or ranker.question.wants_outcome else 1)
    is_on_topic = bool(section) or ranker.question.wants_outcome or likeness[chosen] >= 0.15 or logits[chosen] >= own
    return sentences[chosen] if is_lone or likeness[chosen] > 0.5 or (is_near and is_on_topic) else None


def _citing(answer: SourceSentence, amendment: SourceText) -> SourceSentence | None:
    opening = answer.siblings(answer.number)[0].text
    for number in filter(None, map(_CLAUSE.match, [opening, *answer.block.headings[-1:]])):
        cites = re.compile(rf"(?i)(?:clause|section|paragraph|article|§)s? ?{re.escape(number[1])}(?!\.?\d)")
        for sentence in amendment.between(0, len(amendment.document.text), answer.indexed_as):
            if cites.search(sentence.text):  # "Clause 6.1 is replaced with the following:"
                return sentence.following if sentence.text.endswith(":") and sentence.following else sentence
    return None


def _unnumbered(headings: Iterable[str]) -> set[str]:
    return {heading.lstrip("0123456789. ") for heading in headings}


def _differs(one: SourceSentence, other: SourceSentence) -> bool:
    return _words(one) != _words(other)


def _words(sentence: SourceSentence) -> Sequence[str]:
    return sentence.text.lstrip("0123456789. ").split()
