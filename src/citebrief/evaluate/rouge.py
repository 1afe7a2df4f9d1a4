"""ROUGE-1, 2, L and SU4, as `ROUGE-1.5.5.pl -n 2 -m -2 4 -u -f A -p 0.5` counts them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from citebrief.evaluate.porter import stem

METRICS = ("1", "2", "L", "SU4")
WORD = re.compile(r"[A-Za-z0-9]+")
SKIP = 4
Lines = list[list[str]]


@dataclass(frozen=True)
class Score:
    """In percent."""

    recall: float
    precision: float
    f1: float


def rouge(summary: str, references: Sequence[str], limit: int | None = None) -> dict[str, Score]:
    """Score a summary. ROUGE-L takes each line as a sentence; `limit` keeps the first words of every text."""
    lines = _stemmed(summary, limit)
    wanted = [_stemmed(reference, limit) for reference in references]
    written, golds = _units(lines), [_units(reference) for reference in wanted]
    scores = {}
    for metric in METRICS:
        unit = "1" if metric == "L" else metric
        found = [_in_sequence(reference, lines) for reference in wanted] if metric == "L" else [g[unit] for g in golds]
        hits = sum((counts & written[unit]).total() for counts in found)
        recall = 100 * hits / max(sum(gold[unit].total() for gold in golds), 1)
        precision = 100 * hits / max(written[unit].total() * len(golds), 1)
        scores[metric] = Score(recall, precision, 2 * recall * precision / (recall + precision) if hits else 0.0)
    return scores


def _stemmed(text: str, limit: int | None) -> Lines:
    lines = []
    for line in text.split("\n"):
        # As in the script, a line's indent counts toward the limit as a word.
        pieces = re.findall(r"^\s+(?=\S)|\S+", line, re.ASCII)[:limit]
        if limit is not None:
            limit -= len(pieces)
        lines.append([stem(word.lower()) for word in WORD.findall(" ".join(pieces))])
    return lines


def _units(lines: Lines) -> dict[str, Counter[str]]:
    words = list(chain.from_iterable(lines))
    skips = [f"{word} {later}" for n, word in enumerate(words) for later in words[n + 1 : n + SKIP + 2]]
    # The script leaves the last word out of SU4's unigrams.
    return {"1": Counter(words), "2": Counter(map(" ".join, pairwise(words))), "SU4": Counter(skips + words[:-1])}


def _in_sequence(reference: Lines, summary: Lines) -> Counter[str]:
    """The reference's words that lie in a longest common subsequence with some sentence of the summary."""
    return Counter(
        sentence[position]
        for sentence in reference
        for position in {position for other in summary for position in _common_positions(sentence, other)}
    )


def _common_positions(sentence: list[str], other: list[str]) -> list[int]:
    lengths = [[0] * (len(other) + 1)]
    for word in sentence:
        row = [0]
        for candidate, (diagonal, above) in zip(other, pairwise(lengths[-1]), strict=True):
            row.append(diagonal + 1 if word == candidate else max(above, row[-1]))
        lengths.append(row)
    positions, i, j = [], len(sentence), len(other)
    while lengths[i][j]:
        if sentence[i - 1] == other[j - 1]:
            i, j = i - 1, j - 1
            positions.append(i)
        elif lengths[i - 1][j] == lengths[i][j]:
            i -= 1
        else:
            j -= 1
    return positions
