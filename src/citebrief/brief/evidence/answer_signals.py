"""What the reranker misses in a sentence: it likes one that says the question again, and answers nothing."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from citebrief.brief.evidence.amounts import is_picked_by_amount
from citebrief.brief.evidence.contradictions import figures_in
from citebrief.brief.evidence.sentences import SourceSentence
from citebrief.brief.question import Question
from citebrief.read.tables.model import row_cells
from citebrief.text import terms

_GIVES_REASON = re.compile(
    r"(?i)\b(?:because|due to|since|reasons?|owing to|caused by|so that|in order to|result of)\b"
)


def answer_signals(sentences: Sequence[SourceSentence], question: Question) -> list[dict[str, float]]:
    """Each from 0 to 1."""
    asked = set(question.terms)
    held = [asked.intersection(sentence.terms) for sentence in sentences]
    counts = Counter(term for own in held for term in own)
    # Among sentences on one subject, the word of the question that few of them have is the one that tells them apart.
    rarity = {term: math.log(1 + len(sentences) / count) for term, count in counts.items()}
    return [
        {"telling words": sum(map(rarity.__getitem__, own)) / (sum(rarity.values()) or 1), **_form(sentence, question)}
        for sentence, own in zip(sentences, held, strict=True)
    ]


def _form(sentence: SourceSentence, question: Question) -> dict[str, float]:
    text, after = sentence.text, sentence.following
    figures = figures_in(text) - figures_in(question.text)
    leads = bool(after and after.number != sentence.number and text.endswith((":", "：")))
    says_nothing = len(set(sentence.terms).difference(question.terms)) < 2 and not (figures or leads)
    return {
        "figure": question.wants_figure and bool(figures),
        "reason": question.wants_reason and gives_reason(text),
        "echo": text.endswith(("?", "？")) or (says_nothing and sentence.is_prose),
        "row label": row_label(sentence, question),
        "row value": is_picked_by_amount(sentence, question),
        "leads steps": leads and question.wants_steps,
        "leads list": bool(leads and after and after.block.kind in ("item", "row") and question.wants_list),
    }


def gives_reason(text: str) -> bool:
    return bool(_GIVES_REASON.search(text))


def row_label(sentence: SourceSentence, question: Question) -> float:
    """How much of a row's first cell the question has."""
    cells = row_cells(sentence.text, sentence.block.columns) if sentence.block.kind == "row" else ()
    label = next((sentence.text[start:end] for _, start, end in cells), "")
    return share_asked(label, question)


def share_asked(label: str, question: Question) -> float:
    """How much of a label the question has, its numbers aside."""
    own = {term for term in terms([label])[0] if term[0].isalpha()}
    return len(own.intersection(question.terms)) / (len(own) or 1)
