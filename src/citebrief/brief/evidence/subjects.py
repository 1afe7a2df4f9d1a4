"""The subjects of a meeting: where the talk turns from one to the next, and the words that name each."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from citebrief.brief.evidence import speech
from citebrief.brief.evidence.quotes import Quote
from citebrief.brief.evidence.sentences import SourceSentence, word_count
from citebrief.search import Searcher
from citebrief.text.key_phrases import Phrases
from citebrief.vectors.geometry import unit_rows

Subject = Sequence[SourceSentence]
STEPS_PER_SUBJECT = 16  # places at which the talk may be cut
SHORTEST = 4  # steps
ASSENT = 4  # words, up to which a remark is seldom more than "Mm-hmm, right"
NAMES, LEAST_USES = 3, 3
LEAST_SHARE = 0.2  # of the first name's weight
ARTICLES = ("the", "a", "an")


def divide(said: Sequence[SourceSentence], count: int, searcher: Searcher) -> list[Subject]:
    """The stretches in which the context vectors agree most, by dynamic programming."""
    if count < 2:
        return [said]
    ends = np.cumsum([word_count(sentence.text) for sentence in said])
    turns = np.array([n for n, s in enumerate(said) if not s.position or speech.opens_a_subject(s.text)] + [len(said)])
    even = ends.searchsorted(np.linspace(0, ends[-1], count * STEPS_PER_SUBJECT, endpoint=False))
    edges = np.union1d(turns[turns.searchsorted(even)], [0, len(said)]).tolist()
    vectors = searcher.vectors([" ".join(s.text for s in said[a:b]) for a, b in pairwise(edges)], "en")
    sums = np.cumsum([0 * vectors[0], *unit_rows(vectors - vectors.mean(axis=0))], axis=0)
    best, cuts = np.where(np.arange(len(sums)) == 0, 0, -np.inf), []
    agreement = np.array([np.linalg.norm(sums - start, axis=1) for start in sums])
    agreement[np.tril_indices(len(sums), SHORTEST - 1)] = -np.inf
    for _ in range(min(count, (len(sums) - 1) // SHORTEST)):
        totals = best[:, None] + agreement
        best = totals.max(axis=0)
        cuts.append(totals.argmax(axis=0))
    steps = [len(sums) - 1]
    for starts in reversed(cuts):
        steps.insert(0, starts[steps[0]])
    return [said[edges[a] : edges[b]] for a, b in pairwise(steps)] or [said]


def headings(subjects: Sequence[Subject]) -> list[Quote | None]:
    """The phrases that each subject uses often, and the others seldom."""
    phrases = Phrases(["\n".join(s.text for s in own if word_count(s.text) > ASSENT) for own in subjects], "en")
    _, kinds = np.unique(phrases.terms, axis=0, return_inverse=True)
    shares = phrases.uses / np.bincount(kinds, phrases.uses)[kinds]
    last = phrases.terms[np.arange(len(kinds)), phrases.sizes - 1]
    worths = np.sqrt(phrases.uses) * shares * phrases.sizes * phrases.ending_share[last]
    return [
        _heading(subject, phrases, {row: worths[row] for row in np.flatnonzero(phrases.texts == n).tolist()})
        for n, subject in enumerate(subjects)
    ]


def _heading(subject: Subject, phrases: Phrases, worths: Mapping[int, float]) -> Quote | None:
    words = " ".join(sentence.text for sentence in subject).lower().split()
    things = Counter(word.strip(",.?!") for before, word in pairwise(words) if before in ARTICLES)
    speakers = speech.subject_words(" ".join({sentence.block.author or "" for sentence in subject}))
    spelled = {row: name for row in worths if speech.subject_words(name := phrases.spelling(row)) - speakers}

    def is_a_thing(row: int) -> bool:
        """A word that follows no article is more often "yeah" or "suggested"."""
        return bool(phrases.uses[row] >= LEAST_USES and (phrases.sizes[row] > 1 or things[spelled[row].lower()] > 1))

    weights = {row: worths[row] * speech.rarity(spelled[row]) for row in [*filter(is_a_thing, spelled)] or spelled}
    names, used, least = list[str](), set[int](), LEAST_SHARE * max(weights.values(), default=0)
    for row in sorted(weights, key=lambda row: -weights[row]):
        own = set(phrases.terms[row, : phrases.sizes[row]].tolist())
        if len(names) < NAMES and weights[row] >= least and not own & used:
            names.append(spelled[row])
            used |= own
    holders = {next(sentence for sentence in subject if name in sentence.text) for name in names}
    text = ", ".join(names)
    return Quote([s for s in subject if s in holders], heading=f"{text[:1].upper()}{text[1:]}:") if names else None
