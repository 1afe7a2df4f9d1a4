"""What a Llama-type configuration says: the sizes, and how positions turn queries and keys."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from citebrief.errors import CitebriefError


@dataclass(frozen=True)
class LlamaShape:
    layers: int
    heads: int
    key_heads: int
    head_width: int
    longest: int  # tokens
    frequencies: NDArray[np.float64]  # radians a position, for each pair of a head's channels
    amplitude: float

    @property
    def all_heads(self) -> int:
        return self.heads + 2 * self.key_heads

    @classmethod
    def of(cls, name: str, config: Mapping[str, Any]) -> LlamaShape:
        if (activation := config.get("hidden_act", "silu")) != "silu":
            raise CitebriefError(f"{name} uses the activation {activation!r}, and citebrief supports 'silu'.")
        if "quantization_config" in config:
            raise CitebriefError(f"{name} is quantized. Use the original checkpoint: citebrief quantizes it itself.")
        try:
            heads, longest = config["num_attention_heads"], config["max_position_embeddings"]
            width = config.get("head_dim") or config["hidden_size"] // heads
            rope = {"rope_theta": config.get("rope_theta", 1e4), "original_max_position_embeddings": longest}
            rope |= config.get("rope_parameters") or config.get("rope_scaling") or {}
            # Within a sliding window, attention is the same as without one.
            window = config.get("use_sliding_window", True) and config.get("sliding_window")
            key_heads = config.get("num_key_value_heads") or heads
            sizes = (config["num_hidden_layers"], heads, key_heads, width, min(longest, window or longest))
            return cls(*sizes, *rotary(name, rope, width))
        except KeyError as error:
            raise CitebriefError(f"{name} is incomplete: its config.json has no {error}.") from error


def rotary(name: str, rope: Mapping[str, Any], width: int) -> tuple[NDArray[np.float64], float]:
    """The frequencies and the amplitude. Most variants slow the low frequencies, to reach further."""
    pairs, theta = np.arange(width // 2), float(rope["rope_theta"])
    plain = theta ** (-2 * pairs / width)
    trained, amplitude = rope["original_max_position_embeddings"], 1.0
    match kind := rope.get("rope_type") or rope.get("type") or "default":
        case "default" | "dynamic":  # the second differs only beyond the longest text
            return plain, amplitude
        case "linear":
            slowed = np.ones(len(pairs))
        case "llama3":
            low, high = rope["low_freq_factor"], rope["high_freq_factor"]
            slowed = (high - trained * plain / math.tau) / (high - low)
        case "yarn" if "mscale" not in rope:
            turns = np.array([rope.get("beta_fast") or 32, rope.get("beta_slow") or 1])
            first, last = width * np.log(trained / (turns * math.tau)) / (2 * math.log(theta))
            if rope.get("truncate", True):
                first, last = math.floor(first), math.ceil(last)
            first, last = max(first, 0), min(last, width - 1)
            slowed = (pairs - first) / max(last - first, 1e-3)
            amplitude = rope.get("attention_factor") or 1 + 0.1 * math.log(max(rope["factor"], 1))
        case _:
            raise CitebriefError(f"{name} uses a rope scaling ({kind!r}) that citebrief does not support.")
    return plain * (1 - slowed.clip(0, 1) * (1 - 1 / rope["factor"])), amplitude
