"""The word vectors of an index, and the links between its languages, kept by the keys of their terms."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from citebrief.store.segment import Segment
from citebrief.store.vocabulary import Vocabulary, passages_by_language
from citebrief.text.ragged import Array, find_sorted
from citebrief.text.stems import keys_of
from citebrief.text.ties import Terms, Tie, starter_ties, translations

if TYPE_CHECKING:
    from citebrief.vectors import Stream

NO_VECTORS: Mapping[str, Array] = {"keys": np.zeros(0, np.uint64), "matrix": np.zeros((0, 1), np.float32)}
_COLUMNS = ("sources", "targets", "strengths")
_PART_OF_PHRASE = 0.8  # the strength of a term that is only part of a translation
_STRAY_SHARE, _STRAY_PASSAGES = 0.02, 100


def is_mixed(languages: Mapping[str, int]) -> bool:
    return len(main_languages(languages)) > 1


def main_languages(languages: Mapping[str, int]) -> list[str]:
    """Those that are more than a few stray passages."""
    least = min(_STRAY_SHARE * sum(languages.values()), _STRAY_PASSAGES)
    return [code for code, passages in languages.items() if passages > least]


def learn_vectors(segments: Sequence[Segment], ties: Sequence[Tie]) -> dict[str, Array]:
    from citebrief.vectors import learn

    vocabulary, languages = Vocabulary(segments), passages_by_language(segments)
    names = vocabulary.terms(np.arange(len(vocabulary)))
    tied = translations([*ties, *starter_ties(main_languages(languages))] if is_mixed(languages) else ties)
    tables = _tie_table(tied) if tied else {}
    if is_mixed(languages) or (tied and len(languages) > 1):
        from citebrief.vectors.symmetric import learn_symmetric

        passages = {code: _streams(segments, vocabulary, code) for code in languages}
        learned, links = learn_symmetric(passages, names, *_pairs(tied, names))
        for table, parts in links.items():
            if parts:
                sources, targets, strengths = (np.concatenate([getattr(p, name) for p in parts]) for name in _COLUMNS)
                tables |= _table(table, vocabulary.keys[sources], vocabulary.keys[targets], strengths)
    else:
        learned = learn(_streams(segments, vocabulary), names)
    return {"keys": vocabulary.keys[learned.terms], "matrix": learned.matrix, **tables}


def pruned(vectors: Mapping[str, Array], old: Sequence[Segment], live: Sequence[Segment]) -> dict[str, Array] | None:
    """The vectors and learned links without those of terms that went with the old segments, or None if none did."""
    gone = Vocabulary(old).keys
    for segment in reversed(live):  # the newest have most of them
        gone = gone[find_sorted(segment["keys"], gone) < 0]
    alive = find_sorted(gone, vectors["keys"]) < 0
    if alive.all():
        return None
    remaining = {**vectors, "keys": vectors["keys"][alive], "matrix": vectors["matrix"][alive]}
    for table in [name.partition(".")[0] for name in vectors if name.endswith(".sources") and name != "ties.sources"]:
        columns = [vectors[f"{table}.{name}"] for name in _COLUMNS]
        linked = (find_sorted(gone, columns[0]) < 0) & (find_sorted(gone, columns[1]) < 0)
        remaining |= _table(table, *(column[linked] for column in columns))
    return remaining


def _streams(segments: Sequence[Segment], vocabulary: Vocabulary, language: str | None = None) -> list[Stream]:
    """The documents of each segment, or else their parts in one language."""
    from citebrief.vectors import Stream

    streams = []
    for segment, numbers in zip(segments, vocabulary.numbers, strict=True):
        stream, lengths = segment["stream"], segment["document.lengths"]
        terms = stream.compress(~segment["stop"][stream])
        if language:
            wanted, passages = segment["passage_languages"] == language.encode(), segment["passage.lengths"]
            terms = terms.compress(wanted.repeat(passages))
            lengths = np.add.reduceat(passages * wanted, segment["document_passages"][:-1])
        streams.append(Stream(numbers.astype(np.int32)[terms], np.cumsum(lengths) - lengths))
    return streams


def _pairs(tied: Mapping[Terms, list[Terms]], names: list[str]) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """The known terms that are tied one to one, and those that are parts of tied phrases."""
    numbers = {name: number for number, name in enumerate(names)}
    words: list[tuple[int, int]] = []
    parts: list[tuple[int, int]] = []
    for source, targets in tied.items():
        for target in targets:
            found = [(numbers[a], numbers[b]) for a in source for b in target if a in numbers and b in numbers]
            (words if len(source) == len(target) == 1 else parts).extend(found)
    return words, parts


def _tie_table(tied: Mapping[Terms, list[Terms]]) -> dict[str, Array]:
    """It has terms that the index lacks, too: a query or a new document may bring them."""
    links: dict[tuple[str, str], float] = {}
    for source, targets in tied.items():
        for target in targets:
            for term in target:
                pair = " ".join(source), term
                links[pair] = max(links.get(pair, 0), 1 if len(target) <= len(source) else _PART_OF_PHRASE)
    sources, terms = zip(*links, strict=True)
    return _table("ties", keys_of(sources), keys_of(terms), np.array(list(links.values())))


def _table(name: str, sources: Array, targets: Array, strengths: Array) -> dict[str, Array]:
    """Links in the order of their sources. The key of a phrase is that of its terms, joined by spaces."""
    order = np.lexsort((targets, sources))
    columns = sources, targets, strengths.astype(np.float32)
    return {f"{name}.{label}": column[order] for label, column in zip(_COLUMNS, columns, strict=True)}
