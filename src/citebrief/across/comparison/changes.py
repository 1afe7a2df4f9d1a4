"""From two versions to their changes: cut into units, link those that stayed, pair those that were edited."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from rapidfuzz.distance import Indel

from citebrief.across.comparison.alignment import Alignment
from citebrief.across.comparison.edited import align_edited
from citebrief.across.comparison.files import FileOf, drawn_pages
from citebrief.across.comparison.printed import without_comments
from citebrief.across.comparison.unchanged import align_unchanged
from citebrief.across.comparison.units import Unit, units_of
from citebrief.across.comparison.witness import excuse_misreadings
from citebrief.brief.results import Citation, cite
from citebrief.documents import Document
from citebrief.read import Reading
from citebrief.text.sentences import Span


@dataclass(frozen=True)
class Change:
    """The words that differ are spans of each document's text, as a citation is, and lie within the citations."""

    kind: Literal["added", "removed", "changed"]
    old: Citation | None
    new: Citation | None
    old_words: tuple[Span, ...] = ()
    new_words: tuple[Span, ...] = ()


def compare(old: Sequence[Document], new: Sequence[Document], file_of: FileOf = lambda _: None) -> list[Change]:
    """The changes, in the new version's order. A version is one document, or the rows or messages of one file."""
    olds, news = units_of(old), units_of(new)
    alignment = Alignment(without_comments(olds, news), without_comments(news, olds))
    align_unchanged(alignment)
    align_edited(alignment)
    if alignment.edits or alignment.free_old() or alignment.free_new():
        excuse_misreadings(alignment, *drawn_pages((old, new), file_of))
    placed: list[tuple[float, Change]] = []
    for lefts, rights in alignment.edits:
        before, after = [alignment.old[n] for n in lefts], [alignment.new[n] for n in rights]
        old_words, new_words = _differing_words(before, after)
        if old_words or new_words:
            placed.append((rights[0], Change("changed", _cited(before), _cited(after), old_words, new_words)))
    for first, added in _stretches(alignment.new, alignment.free_new()):
        placed.append((first, Change("added", None, added, (), ((added.start, added.end),))))
    position = -1
    for first, removed in _stretches(alignment.old, alignment.free_old()):
        position = alignment.to_new.get(first - 1, position)  # it stands after what stood before it
        placed.append((position + 0.5, Change("removed", removed, None, ((removed.start, removed.end),))))
    return [change for _, change in sorted(placed, key=lambda pair: pair[0])]


def compare_readings(old: Reading, new: Reading) -> list[Change]:
    files = {document.id: reading.file for reading in (old, new) for document in reading.documents}
    return compare(old.documents, new.documents, files.get)


def _cited(units: Sequence[Unit]) -> Citation:
    return cite(units[0].document, units[0].start, units[-1].end)


def _stretches(units: Sequence[Unit], numbers: list[int]) -> Iterator[tuple[int, Citation]]:
    """Units that follow one another in a block are one change."""
    for _, group in groupby(enumerate(numbers), lambda pair: (pair[1] - pair[0], id(units[pair[1]].block))):
        run = [number for _, number in group]
        yield run[0], _cited([units[number] for number in run])


def _differing_words(before: Sequence[Unit], after: Sequence[Unit]) -> tuple[tuple[Span, ...], tuple[Span, ...]]:
    """Labels count only where the other version has the same number as a word."""
    found = min(
        (_difference(before, after, labels) for labels in (False, True)), key=lambda sides: sum(map(len, sides))
    )
    return _merged(before[0].document.text, found[0]), _merged(after[0].document.text, found[1])


def _difference(before: Sequence[Unit], after: Sequence[Unit], labels: bool) -> tuple[list[Span], list[Span]]:
    olds, news = (
        [
            (word, span, position in unit.labels)
            for unit in units
            for position, (word, span) in enumerate(zip(unit.words, unit.spans(), strict=True))
            if labels or position not in unit.labels
        ]
        for units in (before, after)
    )
    steps = Indel.editops([word for word, _, _ in olds], [word for word, _, _ in news])
    deleted = (olds[step.src_pos] for step in steps if step.tag == "delete")
    inserted = (news[step.dest_pos] for step in steps if step.tag == "insert")
    return [span for _, span, label in deleted if not label], [span for _, span, label in inserted if not label]


def _merged(text: str, spans: list[Span]) -> tuple[Span, ...]:
    merged: list[Span] = []
    for start, end in spans:
        if merged and not text[merged[-1][1] : start].strip():
            start = merged.pop()[0]
        merged.append((start, end))
    return tuple(merged)
