"""The entailment model: whether a premise bears out a hypothesis."""

from typing import NamedTuple

import numpy as np

from citebrief.neural.converted import ENTAILMENT, best_kernel, converted
from citebrief.neural.deberta import DebertaClassifier
from citebrief.neural.runtime import Resident
from citebrief.progress import Progress, silent


class Inference(NamedTuple):
    """Probabilities that sum to 1."""

    entailment: float
    neutral: float
    contradiction: float


class EntailmentModel(DebertaClassifier):
    def infer(self, premise: str, hypothesis: str) -> Inference:
        """A pair that is too long to read whole is neutral: the part left out could change the verdict."""
        tokens = self.tokenizer.encode(premise, hypothesis).ids
        if len(tokens) > self.config["max_position_embeddings"]:
            return Inference(0.0, 1.0, 0.0)
        odds = np.exp(self.logits(tokens).astype(float))
        return Inference(*(float(odds[self.config["label2id"][label]] / odds.sum()) for label in Inference._fields))


_resident = Resident[EntailmentModel]()


def load_entailment_model(progress: Progress = silent, device: str = "cpu") -> EntailmentModel:
    """Downloaded and converted if need be."""
    return _resident.get(
        device, lambda: EntailmentModel(converted(ENTAILMENT, "deberta-v2", best_kernel(device), progress), device)
    )
