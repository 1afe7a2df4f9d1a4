"""An answer's opening sentence: the first of a writer's drafts that is verified, and still answers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from citebrief.brief.evidence.antecedents import needs_antecedent, without_connective
from citebrief.brief.verify.clauses import takes_up_every_clause, without_asides
from citebrief.brief.verify.names_and_numbers import has_their_digits, has_their_names
from citebrief.brief.verify.wording import Wording
from citebrief.brief.verify.yes_or_no import OPENING
from citebrief.brief.writers.excerpts import Excerpt, Written
from citebrief.brief.writers.writing import Writer, readable, sentences_of, size, verified
from citebrief.strings import printable

QUESTION_WORDS = 80
PLAIN_WORDS = 10  # a source of no more gains nothing from being restated
MOST_LOST = 1.5  # of the cross-encoder's logit, from a source to what is written from it
MOST_COPIED = 0.8  # of its own words, in one run
MUCH_SHORTER = 0.5  # of its source's words


def write_answer(writer: Writer, question: str, excerpt: Excerpt, tries: int | None = None) -> Written | None:
    """One sentence in the writer's own words, or None if the source is better quoted."""
    question, (shown, places) = printable(question).strip(), readable(excerpt)
    if not places or max(shown.relevance) < max(excerpt.relevance) or size(question) > QUESTION_WORDS:
        return None
    drafts = dict.fromkeys(writer.drafter.answer(question, shown)[:tries])
    return next(answering(writer, question, drafts, shown, places), None)


def write_plainly(writer: Writer, question: str, sentence: str, context: str) -> Written | None:
    """A sentence in plainer words. A question tempts a writer to claim more than its source says, so it sees none."""
    question, source = printable(question).strip(), without_connective(sentence)
    shown, places = readable(Excerpt(context, (source,), (1.0,)))
    if not places or size(question) > QUESTION_WORDS or size(source) <= PLAIN_WORDS or needs_antecedent(source):
        return None
    tries = answering(writer, question, writer.drafter.restate(replace(shown, context="")), shown, places)
    return next((found for found in tries if says_it_all(found.text, source)), None)


def answering(
    writer: Writer, question: str, drafts: Iterable[str], shown: Excerpt, places: Sequence[int]
) -> Iterator[Written]:
    """Only the first draft, which heeds the question most, may pass over the best sentence, and only to do better."""
    theirs, best = dict(zip(places, shown.sentences, strict=True)), shown.relevance.index(max(shown.relevance))
    for n, draft in enumerate(drafts):
        opening = sentences_of(OPENING.sub(r"\1, ", draft.strip()))[:1]  # "Yes. It is" is one sentence
        for found in verified(writer, opening, shown, places, question):
            has_best = places[best] in found.sources
            if (has_best or n == 0) and is_worth_writing(found.text, [theirs[place] for place in found.sources]):
                texts = [f"{shown.context}. {text}" for text in (found.text, shown.sentences[best])]
                own, original = writer.reranker.score(question, texts)
                if own >= original - MOST_LOST * has_best:
                    yield found


def is_worth_writing(sentence: str, sources: Sequence[str]) -> bool:
    """A near copy is left to its source, which cannot be wrong, unless it is much shorter or says who "it" is."""
    own, theirs = Wording(sentence).words, Wording(" ".join(sources)).words
    copied = SequenceMatcher(None, own, theirs, autojunk=False).find_longest_match().size
    return copied < MOST_COPIED * len(own) or len(own) <= MUCH_SHORTER * len(theirs) or needs_antecedent(sources[-1])


def says_it_all(sentence: str, source: str) -> bool:
    """Any clause, name or figure may be the answer, or what the next sentence's "it" means."""
    bare = without_asides(source)
    has_facts = has_their_names(f"So {bare.partition(' ')[2]}", sentence) and has_their_digits(bare, sentence)
    return has_facts and takes_up_every_clause(Wording(sentence), Wording(source))
