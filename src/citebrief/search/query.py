"""From the text of a query to weighted terms and conditions.

Each word is read in every language of the collection, and its readings share one weight. That is enough for one
language and stray passages of others; `crosslingual` weighs the queries of a mixed collection.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from citebrief.store.snapshot import Snapshot
from citebrief.text.ragged import Array
from citebrief.text.stems import name_terms, stop_words
from citebrief.text.words import Word, find_words
from citebrief.vectors.rarity import idf

_OPERAND = re.compile(r'(?<![^\s(])([+-]?)(?:["“„«]([^"“”»]*)["“”»]|(\S+))')
PART_WEIGHT = 0.5  # of "DEC" where the collection knows "DEC-0054", or of a character in a known pair
_REPEAT_POWER, _MOST_REPEATS = 0.7, 2.5

# A run of words that a document must, or must not, hold: its terms in each language that has them all.
Phrase = list[Array]


@dataclass(frozen=True)
class Query:
    text: str  # without operators and excluded words
    terms: Array  # distinct numbers in the vocabulary
    weights: Array  # with each term's IDF among documents
    passage_weights: Array  # and among passages, which alone tell what is rare in a few long documents
    senses: Array | None = None  # the word that each term stands for, where a word has many translations
    language: str | None = None  # that they were translated from
    required: Sequence[Phrase] = ()
    forbidden: Sequence[Phrase] = ()
    unquoted: str | None = None  # the text less its required phrases, if it has any


def parse_query(snapshot: Snapshot, text: str, operators: bool, weigh: Callable[[str], Query]) -> Query:
    if not operators:
        return weigh(text)
    wanted, unquoted, required, forbidden = [], [], [], []
    for sign, quoted, bare in _OPERAND.findall(text):
        if sign == "-" and bare[:1] in tuple("-0123456789"):  # "--force" and "-40" are things to look for
            sign = ""
        words = list(find_words(quoted or bare))
        if sign != "-":
            wanted.append(quoted or bare)
        if words and sign == "-":
            forbidden.append(_phrase(snapshot, words))
        elif words and (sign or quoted):
            required.append(_phrase(snapshot, words))
        else:
            unquoted.append(bare)
    rest = " ".join(unquoted) if required else None
    return replace(weigh(" ".join(wanted)), required=required, forbidden=forbidden, unquoted=rest)


def favour_subjects(snapshot: Snapshot, query: Query) -> Query:
    """A word that a document repeats once it has used it names a subject; one that it does not is only wording."""
    if len(query.terms) < 2:
        return query
    vocabulary = snapshot.vocabulary
    repeats = (vocabulary.occurrences[query.terms] + 2) / (vocabulary.document_frequency[query.terms] + 2)
    factors = np.minimum(repeats, _MOST_REPEATS) ** _REPEAT_POWER
    factors *= len(factors) / factors.sum()
    return replace(query, weights=query.weights * factors, passage_weights=query.passage_weights * factors)


def readings(snapshot: Snapshot, words: Sequence[str]) -> Array:
    """The term of each word (a column) in each language of the collection (a row), or -1."""
    names = [name for language in snapshot.languages for name in name_terms(words, language)]
    return snapshot.vocabulary.find(names).reshape(len(snapshot.languages), len(words))


def stray_stop_words(words: Sequence[str], languages: list[str]) -> list[bool]:
    """A stray "the" is rare in German text, and would win. But "die" alone does not make "die hard" German."""
    lists = [stop_words(language) for language in dict.fromkeys([*languages, "en"])]
    votes = [len(stop.intersection(words)) for stop in lists]
    leading = [stop for stop, count in zip(lists, votes, strict=True) if count == max(votes) >= 2]
    return [any(word in stop for stop in leading) for word in words]


def weigh_as_typed(snapshot: Snapshot, words: list[Word], table: Array) -> tuple[Array, Array, Array]:
    """The terms and both weights of words that stand only for themselves. `table` has their readings."""
    texts, vocabulary = [word.text for word in words], snapshot.vocabulary
    present = table >= 0
    known = present & vocabulary.searchable[table] if present.any() else present
    if list(snapshot.languages) != ["en"]:
        known[:, stray_stop_words(texts, list(snapshot.languages))] = False
    if not known.any():
        return np.zeros(0, int), np.zeros(0), np.zeros(0)
    documents = (vocabulary.document_frequency[table] * known).sum(axis=0)
    passages = (vocabulary.passage_frequency[table] * known).sum(axis=0)
    if len(table) > 1:
        # A word that is a stop word in one language is common, however rare it is in the others.
        stopped = np.array(list(snapshot.languages.values())) @ (present & ~known) / 2
        documents, passages = documents + stopped * len(snapshot) / snapshot.first_passages[-1], passages + stopped
    columns = known.nonzero()[1]
    wholes = [words[column] for column in columns.tolist() if words[column].whole]
    covered = {position for whole in wholes for position in range(whole.start, whole.end)}
    shares = np.array([PART_WEIGHT if word.start in covered and not word.whole else 1 for word in words])
    slots: dict[int, int] = {}
    cells = np.array([slots.setdefault(term, len(slots)) for term in table[known].tolist()])
    return (
        np.array(list(slots)),
        np.bincount(cells, (shares * idf(documents, len(snapshot)))[columns]),
        np.bincount(cells, (shares * idf(passages, snapshot.first_passages[-1]))[columns]),
    )


def _phrase(snapshot: Snapshot, words: list[Word]) -> Phrase:
    return [row for row in readings(snapshot, [word.text for word in words]) if (row >= 0).all()]
