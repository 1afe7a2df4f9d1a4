"""Pretrained checkpoints: finding, downloading and reading them."""

import io
import json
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
from citebrief.progress import Progress

FILES = ["config.json", "tokenizer.json", "vocab.json", "merges.txt", "model*.safetensors"]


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
            found |= {key.removeprefix("model.").removeprefix("bert."): (file, key) for key in stored}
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


def fetch(name: str, revision: str | None, model_type: str, progress: Progress) -> Checkpoint:
    """A folder, or a model from the Hugging Face hub, if it is of the type asked for."""
    local = Path(name).is_dir()
    # The configuration comes first, so that a wrong model is refused before its weights are downloaded.
    checkpoint = Checkpoint(name, Path(name) if local else download(name, revision, ["config.json"], progress))
    found = checkpoint.config.get("model_type")
    if found != model_type:
        raise CitebriefError(f"{name} is a model of type {found!r}, and citebrief needs one of type {model_type!r}.")
    return checkpoint if local else Checkpoint(name, download(name, revision, FILES, progress))


def download(name: str, revision: str | None, patterns: list[str], progress: Progress) -> Path:
    from huggingface_hub import errors, model_info, snapshot_download
    from tqdm import tqdm

    class Reporter(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*args, **options | {"disable": False, "file": io.StringIO()})

        def display(self, *args: Any, **options: Any) -> None:
            if self.unit == "B" and (self.total or 0) >= 10**6:
                progress(f"Downloading {name} (MB)", int(self.n) // 10**6, int(self.total) // 10**6)

    try:
        folder = Path(snapshot_download(name, revision=revision, allow_patterns=patterns, tqdm_class=Reporter))
        if patterns is FILES and not any(folder.glob("*.safetensors")):
            # Offline, the client returns whatever part of the model it has. This raises, unless the hub can be asked.
            model_info(name, revision=revision)
        return folder
    except (errors.HFValidationError, errors.RepositoryNotFoundError) as error:
        raise CitebriefError(f"{name} is neither a folder nor a public model on huggingface.co.") from error
    except Exception as error:  # the hub's client lets through the errors of whichever HTTP library it uses
        cause = str(error).strip().split("\n")[0].split(". ")[0]
        raise CitebriefError(
            f"The model {name} is not on this computer, and could not be downloaded ({cause}). "
            "Run this once with access to huggingface.co, or use --extractive, which needs no model."
        ) from error
