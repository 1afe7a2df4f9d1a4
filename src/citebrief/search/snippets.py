"""The part of a passage that shows why it was found. Where each token stands is stored, so nothing is analysed."""

from collections.abc import Mapping, Sequence
from math import inf
from operator import itemgetter

import numpy as np

from citebrief.documents import Place
from citebrief.search.results import Hit
from citebrief.store.segment import Segment
from citebrief.store.snapshot import Snapshot
from citebrief.text.analysis import NO_OFFSET
from citebrief.text.ragged import Array

WIDTH = 240  # characters
_LEAD = 50  # of them before the first match
_SLACK = 20  # how far a cut may move to fall between words

Match = tuple[int, int, float]  # start, end, weight
TokenSpan = tuple[int, int]  # of a segment, from and up to


def make_hit(snapshot: Snapshot, document: int, passage: int, score: float, weights: Mapping[int, float]) -> Hit:
    """A hit at the passage's best run of weighted terms."""
    home, document = snapshot.locate(document)
    segment, passage = snapshot.segments[home], passage - snapshot.first_passages[home]
    matches = _densest(_weighted_words(segment, snapshot.vocabulary.numbers[home], passage, weights))
    return _hit(segment, document, passage, segment.passage_text(passage), matches, score)


def hit_at(
    snapshot: Snapshot, document: int, runs: Sequence[TokenSpan], score: float, weights: Mapping[int, float]
) -> Hit:
    """A hit at the first run, which may go on into the next passage. The others are marked if the snippet has them."""
    home, document = snapshot.locate(document)
    segment = snapshot.segments[home]
    passages = segment["passage_tokens"].searchsorted([runs[0][0], runs[0][1] - 1], "right") - 1
    origin = int(segment["passage_starts"][passages[0]])
    (start, end, _), *others = (_match_of(segment, run, origin) for run in runs)
    words = _weighted_words(segment, snapshot.vocabulary.numbers[home], int(passages[0]), weights) if weights else []
    top = max(start - _LEAD, _top_of_page(segment.place_at(document, origin + start), origin))
    near = [word for word in words if top <= word[0] and word[1] <= start + WIDTH - _LEAD]
    text = "".join(map(segment.passage_text, range(passages[0], passages[-1] + 1)))
    return _hit(segment, document, int(passages[0]), text, sorted([(start, end, inf), *near]), score, others)


def _match_of(segment: Segment, run: TokenSpan, origin: int) -> Match:
    first, last = run
    passages = segment["passage_tokens"].searchsorted(np.arange(first, last), "right") - 1
    starts = segment["passage_starts"][passages] - origin + segment["token_offsets"][first:last]
    return int(starts[0]), int((starts + segment["token_lengths"][first:last]).max()), inf


def _weighted_words(segment: Segment, numbers: Array, passage: int, weights: Mapping[int, float]) -> list[Match]:
    first, last = segment["passage_tokens"][passage : passage + 2].tolist()
    offsets, lengths = segment["token_offsets"][first:last].data, segment["token_lengths"][first:last].data
    return [
        (offsets[i], offsets[i] + lengths[i], weights[term])
        for i, term in enumerate(numbers.take(segment["stream"][first:last]).tolist())
        if term in weights and offsets[i] != NO_OFFSET
    ]


def _hit(
    segment: Segment,
    document: int,
    passage: int,
    text: str,
    matches: list[Match],
    score: float,
    others: Sequence[Match] = (),
) -> Hit:
    """It is placed by its heaviest match, and its snippet starts on that page if the matches do."""
    origin = int(segment["passage_starts"][passage])
    anchor = max(matches, key=itemgetter(2))[0] if matches else len(text) - len(text.lstrip())
    place = segment.place_at(document, origin + anchor)
    top = _top_of_page(place, origin)
    start, end = _window(text, matches, top if matches and matches[0][0] >= top else 0)
    shown = [match for match in others if start <= match[0] and match[1] <= end]
    return Hit(
        doc_id=segment.strings("ids")[document],
        score=score,
        page=place.page if place else None,
        snippet=text[start:end],
        matches=_merged(sorted(matches + shown), start, end),
        start=origin + start,
        end=origin + end,
        title=segment.strings("titles")[document],
        date=segment["dates"][document].decode() or None,
        place=place.label if place else None,
        language=segment["passage_languages"][passage].decode(),
        headings=segment.blocks.headings_at(document, origin + len(text) - 1),
    )


def _top_of_page(place: Place | None, origin: int) -> int:
    """Where a page starts in a passage, or 0."""
    return max(place.start - origin, 0) if place and place.page else 0


def _densest(matches: list[Match]) -> list[Match]:
    """The run of matches that fits in a snippet and has the most weight, counting a repeated term once."""
    best, most, last = (0, 0), 0.0, 0
    weights = [match[2] for match in matches]
    for first, match in enumerate(matches):
        last = max(last, first + 1)
        while last < len(matches) and matches[last][1] <= match[0] + WIDTH - _LEAD:
            last += 1
        if (weight := sum(set(weights[first:last]))) > most:
            best, most = (first, last), weight
        if last == len(matches):
            break
    return matches[best[0] : best[1]]


def _window(text: str, matches: list[Match], top: int) -> tuple[int, int]:
    first, last = (matches[0][0], max(map(itemgetter(1), matches))) if matches else (0, 0)
    start = min(first - _LEAD, len(text) - WIDTH)
    if start <= top + _SLACK:  # a passage tends to start with a sentence
        start = top
    end = max(last, start + WIDTH)
    if start > top and (gap := text.find(" ", start - 1, min(first, start + _SLACK))) >= 0:
        start = gap + 1
    if end < len(text) and (gap := text.rfind(" ", max(last, end - _SLACK), end + 1)) >= 0:
        end = gap
    window = text[start:end]
    start += len(window) - len(window.lstrip())
    return start, start + len(window.strip())


def _merged(matches: list[Match], start: int, end: int) -> tuple[tuple[int, int], ...]:
    spans: list[tuple[int, int]] = []
    for left, right, _ in matches:
        if spans and left - start <= spans[-1][1]:
            spans[-1] = (spans[-1][0], max(spans[-1][1], min(right, end) - start))
        else:
            spans.append((left - start, min(right, end) - start))
    return tuple(spans)
