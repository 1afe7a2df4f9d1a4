"""A shard of documents, analysed once into integer streams. The result for a document depends on it alone."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from citebrief.documents import Block, Document
from citebrief.read.structure import has_blocks, infer_blocks
from citebrief.text.characters import Characters, Tokens
from citebrief.text.context import column_names_in, distinct, file_name
from citebrief.text.detection import detect_languages
from citebrief.text.passages import cut_passages
from citebrief.text.ragged import Array, offsets_of, ranges, row_numbers, run_bounds
from citebrief.text.stems import SNOWBALL_VERSION, is_stop_term, keys_of, name_terms
from citebrief.text.tokens import tokenize

# Raise the number with any change to words, stop words, passages or languages: stored text is then analysed again.
ANALYSER = f"6, Snowball {SNOWBALL_VERSION}"
NO_OFFSET = np.iinfo(np.uint16).max
_LONGEST_CONTEXT = 500  # characters, of which the nearest headings are kept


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
    token_labels: Array  # whether each is part of a column's name
    passage_tokens: Array  # offsets into the stream
    context: Array  # the terms of each passage's file name, title, headings and author
    passage_context: Array  # offsets into that
    passage_quoted: Array  # whether it is of an earlier message that a mail repeats
    passage_starts: Array  # characters from the start of the document's text
    passage_languages: Array
    document_passages: Array  # offsets into the passages
    blocks: Sequence[Sequence[Block]]  # of each document, or none for a text of one line that came without any


def analyse(documents: Sequence[Document]) -> Analysis:
    """Find the passages, languages and terms of one or more documents."""
    characters = Characters.of("".join([f"{document.title}\n{document.text}\n" for document in documents]))
    starts = offsets_of([len(document.title) + len(document.text) + 2 for document in documents])
    bodies = starts[:-1] + [len(document.title) + 1 for document in documents]
    tokens = tokenize(characters)
    blocks = [d.blocks if has_blocks(d) else infer_blocks(d.text) if "\n" in d.text else () for d in documents]
    cuts = cut_passages(characters, tokens, starts, bodies, blocks)
    document_passages = cuts.searchsorted(starts)
    passage_tokens = np.append(tokens.starts.searchsorted(cuts.astype(np.int32)), len(tokens.ids))

    def sample(number: int) -> str:
        middle = max(starts[number], (starts[number] + starts[number + 1]) // 2 - 1000)
        return characters.text[middle : min(middle + 2000, starts[number + 1])]

    languages = detect_languages(characters, tokens, passage_tokens, document_passages, sample)
    passage_bodies = bodies[row_numbers(document_passages)]
    cuts = np.maximum(cuts, passage_bodies)
    contexts, quoted = _contexts(documents, blocks, document_passages, cuts - passage_bodies)
    spellings, context_ids, passage_context = _context_words(contexts, len(cuts), tokens.words)
    runs = [(tokens.ids, passage_tokens), (context_ids, passage_context)]
    terms, words, keys, (stream, context) = _number_terms(spellings, languages, runs)
    stop = np.array([is_stop_term(term) for term in terms], bool)
    offsets = tokens.starts - cuts.astype(np.int32).repeat(np.diff(passage_tokens))
    return Analysis(
        terms=terms,
        words=words,
        keys=keys,
        stop=stop,
        stream=stream,
        token_offsets=np.minimum(offsets.view(np.uint32), NO_OFFSET).astype(np.uint16),  # a title's are negative
        token_lengths=tokens.lengths,
        token_labels=_in_column_names(documents, bodies, tokens),
        passage_tokens=passage_tokens,
        context=context,
        passage_context=passage_context,
        passage_quoted=quoted,
        passage_starts=cuts - passage_bodies,
        passage_languages=languages.astype("S2"),
        document_passages=document_passages,
        blocks=blocks,
    )


def _contexts(
    documents: Sequence[Document], blocks: Sequence[Sequence[Block]], document_passages: Array, passage_starts: Array
) -> tuple[dict[int, str], Array]:
    """The context of each passage that has any, less what the passage says itself; and which passages are quoted."""
    contexts, quoted = {}, np.zeros(len(passage_starts), bool)
    bounds, starts = document_passages.tolist(), passage_starts.tolist()
    for number, (document, own) in enumerate(zip(documents, blocks, strict=True)):
        name = file_name(document.id)
        if not (name or own or document.title):
            continue
        for passage in range(bounds[number], bounds[number + 1]):
            names = [document.title, name]
            if own:
                block = own[max(bisect_left(own, starts[passage] + 1, key=lambda block: block.start) - 1, 0)]
                quoted[passage] = block.kind == "quote"
                names += [*block.headings, "" if block.kind == "turn" else block.author or ""]
            is_titled = passage == bounds[number] and bool(document.title)
            contexts[passage] = " ".join(distinct(names)[is_titled:])[-_LONGEST_CONTEXT:]
    return contexts, quoted


def _context_words(contexts: dict[int, str], passages: int, words: list[str]) -> tuple[list[str], Array, Array]:
    """The words with those of the contexts added, each context's words by number, and the offsets between passages."""
    texts = {text: number for number, text in enumerate(dict.fromkeys(["", *contexts.values()]))}
    if len(texts) == 1:
        return words, np.zeros(0, np.int32), np.zeros(passages + 1, np.int64)
    tokens = tokenize(Characters.of("\n".join(texts)))
    numbers = {word: number for number, word in enumerate(words)}
    ids = np.array([numbers.setdefault(word, len(numbers)) for word in tokens.words], np.int32)[tokens.ids]
    bounds = tokens.starts.searchsorted(offsets_of([len(text) + 1 for text in texts]))
    chosen = np.zeros(passages, int)
    chosen[list(contexts)] = [texts[text] for text in contexts.values()]
    lengths = np.diff(bounds)[chosen]
    return list(numbers), ids[ranges(bounds[chosen], lengths)], offsets_of(lengths)


def _in_column_names(documents: Sequence[Document], bodies: Array, tokens: Tokens) -> Array:
    structured = ((int(bodies[number]), document) for number, document in enumerate(documents) if document.blocks)
    edges = [body + edge for body, document in structured for span in column_names_in(document) for edge in span]
    labels = np.zeros(len(tokens.ids), bool)
    firsts, lasts = tokens.starts.searchsorted(np.array(edges, np.int32)).reshape(-1, 2).T
    labels[ranges(firsts, lasts - firsts)] = True
    return labels


def _number_terms(
    words: list[str], languages: Array, runs: Sequence[tuple[Array, Array]]
) -> tuple[list[str], list[str], Array, list[Array]]:
    """Stem each pair of language and word once. A run is the numbers of words, and the offsets between passages."""
    codes, language_ids = np.unique(languages, return_inverse=True)
    size = len(words)
    pairs = [(language_ids * size).repeat(np.diff(offsets)) + ids for ids, offsets in runs]
    counts = np.sum([np.bincount(part, minlength=len(codes) * size) for part in pairs], axis=0)
    names: list[str] = []
    spellings: list[str] = []
    for code, used in zip(codes.tolist(), counts.reshape(len(codes), size), strict=True):
        own = [words[number] for number in np.flatnonzero(used).tolist()]
        spellings += own
        names += name_terms(own, code)
    present = np.flatnonzero(counts)
    keys = keys_of(names)
    order = np.lexsort((np.fromiter(map(len, spellings), int), -counts[present], keys))
    bounds = run_bounds(keys[order])
    term_ids = np.zeros(len(counts), np.uint16 if len(bounds) < 1 << 16 else np.int32)
    term_ids[present[order]] = row_numbers(bounds)
    chosen = order[bounds[:-1]].tolist()
    return [names[i] for i in chosen], [spellings[i] for i in chosen], keys[chosen], [term_ids[part] for part in pairs]
