"""The neural stage: a cross-encoder reads the query with each of the best documents."""

import numpy as np

from citebrief.progress import Progress
from citebrief.search.pool import Pool
from citebrief.store.snapshot import Snapshot
from citebrief.text.ragged import Array

DEPTH = 30
_NEURAL_SHARE = 0.5


def reranked(snapshot: Snapshot, query: str, pool: Pool, progress: Progress) -> Array:
    """The two stages' standard scores, fused. The model knows English alone, so other text keeps its standing."""
    from citebrief.neural.reranker import load_reranker

    lexical = _standard(pool.scores)
    neural = lexical.copy()
    english = np.flatnonzero(snapshot.passage_languages[pool.passages] == b"en")
    if len(english) > 1:
        pairs = zip(pool.documents[english].tolist(), pool.passages[english].tolist(), strict=True)
        logits = load_reranker(progress).score(query, [excerpt(snapshot, *pair) for pair in pairs])
        neural[english] = lexical[english].mean() + lexical[english].std().clip(1e-3) * _standard(logits)
    fused = lexical + _NEURAL_SHARE * (neural - lexical)
    scores: Array = 1 / (1 + np.exp(-fused))
    return scores


def excerpt(snapshot: Snapshot, document: int, passage: int) -> str:
    """The title, the best passage, and the one after it, or else the one before."""
    home, document = snapshot.locate(document)
    segment = snapshot.segments[home]
    first, last = segment["document_passages"][document : document + 2].tolist()
    start = max(first, min(passage - snapshot.first_passages[home], last - 2))
    text = "".join(map(segment.passage_text, range(start, min(start + 2, last))))
    return f"{segment.strings('titles')[document][:200]} {text}"


def _standard(scores: Array) -> Array:
    standard: Array = (scores - scores.mean()) / max(scores.std(), 1e-9)
    return standard
