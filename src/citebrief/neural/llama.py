"""A Llama-type graph, loaded, and the keys and values that it reads."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from citebrief.neural.converted import Converted, cached_folder
from citebrief.neural.llama_shape import LlamaShape
from citebrief.neural.runtime import HIDDEN, Floats, Tokens, open_session

Slots = slice | list[int]


@dataclass(frozen=True)
class KeysAndValues:
    keys: Sequence[Floats]  # for each layer: (1, heads, head width, slots)
    values: Sequence[Floats]  # for each layer: (1, heads, slots, head width)

    @classmethod
    def blank(cls, shape: LlamaShape, slots: int) -> KeysAndValues:
        outer = (shape.layers, 1, shape.key_heads)
        keys, values = (
            np.zeros(outer + inner, np.float32) for inner in ((shape.head_width, slots), (slots, shape.head_width))
        )
        return cls(list(keys), list(values))

    def __len__(self) -> int:
        return int(self.keys[0].shape[-1])

    def widened(self, shape: LlamaShape, more: int) -> KeysAndValues:
        wider = KeysAndValues.blank(shape, len(self) + more)
        wider.put(slice(len(self)), self)
        return wider

    def put(self, own: Slots, other: KeysAndValues, theirs: Slots = slice(None)) -> None:
        for keys, values, new_keys, new_values in zip(self.keys, self.values, other.keys, other.values, strict=True):
            keys[..., own], values[:, :, own] = new_keys[..., theirs], new_values[:, :, theirs]


class Llama:
    def __init__(self, model: Converted, device: str) -> None:
        self.folder = model.folder
        self.shape = LlamaShape.of(model.folder.name, model.config())
        self.embeddings = model.array("embeddings")
        self.session = open_session(model.folder / "decoder.onnx", device)
        self.nothing = KeysAndValues.blank(self.shape, 0)

    def read(self, texts: Sequence[Tokens], instruction: KeysAndValues) -> KeysAndValues:
        """The keys and values of texts, end to end. Each follows the instruction, and sees none of the others."""
        owners = np.repeat(np.arange(len(texts)), list(map(len, texts)))
        positions = np.concatenate([np.arange(len(text)) for text in texts])
        mask = np.where(np.tril(owners[:, None] == owners), np.float32(0), HIDDEN)
        return self.step(np.concatenate(texts), positions, instruction, self.nothing, mask, [0])[1]

    def recall(self, instruction: Sequence[int]) -> KeysAndValues:
        """An instruction's keys and values. They are kept on disk: reading it takes longer than an answer."""
        tokens = [np.array(instruction, np.int32)]

        def write(folder: Path) -> None:
            read = self.read(tokens, self.nothing)
            np.save(folder / "keys.npy", np.stack(read.keys))
            np.save(folder / "values.npy", np.stack(read.values))

        digest = hashlib.sha256(repr(list(instruction)).encode()).hexdigest()[:12]
        try:
            kept = Converted(cached_folder(f"{self.folder.name}/instruction-{digest}", write))
        except OSError:  # the cache may be read-only
            return self.read(tokens, self.nothing)
        return KeysAndValues(list(kept.array("keys")), list(kept.array("values")))

    def step(
        self,
        tokens: ArrayLike,
        positions: ArrayLike,
        instruction: KeysAndValues,
        past: KeysAndValues,
        mask: Floats,
        scored: ArrayLike,
    ) -> tuple[Floats, KeysAndValues]:
        """The logits after the tokens that are `scored`, and the keys and values of all.

        Positions count from the instruction's end. `mask` has a row for each token, which is added to its scores for
        the past and then for the new tokens. Every token sees the instruction.
        """
        shape = self.shape
        angles = np.outer(np.add(positions, len(instruction)), shape.frequencies)
        inputs = {
            "embedded": self.embeddings[np.asarray(tokens)][None].astype(np.float32),
            "cosines": (shape.amplitude * np.cos(angles)).astype(np.float32),
            "sines": (shape.amplitude * np.sin(angles)).astype(np.float32),
            "mask": np.tile(np.pad(mask, [(0, 0), (len(instruction), 0)]), (shape.heads // shape.key_heads, 1)),
            "sizes": np.array([len(instruction), len(past), len(mask)], np.int64),
            "scored": np.asarray(scored, np.int32),
        }
        for name, store in (("instruction", instruction), ("past", past)):
            inputs |= {f"{name}_keys{layer}": keys for layer, keys in enumerate(store.keys)}
            inputs |= {f"{name}_values{layer}": values for layer, values in enumerate(store.values)}
        *new, logits = self.session.run(None, inputs)
        return logits[0], KeysAndValues(new[::2], new[1::2])
