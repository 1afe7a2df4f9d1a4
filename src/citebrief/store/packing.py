"""From a batch of documents to the arrays of a segment. A pure function, so it can run on any thread or machine."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from citebrief.documents import Document
from citebrief.store.arrays import encode, pack_strings
from citebrief.store.blocks import pack_blocks
from citebrief.store.manifest import SourceRecord
from citebrief.text.analysis import ANALYSER, Analysis, analyse
from citebrief.text.ragged import Array, offsets_of, row_numbers
from citebrief.text.stems import keys_of


@dataclass(frozen=True)
class Entry:
    """A source with its documents, or with those of them that fit in one segment."""

    source: SourceRecord
    documents: Sequence[Document]


def pack_segment(entries: Sequence[Entry]) -> dict[str, Array]:
    documents = [document for entry in entries for document in entry.documents]
    analysis = analyse(documents)
    return _pack_stored(entries, documents) | pack_blocks(analysis.blocks) | _pack_derived(documents, analysis)


def _pack_stored(entries: Sequence[Entry], documents: Sequence[Document]) -> dict[str, Array]:
    """With the blocks, the arrays that every later version must read. All the others can be made again from them."""
    places = [place for document in documents for place in document.places]
    return {
        **pack_strings("analyser", [ANALYSER]),
        **pack_strings("source_ids", [entry.source.id for entry in entries]),
        **pack_strings("source_stamps", [entry.source.stamp for entry in entries]),
        **pack_strings("source_skips", [json.dumps([e.source.to_json() for e in entries if e.source.skipped])]),
        "source_documents": offsets_of([len(entry.documents) for entry in entries]),
        **pack_strings("ids", [document.id for document in documents]),
        **pack_strings("titles", [document.title for document in documents]),
        **pack_strings("texts", [document.text for document in documents]),
        **pack_strings("metadata", [json.dumps(dict(d.metadata)) if d.metadata else "{}" for d in documents]),
        "document_places": offsets_of([len(document.places) for document in documents]),
        "place_starts": np.array([place.start for place in places], np.int64),
        "place_pages": np.array([place.page or 0 for place in places], np.int32),
        **pack_strings("place_labels", [place.label for place in places]),
    }


def _pack_derived(documents: Sequence[Document], analysis: Analysis) -> dict[str, Array]:
    dates = [str(document.metadata.get("date", "")).encode("ascii", "replace") for document in documents]
    digests = [hashlib.sha256(encode(d.text.strip() or d.title)).digest()[:8] for d in documents]
    return {
        "id_keys": keys_of(document.id for document in documents),
        "digests": np.frombuffer(b"".join(digests), "<u8"),
        "dates": np.array(dates, "S10"),
        **pack_strings("terms", analysis.terms),
        **pack_strings("words", analysis.words),
        "keys": analysis.keys,
        "stop": analysis.stop,
        "stream": analysis.stream,
        "token_offsets": analysis.token_offsets,
        "token_lengths": analysis.token_lengths,
        "token_labels": analysis.token_labels,
        "passage_tokens": analysis.passage_tokens,
        "context": analysis.context,
        "passage_context": analysis.passage_context,
        "passage_quoted": analysis.passage_quoted,
        "passage_starts": analysis.passage_starts,
        "passage_bytes": _passage_bytes(documents, analysis),
        "passage_languages": analysis.passage_languages,
        "document_passages": analysis.document_passages,
        **_postings(analysis),
    }


def _passage_bytes(documents: Sequence[Document], analysis: Analysis) -> Array:
    """Offsets into the packed texts, so that a snippet does not cost the decoding of a whole book."""
    starts, lengths = analysis.passage_starts.tolist(), []
    for document, (first, last) in zip(documents, pairwise(analysis.document_passages.tolist()), strict=True):
        text = document.text
        spans = pairwise([*starts[first:last], len(text)])
        lengths += [end - start if text.isascii() else len(encode(text[start:end])) for start, end in spans]
    return offsets_of(lengths)


def _postings(analysis: Analysis) -> dict[str, Array]:
    """For each term, the passages and the documents that hold it, and how often. Context counts, but adds no length."""
    content = np.flatnonzero(~analysis.stop[analysis.stream])
    terms, passages = analysis.stream[content], row_numbers(analysis.passage_tokens)[content]
    if len(named := np.flatnonzero(~analysis.stop[analysis.context])):
        owners = row_numbers(analysis.passage_context)[named]
        at = passages.searchsorted(owners)
        terms, passages = np.insert(terms, at, analysis.context[named]), np.insert(passages, at, owners)
    order = terms.argsort(kind="stable")  # a radix sort, while terms fit in 16 bits
    passages = passages[order]
    occurrences = np.bincount(terms, minlength=len(analysis.keys))
    term_starts = offsets_of(occurrences)
    passage_lengths = np.diff(content.searchsorted(analysis.passage_tokens)).astype(np.int32)
    arrays: dict[str, Array] = {
        "occurrences": occurrences.astype(np.int32),
        "passage.lengths": passage_lengths,
        "document.lengths": np.add.reduceat(passage_lengths, analysis.document_passages[:-1]),
    }
    for level, rows in (("passage", passages), ("document", row_numbers(analysis.document_passages)[passages])):
        changes = np.ones(len(rows) + 1, bool)
        changes[1:-1] = rows[1:] != rows[:-1]
        changes[term_starts] = True
        bounds = np.flatnonzero(changes)
        arrays[f"{level}.offsets"] = bounds.searchsorted(term_starts).astype(np.int32)
        arrays[f"{level}.rows"] = rows[bounds[:-1]].astype(np.uint16 if len(passage_lengths) < 1 << 16 else np.int32)
        arrays[f"{level}.counts"] = np.minimum(np.diff(bounds), 255).astype(np.uint8)
    return arrays
