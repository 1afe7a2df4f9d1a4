"""A meeting or a mail thread, told in order: each subject, what was decided, and who is to do what."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from citebrief.brief.evidence import speech
from citebrief.brief.evidence.antecedents import needs_antecedent
from citebrief.brief.evidence.contradictions import figures_in
from citebrief.brief.evidence.finding import Finder, Finding
from citebrief.brief.evidence.quotes import Quote
from citebrief.brief.evidence.selection import repeats
from citebrief.brief.evidence.sentences import SourceSentence, SourceText, word_count
from citebrief.brief.evidence.versions import SHARED_TERMS, age_of
from citebrief.read.english import english_words
from citebrief.text import terms
from citebrief.text.words import find_words

MOST_MEETINGS, MOST_MESSAGES = 3, 60
WORDS_PER_STRETCH = 45  # of the minutes: every stretch of the meeting gets its share
# What each adds to a sentence's worth, which is up to 1.
DECISION, TASK, SUBJECT, FIGURE, PROPOSAL, STUMBLE = 0.5, 0.35, 0.4, 0.15, -0.15, 0.1
LEAST_TERMS, LEAST_WORTH = 3, 0.45
SHORTEST, LONGEST = 8, 40  # words, of a remark that does nothing more
CROWDING = 0.3
COMMON = 150_000  # uses in the English word list. "Okay" has more, and names no subject
RARE = 5_000


def minutes_of(finding: Finding, finder: Finder, budget: int) -> list[Quote]:
    """Nothing, unless every document is a transcript or a message."""
    numbers = np.flatnonzero(finding.reach.documents).tolist()
    sources = [finder.library.open(finder.searcher.snapshot.doc_id(n)) for n in numbers[: MOST_MESSAGES + 1]]
    are_meetings = len(sources) <= MOST_MEETINGS and all(map(_is_transcript, sources))
    is_thread = 1 < len(sources) <= MOST_MESSAGES and all("sent" in s.document.metadata for s in sources)
    if not (are_meetings or is_thread) or any(entry.language != "en" for entry in finding.ranked):
        return []
    said = [
        sentence
        for source in sorted(sources, key=lambda source: (age_of(source.document), source.document.id))
        for sentence in source.between(0, len(source.document.text), "en")
        if sentence.block.author and sentence.block.kind not in ("quote", "heading", "code")
    ]
    places = _standing(said)
    stretch = max(1, len(said) * WORDS_PER_STRETCH // budget) if budget > WORDS_PER_STRETCH else len(said) or 1
    worths = {s: worth for s, worth in zip(said, _worths(said), strict=True) if s in places and worth >= LEAST_WORTH}
    chosen = _chosen(worths, {sentence: n // stretch for n, sentence in enumerate(said)}, budget)
    return [Quote([sentence]) for sentence in sorted(chosen, key=lambda s: (places[s], s.start))]


def _chosen(
    worths: Mapping[SourceSentence, float], stretches: Mapping[SourceSentence, int], budget: int
) -> list[SourceSentence]:
    """The best that say something new, from all along the meeting."""
    waiting = sorted(worths, key=lambda sentence: -worths[sentence])[:budget]
    chosen, told, used = list[SourceSentence](), Counter[int](), set[str]()
    while waiting := [
        s for s in waiting if word_count(s.attributed) <= budget and not repeats(list(_subject_words(s)), used)
    ]:
        chosen.append(best := max(waiting, key=lambda s: worths[s] - CROWDING * told[stretches[s]]))
        budget -= word_count(best.attributed)
        told[stretches[best]] += 1
        used |= _subject_words(best)
    return chosen


def _is_transcript(source: SourceText) -> bool:
    turns = [block for block in source.blocks if block.kind == "turn"]
    return 2 * sum(block.end - block.start for block in turns) > len(source.document.text)


def _standing(said: Sequence[SourceSentence]) -> dict[SourceSentence, int]:
    """The place of each sentence that still stands. A decision takes that of the earlier ones which it replaces."""
    places = {sentence: n for n, sentence in enumerate(said)}
    open_points: list[tuple[SourceSentence, set[str]]] = []
    for sentence in said:
        subject, is_decision = _subject_words(sentence), speech.decides(sentence.text)
        for earlier, words in open_points if is_decision else ():
            if earlier in places and len(words & subject) >= SHARED_TERMS:
                places[sentence] = min(places[sentence], places.pop(earlier))
        if is_decision or speech.proposes(sentence.text):
            open_points.append((sentence, subject))
    return places


def _worths(said: Sequence[SourceSentence]) -> list[float]:
    """A sentence is worth the words that set this meeting apart from English at large, and more for what it does."""
    subjects, known = list(map(_subject_words, said)), english_words()
    counts = Counter(word for words in subjects for word in words)
    keyness = {
        word: math.log1p(count) * math.log(COMMON / max(known.get(word, 0), RARE)) for word, count in counts.items()
    }
    weights = [
        sum(map(keyness.__getitem__, words)) / math.sqrt(word_count(sentence.text) + 20) * _can_be_told(sentence)
        for sentence, words in zip(said, subjects, strict=True)
    ]
    usual = float(np.quantile([weight for weight in weights if weight] or [1], 0.95))
    return [
        weight and min(weight / usual, 1) + _purpose(sentence) - speech.stumbles(sentence.text) * STUMBLE
        for sentence, weight in zip(said, weights, strict=True)
    ]


def _can_be_told(sentence: SourceSentence) -> bool:
    text = speech.fluent(sentence.text)
    is_whole = len(terms([text])[0]) >= LEAST_TERMS and word_count(text) <= LONGEST and text.endswith((".", "!"))
    return is_whole and (_purpose(sentence) > FIGURE or (word_count(text) >= SHORTEST and not needs_antecedent(text)))


def _purpose(sentence: SourceSentence) -> float:
    text = sentence.text
    done = max(DECISION * speech.decides(text), TASK * speech.assigns(text), SUBJECT * speech.opens_a_subject(text))
    return (done or PROPOSAL * speech.proposes(text)) + FIGURE * bool(figures_in(text))


def _subject_words(sentence: SourceSentence) -> set[str]:
    known, words = english_words(), (word.text for word in find_words(sentence.text))
    return {word.removesuffix("s") for word in words if len(word) > 2 and known.get(word, 0) < COMMON}
