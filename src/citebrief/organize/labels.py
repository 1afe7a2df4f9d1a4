"""A few words and phrases that tell a theme from the others, and most of all from its neighbours."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from citebrief.organize.bags import holders, membership
from citebrief.organize.collection import Collection
from citebrief.text.key_phrases import Phrases
from citebrief.text.ragged import Array

_EXCLUSIVENESS = (0.5, 0, 2)  # for each part of a label, how much it matters that no other theme has the word
_IDENTIFIER = 0.4  # the weight of one such as INV-1002 or new_name, beside a word
_SAMPLE = 30  # documents of a theme that show which words are its subject, and how they are written
_SAMPLE_CHARACTERS = 60_000  # of all their openings together
_LEAD = 200  # characters
_SAME_WORD = 4  # letters that open both "smoke" and "smokers"


class Labeller:
    def __init__(self, collection: Collection, themes: Sequence[Array]) -> None:
        """Each theme is the numbers of its documents, the most typical first."""
        self._collection, self._themes, everyone = collection, themes, np.concatenate(themes)
        self._languages = collection.bags.languages[everyone]
        sizes = np.array([len(theme) for theme in themes])
        held = collection.bags.counts[everyone].sign()
        self._holders = membership(np.arange(len(themes)).repeat(sizes), len(themes)) @ held
        self._totals, self._sizes = holders(held), sizes

    def label(self, place: int) -> str:
        """That of the theme at this place, in its commonest language."""
        collection, theme = self._collection, self._themes[place]
        language = Counter(collection.bags.languages[theme].tolist()).most_common(1)[0][0]
        theme = theme[collection.bags.languages[theme] == language]
        sample = theme[:: -(-len(theme) // _SAMPLE)].tolist()
        length = _SAMPLE_CHARACTERS // len(sample)
        texts = [collection.boilerplate.own_text(collection.snapshot.document(number), length) for number in sample]
        phrases = Phrases(["\n".join(texts)], language.decode())
        scores, own_shares = self._scores(place, theme, Phrases(texts, language.decode()), language)
        scores *= _share_of_leads(texts, phrases.names, language.decode())
        parts = list(_parts(phrases, scores, own_shares))
        return ", ".join(parts) or " ".join(texts[0][:40].split()) or "(no words)"

    def _scores(self, place: int, theme: Array, sample: Phrases, language: bytes) -> tuple[Array, Array]:
        """For each term of the sample, how well it names the theme; and how far it is this theme's and no rival's."""
        terms = self._collection.snapshot.vocabulary.find(sample.names)
        counts, words = self._collection.bags.counts[theme], sample.sizes == 1
        in_sample = np.bincount(sample.terms[words, 0], 1 + np.log(sample.uses[words]), len(terms))
        held, others = holders(counts)[terms], int((self._languages == language).sum()) - len(theme)
        inside, outside = held / len(theme), ((self._totals[terms] - held) / max(others, 1)).clip(0, 1)
        contrast = np.log((inside + 0.02) / (outside + 0.02)).clip(0.01) * np.sqrt(1.001 - outside)
        shares = self._holders[:, terms.clip(0)].toarray() / (self._sizes[:, None] + 2)
        rival = np.delete(shares, place, axis=0).max(axis=0, initial=0)
        scores = np.sqrt(counts.sum(axis=0)[terms] * in_sample) * contrast * (terms >= 0)
        scores *= [1 if name[3:].isalpha() else _IDENTIFIER for name in sample.names]
        return scores * (0.25 + sample.ending_share).clip(max=0.75), inside / (inside + rival + 1e-9)


def _share_of_leads(texts: Sequence[str], names: Sequence[str], language: str) -> Array:
    """A writer names the subject in the title and the opening, and comes to its details later."""
    leads = Phrases([text[:_LEAD].rsplit(" ", 1)[0] if len(text) > _LEAD else text for text in texts], language)
    counts = Counter(leads.names[term] for term in leads.terms[leads.sizes == 1, 0].tolist())
    weights: Array = np.sqrt(np.array([counts[name] for name in names]) / len(texts) + 0.03)
    return weights


def _parts(phrases: Phrases, scores: Array, own_shares: Array) -> Iterator[str]:
    """The subject, which a neighbour may share, and then what sets the theme apart."""
    taken: set[int] = set()
    for weights in (scores * own_shares**power for power in _EXCLUSIVENESS):
        ranked = (term for term in np.argsort(-weights, kind="stable").tolist() if weights[term] > 0)
        term = next((t for t in ranked if not any(_are_akin(phrases.names[t], phrases.names[u]) for u in taken)), None)
        if term is not None:
            row = _usual_phrase(phrases, term, taken)
            taken.update(phrases.terms[row, : phrases.sizes[row]].tolist())
            yield phrases.spelling(row)


def _are_akin(term: str, other: str) -> bool:
    """Terms open with their language, as in "en:smoke"."""
    shared = max(3 + _SAME_WORD, min(len(term), len(other)) - 1)
    return term[:shared] == other[:shared]


def _usual_phrase(phrases: Phrases, term: int, taken: set[int]) -> int:
    """The longest phrase that accounts for a good share of the term's uses."""
    rows = np.flatnonzero((phrases.terms == term).any(axis=1) & ~np.isin(phrases.terms, list(taken)).any(axis=1))
    usual = rows[(phrases.uses[rows] >= max(2, 0.4 * phrases.uses[rows[0]])) | (rows == rows[0])]
    return int(usual[np.lexsort((phrases.firsts[usual], -phrases.uses[usual], -phrases.sizes[usual]))[0]])
