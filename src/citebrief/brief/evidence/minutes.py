"""A meeting or a mail thread, told in order: each subject, what was decided, and who is to do what."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np

from citebrief.brief.evidence import speech
from citebrief.brief.evidence.antecedents import needs_antecedent
from citebrief.brief.evidence.contradictions import figures_in
from citebrief.brief.evidence.finding import Finder, Finding
from citebrief.brief.evidence.quotes import Quote, count_words
from citebrief.brief.evidence.selection import repeats
from citebrief.brief.evidence.sentences import SourceSentence, SourceText, word_count
from citebrief.brief.evidence.subjects import Subject, divide, headings
from citebrief.brief.evidence.versions import SHARED_TERMS, age_of
from citebrief.neural.nli import EntailmentModel, load_entailment_model
from citebrief.text import terms

MOST_MEETINGS, MOST_MESSAGES = 3, 60
WORDS_PER_SUBJECT = 45  # of the minutes
SHORTEST_SUBJECT = 300  # words of talk
# What each adds to a sentence's worth, which is up to 1.
DECISION, TASK, SUBJECT, FIGURE, PROPOSAL, STUMBLE, OUTCOME = 0.5, 0.35, 0.4, 0.15, -0.15, 0.1, 0.8
LEAST_TERMS, LEAST_WORTH = 3, 0.45
TO_THE_POINT = 0.7  # in a long meeting, a sentence with less bearing on its subject is mostly procedure
SHORTEST, LONGEST = 8, 40  # words, of a remark that does nothing more
CROWDING = 0.3
MOST_READ = 24  # sentences of a subject, by the entailment model
ANNOUNCES = "The speaker announces what the group has decided."


def minutes_of(finding: Finding, finder: Finder, budget: int) -> list[Quote]:
    """Nothing, unless every document is a transcript or a message."""
    if not (said := _said(finding, finder)):
        return []
    count = min(budget // WORDS_PER_SUBJECT, sum(word_count(sentence.text) for sentence in said) // SHORTEST_SUBJECT)
    subjects, places = divide(said, count, finder.searcher), _standing(said)
    is_long = len(subjects) > 1
    names = headings(subjects) if is_long else [None]
    model = load_entailment_model(finder.progress, finder.options.device) if is_long and finder.options.writes else None
    worths: dict[SourceSentence, float] = {}
    for n, subject in enumerate(subjects):
        finder.progress("Finding decisions", n, len(subjects))
        worths |= _worths(subject, is_long, model)
    worths = {sentence: worth for sentence, worth in worths.items() if sentence in places and worth >= LEAST_WORTH}
    numbers = {sentence: n for n, subject in enumerate(subjects) for sentence in subject}
    chosen = _chosen(worths, numbers, budget - count_words(filter(None, names)))
    told: list[Quote] = []
    for n, own in groupby(sorted(chosen, key=lambda s: (numbers[s], places[s], s.start)), numbers.__getitem__):
        told += filter(None, [names[n], *(Quote([sentence], in_list=is_long) for sentence in own)])
    return told


def _said(finding: Finding, finder: Finder) -> list[SourceSentence]:
    numbers = np.flatnonzero(finding.reach.documents).tolist()
    sources = [finder.library.open(finder.searcher.snapshot.doc_id(n)) for n in numbers[: MOST_MESSAGES + 1]]
    are_meetings = len(sources) <= MOST_MEETINGS and all(map(_is_transcript, sources))
    is_thread = 1 < len(sources) <= MOST_MESSAGES and all("sent" in s.document.metadata for s in sources)
    if not (are_meetings or is_thread) or any(entry.language != "en" for entry in finding.ranked):
        return []
    return [
        sentence
        for source in sorted(sources, key=lambda source: (age_of(source.document), source.document.id))
        for sentence in source.between(0, len(source.document.text), "en")
        if sentence.block.author and sentence.block.kind not in ("quote", "heading", "code")
    ]


def _is_transcript(source: SourceText) -> bool:
    turns = [block for block in source.blocks if block.kind == "turn"]
    return 2 * sum(block.end - block.start for block in turns) > len(source.document.text)


def _chosen(
    worths: Mapping[SourceSentence, float], subjects: Mapping[SourceSentence, int], budget: int
) -> list[SourceSentence]:
    """The best that say something new, of every subject."""
    waiting, chosen, told, used = list(worths), list[SourceSentence](), Counter[int](), set[str]()
    sizes = {sentence: word_count(sentence.attributed) for sentence in worths}
    while waiting := [s for s in waiting if sizes[s] <= budget and not repeats(s.subject_words, used)]:
        chosen.append(best := max(waiting, key=lambda s: worths[s] - CROWDING * told[subjects[s]]))
        waiting.remove(best)
        budget -= sizes[best]
        told[subjects[best]] += 1
        used |= best.subject_words
    return chosen


def _standing(said: Sequence[SourceSentence]) -> dict[SourceSentence, int]:
    """The place of each sentence that still stands. A decision takes that of the earlier ones which it replaces."""
    places = {sentence: n for n, sentence in enumerate(said)}
    open_points: list[tuple[SourceSentence, set[str]]] = []
    for sentence in said:
        subject, is_decision = sentence.subject_words, speech.decides(sentence.text)
        for earlier, words in open_points if is_decision else ():
            if earlier in places and len(words & subject) >= SHARED_TERMS:
                places[sentence] = min(places[sentence], places.pop(earlier))
        if is_decision or speech.proposes(sentence.text):
            open_points.append((sentence, subject))
    return places


def _worths(subject: Subject, is_long: bool, model: EntailmentModel | None) -> dict[SourceSentence, float]:
    """A sentence is worth its bearing on the subject, and more for what it does. Free talk decides in any words."""
    purposes = {sentence: _purpose(sentence) for sentence in subject}
    bearings = _bearings(subject, [s for s in subject if _can_be_told(s, purposes[s])])
    shares = {sentence: min(bearing / TO_THE_POINT, 1) if is_long else 1 for sentence, bearing in bearings.items()}
    worths = {s: bearings[s] + shares[s] * purposes[s] - STUMBLE * speech.stumbles(s.text) for s in bearings}
    if model:
        for sentence in sorted(worths, key=lambda sentence: -worths[sentence])[:MOST_READ]:
            worths[sentence] += shares[sentence] * OUTCOME * model.infer(sentence.text, ANNOUNCES).entailment
    return worths


def _bearings(subject: Subject, tellable: Sequence[SourceSentence]) -> dict[SourceSentence, float]:
    """Up to 1, for words that the subject keeps coming back to and that are rare in English at large."""
    counts = Counter(word for sentence in subject for word in sentence.subject_words)
    keyness = {word: math.log1p(count) * speech.rarity(word) for word, count in counts.items()}
    weights = {
        sentence: sum(map(keyness.__getitem__, sentence.subject_words)) / math.sqrt(word_count(sentence.text) + 10)
        for sentence in tellable
    }
    usual = float(np.quantile([*filter(None, weights.values())] or [1], 0.95))
    return {sentence: min(weight / usual, 1) for sentence, weight in weights.items()}


def _can_be_told(sentence: SourceSentence, purpose: float) -> bool:
    text = speech.fluent(sentence.text)
    is_whole = len(terms([text])[0]) >= LEAST_TERMS and word_count(text) <= LONGEST and text.endswith((".", "!"))
    return is_whole and (purpose > FIGURE or (word_count(text) >= SHORTEST and not needs_antecedent(text)))


def _purpose(sentence: SourceSentence) -> float:
    text = sentence.text
    done = max(DECISION * speech.decides(text), TASK * speech.assigns(text), SUBJECT * speech.opens_a_subject(text))
    return (done or PROPOSAL * speech.proposes(text)) + FIGURE * bool(figures_in(text))
