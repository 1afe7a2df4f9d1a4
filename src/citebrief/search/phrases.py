"""Where a phrase stands in the streams of terms."""

import numpy as np

from citebrief.search.query import Phrase
from citebrief.store.segment import Segment
from citebrief.store.snapshot import Snapshot
from citebrief.text.analysis import NO_OFFSET
from citebrief.text.ragged import Array, find_sorted, ranges

IN_TITLE, IN_TEXT = 1, 2
_FEW = 0.03  # of the passages; beyond it, one scan of them all is faster


def phrase_starts(snapshot: Snapshot, home: int, phrase: Phrase, first: int = 0, last: int | None = None) -> Array:
    """The tokens of a segment, from `first` up to `last`, that start the phrase within one title or one text."""
    segment, found = snapshot.segments[home], [np.zeros(0, np.intp)]
    stream, offsets = segment["stream"], segment["token_offsets"]
    for terms in phrase:
        local = find_sorted(snapshot.vocabulary.numbers[home], terms)
        if (local < 0).any():
            continue
        starts = _possible_starts(segment, local, first, last)
        starts = starts[(starts >= 0) & (starts + len(local) <= len(stream))]
        for shift, term in enumerate(local.tolist()):
            starts = starts[stream[starts + shift] == term]
        if not len(starts):
            continue
        documents, ends = segment["passage_tokens"][segment["document_passages"]], starts + len(local)
        unbroken = documents[documents.searchsorted(starts, "right")] >= ends
        found.append(starts[unbroken & ((offsets[starts] == NO_OFFSET) == (offsets[ends - 1] == NO_OFFSET))])
    return np.sort(np.concatenate(found))


def _possible_starts(segment: Segment, terms: Array, first: int, last: int | None) -> Array:
    """A whole segment is read only where the phrase's rarest word stands, if that is in few enough passages."""
    stream, tokens = segment["stream"], segment["passage_tokens"]
    if first or last is not None or segment["stop"][terms].all():
        return first + np.flatnonzero(stream[first:last] == int(terms[0]))
    rarest = int(np.where(segment["stop"][terms], np.inf, segment["occurrences"][terms]).argmin())
    term = int(terms[rarest])
    passages = segment["passage.rows"][slice(*segment["passage.offsets"][term : term + 2])].astype(np.intp)
    if len(passages) > _FEW * len(tokens):
        return np.flatnonzero(stream == term) - rarest
    positions = ranges(tokens[passages], tokens[passages + 1] - tokens[passages])
    return np.asarray(positions[stream[positions] == term] - rarest)


def phrase_passages(snapshot: Snapshot, phrase: Phrase) -> Array:
    """For each passage: IN_TEXT if the phrase starts in it, IN_TITLE if only in the title before it, or else 0."""
    held = np.zeros(snapshot.first_passages[-1], np.int8)
    for home, segment in enumerate(snapshot.segments):
        starts = phrase_starts(snapshot, home, phrase)
        passages = snapshot.first_passages[home] + segment["passage_tokens"].searchsorted(starts, "right") - 1
        held[passages] = IN_TITLE
        held[passages[segment["token_offsets"][starts] != NO_OFFSET]] = IN_TEXT
    return held
