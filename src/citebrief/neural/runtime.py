"""ONNX Runtime, set up for this CPU."""

import os
from enum import StrEnum
from pathlib import Path
from typing import Any

from citebrief.errors import CitebriefError
from citebrief.machine import available_cores


class Kernel(StrEnum):
    """How a graph multiplies by its weights."""

    SIGNED = "signed"  # 8 bits, for CPUs with dot-product instructions (VNNI, Arm)
    UNSIGNED = "unsigned"  # 8 bits, for the rest: their signed instructions overflow
    FLOAT = "float"  # full precision, the reference for the other two


def open_session(path: Path) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when the library loads
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = available_cores()
    options.log_severity_level = 4
    options.enable_mem_pattern = False  # shapes change at every call
    # Each session has its own threads, which would otherwise spin while the next session works.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    try:
        return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no base class
        raise CitebriefError(f"The converted model in {path.parent} does not load. Delete that folder.") from error
