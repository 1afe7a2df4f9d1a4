"""A shard of documents, analysed once into integer streams. The result for a document depends on it alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from citebrief.documents import Document
from citebrief.text.characters import Characters, Tokens
from citebrief.text.detection import detect_languages
from citebrief.text.passages import cut_passages
from citebrief.text.ragged import Array, offsets_of, row_numbers, run_bounds
from citebrief.text.stems import SNOWBALL_VERSION, is_stop_term, keys_of, name_terms
from citebrief.text.tokens import tokenize

# Raise the number with any change to words, stop words, passages or languages: stored text is then analysed again.
ANALYSER = f"4, Snowball {SNOWBALL_VERSION}"
NO_OFFSET = np.iinfo(np.uint16).max


@dataclass(frozen=True)
class Analysis:
    """Terms are in the order of their keys. Every document has a passage; its title's tokens open the first."""

    terms: list[str]
    words: list[str]  # the commonest spelling of each term
    keys: Array
    stop: Array
    stream: Array  # the term of each token, stop words included
    token_offsets: Array  # characters from the start of the passage, or NO_OFFSET
    token_lengths: Array
    passage_tokens: Array  # offsets into the stream
    passage_starts: Array  # characters from the start of the document's text
    passage_languages: Array
    document_passages: Array  # offsets into the passages


def analyse(documents: Sequence[Document]) -> Analysis:
    """Find the passages, languages and terms of one or more documents."""
    characters = Characters.of("".join([f"{document.title}\n{document.text}\n" for document in documents]))
    starts = offsets_of([len(document.title) + len(document.text) + 2 for document in documents])
    bodies = starts[:-1] + [len(document.title) + 1 for document in documents]
    tokens = tokenize(characters)
    cuts = cut_passages(characters, tokens, starts, bodies)
    document_passages = cuts.searchsorted(starts)
    passage_tokens = np.append(tokens.starts.searchsorted(cuts.astype(np.int32)), len(tokens.ids))

    def sample(number: int) -> str:
        middle = max(starts[number], (starts[number] + starts[number + 1]) // 2 - 1000)
        return characters.text[middle : min(middle + 2000, starts[number + 1])]

    languages = detect_languages(characters, tokens, passage_tokens, document_passages, sample)
    terms, words, keys, stream = _number_terms(tokens, languages, passage_tokens)
    passage_bodies = bodies[row_numbers(document_passages)]
    cuts = np.maximum(cuts, passage_bodies)
    offsets = tokens.starts - cuts.astype(np.int32).repeat(np.diff(passage_tokens))
    return Analysis(
        terms=terms,
        words=words,
        keys=keys,
        stop=np.array([is_stop_term(term) for term in terms], bool),
        stream=stream,
        token_offsets=np.minimum(offsets.view(np.uint32), NO_OFFSET).astype(np.uint16),  # a title's are negative
        token_lengths=tokens.lengths,
        passage_tokens=passage_tokens,
        passage_starts=cuts - passage_bodies,
        passage_languages=languages.astype("S2"),
        document_passages=document_passages,
    )


def _number_terms(tokens: Tokens, languages: Array, passage_tokens: Array) -> tuple[list[str], list[str], Array, Array]:
    """Stem each pair of language and word once."""
    codes, language_ids = np.unique(languages, return_inverse=True)
    size = len(tokens.words)
    pairs = (language_ids * size).repeat(np.diff(passage_tokens)) + tokens.ids
    counts = np.bincount(pairs, minlength=len(codes) * size)
    names: list[str] = []
    spellings: list[str] = []
    for code, used in zip(codes.tolist(), counts.reshape(len(codes), size), strict=True):
        words = [tokens.words[number] for number in np.flatnonzero(used).tolist()]
        spellings += words
        names += name_terms(words, code)
    present = np.flatnonzero(counts)
    keys = keys_of(names)
    order = np.lexsort((np.fromiter(map(len, spellings), int), -counts[present], keys))
    bounds = run_bounds(keys[order])
    term_ids = np.zeros(len(counts), np.uint16 if len(bounds) < 1 << 16 else np.int32)
    term_ids[present[order]] = row_numbers(bounds)
    chosen = order[bounds[:-1]].tolist()
    return [names[i] for i in chosen], [spellings[i] for i in chosen], keys[chosen], term_ids[pairs]
