"""Routes that show a document."""

from functools import partial
from typing import Annotated

from anyio.to_thread import run_sync
from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import Field

from citebrief.documents import Block, Document
from citebrief.errors import CitebriefError
from citebrief.read.tables.model import row_cells
from citebrief.web import pages, schemas
from citebrief.web.live import Edition
from citebrief.web.replies import reply
from citebrief.web.service import Shared
from citebrief.web.subprocess_call import call_in_subprocess

Span = Annotated[str, Field(pattern=r"^[0-9]{1,12}-[0-9]{1,12}$")]
Offset = Annotated[int | None, Query(ge=0)]

router = APIRouter()


@router.get("/documents/{doc_id:path}", response_model=schemas.DocumentText)
async def document(doc_id: str, service: Shared, start: Offset = None, end: Offset = None) -> Response:
    """A document's text as it was indexed, or the stretch from `start` to `end`, with its places and blocks."""
    edition = await service.live.current()
    return reply(await run_sync(_stretch, edition, doc_id, slice(start, end)), edition)


@router.get("/page", response_model=pages.RenderedPage)
async def page(
    service: Shared,
    doc_id: str,
    page: Annotated[int, Query(ge=1)],
    span: Annotated[list[Span], Query(max_length=500, default_factory=list, description="START-END")],
    width: Annotated[int, Query(ge=100, le=3000, description="Of the picture, in pixels.")] = pages.WIDTH,
) -> Response:
    """A page of a PDF as a picture, with boxes around the spans of the document's text that lie on it."""
    edition = await service.live.current()

    def draw() -> pages.RenderedPage:
        found = document_of(edition, doc_id)
        if not _is_pdf(edition, doc_id):
            raise HTTPException(404, "Only a PDF file in the folder has pages to show.")
        spans = [(int(start), int(end)) for start, end in (text.split("-") for text in span)]
        task = partial(pages.render, edition.files[doc_id], page, pages.quotations(found, page, spans), width=width)
        return call_in_subprocess(task, "Drawing the page")

    return reply(await run_sync(draw, limiter=service.drawing), edition)


def document_of(edition: Edition, doc_id: str) -> Document:
    try:
        return edition.index.document(doc_id)
    except CitebriefError:
        raise HTTPException(404, f"The index has no document {doc_id!r:.200}.") from None


def _stretch(edition: Edition, doc_id: str, wanted: slice) -> schemas.DocumentText:
    found = document_of(edition, doc_id)
    start, end, _ = wanted.indices(len(found.text))
    end, first = max(start, end), found.place_at(start)
    places = [place for place in found.places if place == first or start < place.start < end]
    blocks = [_laid_out(found, block) for block in found.blocks if block.start < end and start < block.end]
    about = found.id, found.title, found.metadata, len(found.text)
    return schemas.DocumentText(*about, start, end, found.text[start:end], places, _is_pdf(edition, doc_id), blocks)


def _laid_out(document: Document, block: Block) -> schemas.TextBlock:
    cells = row_cells(document.text[block.start : block.end], block.columns) if block.columns else []
    values = [schemas.RowValue(name, block.start + start, block.start + end) for name, start, end in cells]
    return schemas.TextBlock(block.kind, block.start, block.end, block.level, values)


def _is_pdf(edition: Edition, doc_id: str) -> bool:
    return doc_id in edition.files and doc_id.lower().endswith(".pdf")
