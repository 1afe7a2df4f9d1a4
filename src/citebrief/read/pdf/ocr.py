"""Text in pictures, read on this computer by the models that come with the `ocr` extra."""

import importlib.util
import os
from functools import cache
from statistics import median
from typing import TYPE_CHECKING, Any

from citebrief.errors import require
from citebrief.machine import available_cores
from citebrief.read.clean import one_line
from citebrief.read.pdf.page import TextLine

if TYPE_CHECKING:
    from PIL.Image import Image

MISSING = "a scan or picture, which needs OCR. In citebrief's checkout, run: pip install '.[ocr]'"
LONGEST_SIDE = 4000
FEW_WORDS_STROKES = 20


def is_installed() -> bool:
    """Whether the `ocr` extra is there. Nothing is imported."""
    return importlib.util.find_spec("rapidocr") is not None


def may_hold_text(image: "Image") -> bool:
    """Whether several rows of pixels in a grey picture cross as many strokes as a few words have."""
    import numpy as np

    pixels = np.asarray(image)
    dark = pixels < (int(pixels.min()) + int(pixels.max())) / 2
    strokes = (dark[:, 1:] & ~dark[:, :-1]).sum(axis=1)
    return bool((strokes >= FEW_WORDS_STROKES).sum() >= 5)


def recognize(image: "Image", scale: float = 1) -> list[TextLine]:
    """The lines in a picture, row by row, measured in units of `scale` pixels."""
    result = _engine()(image.convert("RGB"))
    if not getattr(result, "txts", None):
        return []
    boxes = result.boxes / scale
    heights = [float(box[3][1] - box[0][1] + box[2][1] - box[1][1]) / 2 for box in boxes]
    usual = median(heights)
    lines = []
    for text, box, height in zip(result.txts, boxes, heights, strict=True):
        # A box's height depends on the letters in it, so only a clear difference counts as another size of type.
        size = 0.8 * (height if height > 1.5 * usual else usual)
        lines.append(
            TextLine(
                one_line(text), float(box[:, 0].min()), float(box[:, 0].max()), float(box[:, 1].mean()), max(size, 1)
            )
        )
    return [line for line in lines if line.text]


@cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when ONNX Runtime loads
    threads = min(available_cores(), 4)  # other workers want cores too
    settings = {"Global.log_level": "critical", "EngineConfig.onnxruntime.intra_op_num_threads": threads}
    return require("rapidocr", "ocr").RapidOCR(params=settings)
