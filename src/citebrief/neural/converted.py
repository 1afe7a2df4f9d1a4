"""The cache of converted models. Each is written once, and appears whole or not at all."""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from citebrief.errors import CitebriefError
from citebrief.machine import cache_directory
from citebrief.neural.runtime import Kernel, check_device
from citebrief.progress import Progress

GRAPH_VERSION = 2
ModelType = Literal["bart", "bert", "deberta-v2", "llama"]
LLAMA_TYPES = ("llama", "mistral", "qwen2")
INSTRUCTED = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
SMALL_INSTRUCTED = "HuggingFaceTB/SmolLM2-135M-Instruct"  # too weak to write with: the tests use it
ENTAILMENT = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
SUMMARIZER = "facebook/bart-large-cnn"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
SENTENCE_RERANKER = "mixedbread-ai/mxbai-rerank-xsmall-v1"
REVISIONS = {
    SENTENCE_RERANKER: "b5c6e9da73abc3711f593f705371cdbe9e0fe422",
    INSTRUCTED: "31b70e2e869a7173562077fd711b654946d38674",
    SMALL_INSTRUCTED: "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    ENTAILMENT: "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    SUMMARIZER: "37f520fa929c961707657b28798b30c003dd100b",
    RERANKER: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
}


@dataclass(frozen=True)
class Converted:
    folder: Path

    def config(self) -> dict[str, Any]:
        return dict(json.loads((self.folder / "config.json").read_text(encoding="utf-8")))

    def array(self, name: str) -> NDArray[Any]:
        return np.asarray(np.load(self.folder / f"{name}.npy", mmap_mode="r"))

    def tokenizer(self) -> Tokenizer:
        return parsed_tokenizer(self.tokenizer_json())

    def tokenizer_json(self) -> bytes:
        return (self.folder / "tokenizer.json").read_bytes()


def parsed_tokenizer(saved: bytes) -> Tokenizer:
    tokenizer = Tokenizer.from_buffer(saved)
    tokenizer.encode_special_tokens = True  # "</s>" or "[SEP]" in a document is text
    return tokenizer


def converted(name: str, model_type: ModelType, kernel: Kernel, progress: Progress) -> Converted:
    """The graphs for a hub name or a folder. With these cached, neither the hub nor the checkpoint is needed."""
    write = partial(convert, name, model_type, kernel, progress)
    return Converted(cached_folder(folder_name(name, model_type, kernel), write))


def is_converted(name: str, model_type: ModelType, kernel: Kernel) -> bool:
    return (cache_directory() / "models" / folder_name(name, model_type, kernel)).exists()


def writer_type(name: str, kernel: Kernel) -> ModelType:
    """Which of the two kinds of writer a checkpoint is. Once it is converted, the hub is not asked."""
    kinds: tuple[ModelType, ...] = ("llama", "bart")
    if known := [kind for kind in kinds if is_converted(name, kind, kernel)]:
        return known[0]
    from citebrief.neural.checkpoint import locate

    return checked_type(name, locate(name, REVISIONS.get(name)).config, kinds)


def checked_type(name: str, config: dict[str, Any], wanted: tuple[ModelType, ...]) -> ModelType:
    accepted = {stated: kind for kind in wanted for stated in (LLAMA_TYPES if kind == "llama" else [kind])}
    if (found := str(config.get("model_type"))) not in accepted:
        needed = " or ".join(map(repr, accepted))
        raise CitebriefError(f"{name} is a model of type {found!r}, and citebrief needs one of type {needed}.")
    return accepted[found]


def best_kernel(device: str = "cpu") -> Kernel:
    check_device(device)
    return Kernel.HALF if device == "cuda" else Kernel.INT8


def cached_folder(name: str, write: Callable[[Path], None]) -> Path:
    folder = cache_directory() / "models" / name
    if folder.exists():
        return folder
    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if folder.exists():  # another process wrote it meanwhile
            return folder
        draft = Path(f"{folder}.partial")
        shutil.rmtree(draft, ignore_errors=True)  # left by a conversion that was killed
        draft.mkdir()
        try:
            write(draft)
            for path in draft.iterdir():
                with path.open("rb+") as file:
                    os.fsync(file.fileno())
            return draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def folder_name(name: str, model_type: ModelType, kernel: Kernel) -> str:
    source = Path(name).resolve()
    identity: list[object] = [name, REVISIONS.get(name)]
    if source.is_dir():
        identity = [source, *((f.name, f.stat().st_size, f.stat().st_mtime_ns) for f in sorted(source.glob("*.*")))]
    digest = hashlib.sha256(repr([GRAPH_VERSION, model_type, *map(str, identity)]).encode()).hexdigest()[:12]
    return "-".join([re.sub(r"[^\w.-]", "_", source.name)[:60], kernel, digest])


def convert(name: str, model_type: ModelType, kernel: Kernel, progress: Progress, folder: Path) -> None:
    from citebrief.neural.architectures import write_bart, write_bert
    from citebrief.neural.chat_template import template_settings
    from citebrief.neural.checkpoint import locate
    from citebrief.neural.deberta_graph import write_deberta
    from citebrief.neural.download import download_weights
    from citebrief.neural.llama_graph import write_llama
    from citebrief.neural.llama_shape import LlamaShape

    checkpoint = locate(name, REVISIONS.get(name))
    config = checkpoint.config
    if checked_type(name, config, (model_type,)) == "llama":
        LlamaShape.of(name, config)  # refuses what the graph cannot do
        config = config | {"chat": template_settings(name, checkpoint.folder)}
    (folder / "tokenizer.json").write_text(checkpoint.tokenizer().to_str(), encoding="utf-8")
    (folder / "config.json").write_text(json.dumps(config), encoding="utf-8")
    if not Path(name).is_dir():
        download_weights(name, checkpoint.folder, progress)
    progress(f"Converting {name} for this CPU (once)", 0, 0)
    writers = {"bart": write_bart, "bert": write_bert, "deberta-v2": write_deberta, "llama": write_llama}
    writers[model_type](checkpoint, folder, kernel)
