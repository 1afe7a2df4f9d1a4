"""The cross-encoder: how well a text answers a query."""

from collections.abc import Sequence

import numpy as np
from tokenizers import Tokenizer

from citebrief.neural.batching import batches
from citebrief.neural.converted import RERANKER, Converted, best_kernel, converted
from citebrief.neural.runtime import Floats, Resident, open_session, side_by_side
from citebrief.progress import Progress, silent

QUERY_TOKENS = 96
PAIR_TOKENS = 384
BATCH_TOKENS = 96  # small batches share out evenly among the cores
CHARACTERS_PER_TOKEN = 12  # more than real text has: it bounds the tokenizer's work


class Reranker:
    def __init__(self, model: Converted, device: str = "cpu") -> None:
        self.session = open_session(model.folder / "scorer.onnx", device, threads=1)
        self.embeddings = model.array("embeddings")
        self.tokenizer = model.tokenizer()

    def score(self, query: str, texts: Sequence[str]) -> Floats:
        """One logit a text: about -11 for an unrelated one, and above 0 for a direct answer."""
        opening, pairs = paired(self.tokenizer, query, texts, PAIR_TOKENS)
        groups = [*batches(list(map(len, pairs)), BATCH_TOKENS, spread=1.25)][::-1]  # the longest first
        scores = np.zeros(len(texts), np.float32)
        scored = side_by_side(lambda group: self._logits(opening, [pairs[n] for n in group]), groups)
        for group, logits in zip(groups, scored, strict=True):
            scores[group] = logits
        return scores

    def _logits(self, opening: int, pairs: Sequence[Sequence[int]]) -> Floats:
        lengths = np.array(list(map(len, pairs)))
        positions = np.tile(np.arange(lengths.max(), dtype=np.int32), (len(pairs), 1))
        mask = positions < lengths[:, None]
        tokens = np.zeros_like(positions)
        tokens[mask] = np.concatenate(pairs)
        inputs = {
            "embedded": self.embeddings[tokens].astype(np.float32),
            "positions": positions,
            "segments": (positions >= opening).astype(np.int32),
            "mask": mask.astype(np.int32),
        }
        return np.asarray(self.session.run(None, inputs)[0].ravel())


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
