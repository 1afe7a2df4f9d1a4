"""What the reranker misses in a sentence: it likes one that says the question again, and answers nothing."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from citebrief.brief.evidence.contradictions import figures_in
from citebrief.brief.evidence.sentences import SourceSentence, word_count
from citebrief.brief.question import Question
from citebrief.read.tables.model import row_cells
from citebrief.read.wrapping import ends_sentence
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
    text, block, asked = sentence.text, sentence.block, set(question.terms)
    figures = figures_in(text) - figures_in(question.text)
    before, after = sentence.previous, sentence.following
    heading = _share_asked(block.headings[-1], asked) if block.headings else 0
    opens = not before or before.block.kind == "heading"
    leads = bool(after and after.number != sentence.number and text.endswith((":", "：")))
    says_nothing = len(set(sentence.terms) - asked) < 2 and sentence.is_prose and not figures and not leads
    return {
        "figure": question.wants_figure and bool(figures),
        "reason": question.wants_reason and bool(_GIVES_REASON.search(text)),
        "fragment": block.kind in ("paragraph", "note")
        and not ends_sentence(text)
        and word_count(text) < 8
        and not leads,
        "echo": text.endswith(("?", "？")) or says_nothing,
        "dangling": sentence.antecedent is not None,
        "opens block": not sentence.position,
        "opens section": opens,
        "heading": heading,
        "opens heading": heading * opens,
        "row label": _row_label(sentence, asked),
        "row": block.kind == "row",
        "leads": leads,
        "leads steps": leads and question.wants_steps,
        "length": min(word_count(text), 60) / 60,
    }


def _row_label(sentence: SourceSentence, asked: set[str]) -> float:
    """How much of its first cell the question has."""
    if sentence.block.kind != "row":
        return 0
    labels = (sentence.text[start:end] for _, start, end in row_cells(sentence.text, sentence.block.columns))
    return _share_asked(next(labels, ""), asked)


def _share_asked(text: str, asked: set[str]) -> float:
    own = {term for term in terms([text])[0] if term[0].isalpha()}
    return len(own & asked) / (len(own) or 1)
