"""An amount in a question, against those in a row: "over 10,000", or a claim of 3,000 in a table of limits."""

import operator
import re
from collections.abc import Callable

from citebrief.brief.evidence.sentences import SourceSentence
from citebrief.brief.question import Question
from citebrief.read.tables.model import is_amount, row_cells
from citebrief.text import terms

_NUMBER = r"\d[\d,]*(?:\.\d+)?"
_COMPARISON = re.compile(
    rf"\b(over|above|more than|greater than|under|below|less than|at least|at most|up to) \W?({_NUMBER})", re.I
)
_TESTS = dict.fromkeys(("over", "above", "more than", "greater than"), operator.gt) | {
    "at least": operator.ge,
    "at most": operator.le,
    "up to": operator.le,
}
_RANGE = re.compile(rf"\W?({_NUMBER}) ?(?:to|-|–) ?\W?({_NUMBER})(?: \w+)?")
Cells = dict[str, str]


def is_picked_by_amount(sentence: SourceSentence, question: Question) -> bool:
    if sentence.block.kind != "row":
        return False
    cells = cells_of(sentence)
    compared = comparison(cells, question)
    return bool(compared and compared(cells)) or is_in_tier(cells, question)


def is_in_tier(cells: Cells, question: Question) -> bool:
    """Whether the row's first cell, such as "501 to 5,000" or "Over 5,000", takes in the question's one amount."""
    amounts, tier = re.findall(_NUMBER, question.text), next(iter(cells.values()), "")
    if len(amounts) != 1 or _COMPARISON.search(question.text):
        return False
    if bounds := _RANGE.fullmatch(tier):
        return _value(bounds[1]) <= _value(amounts[0]) <= _value(bounds[2])
    found = _COMPARISON.match(tier)
    return bool(found and _TESTS.get(found[1].lower(), operator.lt)(_value(amounts[0]), _value(found[2])))


def cells_of(row: SourceSentence) -> Cells:
    return {name: row.text[start:end] for name, start, end in row_cells(row.text, row.block.columns)}


def comparison(cells: Cells, question: Question) -> Callable[[Cells], bool] | None:
    """The test for "over 10,000", of the column of amounts that the question names, or of the only one."""
    found = _COMPARISON.search(question.text)
    amounts = [name for name, value in cells.items() if is_amount(value)]
    named = [name for name in amounts if set(terms([name])[0]) & set(question.terms)] or amounts
    if not found or len(named) != 1 or any(found[0].casefold() in value.casefold() for value in cells.values()):
        return None
    test, bound = _TESTS.get(found[1].lower(), operator.lt), _value(found[2])

    def passes(values: Cells) -> bool:
        number = re.search(rf"([-−(]?)\W?({_NUMBER})", values.get(named[0], ""))
        return bool(number and test(_value(number[2]) * (-1 if number[1] else 1), bound))

    return passes


def _value(number: str) -> float:
    return float(number.replace(",", ""))
