"""Pretrained checkpoints: finding, downloading and reading them."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (gives NumPy the type bfloat16, in which some checkpoints are saved)
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from citebrief.errors import CitebriefError

PREFIX = re.compile(r"^(?:model|bert|deberta)\.")


@dataclass(frozen=True)
class Checkpoint:
    name: str
    folder: Path

    @cached_property
    def config(self) -> dict[str, Any]:
        try:
            return dict(json.loads((self.folder / "config.json").read_text(encoding="utf-8")))
        except (OSError, ValueError, TypeError) as error:
            raise CitebriefError(f"{self.name} is not a model: it has no readable config.json.") from error

    @cached_property
    def files(self) -> dict[str, tuple[Path, str]]:
        """Each tensor's file and stored name, by its name without the model's prefix."""
        found: dict[str, tuple[Path, str]] = {}
        for file in sorted(self.folder.glob("model*.safetensors")):
            try:
                with safe_open(file, "np") as tensors:
                    stored = tensors.keys()
            except SafetensorError as error:
                raise CitebriefError(f"{file} is damaged ({error}). Delete it and fetch it again.") from error
            found |= {PREFIX.sub("", key): (file, key) for key in stored}
        if not found:
            raise CitebriefError(f"{self.name} has no safetensors weights, and citebrief loads no other kind.")
        return found

    def tensor(self, *names: str) -> NDArray[np.float32]:
        """The first of `names` that the checkpoint has."""
        name = next((name for name in names if name in self.files), None)
        if name is None:
            raise CitebriefError(f"{self.name} is incomplete: it has no tensor {names[0]}.")
        file, key = self.files[name]
        with safe_open(file, "np") as tensors:  # opened each time, so that the mapped pages do not pile up
            return np.asarray(tensors.get_tensor(key), dtype=np.float32)

    def tokenizer(self) -> Tokenizer:
        whole, vocabulary, merges = (self.folder / name for name in ("tokenizer.json", "vocab.json", "merges.txt"))
        if whole.exists():
            tokenizer = Tokenizer.from_file(str(whole))
        elif vocabulary.exists() and merges.exists():
            tokenizer = Tokenizer(models.BPE.from_file(str(vocabulary), str(merges)))
            tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
            tokenizer.decoder = decoders.ByteLevel()
        else:
            raise CitebriefError(
                f"{self.name} has no tokenizer: it needs tokenizer.json, or vocab.json and merges.txt."
            )
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return tokenizer


def locate(name: str, revision: str | None) -> Checkpoint:
    """A folder, or a model on the Hugging Face hub, without its weights: a wrong one is refused before they come."""
    if Path(name).is_dir():
        return Checkpoint(name, Path(name))
    from citebrief.neural.download import download_small_files

    return Checkpoint(name, download_small_files(name, revision))
