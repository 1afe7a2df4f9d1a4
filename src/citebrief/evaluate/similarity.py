"""Word similarity: how well dot products rank pairs of words that people have scored."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from citebrief.errors import CitebriefError
from citebrief.read.lists import numbered_lines, read_text
from citebrief.text import terms
from citebrief.vectors.corpus import Matrix


@dataclass(frozen=True)
class KnownPairs:
    """The pairs whose words both have a vector, as its row."""

    first: list[int]
    second: list[int]
    scores: list[float]

    def correlation(self, vectors: Matrix) -> float | None:
        products = np.einsum("ij,ij->i", vectors[self.first], vectors[self.second])
        if len(self.scores) < 3 or not np.ptp(self.scores) or not np.ptp(products):
            return None
        return float(spearmanr(products, self.scores).statistic)


class WordPairs:
    """Two words and a score on each line, parted by tabs, commas or spaces. The first line may be a header."""

    def __init__(self, path: Path) -> None:
        self.words: list[str] = []
        self.scores: list[float] = []
        lines = [(n, line) for n, line in numbered_lines(read_text(path)) if line[0] != "#"]
        for number, line in lines:
            try:
                first, second, text = re.split(r"\t" if "\t" in line else r"\s*,\s*|\s+", line.strip())
                score = float(text)
            except ValueError:
                score = math.nan
            if math.isfinite(score):
                self.words += [first, second]
                self.scores.append(score)
            elif number != lines[0][0]:
                raise CitebriefError(f"{path}, line {number}: expected two words and a score.")
        if not self.scores:
            raise CitebriefError(f"{path} holds no line with two words and a score.")

    def among(self, stems: Sequence[str], language: str) -> KnownPairs:
        row_of = {stem: row for row, stem in enumerate(stems)}
        rows = np.array([row_of.get(" ".join(found), -1) for found in terms(self.words, language)]).reshape(-1, 2)
        known = (rows >= 0).all(axis=1)
        return KnownPairs(rows[known, 0].tolist(), rows[known, 1].tolist(), np.array(self.scores)[known].tolist())
