"""The neural stage: the reranker reads the query with each of the best documents."""

import numpy as np

from citebrief.progress import Progress
from citebrief.search.rescoring import Shortlist
from citebrief.store.snapshot import Snapshot
from citebrief.text.ragged import Array

DEPTH = 20
_TITLE_LENGTH = 200
_LOGIT_WEIGHT = 0.05


def reranked(snapshot: Snapshot, query: str, shortlist: Shortlist, progress: Progress) -> Array:
    """The shortlist's scores, raised or lowered by the model. It knows English alone, so other text keeps its score."""
    from citebrief.neural.reranker import load_reranker

    scores = shortlist.scores.copy()
    english = np.flatnonzero(snapshot.passage_languages[shortlist.passages] == b"en")
    if len(english) > 1:
        logits = load_reranker(progress).score(query, _excerpts(snapshot, shortlist[english]))
        scores[english] += _LOGIT_WEIGHT * (logits - logits.mean())
    positive: Array = np.exp(scores - scores.max())
    return positive


def _excerpts(snapshot: Snapshot, shortlist: Shortlist) -> list[str]:
    """What the model reads of each document: its title, and the text around its best passage."""
    texts = []
    for document, first, last in zip(shortlist.documents.tolist(), *shortlist.excerpts(snapshot), strict=True):
        home, local = snapshot.locate(document)
        segment, origin = snapshot.segments[home], snapshot.first_passages[home]
        text = "".join(map(segment.passage_text, range(first - origin, last - origin)))
        texts.append(f"{segment.strings('titles')[local][:_TITLE_LENGTH]} {text}")
    return texts
