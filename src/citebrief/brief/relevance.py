"""A function of the user's own that scores sentences."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from citebrief.brief.evidence.sentences import SourceSentence
from citebrief.errors import CitebriefError

Relevance = Callable[[str, Sequence[str]], Sequence[float]]  # a question and sentences, to a score for each
SPAN = 12  # from the lowest score to the highest, in the reranker's logits


def scored_by(relevance: Relevance, question: str, sentences: Sequence[SourceSentence]) -> dict[SourceSentence, float]:
    """The best first, and without those that have the lowest score."""
    scores = checked_scores(relevance(question, [sentence.text for sentence in sentences]), len(sentences))
    scaled = SPAN * (scores - scores.min()) / np.ptp(scores) if np.ptp(scores) else np.full(len(scores), SPAN)
    return {sentences[n]: float(scaled[n]) for n in np.argsort(-scaled, kind="stable").tolist() if scaled[n] > 0}


def checked_scores(returned: Sequence[float], count: int) -> NDArray[np.float64]:
    with suppress(TypeError, ValueError):
        scores = np.asarray(returned, float)
        if scores.shape == (count,) and np.isfinite(scores).all():
            return scores
    raise CitebriefError("A relevance function must return one finite number for each sentence.")
