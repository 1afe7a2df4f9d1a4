"""Drafting and verifying, the same for every writer."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from citebrief.brief.verify.entailment import Verifier, can_support
from citebrief.brief.verify.form import is_command
from citebrief.brief.verify.wording import Wording
from citebrief.brief.writers.excerpts import Drafter, Excerpt, Written
from citebrief.neural.reranker import Reranker
from citebrief.strings import printable
from citebrief.text.sentences import split_sentences

BATCH = 16  # excerpts. Every step reads all the weights, however few tokens it has
READ_WORDS = 160  # of an excerpt: the most relevant sentences that fit
CONTEXT_WORDS = 30
LONGEST_WORD = 12  # characters, on average: this bounds the tokens of text that is not prose


@dataclass(frozen=True)
class Writer:
    drafter: Drafter
    verifier: Verifier
    reranker: Reranker
    destination: str | None = None  # the address of the server that is sent the text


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
