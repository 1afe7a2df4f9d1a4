"""The word vectors of an index, kept by the keys of their terms."""

from collections.abc import Mapping, Sequence

import numpy as np

from citebrief.store.segment import Segment
from citebrief.store.vocabulary import Vocabulary
from citebrief.text.ragged import Array, find_sorted

NO_VECTORS: Mapping[str, Array] = {"keys": np.zeros(0, np.uint64), "matrix": np.zeros((0, 1), np.float32)}


def learn_vectors(segments: Sequence[Segment]) -> dict[str, Array]:
    from citebrief.vectors import Stream, learn

    vocabulary = Vocabulary(segments)
    streams = []
    for segment, numbers in zip(segments, vocabulary.numbers, strict=True):
        stream = segment["stream"]
        starts = np.cumsum(segment["document.lengths"]) - segment["document.lengths"]
        streams.append(Stream(numbers.astype(np.int32)[stream.compress(~segment["stop"][stream])], starts))
    learned = learn(streams, vocabulary.terms(np.arange(len(vocabulary))))
    return {"keys": vocabulary.keys[learned.terms], "matrix": learned.matrix}


def pruned(vectors: Mapping[str, Array], segments: Sequence[Segment]) -> dict[str, Array] | None:
    """The vectors without those of terms that are gone, or None if none is."""
    alive = find_sorted(Vocabulary(segments).keys, vectors["keys"]) >= 0
    return None if alive.all() else {name: array[alive] for name, array in vectors.items()}
