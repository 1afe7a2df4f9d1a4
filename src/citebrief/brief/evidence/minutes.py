"""A meeting or a mail thread, told in order: each subject, what was decided, and who is to do what."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from citebrief.brief.evidence import speech
from citebrief.brief.evidence.finding import Finder, Finding
from citebrief.brief.evidence.overview import Candidate, fill, is_dangling
from citebrief.brief.evidence.quotes import Quote
from citebrief.brief.evidence.sentences import SourceSentence, SourceText, word_count
from citebrief.brief.evidence.versions import age_of
from citebrief.read.english import english_words
from citebrief.text.words import find_words

MOST_MEETINGS, MOST_MESSAGES = 3, 60
WORDS_PER_STRETCH = 45  # of the minutes: every stretch of the meeting gets its share
DECISION, TASK, SUBJECT, PROPOSAL = 0.7, 0.5, 0.5, -0.2  # what each adds to a sentence's worth, which is up to 1
LEAST_TERMS, LEAST_WORTH = 3, 0.45
LONGEST = 40  # words
SHARED_TERMS = 2  # by which a later decision is on the same point
COMMON = 1e-4  # the share of English that a word must stay under, to name a subject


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
    stretches = max(1, budget // WORDS_PER_STRETCH)
    candidates = [
        Candidate([Quote([sentence])], worth, part=stretches * n // len(said))
        for n, (sentence, worth) in enumerate(zip(said, _worths(said), strict=True))
        if sentence in places and worth >= LEAST_WORTH
    ]
    best = sorted(candidates, key=lambda candidate: -candidate.value)[:budget]
    return sorted(fill(best, (), budget, is_summary=True), key=lambda quote: (places[quote.first], quote.first.start))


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
    """A sentence is worth the uncommon words that the meeting keeps coming back to, and more for what it does."""
    subjects = list(map(_subject_words, said))
    counts = Counter(word for words in subjects for word in words)
    weights = [sum(math.log1p(counts[word]) for word in words) / math.sqrt(word_count(s.text) + 10) for s, words in zip(said, subjects, strict=True)]
    most, worths = max(weights, default=0) or 1, []
    for sentence, weight in zip(said, weights, strict=True):
        text = sentence.text
        role = max(DECISION * speech.decides(text), TASK * speech.assigns(text), SUBJECT * speech.opens_a_subject(text))
        is_whole = len(sentence.terms) > LEAST_TERMS and word_count(text) <= LONGEST and not text.endswith("?")
        can_be_told = is_whole and weight and (role or not is_dangling(sentence) and not sentence.antecedent)
        worths.append(weight / most + (role or PROPOSAL * speech.proposes(text)) if can_be_told else 0.0)
    return worths


def _subject_words(sentence: SourceSentence) -> set[str]:
    known, words = english_words(), (word.text for word in find_words(sentence.text))
    return {word.removesuffix("s") for word in words if len(word) > 2 and known.get(word, 0) < COMMON * _english_size()}
