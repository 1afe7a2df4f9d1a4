"""The entailment model: whether a premise bears out a hypothesis."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from citebrief.neural.converted import ENTAILMENT, Converted, best_kernel, converted
from citebrief.neural.runtime import Resident, open_session
from citebrief.progress import Progress, silent


class Inference(NamedTuple):
    """Probabilities that sum to 1."""

    entailment: float
    neutral: float
    contradiction: float


class EntailmentModel:
    def __init__(self, model: Converted, device: str = "cpu") -> None:
        self.config = model.config()
        self.session = open_session(model.folder / "classifier.onnx", device)
        self.embeddings = model.array("embeddings")
        self.tokenizer = model.tokenizer()

    def infer(self, premise: str, hypothesis: str) -> Inference:
        """A pair that is too long to read whole is neutral: the part left out could change the verdict."""
        tokens = self.tokenizer.encode(premise, hypothesis).ids
        if len(tokens) > self.config["max_position_embeddings"]:
            return Inference(0.0, 1.0, 0.0)
        places = np.arange(len(tokens))
        buckets = self.buckets(places[:, None] - places)
        low, high = buckets.min(), buckets.max() + 1
        inputs = {
            "embedded": self.embeddings[tokens][None].astype(np.float32),
            "window": np.array([low, high], np.int64),
        }
        for name, owner in (("from_query", places[:, None]), ("from_key", places)):
            picks = (owner * (high - low) + buckets - low).astype(np.int32)
            inputs[name] = np.tile(picks.ravel(), (self.config["num_attention_heads"], 1))
        odds = np.exp(self.session.run(None, inputs)[0].ravel().astype(float))
        return Inference(*(float(odds[self.config["label2id"][label]] / odds.sum()) for label in Inference._fields))

    def buckets(self, distances: NDArray[np.int64]) -> NDArray[np.int64]:
        """Each distance's row in the model's table. Short ones have their own, and long ones share on a log scale."""
        span, far = self.config["position_buckets"], np.abs(distances)
        exact = span // 2
        share = np.log(np.maximum(far, exact) / exact) / np.log((self.config["max_position_embeddings"] - 1) / exact)
        bucket = np.where(far <= exact, far, exact + np.ceil(share * (exact - 1)).astype(np.int64))
        return np.asarray(span + np.sign(distances) * bucket).clip(0, 2 * span - 1)


_resident = Resident[EntailmentModel]()


def load_entailment_model(progress: Progress = silent, device: str = "cpu") -> EntailmentModel:
    """Downloaded and converted if need be."""
    return _resident.get(
        device, lambda: EntailmentModel(converted(ENTAILMENT, "deberta-v2", best_kernel(device), progress), device)
    )
