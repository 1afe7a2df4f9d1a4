"""Putting the chosen lines in an order that reads naturally."""

from citebrief.brief.conflicts import disagree
from citebrief.brief.lines import Line
from citebrief.brief.selection import Selection


def ordered(selection: Selection) -> list[Line]:
    """The lines not yet shown: part by part, then document by document from the best, each in its own order.

    Neighbours stay together, and so do the sides of a dispute.
    """
    lines, settled = selection.lines, selection.settled
    rank = {doc_id: n for n, doc_id in reversed(list(enumerate(line.first.document.id for line in lines)))}
    waiting = sorted(
        lines[settled:], key=lambda line: (selection.part_of[line], rank[line.first.document.id], line.first.start)
    )
    continuations = {line for line in waiting if any(line.follows(other) for other in waiting)}
    result = lines[:settled]
    run_start = 0
    while waiting:
        following = next((line for line in waiting if result and line.follows(result[-1])), None)
        if following is None:
            free = [line for line in waiting if line not in continuations] or waiting
            disputing = (line for line in free if any(disagree(line, other) for other in result[run_start:]))
            following, run_start = next(disputing, free[0]), len(result)
        waiting.remove(following)
        result.append(following)
    return result[settled:]
