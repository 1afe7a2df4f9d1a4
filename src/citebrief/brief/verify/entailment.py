"""The verifier: finds the fewest source sentences that entail a written one, or rejects it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from citebrief.brief.verify.clauses import clauses_taken_up, without_asides
from citebrief.brief.verify.edits import is_plain_edit
from citebrief.brief.verify.form import LEAD_IN, endings, is_command, is_fragment, stands_alone
from citebrief.brief.verify.links import keeps_the_links
from citebrief.brief.verify.names_and_numbers import has_their_digits, has_their_names, has_their_numbers, numbers
from citebrief.brief.verify.qualifiers import adds_a_scope, drops_a_limit, keeps_every_qualifier, keeps_qualifiers
from citebrief.brief.verify.splices import (
    adds_a_person,
    crosses_a_contrast,
    drops_a_person,
    invents_a_purpose,
    invents_an_aside,
    joins_as_asked,
    moves_a_number,
    repeats_a_word,
    stutters,
    swaps_the_subject,
)
from citebrief.brief.verify.wording import ROOT_LETTERS, Wording, unlike
from citebrief.brief.verify.yes_or_no import is_borne_out, split_verdict, with_verdict
from citebrief.neural.nli import EntailmentModel

ENTAILED = 0.98  # below it, the model passes a guess at a pronoun, or a new join of the same words
CERTAIN = 0.995  # what is asked of a sentence that strays from its source's words, or of an answer that joins several
EDITED = 0.95  # of an answer that keeps its source's order. A long sentence hardly scores 0.98 against itself
LIKELY = 0.5  # that a sentence says the whole of the clauses that it takes up
MOST_SOURCES, MOST_SOURCE_WORDS = 3, 110
LONGEST_SOURCE = 60  # words. In a longer sentence, the model does not keep one clause apart from another
MOST_CANDIDATES = 5  # sentences, of which the sources are chosen
MOST_TRIES = 3  # sets of sources for one sentence: each try is a chance for the model to err
MOST_BORROWED = 1  # words that the question has, and the evidence has not
MOST_NEW, MOST_NEW_SHARE = 2, 0.3  # words that neither has: so many, or in a long sentence such a share
MOST_NEW_IN_AN_ANSWER = 1  # it has the question's words to be made of, too
DEFINITION = re.compile(r".(?:\w+ ?){1,4}[\"”]")  # '"Fees" means'
Supported = tuple[str, tuple[int, ...]]  # a sentence, and the positions of its sources


@dataclass(frozen=True)
class Verifier:
    model: EntailmentModel

    def verify(
        self, text: str, context: str, sentences: Sequence[str], question: str = "", in_place: bool = False
    ) -> Supported | None:
        """The sentence, as far as it is supported. Pass the `question` if the writer saw it.

        One that will stand `in_place` of its source, after what came before that, may keep its opening pronoun. It
        may leave clauses out, and must say the whole of the others.
        """
        verdict, whole = split_verdict(text)
        asked, sources = Wording(question), [Wording(sentence) for sentence in sentences]
        known = set().union(*(source.content for source in sources))
        for sentence in map(Wording, endings(whole)):
            cut = Wording(whole).content - sentence.content
            if question and 2 * len(cut & known) > len(cut):
                break  # that clause is the source's own, and may hold the answer
            for chosen, premise in self.supports(sentence, context, sources, asked, in_place):
                cited = [sources[n] for n in chosen]
                if not self.bears_out(sentence, cited, premise, asked, in_place):
                    continue
                if verdict and is_borne_out(self.model, verdict, question, sentence.text, premise.text):
                    return with_verdict(verdict, sentence.text, f"{premise.text} {question}"), chosen
                told = set().union(*(sources[n].content for n in chosen)) & sentence.content
                return (sentence.text, chosen) if unlike(told, asked.content) else None
        return None

    def bears_out(
        self, sentence: Wording, cited: Sequence[Wording], premise: Wording, asked: Wording, in_place: bool
    ) -> bool:
        """The model's part. It must be surer of a sentence that takes more liberties."""
        # Half a clause can be false, as "an iron" is of "something like an iron", and still be found entailed.
        is_reworded = in_place or new_words(sentence, premise.content | asked.content)
        if (is_reworded or joins_as_asked(sentence, cited[0], asked)) and any(
            self.model.infer(sentence.text, clauses_taken_up(sentence, source)).entailment < LIKELY for source in cited
        ):
            return False
        is_joined = asked.text and len(cited) > 1
        least = CERTAIN if is_joined or strays(sentence, premise, asked) else ENTAILED
        if least == ENTAILED and not in_place and stands_in(sentence, cited):
            least = EDITED
        return self.model.infer(premise.text, sentence.text).entailment >= least

    def supports(
        self, sentence: Wording, context: str, sources: Sequence[Wording], asked: Wording, in_place: bool
    ) -> list[tuple[tuple[int, ...], Wording]]:
        """The sets of sources that pass every check but the model's, each with its premise."""
        found = []
        for chosen in covers(sentence, Wording(context), sources):
            cited = [sources[n] for n in chosen]
            before = sources[chosen[0] - 1] if chosen[0] else None
            evidence = Wording(premise_of(context, cited))
            if (
                stands_alone(sentence.text, evidence.text, cited[0].text if in_place else "")
                and has_their_names(sentence.text, evidence.text)
                and has_their_numbers(sentence, evidence)
                and has_their_digits(sentence.text, evidence.text)
                and not moves_a_number(sentence, cited, asked)
                and not any(crosses_a_contrast(sentence, source) for source in cited)
                and not invents_a_purpose(sentence, cited, asked)
                and not swaps_the_subject(sentence, cited[0])
                and not adds_a_person(sentence, evidence)
                and keeps_qualifiers(sentence, cited)
                and not adds_a_scope(sentence, evidence)
                and not is_glued(sentence, evidence, asked)
                and (stands_in(sentence, cited) if in_place else can_answer(sentence, cited, evidence, asked))
                and (in_place or keeps_the_links(sentence, cited, Wording(context), before))
            ):
                found.append((chosen, evidence))
        return found[:MOST_TRIES]


def stands_in(sentence: Wording, cited: Sequence[Wording]) -> bool:
    clauses = Wording(" ".join(clauses_taken_up(sentence, source) for source in cited))
    readings = dict.fromkeys([tuple(cited), tuple(Wording(without_asides(source.text)) for source in cited)])
    return any(is_plain_edit(sentence, own) for own in readings) and keeps_every_qualifier(sentence, clauses)


def can_answer(sentence: Wording, cited: Sequence[Wording], evidence: Wording, asked: Wording) -> bool:
    """An answer is free to leave out and reorder much that a sentence in its source's place is not."""
    adds = is_padded(sentence, evidence, asked) or stutters(sentence, evidence) or invents_an_aside(sentence, evidence)
    return not (adds or drops_a_person(sentence, cited) or drops_a_limit(sentence, cited))


def can_support(source: str) -> bool:
    """An order, a question or a fragment states nothing, though the model takes its words for a claim."""
    states = not (is_command(source) or is_fragment(source) or "?" in source)
    return states and len(without_asides(source).split()) <= LONGEST_SOURCE


def premise_of(context: str, cited: Sequence[Wording]) -> str:
    """A heading says what its text is about, but not what someone who is quoted there speaks of."""
    is_speech = any(source.text.startswith(('"', "“")) and not DEFINITION.match(source.text) for source in cited)
    heading = [f"{context.rstrip('.')}."] if context and not is_speech else []
    return " ".join([*heading, *(source.text for source in cited)])


def covers(sentence: Wording, context: Wording, sources: Sequence[Wording]) -> Iterator[tuple[int, ...]]:
    """Sets of sources that hold most of the sentence's words: the smallest first, and of those the fullest."""
    shared = [sentence.content & source.content if can_support(source.text) else set() for source in sources]
    candidates = sorted(
        sorted((n for n, some in enumerate(shared) if some), key=lambda n: -len(shared[n]))[:MOST_CANDIDATES]
    )
    available = len(context.content.union(*shared) & sentence.content)
    for size in range(1, MOST_SOURCES + 1):
        held = {chosen: set().union(*(shared[n] for n in chosen)) for chosen in combinations(candidates, size)}
        for chosen in sorted(held, key=lambda chosen: -len(held[chosen])):
            # Words that come from a sentence that is not cited would go unchecked.
            uncited = available - len((context.content | held[chosen]) & sentence.content)
            is_short = sum(len(sources[n].text.split()) for n in chosen) <= MOST_SOURCE_WORDS
            if is_short and uncited <= 1 and 2 * len(held[chosen]) >= len(sentence.content):
                yield chosen


def strays(sentence: Wording, evidence: Wording, asked: Wording) -> bool:
    return repeats_a_word(sentence, evidence, asked) or is_embellished(sentence, evidence.content | asked.content)


def is_embellished(sentence: Wording, known: set[str]) -> bool:
    """The model leans to a plausible addition, and a writer's additions mostly come last."""
    new = new_words(sentence, known)
    most = max(MOST_NEW, MOST_NEW_SHARE * len(sentence.content))
    return len(new) > most or sentence.content_in_order[-1] in new


def is_padded(sentence: Wording, evidence: Wording, asked: Wording) -> bool:
    return len(new_words(sentence, evidence.content | asked.content)) > MOST_NEW_IN_AN_ANSWER


def new_words(sentence: Wording, known: set[str]) -> set[str]:
    figures = {sentence.stems[place] for place in numbers(sentence)}  # checked apart, in any spelling
    return unlike(sentence.content - figures, known)


def is_glued(sentence: Wording, evidence: Wording, asked: Wording) -> bool:
    """Whether the sentence takes its subject or its purpose from the question, and not from the evidence."""
    borrowed = unlike(sentence.content & asked.content, evidence.content)
    lead_in = Wording(sentence.text.partition(",")[0] if LEAD_IN.match(sentence.text) else "")
    if len(borrowed) > MOST_BORROWED or borrowed & {*lead_in.content, sentence.content_after(-1)}:
        return True
    # The words of "To play films on a phone" may all be there, in "a phone can play films", and not be its purpose.
    purpose = [stem for stem in lead_in.stems if stem in lead_in.content & asked.content]
    remaining = iter(stem[:ROOT_LETTERS] for stem in evidence.stems)
    return sentence.words[0] == "to" and not all(stem[:ROOT_LETTERS] in remaining for stem in purpose)
