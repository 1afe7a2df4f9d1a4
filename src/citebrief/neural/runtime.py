"""ONNX Runtime, set up for this CPU."""

import os
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from enum import StrEnum
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from citebrief.errors import CitebriefError
from citebrief.machine import available_cores

Floats = NDArray[np.float32]
Tokens = NDArray[np.int32]
HIDDEN = np.float32(-3e4)  # masks a score, and fits in half precision
SLOWER_FUSIONS = ["SkipLayerNormFusion"]  # its kernel is slower than the two that it replaces
PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}


class Kernel(StrEnum):
    """How a graph multiplies by its weights."""

    INT8 = "int8"  # 8 bits, for a CPU
    HALF = "half"  # 16-bit floats, for a GPU
    FLOAT = "float"  # full precision, the reference for the others


class Resident[Model]:
    """Keeps one model in memory: the one that was last asked for."""

    def __init__(self) -> None:
        self._held: dict[Hashable, Model] = {}
        self._loading = Lock()

    def get(self, key: Hashable, load: Callable[[], Model]) -> Model:
        with self._loading:
            if key not in self._held:
                self._held.clear()
                self._held[key] = load()
            return self._held[key]


def runtime() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when the library loads
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime


def check_device(device: str) -> None:
    if device not in PROVIDERS:
        raise CitebriefError(f"The device must be 'cpu' or 'cuda', not {device!r}.")
    if device == "cuda" and PROVIDERS[device] not in runtime().get_available_providers():
        raise CitebriefError(
            "The device 'cuda' needs an NVIDIA GPU, and the package onnxruntime-gpu in place of onnxruntime."
        )


def side_by_side[Input, Output](run: Callable[[Input], Output], inputs: Sequence[Input]) -> list[Output]:
    """A core for each input. A small model's threads would spend much of their time waiting for one another."""
    with ThreadPoolExecutor(available_cores()) as pool:
        return list(pool.map(run, inputs))


def open_session(path: Path, device: str = "cpu", threads: int | None = None) -> Any:
    """Give it one thread if it is to be run `side_by_side`."""
    onnxruntime = runtime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads or available_cores()
    options.log_severity_level = 4
    options.enable_mem_pattern = False  # shapes change at every call
    # Each session has its own threads, which would otherwise spin while the next session works.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.add_session_config_entry("session.prepack.enable_parallel", "1")  # packing weights is most of a load
    if device == "cuda":
        onnxruntime.preload_dlls()  # finds CUDA and cuDNN where pip put them
    try:
        session = onnxruntime.InferenceSession(
            str(path), options, [PROVIDERS[device]], enable_fallback=False, disabled_optimizers=SLOWER_FUSIONS
        )
    except Exception as error:  # ONNX Runtime's errors share no base class
        cause = str(error).strip().split("\n")[0][:200]
        advice = "Check the GPU's driver." if device == "cuda" else "Delete that folder, and it will be made again."
        raise CitebriefError(f"The model in {path.parent} does not load ({cause}). {advice}") from error
    if PROVIDERS[device] not in session.get_providers():  # it falls back to the CPU when CUDA's libraries are missing
        raise CitebriefError("ONNX Runtime could not use a GPU. Check the driver, CUDA and cuDNN, or use the CPU.")
    return session
