"""Text in pictures, read on this computer by the models that come with the `ocr` extra."""

import importlib.util
import os
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from citebrief.errors import require
from citebrief.machine import available_cores
from citebrief.read.clean import one_line
from citebrief.read.pdf.ocr_boxes import Quad, ReadBox, legible, placed
from citebrief.read.pdf.page import TextLine

if TYPE_CHECKING:
    from PIL.Image import Image

MISSING = "a scan or picture, which needs OCR. In citebrief's checkout, run: pip install '.[ocr]'"
ILLEGIBLE = "text that OCR cannot read. It reads clear print in Latin letters, Chinese and Japanese"
LONGEST_SIDE = 4000
FEW_WORDS_STROKES = 20
PAPER = 230  # a lighter grey is not ink
MARGIN = 200  # pixels
PROBED_LINES = 4
TURNED_MARGIN = 1.2  # digits such as 6 and 9 read as well upside down
SIDEWAYS_ASPECT = 0.3  # a narrower box holds a line that stands on end, such as the label of a chart's axis


class Recognized(NamedTuple):
    lines: list[TextLine]
    height: float  # of the picture, upright
    is_partial: bool = False  # text that could not be read was left out


def is_installed() -> bool:
    """Whether the `ocr` extra is there. Nothing is imported."""
    return importlib.util.find_spec("rapidocr") is not None


def may_hold_text(image: Image) -> bool:
    """Whether several rows of pixels in a grey picture cross as many strokes as a few words have."""
    import numpy as np

    pixels = np.asarray(image)
    dark = pixels < (int(pixels.min()) + int(pixels.max())) / 2
    strokes = (dark[:, 1:] & ~dark[:, :-1]).sum(axis=1)
    return bool((strokes >= FEW_WORDS_STROKES).sum() >= 5)


def recognize(image: Image, scale: float = 1) -> Recognized:
    """The lines in a picture, whichever way up it is, measured in units of `scale` pixels."""
    image = image.convert("RGB")
    if not (boxes := _boxes(image)):
        return Recognized([], image.height / scale)
    turns = _quarter_turns(image, boxes)
    read = [_read_line(image, box.turned(turns)) for box in boxes]
    kept, is_partial = legible(read)
    size = complex(*image.size)
    return Recognized(placed(kept, size, turns, scale), (size.real if turns % 2 else size.imag) / scale, is_partial)


def _boxes(image: Image) -> list[Quad]:
    """The model misses a few words on a page that is otherwise white, so it sees only the part with ink."""
    ink = image.convert("L").point(lambda level: level < PAPER).getbbox()
    if not ink:
        return []
    left, top = (max(edge - MARGIN, 0) for edge in ink[:2])
    part = image.crop((left, top, min(ink[2] + MARGIN, image.width), min(ink[3] + MARGIN, image.height)))
    found = getattr(_engine()(part, use_det=True, use_cls=False, use_rec=False), "boxes", None)
    return [] if found is None else [Quad(tuple(complex(left + x, top + y) for x, y in box)) for box in found.tolist()]


def _quarter_turns(image: Image, boxes: Sequence[Quad]) -> int:
    """The boxes show whether the lines lie or stand, and reading the longest both ways shows where they start."""
    stands = sum(box.turned(1).aspect for box in boxes) > sum(box.aspect for box in boxes)
    longest = sorted(boxes, key=lambda box: box.turned(stands).aspect)[-PROBED_LINES:]

    def letters_read(turns: int) -> float:
        return sum(_read(image, box.turned(turns)).merit for box in longest)

    return stands + 2 * (letters_read(stands + 2) > TURNED_MARGIN * letters_read(stands))


def _read_line(image: Image, box: Quad) -> ReadBox:
    if box.aspect > SIDEWAYS_ASPECT:
        return _read(image, box)
    return max((_read(image, box.turned(turns)) for turns in (1, 3)), key=lambda read: read.merit)


def _read(image: Image, box: Quad) -> ReadBox:
    from PIL.Image import Resampling, Transform

    corners = [part for n in (0, 3, 2, 1) for part in (box.corners[n].real, box.corners[n].imag)]
    strip = image.transform((round(box.width), round(box.height)), Transform.QUAD, corners, Resampling.BICUBIC)
    result = _engine()(strip, use_det=False, use_cls=False, use_rec=True)
    if not getattr(result, "txts", None):
        return ReadBox(box, "", 0.0)
    return ReadBox(box, one_line(result.txts[0]), float(result.scores[0]))


@cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when ONNX Runtime loads
    threads = min(available_cores(), 4)  # other workers want cores too
    settings = {"Global.log_level": "critical", "EngineConfig.onnxruntime.intra_op_num_threads": threads}
    return require("rapidocr", "ocr").RapidOCR(params=settings)
