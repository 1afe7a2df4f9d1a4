"""Where a phrase stands in the streams of terms."""

import numpy as np

from citebrief.search.query import Phrase
from citebrief.store.snapshot import Snapshot
from citebrief.text.analysis import NO_OFFSET
from citebrief.text.ragged import Array, find_sorted

IN_TITLE, IN_TEXT = 1, 2


def phrase_starts(snapshot: Snapshot, home: int, phrase: Phrase, first: int = 0, last: int | None = None) -> Array:
    """The tokens of a segment, from `first` up to `last`, that start the phrase within one title or one text."""
    segment, found = snapshot.segments[home], [np.zeros(0, np.intp)]
    stream, offsets = segment["stream"], segment["token_offsets"]
    for terms in phrase:
        local = find_sorted(snapshot.vocabulary.numbers[home], terms)
        if (local < 0).any():
            continue
        starts = first + np.flatnonzero(stream[first:last] == int(local[0]))
        starts = starts[starts + len(local) <= len(stream)]
        for shift, term in enumerate(local[1:].tolist(), 1):
            starts = starts[stream[starts + shift] == term]
        documents, ends = segment["passage_tokens"][segment["document_passages"]], starts + len(local)
        unbroken = documents[documents.searchsorted(starts, "right")] >= ends
        found.append(starts[unbroken & ((offsets[starts] == NO_OFFSET) == (offsets[ends - 1] == NO_OFFSET))])
    return np.sort(np.concatenate(found))


def phrase_passages(snapshot: Snapshot, phrase: Phrase) -> Array:
    """For each passage: IN_TEXT if the phrase starts in it, IN_TITLE if only in the title before it, or else 0."""
    held = np.zeros(snapshot.first_passages[-1], np.int8)
    for home, segment in enumerate(snapshot.segments):
        starts = phrase_starts(snapshot, home, phrase)
        passages = snapshot.first_passages[home] + segment["passage_tokens"].searchsorted(starts, "right") - 1
        held[passages] = IN_TITLE
        held[passages[segment["token_offsets"][starts] != NO_OFFSET]] = IN_TEXT
    return held
