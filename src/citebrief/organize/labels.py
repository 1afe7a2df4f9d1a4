"""A few words and phrases that tell a theme from the others."""

from collections import Counter

import numpy as np

from citebrief.organize.bags import holders
from citebrief.organize.collection import Collection
from citebrief.organize.phrases import Phrases, is_readable
from citebrief.text.ragged import Array

_PARTS = 3
_CANDIDATES = 60
_SAMPLE, _OPENING = 24, 700  # documents of a theme, and characters of each, that show how its words are written


def label_themes(collection: Collection, themes: list[Array]) -> list[str]:
    """Each theme is the numbers of its documents. It is named in its commonest language."""
    bags, everyone = collection.bags, np.concatenate(themes)
    totals = holders(bags.counts[everyone])
    labels = []
    for theme in themes:
        language = Counter(bags.languages[theme].tolist()).most_common(1)[0][0]
        theme = theme[bags.languages[theme] == language]
        others = int((bags.languages[everyone] == language).sum()) - len(theme)
        terms = _telling_terms(collection, theme, totals, others)
        labels.append(_label(collection, theme, terms, language.decode()))
    return labels


def _telling_terms(collection: Collection, theme: Array, totals: Array, others: int) -> dict[str, str]:
    """Terms that are common in the theme and rare outside it, the best first, each with a word for it."""
    counts, vocabulary = collection.bags.counts[theme], collection.snapshot.vocabulary
    held = holders(counts)
    present = np.flatnonzero(held)
    inside, outside = held[present] / len(theme), (totals - held)[present] / max(others, 1)
    scores = (
        counts.sum(axis=0)[present] * np.log((inside + 0.02) / (outside + 0.02)) * np.sqrt(1.001 - outside.clip(0, 1))
    )
    best = present[np.argsort(-scores, kind="stable")[:_CANDIDATES]]
    pairs = zip(vocabulary.terms(best), vocabulary.words(best), strict=True)
    return {term: word for term, word in pairs if is_readable(term)}


def _label(collection: Collection, theme: Array, terms: dict[str, str], language: str) -> str:
    sample = map(collection.snapshot.document, theme[:: -(-len(theme) // _SAMPLE)].tolist())
    texts = [f"{document.title}\n{document.text}" for document in sample]
    openings = [text if len(text) <= _OPENING else text[:_OPENING].rsplit(" ", 1)[0] for text in texts]
    phrases = Phrases(["\n".join(openings)], language)
    numbers = {name: number for number, name in enumerate(phrases.names)}
    parts: list[str] = []
    taken: set[int] = set()
    for term, word in terms.items():
        if len(parts) < _PARTS and numbers.get(term) not in taken:
            row = _usual_phrase(phrases, numbers[term], taken) if term in numbers else None
            taken.update([] if row is None else phrases.terms[row, : phrases.sizes[row]].tolist())
            parts.append(word if row is None else phrases.spelling(row))
    return ", ".join(parts) or " ".join(texts[0][:40].split()) or "(no words)"


def _usual_phrase(phrases: Phrases, term: int, taken: set[int]) -> int | None:
    """The longest phrase that accounts for a good share of the term's uses."""
    rows = np.flatnonzero((phrases.terms == term).any(axis=1) & ~np.isin(phrases.terms, list(taken)).any(axis=1))
    if not len(rows):
        return None
    usual = rows[(phrases.uses[rows] >= max(2, 0.4 * phrases.uses[rows[0]])) | (rows == rows[0])]
    return int(usual[np.lexsort((phrases.firsts[usual], -phrases.uses[usual], -phrases.sizes[usual]))[0]])
