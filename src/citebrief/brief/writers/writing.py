"""Drafting and verifying, the same for every writer."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import islice

from citebrief.brief.evidence.antecedents import needs_antecedent, without_connective
from citebrief.brief.verify.clauses import takes_up_every_clause, without_asides
from citebrief.brief.verify.entailment import Verifier, can_support
from citebrief.brief.verify.form import is_command
from citebrief.brief.verify.names_and_numbers import has_their_digits, has_their_names
from citebrief.brief.verify.wording import Wording
from citebrief.brief.verify.yes_or_no import OPENING
from citebrief.brief.writers.excerpts import Drafter, Excerpt, Written
from citebrief.neural.reranker import Reranker
from citebrief.strings import printable
from citebrief.text.sentences import split_sentences

BATCH = 16  # excerpts. Every step reads all the weights, however few tokens it has
READ_WORDS = 160  # of an excerpt: the most relevant sentences that fit
CONTEXT_WORDS, QUESTION_WORDS = 30, 80
PLAIN_WORDS = 10  # a source of no more gains nothing from being restated
MOST_LOST = 1.5  # of the cross-encoder's logit, from a source to what is written from it
MOST_COPIED = 0.8  # of its own words, in one run
MUCH_SHORTER = 0.5  # of its source's words
LONGEST_WORD = 12  # characters, on average: this bounds the tokens of text that is not prose


@dataclass(frozen=True)
class Writer:
    drafter: Drafter
    verifier: Verifier
    reranker: Reranker
    destination: str | None = None  # the address of the server that is sent the text


def write_answer(writer: Writer, question: str, excerpt: Excerpt, tries: int | None = None) -> Written | None:
    """One opening sentence in the writer's own words, or None if the source is better quoted."""
    question, (shown, places) = printable(question).strip(), readable(excerpt)
    if not places or size(question) > QUESTION_WORDS:
        return None
    return next(that_answer(writer, question, writer.drafter.answer(question, shown)[:tries], shown, places), None)


def write_plainly(writer: Writer, question: str, sentence: str, context: str) -> Written | None:
    """A sentence in plainer words. A question tempts a writer to claim more than its source says, so it sees none."""
    question, (shown, places) = (
        printable(question).strip(),
        readable(Excerpt(context, (without_connective(sentence),), (1.0,))),
    )
    if not places or size(question) > QUESTION_WORDS or size(sentence) <= PLAIN_WORDS or needs_antecedent(sentence):
        return None
    drafts = writer.drafter.restate(replace(shown, context=""))
    tries = that_answer(writer, question, drafts, shown, places)
    return next((found for found in tries if says_it_all(found.text, shown.sentences[0])), None)


def says_it_all(sentence: str, source: str) -> bool:
    """Any clause, name or figure may be the answer, or what the next sentence's "it" means."""
    bare = without_asides(source)
    has_facts = has_their_names(f"So {bare.partition(' ')[2]}", sentence) and has_their_digits(bare, sentence)
    return has_facts and takes_up_every_clause(Wording(sentence), Wording(source))


def that_answer(
    writer: Writer, question: str, drafts: Iterable[str], shown: Excerpt, places: Sequence[int]
) -> Iterator[Written]:
    """Of drafts that are verified. Only the first, which heeds the question most, may pass over the best sentence."""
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


def write_overview(
    writer: Writer, question: str | None, excerpts: Iterable[Excerpt], batch: int = BATCH
) -> Iterator[list[Written]]:
    """For each excerpt in turn, the verified sentences of a short summary that is steered by its relevance.

    Excerpts are taken and written a `batch` at a time, as the results are asked for.
    """
    waiting = map(readable, excerpts)
    while group := list(islice(waiting, batch)):
        wanted = [shown for shown, places in group if places]
        drafts = iter(writer.drafter.summarize(question, wanted) if wanted else [])
        for shown, places in group:
            # Only a server is told the question, and so only a server can borrow from it.
            asked = question if question and writer.destination else ""
            drafted = sentences_of(next(drafts)) if places else []
            yield list(verified(writer, drafted, shown, places, asked, in_place=True))


def verified(
    writer: Writer, drafted: Sequence[str], shown: Excerpt, places: Sequence[int], question: str, in_place: bool = False
) -> Iterator[Written]:
    """A sentence that is its source's, word for word, is left for the source to say."""
    copies = [Wording(source).words for source in shown.sentences]
    for sentence in (sentence for sentence in drafted if Wording(sentence).words not in copies):
        supported = writer.verifier.verify(sentence, shown.context, shown.sentences, question, in_place)
        if supported and Wording(supported[0]).words not in copies:  # a clause may have been cut
            yield Written(supported[0], tuple(places[n] for n in supported[1]))


def readable(excerpt: Excerpt) -> tuple[Excerpt, list[int]]:
    """The part of an excerpt that a writer is shown, and the place of each of its sentences in the whole."""
    places, room = [], float(READ_WORDS)
    for n in sorted(range(len(excerpt.sentences)), key=lambda n: -excerpt.relevance[n]):
        if 0 < size(excerpt.sentences[n]) <= room and can_support(excerpt.sentences[n]):
            places.append(n)
            room -= size(excerpt.sentences[n])
    places.sort()
    context = " ".join(printable(excerpt.context).split()[-CONTEXT_WORDS:])[-CONTEXT_WORDS * LONGEST_WORD :]
    sentences = tuple(printable(excerpt.sentences[n]) for n in places)
    shown = Excerpt("" if is_command(context) else context, sentences, tuple(excerpt.relevance[n] for n in places))
    return shown, places


def size(text: str) -> float:
    return max(len(text.split()), len(text) / LONGEST_WORD)


def sentences_of(draft: str) -> list[str]:
    return [printable(draft[start:end]) for start, end in split_sentences(draft)]
