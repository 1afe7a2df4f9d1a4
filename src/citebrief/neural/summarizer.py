"""The summarizer: sentences and their relevance in, text out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from citebrief.neural.bart import Bart
from citebrief.neural.batching import batches
from citebrief.neural.converted import SUMMARIZER, best_kernel, converted
from citebrief.neural.decoding import decode
from citebrief.neural.rows import Row
from citebrief.neural.runtime import Kernel, Resident
from citebrief.progress import Progress, silent

STEERING = 3.0
BATCH_TOKENS = 2400  # of padded source: each holds 100 kB of keys and values
# The model was trained on plain punctuation, and garbles the words around any other.
PLAIN_PUNCTUATION = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "…": "..."})


@dataclass(frozen=True)
class Source:
    """A text to summarize. Each token carries its sentence's relevance into the decoder's attention."""

    sentences: Sequence[str]
    relevance: Sequence[float] | None = None


def centred(scores: ArrayLike) -> NDArray[np.float32]:
    """Relevance on any scale, as terms to add to attention logits."""
    values = np.asarray(scores, np.float32)
    spread = np.ptp(values) if len(values) else 0
    return STEERING * (values - values.mean()) / spread if spread else np.zeros_like(values)


class Summarizer:
    def __init__(self, name: str, kernel: Kernel, progress: Progress = silent, device: str = "cpu") -> None:
        model = converted(name, "bart", kernel, progress)
        self.model = Bart(model, device)
        self.tokenizer = model.tokenizer()

    def summarize(self, sources: Sequence[Source], product: bool = False, max_tokens: int = 142) -> list[str]:
        """Greedy summaries. Relevance is added to the attention logits or, with `product`, multiplies them."""
        return self.write([self.row(source, product, max_tokens) for source in sources])

    def write(self, rows: Sequence[Row]) -> list[str]:
        for batch in batches([len(row.source) for row in rows], BATCH_TOKENS):
            decode(self.model, [rows[n] for n in batch])
        return [self.text(row.written) for row in rows]

    def row(self, source: Source, product: bool = False, max_tokens: int = 142) -> Row:
        sentences = [f" {plain(sentence)}" for sentence in source.sentences]
        text = "".join(sentences)[1:]
        if source.relevance is None:
            return self.steered(text, np.zeros(len(text)), False, max_tokens)
        return self.steered(text, np.repeat(source.relevance, list(map(len, sentences)))[1:], product, max_tokens)

    def steered(self, text: str, relevance: NDArray[np.floating], product: bool, max_tokens: int) -> Row:
        """Each token takes the relevance of its last character."""
        room = self.model.longest - 2
        encoded = self.tokenizer.encode(text, add_special_tokens=False)
        tokens = np.array([self.model.start, *encoded.ids[:room], self.model.end], np.int32)
        gain, bias = np.ones(len(tokens), np.float32), np.zeros(len(tokens), np.float32)
        # The start and end marks stay as they are: attention heads rest on them.
        (gain if product else bias)[1:-1] = relevance[[max(0, end - 1) for _, end in encoded.offsets[:room]]]
        return Row(tokens, bias, min(max_tokens, room), gain)

    def text(self, tokens: Sequence[int]) -> str:
        return str(self.tokenizer.decode(tokens)).strip()


def plain(text: str) -> str:
    return re.sub(r"\s+", " ", text.translate(PLAIN_PUNCTUATION))


_resident = Resident[Summarizer]()


def load_summarizer(model: str | None = None, progress: Progress = silent, device: str = "cpu") -> Summarizer:
    """A BART checkpoint by hub name or folder, downloaded and converted if need be."""
    name = model or SUMMARIZER
    return _resident.get((name, device), lambda: Summarizer(name, best_kernel(device), progress, device))
