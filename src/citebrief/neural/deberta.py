"""A DeBERTa-v3 classifier of a pair of texts."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from citebrief.neural.converted import Converted, parsed_tokenizer
from citebrief.neural.runtime import Floats, open_session

_shared_tokenizer = lru_cache(1)(parsed_tokenizer)  # two models have the same, which takes half a second to parse


class DebertaClassifier:
    threads: int | None = None

    def __init__(self, model: Converted, device: str = "cpu") -> None:
        self.config = model.config()
        self.session = open_session(model.folder / "classifier.onnx", device, self.threads)
        self.embeddings = model.array("embeddings")
        self.tokenizer = _shared_tokenizer(model.tokenizer_json())

    def logits(self, tokens: Sequence[int]) -> Floats:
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
        return np.asarray(self.session.run(None, inputs)[0].ravel())

    def buckets(self, distances: NDArray[np.int64]) -> NDArray[np.int64]:
        """Each distance's row in the model's table. Short ones have their own, and long ones share on a log scale."""
        span, far = self.config["position_buckets"], np.abs(distances)
        exact = span // 2
        share = np.log(np.maximum(far, exact) / exact) / np.log((self.config["max_position_embeddings"] - 1) / exact)
        bucket = np.where(far <= exact, far, exact + np.ceil(share * (exact - 1)).astype(np.int64))
        return np.asarray(span + np.sign(distances) * bucket).clip(0, 2 * span - 1)
