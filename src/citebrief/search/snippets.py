"""The part of a passage that shows why it was found. Where each token stands is stored, so nothing is analysed."""

from collections.abc import Mapping

from citebrief.search.results import Hit
from citebrief.store.snapshot import Snapshot
from citebrief.text.analysis import NO_OFFSET
from citebrief.text.ragged import Array

WIDTH = 240  # characters
_LEAD = 50  # of them before the first match
_SLACK = 20  # how far a cut may move to fall between words

Match = tuple[int, int, float]  # start, end, weight


def make_hit(snapshot: Snapshot, document: int, passage: int, score: float, weights: Mapping[int, float]) -> Hit:
    home, document = snapshot.locate(document)
    segment, passage = snapshot.segments[home], passage - snapshot.first_passages[home]
    first, last = segment["passage_tokens"][passage : passage + 2].tolist()
    terms: Array = snapshot.vocabulary.numbers[home].take(segment["stream"][first:last])
    offsets, lengths = segment["token_offsets"][first:last].data, segment["token_lengths"][first:last].data
    matches = [
        (offsets[i], offsets[i] + lengths[i], weights[term])
        for i, term in enumerate(terms.tolist())
        if term in weights and offsets[i] != NO_OFFSET
    ]
    text, origin = segment.passage_text(passage), int(segment["passage_starts"][passage])
    matches = _densest(matches)
    start, end = _window(text, matches)
    place = segment.place_at(document, origin + (max(matches, key=lambda match: match[2])[0] if matches else start))
    return Hit(
        doc_id=segment.strings("ids")[document],
        score=score,
        page=place.page if place else None,
        snippet=text[start:end],
        matches=_merged(matches, start, end),
        start=origin + start,
        end=origin + end,
        title=segment.strings("titles")[document],
        date=segment["dates"][document].decode() or None,
        place=place.label if place else None,
        language=segment["passage_languages"][passage].decode(),
        headings=segment.blocks.headings_at(document, origin + len(text) - 1),
    )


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


def _window(text: str, matches: list[Match]) -> tuple[int, int]:
    first, last = (matches[0][0], matches[-1][1]) if matches else (0, 0)
    start = max(0, min(first - _LEAD, len(text) - WIDTH))
    if start <= _SLACK:  # a passage tends to start with a sentence
        start = 0
    end = max(last, start + WIDTH)
    if start and (gap := text.find(" ", start - 1, min(first, start + _SLACK))) >= 0:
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
