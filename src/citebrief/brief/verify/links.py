"""Whether each word of an answer follows the one before it as its sources allow.

The entailment model judges a new order of words within a clause. Across clauses it scores a false link as high as a
true one, so there an answer may only leave a clause, and take up another, where the source itself could be cut.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from citebrief.brief.verify.clauses import without_asides
from citebrief.brief.verify.form import AUXILIARY
from citebrief.brief.verify.terms import Term, terms
from citebrief.brief.verify.wording import Wording, roots

LONGEST_SUBJECT = 4  # words that carry meaning
ARTICLES = frozenset({"a", "an", "the"})
DETERMINERS = frozenset({"the", "this", "its", "their", "his", "her", "your"})
PRONOUNS = frozenset({"it", "its", "they", "their"})  # that a heading may stand for. "He" is too often someone else
RELATIVES = frozenset({"which", "who", "whose", "that"})
SUBORDINATORS = RELATIVES | {"where", "when", "while", "as", "because", "if"}
JOINERS = ARTICLES | {"and", "it", "they"}  # that link nothing anew
SUPERLATIVE = re.compile(r"first|last|best|worst|\w{3,}est")
Reading = tuple[int, int] | None  # the answer's last word that has a place in the source, and that place


def keeps_the_links(sentence: Wording, cited: Sequence[Wording], heading: Wording, before: Wording | None) -> bool:
    """`before` is the sentence that precedes those cited, if the writer saw it."""
    named, new = roots(heading.content), roots(sentence.content).difference(*(roots(s.content) for s in cited))
    names_it = subject_among(named, before) if before else set()
    bare = Wording(without_asides(sentence.text)), [Wording(without_asides(source.text)) for source in cited]
    return any(
        Tracing(terms([own]), terms(theirs), new, named, names_it).succeeds()
        for own, theirs in ((sentence, cited), bare)
    )


def subject_among(named: set[str], sentence: Wording) -> set[str]:
    """The named words that a sentence opens with, unless they only begin a longer name."""
    words = terms([sentence])
    subject = list(takewhile(lambda term: term.root in named, words))
    return set() if any(term.goes_on_with_a_name for term in words[len(subject) :][:1]) else {t.root for t in subject}


@dataclass(frozen=True)
class Tracing:
    own: Sequence[Term]
    theirs: Sequence[Term]
    new: set[str]  # words that no source has
    named: set[str]  # the heading's
    names_it: set[str]  # those of them that an opening "It" can mean

    def succeeds(self) -> bool:
        """Whether the words can be given places in the source so that every link holds. A heading's need none."""
        readings: set[Reading] = {None}
        for n, term in enumerate(self.own):
            places = [p for p, other in enumerate(self.theirs) if other.root == term.root and not self.is_severed(n, p)]
            reached = {
                (n, place)
                for place in places
                for last in readings
                if (self.can_follow(*last, n, place) if last else self.can_open(n, place))
            }
            readings = {*reached, *(readings if term.root in self.new | self.named else ())}
        return any(readings)

    def is_severed(self, n: int, place: int) -> bool:
        """Whether a word has lost what limits it: "(parts of) India", "(gas) gangrene", "the first (known) case"."""
        term, said = self.theirs[place], {term.root for term in self.own}
        earlier = self.theirs[place - term.rank : place][::-1]
        dropped = list(takewhile(lambda other: other.root not in said, earlier))
        if "that" in term.lead - self.own[n].lead and any(other.root not in said for other in earlier):
            return True  # it may be only what someone says
        if not dropped or (n and self.own[n - 1].root in self.new):  # an exchange of words is the model's to judge
            return False
        if any(SUPERLATIVE.fullmatch(other.text) for other in earlier[len(dropped) :][:1]):
            return True
        # "Loans (in default) are sold" has lost a limit on its subject, and "sold (in May) to a bank" has not.
        is_resumed = len(dropped) < len(earlier) and (not term.lead or has_auxiliary(term.lead))
        if is_resumed and dropped[-1].lead - DETERMINERS - JOINERS - self.own[n].lead:
            return True
        # The small words that open the phrase which lost its start. "The" or "its" says that one thing is meant.
        opening = next((other.lead for other in dropped if other.lead), None)
        is_definite = bool(opening and opening & DETERMINERS)
        if lost := term.lead - self.own[n].lead:
            return "to" in lost or ("of" in lost and not is_definite)
        is_start = opening is not None or dropped[-1].rank == 0
        is_common = term.text.isalpha() and not term.is_capital and not term.lead
        return is_common and is_start and not is_definite and not (opening and opening & ARTICLES)

    def can_open(self, n: int, place: int) -> bool:
        """Words with no place may be the subject of "It opened" or "The pier opened", and not of "Two bars opened"."""
        if not self.own[n].rank or self.own[n].root in self.named:
            return True
        term, subject = self.theirs[place], self.own[n - 1].root
        opening = term.opening if term.rank or term.lead & PRONOUNS else self.theirs[0].opening
        if opening & PRONOUNS:
            return subject in self.names_it
        return subject in self.named and term.rank <= 1 and bool(opening & DETERMINERS)

    def can_follow(self, previous: int, start: int, n: int, stop: int) -> bool:
        """Whether the answer's word `n` may follow its `previous` one. The source has them at `stop` and `start`."""
        first, second, lead = self.theirs[start], self.theirs[stop], self.own[n].lead
        breaks, is_forward = self.own[previous].clause != self.own[n].clause, stop > start
        # After a comma or "and", "is rare" speaks of the answer's subject, and "which is rare" of the word before.
        if breaks and second.lead & RELATIVES and not lead & RELATIVES and ("and" in lead or has_auxiliary(lead)):
            return False
        if first.clause == second.clause:
            return not is_forward or self.keeps_the_phrase(previous, start, n, stop)
        if first.sentence == second.sentence and stop == start + 1:
            return True
        said = [term.root for term in self.own[: n + 1]]
        rest = list(takewhile(lambda term: term.clause == first.clause, self.theirs[start + 1 :]))
        is_finished = all(term.root in said for term in rest)
        # A clause is taken up from its start, or after a subject that is the answer's too.
        passed = [term.root for term in self.theirs[stop - second.rank : stop]]
        is_taken_up = passed == said[: second.rank] and lead - JOINERS <= second.lead
        if breaks:
            return is_taken_up or (is_finished and is_forward and first.sentence == second.sentence)
        is_subject = first.rank < LONGEST_SUBJECT and not (rest and rest[0].goes_on_with_a_name)
        if is_subject and is_forward and not second.opening & SUBORDINATORS:
            return is_taken_up or (is_finished and has_auxiliary(second.opening))
        if is_subject and stop == 0 and not second.lead:  # "Built in 1987, the pier" may be "The pier was built"
            return has_auxiliary(lead)
        if second.lead & PRONOUNS:  # that clause has a subject already
            return False
        return is_finished and is_taken_up and (bool(lead - JOINERS) or second.clause == first.clause + 2)

    def keeps_the_phrase(self, previous: int, start: int, n: int, stop: int) -> bool:
        """Within a clause, "free oxygen (species)" may not lose its end, nor "half of the forest" become "half in"."""
        following, lead = self.theirs[start + 1], self.own[n].lead
        if stop == start + 1:
            return "of" not in following.lead - lead or not lead - following.lead - JOINERS
        is_reworded = n > previous + 1 or lead != self.theirs[stop].lead
        is_kept = any(term.root == following.root for term in self.own)
        return is_reworded or is_kept or bool(following.lead) or following.text.endswith("ly")


def has_auxiliary(small_words: frozenset[str]) -> bool:
    return any(map(AUXILIARY.fullmatch, small_words))
