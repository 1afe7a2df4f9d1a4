"""The answer, then what a careful reader needs with it, and no more."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from citebrief.brief.evidence.answer_signals import gives_reason
from citebrief.brief.evidence.antecedents import qualifies
from citebrief.brief.evidence.contradictions import disagree
from citebrief.brief.evidence.quotes import Quote, count_words
from citebrief.brief.evidence.ranking import Ranker
from citebrief.brief.evidence.retrieval import Library
from citebrief.brief.evidence.rows import picked_rows
from citebrief.brief.evidence.scope import Reach
from citebrief.brief.evidence.sentences import SourceSentence
from citebrief.brief.evidence.versions import Succession, age_of, are_versions, in_force, last_word
from citebrief.brief.evidence.wholes import whole
from citebrief.brief.question import Question

NEAR, NEAR_ELSEWHERE, NEAR_DISPUTE = 1.5, 0.5, 2.5  # how far below the best a sentence may score, and still be told
NEAR_SUPPLEMENT = 3.0
ENOUGH_WORDS = 60
FEW_WORDS = 25
MOST_REPEATED = 0.7  # share of a sentence's terms that the brief has used already
MOST_DISPUTES = 2


@dataclass(frozen=True)
class Selection:
    answer: Sequence[Quote]  # which is cut only if it cannot fit
    besides: Sequence[Sequence[Quote]] = ()  # each told whole, or not at all
    notes: tuple[str, ...] = ()
    is_plain: bool = False  # prose from one place, which nothing disputes

    @property
    def quotes(self) -> list[Quote]:
        return [*self.answer, *(quote for group in self.besides for quote in group)]

    def without(self, said: Collection[SourceSentence]) -> Selection:
        besides = [untold for group in self.besides if (untold := _untold(group, said))]
        return replace(self, answer=_untold(self.answer, said), besides=besides)


def select(scores: Mapping[SourceSentence, float], ranker: Ranker, library: Library, reach: Reach) -> Selection:
    """`scores` has the best sentence first."""
    best, question = next(iter(scores)), ranker.question
    if best.block.kind == "turn" and question.wants_outcome:
        succession = last_word(best, scores, ranker)
    else:
        succession = in_force(best, ranker, library, reach)
    answer = _told(succession.current, ranker, library, reach)
    groups = [answer]
    for sentence, score in scores.items():
        said = [source for group in groups for quote in group for source in quote.sources]
        is_beside = (
            sentence.source is best.source
            and sentence.block.headings == best.block.headings
            and abs(sentence.start - best.start) < 800
        )
        if succession.current is not best or score < scores[best] - NEAR or len(groups) > 3:
            break
        if not is_beside and (score < scores[best] - NEAR_ELSEWHERE or are_versions(sentence.document, best.document)):
            continue
        if (
            sentence not in said
            and sentence.is_prose
            and not repeats(sentence.terms, {t for s in said for t in s.terms})
        ):
            group = _untold(_with_its_subject(sentence, question), said)
            if count_words([*group, *(quote for told in groups for quote in told)]) <= ENOUGH_WORDS:
                groups.append(group)
    groups += _qualification(groups, question.wants_steps)
    if succession.current is best:
        groups += _what_is_lacking(scores, groups, question)
    disputes = [] if succession.current is not best else _contradictions(scores, groups)
    older = _older(succession)
    notes = (f"A newer version, {succession.silent.id}, does not say this.",) if succession.silent else ()
    is_plain = succession.current is best and not disputes and all(quote.kind == "prose" for quote in answer)
    return Selection(answer, [*groups[1:], *older, *disputes], notes, is_plain)


def repeats(terms: Collection[str], used: set[str]) -> bool:
    return sum(term in used for term in terms) > MOST_REPEATED * len(terms)


def _told(sentence: SourceSentence, ranker: Ranker, library: Library, reach: Reach) -> list[Quote]:
    if sentence.block.kind == "row":
        return [Quote([row]) for row in picked_rows(sentence, ranker.question, library, reach)]
    return whole(sentence, ranker.question.wants_steps or ranker.question.wants_example)


def _with_its_subject(sentence: SourceSentence, question: Question) -> list[Quote]:
    """Told after another, "Side effects are rare." would seem to be about that other's subject."""
    quotes = whole(sentence, question.wants_steps)
    before = sentence.previous if sentence.position and quotes[0].first is sentence else None
    names_it = before and set(question.terms).intersection(before.terms) - set(sentence.terms)
    return [Quote([before]), *quotes] if before and names_it else quotes


def _untold(quotes: Sequence[Quote], said: Collection[SourceSentence]) -> list[Quote]:
    return [quote for quote in quotes if not any(source in said for source in quote.sources)]


def _qualification(groups: Sequence[Sequence[Quote]], wants_steps: bool) -> list[list[Quote]]:
    """The sentence after the answer, if it is a condition or an exception, or goes on with a short answer."""
    said = [source for group in groups for quote in group for source in quote.sources]
    last = groups[0][-1].sources[-1]
    following = last.following
    if not following or following in said or not following.is_prose or following.block.author != last.block.author:
        return []
    is_short = len(groups) == 1 and count_words(groups[0]) < FEW_WORDS and following.number == last.number
    goes_on = is_short and (wants_steps or following.antecedent is last)
    if not (qualifies(following.text) or goes_on):
        return []
    return [[replace(quote, is_detached=False) for quote in _untold(whole(following, wants_steps), said)]]


def _what_is_lacking(
    scores: Mapping[SourceSentence, float], groups: Sequence[Sequence[Quote]], question: Question
) -> list[list[Quote]]:
    """The reason for "why", or the command for "how", if the answer has none and a sentence close behind it has."""

    def supplies(quotes: Sequence[Quote]) -> bool:
        if question.wants_reason:
            return any(gives_reason(quote.text) for quote in quotes)
        return any(quote.kind in ("code", "item") for quote in quotes)

    told = [quote for group in groups for quote in group]
    if not (question.wants_reason or question.wants_steps) or supplies(told):
        return []
    said, best = [source for quote in told for source in quote.sources], next(iter(scores))
    # A row says what is so, and never why.
    least = scores[best] - NEAR_SUPPLEMENT * (2 if best.block.kind == "row" else 1)
    others = (_untold(whole(s, question.wants_steps), said) for s, score in scores.items() if score >= least)
    return [group for group in others if supplies(group) and count_words(group) <= ENOUGH_WORDS][:1]


def _contradictions(scores: Mapping[SourceSentence, float], groups: Sequence[Sequence[Quote]]) -> list[list[Quote]]:
    """Sentences from other documents that dispute the best, and each other."""
    best, *others = scores
    sides, said = [best], [source for group in groups for quote in group for source in quote.sources]
    for other in others:
        is_near = scores[other] >= scores[best] - NEAR_DISPUTE and other.is_prose and other not in said
        is_elsewhere = is_near and all(
            other.source is not s.source and not are_versions(other.document, s.document) for s in sides
        )
        if is_elsewhere and len(sides) <= MOST_DISPUTES and all(disagree(other, side) for side in sides):
            sides.append(other)
    return [whole(side) for side in sides[1:]]


def _older(succession: Succession) -> list[list[Quote]]:
    if not succession.older:
        return []
    date = age_of(succession.older.document)[:10]
    label = "Earlier message" if "from" in succession.older.document.metadata else "Older version"
    return [[replace(Quote([succession.older]), label=f"{label} ({date})" if date else label)]]
