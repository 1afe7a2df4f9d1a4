"""Pictures of text, through OCR. A TIFF may hold many pages."""

from io import BytesIO
from typing import TYPE_CHECKING

from citebrief.documents import Skipped
from citebrief.read import limits
from citebrief.read.clean import in_short
from citebrief.read.model import Content, Found, UnreadableError
from citebrief.read.pdf import ocr
from citebrief.read.pdf.assembly import paged_document
from citebrief.read.pdf.page import Page

if TYPE_CHECKING:
    from PIL.Image import Image as Picture


def read(content: Content) -> Found:
    """One document, with a place for each page."""
    if not ocr.is_installed():
        raise UnreadableError(ocr.MISSING)
    from PIL import Image, ImageOps, ImageSequence, UnidentifiedImageError

    too_large = UnreadableError(f"over the limit of {limits.IMAGE_PIXELS:,} pixels: scale the picture down")
    try:
        file = Image.open(BytesIO(content.data))
    except Image.DecompressionBombError as error:
        raise too_large from error
    except UnidentifiedImageError as error:
        raise UnreadableError(f"damaged, or not a {content.suffix} file") from error
    pages, illegible = [], []
    for number, frame in enumerate(ImageSequence.Iterator(file) if file.format == "TIFF" else [file], 1):
        if frame.width * frame.height > limits.IMAGE_PIXELS:
            raise too_large
        upright = _in_eight_bits(ImageOps.exif_transpose(frame)).convert("RGBA")
        upright.thumbnail((ocr.LONGEST_SIDE, ocr.LONGEST_SIDE))
        on_white = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright)
        seen = ocr.recognize(on_white)
        pages.append(Page(number, "", seen.height, seen.lines))
        illegible += [number] * seen.is_partial
        limits.note_progress()
    blank = [page.number for page in pages if not page.lines and page.number not in illegible]
    if illegible and not any(page.lines for page in pages):
        raise UnreadableError(ocr.ILLEGIBLE)
    yield paged_document(content.id, pages)
    if 0 < len(blank) < len(pages):
        yield Skipped(content.id, f"{in_short(blank, 'page')}: no text", lost=False)
    if illegible:
        yield Skipped(content.id, f"{in_short(illegible, 'page')}: {ocr.ILLEGIBLE}")


def _in_eight_bits(image: Picture) -> Picture:
    """Pillow converts deeper greys by cutting them off at 255, which leaves a white page."""
    if not image.mode.startswith(("I", "F")):
        return image
    import numpy as np
    from PIL.Image import fromarray

    levels = np.nan_to_num(np.asarray(image, dtype=np.float32))
    return fromarray(((levels - levels.min()) * (255 / (np.ptp(levels) or 1))).astype(np.uint8))
