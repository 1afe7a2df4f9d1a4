"""Giving labels to documents."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Protocol

import numpy as np

from citebrief.documents import Document
from citebrief.errors import CitebriefError
from citebrief.organize.bags import Bags, new_bags
from citebrief.organize.classifier import Classifier
from citebrief.organize.collection import collection_of
from citebrief.organize.profiles import Profiles
from citebrief.organize.results import Accuracy, Route
from citebrief.search import Filter, Searcher
from citebrief.store.batches import batches
from citebrief.store.derived import marks_of
from citebrief.store.learning import learn_vectors
from citebrief.store.manifest import SourceRecord
from citebrief.store.packing import Entry, pack_segment
from citebrief.store.segment import Segment
from citebrief.store.snapshot import Snapshot
from citebrief.text.ragged import Array

_BATCH = 2000
Examples = Mapping[str, Iterable[str | Document]]


class LabelScorer(Protocol):
    def scores(self, bags: Bags) -> Array:
        """A probability for each document and label."""


class Router:
    """`accuracy` is None where there was nothing to hold out: for profiles, or one example a label."""

    def __init__(self, labels: Sequence[str], scorer: LabelScorer, threshold: float, accuracy: Accuracy | None) -> None:
        self.labels, self.threshold, self.accuracy, self._scorer = tuple(labels), threshold, accuracy, scorer

    def route(self, documents: Iterable[Document]) -> list[list[Route]]:
        """For each document every label, the best first. Those that score at least `threshold` are accepted."""
        routes, waiting = [], iter(documents)
        while batch := list(islice(waiting, _BATCH)):
            for scores in self._scorer.scores(new_bags(batch)).tolist():
                ranked = sorted(zip(self.labels, scores, strict=True), key=lambda pair: -pair[1])
                routes.append([Route(label, score, score >= self.threshold) for label, score in ranked])
        return routes


def make_router(
    searcher: Searcher, examples: Examples | None, profiles: Mapping[str, str] | None, threshold: float
) -> Router:
    if not 0 <= threshold <= 1:
        raise CitebriefError(f"The threshold is a probability, from 0 to 1, not {threshold}.")
    if examples is not None and profiles is None:
        return _from_examples(searcher, examples, threshold)
    if profiles is not None and examples is None:
        return Router(list(profiles), Profiles(collection_of(searcher), profiles), threshold, None)
    raise CitebriefError("A router takes either examples or profiles.")


def _from_examples(searcher: Searcher, examples: Examples, threshold: float) -> Router:
    """An example is the id of an indexed document, or a Document. It may have several labels."""
    listed = {label: [given] if isinstance(given, str) else list(given) for label, given in examples.items()}
    if not listed:
        raise CitebriefError("Routing needs at least one label.")
    if empty := [label for label, given in listed.items() if not given]:
        raise CitebriefError(f"The label {empty[0]!r} has no example.")
    given = [example for of_label in listed.values() for example in of_label]
    searcher, numbers = _including(searcher, given)
    collection = collection_of(searcher)
    distinct, stand_ins = collection.distinct(numbers)  # or a copy would vouch for its held-out twin
    truth = np.zeros((len(distinct), len(listed)), bool)
    truth[stand_ins, np.arange(len(listed)).repeat([len(of_label) for of_label in listed.values()])] = True
    classifier = Classifier(collection, distinct, truth)
    return Router(list(listed), classifier, threshold, classifier.accuracy(list(listed), threshold))


def arrivals(before: Searcher, now: Searcher, where: Filter) -> list[Document]:
    """The documents that are new or changed. A row that was added to a table does not bring the others with it."""
    if before.snapshot.manifest.segments == now.snapshot.manifest.segments:
        return []
    fresh = ~np.isin(marks_of(now.snapshot), marks_of(before.snapshot)) & now.scope(where).documents
    return [now.snapshot.document(number) for number in np.flatnonzero(fresh).tolist()]


def _including(searcher: Searcher, examples: Sequence[str | Document]) -> tuple[Searcher, Array]:
    """A searcher that also has, in memory, the examples that this one lacks; and the number of each example."""
    snapshot = searcher.snapshot
    snapshot.numbers_of([example for example in examples if isinstance(example, str)])  # an id must be known
    numbers = snapshot.find([example if isinstance(example, str) else example.id for example in examples]).copy()
    outside: dict[tuple[str, str], list[int]] = defaultdict(list)
    for place, (example, number) in enumerate(zip(examples, numbers.tolist(), strict=True)):
        if isinstance(example, Document) and (number < 0 or snapshot.document(number) != example):
            outside[example.title, example.text].append(place)
    if not outside:
        return searcher, numbers
    entries = []
    for number, ((title, text), places) in enumerate(outside.items(), len(snapshot)):
        numbers[places] = number
        entries.append(Entry(SourceRecord(f"\0{number}", ""), [Document(f"\0{number}", text, title)]))
    segments = [*snapshot.segments, *(Segment(pack_segment(batch.entries)) for batch in batches(entries))]
    vectors = learn_vectors(segments, snapshot.manifest.settings.ties)
    return Searcher(Snapshot(snapshot.manifest, segments, vectors)), numbers
