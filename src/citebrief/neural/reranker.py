"""The cross-encoder: how well a text answers a query."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from citebrief.neural.batching import batches
from citebrief.neural.converted import RERANKER, Converted, best_kernel, converted
from citebrief.neural.runtime import Resident, open_session
from citebrief.progress import Progress, silent

QUERY_TOKENS = 96
PAIR_TOKENS = 384
BATCH_TOKENS = 768
CHARACTERS_PER_TOKEN = 12  # more than real text has: it bounds the tokenizer's work


class Reranker:
    def __init__(self, model: Converted, device: str = "cpu") -> None:
        self.session = open_session(model.folder / "scorer.onnx", device)
        self.embeddings = model.array("embeddings")
        self.tokenizer = model.tokenizer()

    def score(self, query: str, texts: Sequence[str]) -> NDArray[np.float32]:
        """One logit a text: about -11 for an unrelated one, and above 0 for a direct answer."""
        opening, pairs = paired(self.tokenizer, query, texts, PAIR_TOKENS)
        scores = np.zeros(len(texts), np.float32)
        for batch in batches([len(pair) for pair in pairs], BATCH_TOKENS, spread=1.25):
            lengths = np.array([len(pairs[n]) for n in batch])
            positions = np.tile(np.arange(lengths.max(), dtype=np.int32), (len(batch), 1))
            mask = positions < lengths[:, None]
            tokens = np.zeros_like(positions)
            tokens[mask] = np.array([token for n in batch for token in pairs[n]])
            inputs = {
                "embedded": self.embeddings[tokens].astype(np.float32),
                "positions": positions,
                "segments": (positions >= opening).astype(np.int32),
                "mask": mask.astype(np.int32),
            }
            scores[batch] = self.session.run(None, inputs)[0].ravel()
        return scores


def paired(tokenizer: Tokenizer, query: str, texts: Sequence[str], most: int) -> tuple[int, list[list[int]]]:
    """How many tokens the query takes, and its tokens with those of each text, at `most` so many together."""

    def tokens(text: str, most: int) -> list[int]:
        return list(tokenizer.encode(text[: most * CHARACTERS_PER_TOKEN], add_special_tokens=False).ids[:most])

    first, separator = tokenizer.encode("").ids  # the marks that the model expects around a text
    opening = [first, *tokens(query, QUERY_TOKENS), separator]
    return len(opening), [[*opening, *tokens(text, most - len(opening) - 1), separator] for text in texts]


_resident = Resident[Reranker]()


def load_reranker(progress: Progress = silent, device: str = "cpu") -> Reranker:
    """Downloaded and converted if need be."""
    return _resident.get(device, lambda: Reranker(converted(RERANKER, "bert", best_kernel(device), progress), device))
