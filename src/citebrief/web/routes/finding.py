"""Routes that find documents, places in them, and words."""

from typing import Annotated

from anyio.to_thread import run_sync
from fastapi import APIRouter, Query, Response

from citebrief.api import Filter
from citebrief.web import schemas
from citebrief.web.replies import reply
from citebrief.web.routes.reading import document_of
from citebrief.web.service import Shared

router = APIRouter()


@router.get("/search", response_model=schemas.Hits)
async def search(query: Annotated[schemas.SearchQuery, Query()], service: Shared) -> Response:
    """The best documents, each shown by its best match."""
    edition = await service.live.current()

    def find(where: Filter) -> schemas.Hits:
        index = edition.index
        hits = index.search(query.q, query.offset + query.k, operators=query.operators, where=where)[query.offset :]
        if not query.counts:
            return schemas.Hits(hits, index.undated(where))
        in_each = index.count_matches(query.q, [hit.doc_id for hit in hits], query.operators)
        return schemas.Hits(hits, index.undated(where), index.count(query.q, where, query.operators), in_each)

    return reply(await service.filtered(edition, query, find), edition)


@router.get("/matches", response_model=schemas.MatchList)
async def matches(query: Annotated[schemas.MatchQuery, Query()], service: Shared) -> Response:
    """Every place in one document where the query matches, in order."""
    edition = await service.live.current()
    await run_sync(document_of, edition, query.doc_id)
    found = await run_sync(edition.index.matches, query.q, query.doc_id, query.operators)
    return reply(schemas.MatchList(len(found), found[query.offset : query.offset + query.limit]), edition)


@router.get("/related", response_model=schemas.Words)
async def related(
    service: Shared,
    word: Annotated[str, Query(max_length=200)],
    k: Annotated[int, Query(ge=1, le=1000)] = 10,
    language: str | None = None,
) -> Response:
    """The words that the documents use most like this one."""
    edition = await service.live.current()
    return reply(schemas.Words(await run_sync(edition.index.related, word, k, language)), edition)


@router.get("/documents", response_model=schemas.DocumentList)
async def documents(query: Annotated[schemas.ListQuery, Query()], service: Shared) -> Response:
    """The documents that pass the filter, in the order of their ids, without their text."""
    edition = await service.live.current()

    def listing(where: Filter) -> schemas.DocumentList:
        numbers = edition.catalogue.find(query.name, where)
        chosen = map(edition.index.searcher.snapshot.document, numbers[query.offset : query.offset + query.limit])
        listed = [schemas.Listed(d.id, d.title, d.metadata, len(d.text)) for d in chosen]
        return schemas.DocumentList(len(numbers), listed, edition.index.undated(where))

    return reply(await service.filtered(edition, query, listing), edition)
