"""BART's graphs, loaded, with a cache of what the encoder has read."""

from collections import OrderedDict
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from citebrief.neural.converted import Converted
from citebrief.neural.runtime import Floats, Tokens, open_session

CACHED_TOKENS = 8192  # 4 kB each


class Bart:
    def __init__(self, model: Converted, device: str) -> None:
        config = model.config()
        self.embeddings = model.array("embeddings")
        with ThreadPoolExecutor() as pool:  # a session packs its weights on one core
            paths = [model.folder / f"{name}.onnx" for name in ("encoder", "memory", "decoder", "head")]
            sessions = pool.map(partial(open_session, device=device), paths)
        self.encoder, self.projector, self.decoder, self.head = sessions
        self.start: int = config.get("bos_token_id", 0)
        self.end: int = config.get("eos_token_id", 2)
        self.opening: list[int] = [config.get("decoder_start_token_id") or self.end, self.start]
        self.longest: int = config["max_position_embeddings"]
        self.heads: int = config["decoder_attention_heads"]
        self.head_width: int = config["d_model"] // self.heads
        self.cache_names = [f"{kind}{n}" for n in range(config["decoder_layers"]) for kind in ("keys", "values")]
        self.step_outputs = [output.name for output in self.decoder.get_outputs()]
        self.encoded: OrderedDict[bytes, Floats] = OrderedDict()
        self.encoding = Lock()

    def embed(self, tokens: NDArray[Any]) -> Floats:
        return np.asarray(self.embeddings[tokens], np.float32)

    def encode(self, source: Tokens) -> Floats:
        """The encoder never sees a question, so its output serves every later one."""
        key = source.tobytes()
        with self.encoding:
            if key not in self.encoded:
                positions = np.arange(len(source), dtype=np.int32)
                (output,) = self.encoder.run(None, {"embedded": self.embed(source)[None], "positions": positions[None]})
                self.encoded[key] = output[0].copy()  # the output itself belongs to the session's arena
            self.encoded.move_to_end(key)
            while sum(map(len, self.encoded.values())) > CACHED_TOKENS:
                self.encoded.popitem(last=False)
            return self.encoded[key]

    def memory(self, sources: Sequence[Tokens]) -> dict[str, Floats]:
        """The decoder's cross-attention inputs, with a padded row for each source. Equal sources are read once."""
        distinct = {source.tobytes(): source for source in sources}
        starts = dict(zip(distinct, np.cumsum([0, *map(len, distinct.values())]), strict=False))
        columns = np.arange(max(map(len, sources)))
        slots = np.array([starts[s.tobytes()] + np.minimum(columns, len(s) - 1) for s in sources], np.int32)
        encoded = np.concatenate([self.encode(source) for source in distinct.values()])
        names = [f"source_{name}" for name in self.cache_names]
        return dict(zip(names, self.projector.run(names, {"encoded": encoded[None], "slots": slots}), strict=True))

    def step(self, inputs: Mapping[str, NDArray[Any]]) -> dict[str, Floats]:
        return dict(zip(self.step_outputs, self.decoder.run(self.step_outputs, inputs), strict=True))

    def logits(self, hidden: Floats) -> Floats:
        return np.asarray(self.head.run(None, {"hidden": hidden})[0][0])

    def draft_length(self, rows: int) -> int:
        """One row waits on memory, so its guesses are nearly free. Many rows wait on arithmetic."""
        return max(6, 12 - rows)
