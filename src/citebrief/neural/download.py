"""Downloads from the Hugging Face hub, into its client's own cache."""

import hashlib
import io
import json
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import huggingface_hub as hub
import psutil
from filelock import FileLock
from huggingface_hub import constants, errors
from huggingface_hub.file_download import http_get
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]
from tqdm import tqdm

from citebrief.errors import CitebriefError
from citebrief.machine import CGROUP, cache_directory
from citebrief.progress import Progress

WEIGHTS = "model*.safetensors"
SMALL_FILES = [
    *("config.json", "model.safetensors.index.json", "tokenizer.json", "vocab.json", "merges.txt"),
    *("tokenizer_config.json", "chat_template.jinja"),
]
CONVERTED_SHARE = 0.7  # of 16-bit weights, once they are 8 bits, with the embeddings and the instructions' keys
WORKING_MEMORY = 10**9  # beside the weights
LONGEST_WAIT = 86_400  # seconds. The client fails at once on a timeout that is set to years, to mean none
WITHOUT_IT = "--model none quotes with a small model, and --extractive needs no model"


def download_small_files(name: str, revision: str | None) -> Path:
    """Everything but the weights. Returns the folder, which is named for the revision."""
    with asking_the_hub(name):
        silent = meter(lambda: None)
        return Path(hub.snapshot_download(name, revision=revision, allow_patterns=SMALL_FILES, tqdm_class=silent))


def download_weights(name: str, folder: Path, progress: Progress) -> None:
    """The client throws away an interrupted download, so the large files are fetched here, and resumed."""
    index = folder / "model.safetensors.index.json"
    shards = json.loads(index.read_bytes())["weight_map"].values() if index.exists() else ["model.safetensors"]
    if all((folder / shard).exists() for shard in shards):
        return
    with asking_the_hub(name):
        listed = hub.model_info(name, revision=folder.name, files_metadata=True).siblings or []
        files = [
            file for file in listed if fnmatch(file.rfilename, WEIGHTS) and Path(file.rfilename).name == file.rfilename
        ]
        total = sum(file.size or 0 for file in files)

        def held() -> int:
            return sum(path.stat().st_size for path in folder.glob(f"{WEIGHTS}*"))

        def report() -> None:
            progress(f"Downloading {name}, once ({size_of(total)})", held() // 10**6, total // 10**6)

        check_room(name, total, total - held(), folder)
        report()
        for file in files:
            url = hub.hf_hub_url(name, file.rfilename, revision=folder.name)
            resume(url, folder / file.rfilename, file.size, file.lfs.sha256 if file.lfs else None, report)


def resume(url: str, path: Path, size: int | None, sha256: str | None, report: Callable[[], None]) -> None:
    partial = Path(f"{path}.partial")
    with FileLock(f"{path}.lock"):
        if path.exists():
            return
        partial.touch()
        with partial.open("r+b") as file:
            held, headers = file.seek(0, io.SEEK_END), build_hf_headers()
            http_get(url, file, resume_size=held, headers=headers, expected_size=size, tqdm_class=meter(report))
            file.seek(0)
            is_sound = not sha256 or hashlib.file_digest(file, "sha256").hexdigest() == sha256
        if not is_sound:
            partial.unlink()
            raise CitebriefError(f"{url} was damaged on its way here. Run this again.")
        partial.rename(path)


def check_room(name: str, size: int, missing: int, folder: Path) -> None:
    """Refuse before the download what would fail after it."""
    converted = int(CONVERTED_SHARE * size)
    if (needed := converted + WORKING_MEMORY) > (memory := memory_limit()):
        raise CitebriefError(f"{name} needs {size_of(needed)} of memory, and there is {size_of(memory)}. {WITHOUT_IT}.")
    cache_directory().mkdir(parents=True, exist_ok=True)
    needs: Sequence[tuple[Path, int]] = [(folder, missing), (cache_directory(), converted)]
    for place, _ in needs:
        needed = sum(size for other, size in needs if other.stat().st_dev == place.stat().st_dev)
        if needed > (free := shutil.disk_usage(place).free):
            raise CitebriefError(
                f"{name} needs {size_of(needed)} of disk at {place}, and {size_of(free)} is free. {WITHOUT_IT}."
            )


def memory_limit() -> int:
    """The computer's memory, or its container's share."""
    files = [CGROUP / "memory.max", CGROUP / "memory/memory.limit_in_bytes"]
    limits = [file.read_text().strip() for file in files if file.exists()]
    return min([int(psutil.virtual_memory().total), *(int(limit) for limit in limits if limit.isdigit())])


def size_of(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"


def meter(report: Callable[[], None]) -> Any:
    """A progress bar for the hub's client that draws nothing."""

    class Meter(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*args, **options | {"disable": False, "file": io.StringIO()})

        def display(self, *args: Any, **options: Any) -> None:
            report()

    return Meter


@contextmanager
def asking_the_hub(name: str) -> Iterator[None]:
    constants.HF_HUB_DISABLE_TELEMETRY = True  # or it reports which libraries and tools are installed
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, LONGEST_WAIT)
    constants.HF_HUB_DOWNLOAD_TIMEOUT = min(constants.HF_HUB_DOWNLOAD_TIMEOUT, LONGEST_WAIT)
    try:
        yield
    except CitebriefError:
        raise
    except (errors.HFValidationError, errors.RepositoryNotFoundError) as error:
        raise CitebriefError(f"{name} is neither a folder nor a public model on huggingface.co.") from error
    except Exception as error:  # the hub's client lets through the errors of whichever HTTP library it uses
        cause = str(error).strip().split("\n")[0].split(". ")[0]
        raise CitebriefError(
            f"The model {name} is not on this computer, and could not be downloaded ({cause}). "
            f"Run this once with access to huggingface.co: a download goes on where it stopped. {WITHOUT_IT}."
        ) from error
