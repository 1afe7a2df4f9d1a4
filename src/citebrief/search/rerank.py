"""The neural stage: a cross-encoder reads the query with each of the best documents."""

import numpy as np

from citebrief.progress import Progress
from citebrief.search.pool import Pool
from citebrief.store.snapshot import Snapshot
from citebrief.text.ragged import Array

DEPTH = 30
_TITLE_LENGTH = 200
_NEURAL_SHARE = 0.5


def reranked(snapshot: Snapshot, query: str, pool: Pool, progress: Progress) -> Array:
    """The two stages' standard scores, fused. The model knows English alone, so other text keeps its standing."""
    from citebrief.neural.reranker import load_reranker

    lexical = _standard(pool.scores)
    neural = lexical.copy()
    english = np.flatnonzero(snapshot.passage_languages[pool.passages] == b"en")
    if len(english) > 1:
        logits = load_reranker(progress).score(query, excerpts(snapshot, pool[english]))
        neural[english] = lexical[english].mean() + lexical[english].std().clip(1e-3) * _standard(logits)
    fused = lexical + _NEURAL_SHARE * (neural - lexical)
    scores: Array = 1 / (1 + np.exp(-fused))
    return scores


def excerpts(snapshot: Snapshot, pool: Pool) -> list[str]:
    """What the model reads of each document: its title, and the text around its best passage."""
    texts = []
    for document, first, last in zip(pool.documents.tolist(), *pool.excerpts(snapshot), strict=True):
        home, local = snapshot.locate(document)
        segment, origin = snapshot.segments[home], snapshot.first_passages[home]
        text = "".join(map(segment.passage_text, range(first - origin, last - origin)))
        texts.append(f"{segment.strings('titles')[local][:_TITLE_LENGTH]} {text}")
    return texts


def _standard(scores: Array) -> Array:
    standard: Array = (scores - scores.mean()) / max(scores.std(), 1e-9)
    return standard
