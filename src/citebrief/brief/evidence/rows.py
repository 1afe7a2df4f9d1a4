"""A question that picks the rows of a table by their values."""

import re
from collections.abc import Iterator
from functools import reduce

import numpy as np

from citebrief.brief.evidence.amounts import cells_of, comparison, is_in_tier
from citebrief.brief.evidence.names import terms_of_word
from citebrief.brief.evidence.retrieval import Library
from citebrief.brief.evidence.scope import Reach
from citebrief.brief.evidence.sentences import SourceSentence
from citebrief.brief.evidence.wholes import table_of
from citebrief.brief.question import Question
from citebrief.read.tables.model import is_amount
from citebrief.text import terms
from citebrief.text.words import find_words

MOST_ROWS = 2000  # that are read of a sheet
_NEGATED = re.compile(r"(?:\bnot|n['’]t)(?: yet| been)* (\w+)", re.IGNORECASE)


def picked_rows(best: SourceSentence, question: Question, library: Library, reach: Reach) -> list[SourceSentence]:
    """Every row that has the values which the question gives and the best row has."""
    cells, asked = cells_of(best), set(question.terms)
    stems = dict(zip(cells, map(set, terms(list(cells.values()))), strict=True))
    negated = set(terms([" ".join(_NEGATED.findall(question.text))])[0])
    compared = comparison(cells, question)
    given = {
        name: own for name, own in stems.items() if own and own <= asked and not (compared and is_amount(cells[name]))
    }
    # "Acme" picks the rows of "Acme Logistics Ltd".
    named = set(terms([" ".join(word for name in reach.names for word in name.words)])[0])
    given |= {name: own & named for name, own in stems.items() if own & named and name not in given}
    if not (given or compared) or not best.block.columns or is_in_tier(cells, question):
        return [best]

    def meets(row: SourceSentence) -> bool:
        values = cells_of(row)
        for name, wanted in given.items():
            own = set(terms([values.get(name, "")])[0])
            if (wanted == own or (wanted <= own and wanted <= named)) == bool(wanted & negated):
                return False
        return not compared or compared(values)

    needed = [cells[name] for name, wanted in given.items() if wanted == stems[name] and not wanted & negated]
    return [row for row in _table(best, needed, library, reach) if meets(row)] or [best]


def _table(row: SourceSentence, values: list[str], library: Library, reach: Reach) -> Iterator[SourceSentence]:
    """The rows of its table. Those of a sheet are documents, of which only the ones that have the values are read."""
    if "#" not in row.document.id or row.number or len(table_of(row)) > 1:
        yield from table_of(row)
        return
    searcher, snapshot = library.searcher, library.searcher.snapshot
    numbers = [snapshot.documents_of_source(snapshot.number_of(row.document.id))]
    known = (terms_of_word(word.text, searcher) for value in values for word in find_words(value))
    numbers += [holders for own in known if len(holders := searcher.document_bm25.holders(own))]
    chosen = reduce(np.intersect1d, numbers)
    for number in chosen[reach.documents[chosen]][:MOST_ROWS].tolist():
        for first in library.open(snapshot.doc_id(number)).sentences(0, row.indexed_as)[:1]:
            if (first.block.headings, first.block.kind) == (row.block.headings, "row") and set(
                first.block.columns
            ) & set(row.block.columns):
                yield first
