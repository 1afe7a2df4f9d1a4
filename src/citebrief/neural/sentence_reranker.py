"""A second cross-encoder, slower than the first and trained on other text. It reads only the best few sentences."""

from collections.abc import Sequence

import numpy as np

from citebrief.neural.converted import SENTENCE_RERANKER, best_kernel, converted
from citebrief.neural.deberta import DebertaClassifier
from citebrief.neural.reranker import paired
from citebrief.neural.runtime import Floats, Resident, side_by_side
from citebrief.progress import Progress, silent

PAIR_TOKENS = 224


class SentenceReranker(DebertaClassifier):
    threads = 1

    def score(self, query: str, texts: Sequence[str]) -> Floats:
        """One logit a text: about -4 for an unrelated one, and above 0 for a direct answer."""
        _, pairs = paired(self.tokenizer, query, texts, PAIR_TOKENS)
        return np.array([logits[0] for logits in side_by_side(self.logits, pairs)], np.float32)


_resident = Resident[SentenceReranker]()


def load_sentence_reranker(progress: Progress = silent, device: str = "cpu") -> SentenceReranker:
    """Downloaded and converted if need be."""
    return _resident.get(
        device,
        lambda: SentenceReranker(converted(SENTENCE_RERANKER, "deberta-v2", best_kernel(device), progress), device),
    )
