"""A segment without some of its sources. The others keep their analysis, which is most of what packing costs."""

import json
from collections.abc import Container

import numpy as np

from citebrief.store.arrays import pack_strings
from citebrief.store.segment import Segment
from citebrief.text.characters import Characters
from citebrief.text.context import file_name
from citebrief.text.ragged import Array, offsets_of
from citebrief.text.stems import name_terms
from citebrief.text.tokens import tokenize

_MOST_SPELLINGS = 16  # of one term


def cut_segment(segment: Segment, wanted: Container[str]) -> dict[str, Array]:
    """What `pack_segment` gives for the wanted sources, though a rare term may be shown by another of its words."""
    sources = np.array([source in wanted for source in segment.stamps])
    documents = _inner(segment, "source_documents", sources)
    places, passages = _inner(segment, "document_places", documents), _inner(segment, "document_passages", documents)
    tokens, named = _inner(segment, "passage_tokens", passages), _inner(segment, "passage_context", passages)
    blocks = _inner(segment, "document_blocks", documents)
    left, lost = _uses(segment, tokens, named), _uses(segment, ~tokens, ~named)
    terms = left > 0
    renumbered = (terms.cumsum() - 1).astype(segment["stream"].dtype)
    skips = [source.to_json() for source in segment.partly_read.values() if source.id in wanted]
    arrays = {
        **pack_strings("analyser", segment.strings("analyser").all()),
        **pack_strings("source_skips", [json.dumps(skips)]),
        **_rows(segment, sources, strings="source_ids source_stamps", offsets="source_documents"),
        **_rows(segment, documents, "id_keys digests dates document.lengths", "ids titles texts metadata"),
        **_rows(segment, documents, offsets="document_places document_blocks document_passages"),
        **_rows(segment, blocks, "block_starts block_ends block_kinds block_levels", "block_names"),
        **_rows(segment, places, "place_starts place_pages", "place_labels"),
        **_rows(segment, passages, "passage_starts passage_languages passage_quoted passage.lengths"),
        **_rows(segment, passages, offsets="passage_tokens passage_context passage_bytes"),
        **_rows(segment, tokens, "token_offsets token_lengths token_labels"),
        **_rows(segment, terms, "keys stop", "terms words"),
        "stream": renumbered[segment["stream"][tokens]],
        "context": renumbered[segment["context"][named]],
        "occurrences": (left * ~segment["stop"])[terms].astype(np.int32),
        **_postings(segment, "document", documents, terms),
        **_postings(segment, "passage", passages, terms),
    }
    # The word that shows such a term may have been in the lost text alone.
    doubtful = np.flatnonzero(((_MOST_SPELLINGS * lost >= left + lost) & ~segment["stop"])[terms])
    return arrays | pack_strings("words", _respelled(Segment(arrays), doubtful))


def _uses(segment: Segment, tokens: Array, named: Array) -> Array:
    return np.bincount(np.append(segment["stream"][tokens], segment["context"][named]), minlength=len(segment["keys"]))


def _inner(segment: Segment, offsets: str, mask: Array) -> Array:
    return mask.repeat(np.diff(segment[offsets]))


def _rows(segment: Segment, mask: Array, plain: str = "", strings: str = "", offsets: str = "") -> dict[str, Array]:
    """The rows of the named arrays, of each kind, that the mask keeps."""
    arrays = {name: segment[name][mask] for name in plain.split()}
    arrays |= {name: segment[name][_inner(segment, f"{name}.offsets", mask)] for name in strings.split()}
    for name in [*offsets.split(), *(f"{name}.offsets" for name in strings.split())]:
        arrays[name] = offsets_of(np.diff(segment[name])[mask])
    return arrays


def _postings(segment: Segment, level: str, mask: Array, terms: Array) -> dict[str, Array]:
    rows = segment[f"{level}.rows"]
    kept = mask[rows]
    return {
        f"{level}.offsets": offsets_of(kept)[segment[f"{level}.offsets"][np.append(terms, True)]].astype(np.int32),
        f"{level}.rows": (mask.cumsum() - 1).astype(rows.dtype)[rows[kept]],
        f"{level}.counts": segment[f"{level}.counts"][kept],
    }


def _respelled(segment: Segment, terms: Array) -> list[str]:
    """The words of all terms, with those of `terms` taken from the first passage that has each."""
    passages = np.unique(segment["passage.rows"][segment["passage.offsets"][terms]])
    languages = segment["passage_languages"][passages]
    spellings: dict[str, str] = {}
    for language in np.unique(languages).tolist():
        own = passages[languages == language]
        titled = np.unique(segment["document_passages"].searchsorted(own, "right") - 1)
        texts = [*map(segment.passage_text, own.tolist()), *map(segment.strings("titles").__getitem__, titled.tolist())]
        texts += [file_name(segment.strings("ids")[document]) for document in titled.tolist()]
        tokens = tokenize(Characters.of("\n".join(texts)))
        used, counts = np.unique(tokens.ids, return_counts=True)
        found = [tokens.words[number] for number in used[counts.argsort(kind="stable")].tolist()]
        spellings |= dict(zip(name_terms(found, language.decode()), found, strict=True))  # the commonest comes last
    words = list(segment.strings("words").all())
    for term in terms.tolist():
        name = segment.strings("terms")[term]
        words[term] = spellings.get(name, name[3:])
    return words
