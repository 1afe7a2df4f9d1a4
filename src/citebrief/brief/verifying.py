"""Checking a written sentence against what its sources say.

A word that is added, changed or moved could be a new name, number or subject, so none may be. A word that is dropped
could be a negation, a hedge or an attribution, so only asides and spare endings may be.
"""

import re
from itertools import accumulate

from citebrief.brief.asides import Cuts

WORD = re.compile(r"\w+(?:[.,'/:-]\w+)*|[^\w\s.,;:!'\"()—–-]|-(?=\d)")


def verified(written: str, cuts: Cuts) -> str | None:
    """The sentence in the source's own spelling, or None if the source does not bear it out.

    One that is right as far as it goes, but stops where it may not, gets its ending back.
    """
    source, wanted = cuts.text, [word.lower() for word in WORD.findall(written)]
    edges = [0, *(edge for span in cuts.asides for edge in span), len(source)]
    pieces = [source[start:end] for start, end in zip(edges, edges[1:], strict=False)]
    kept, position = [], 0
    for n, (piece, offset) in enumerate(zip(pieces, accumulate(map(len, pieces), initial=0), strict=False)):
        words = list(WORD.finditer(piece))
        expected = [word[0].lower() for word in words]
        given = wanted[position : position + len(words)]
        if given == expected:
            kept.append(piece)
            position += len(words)
        elif n % 2:  # an aside, left out
            kept.append(" " * piece.endswith("—") * (not source.startswith(" ", offset + len(piece))))
        elif (given and given == expected[: len(given)]) or (position and not given):
            stop = offset + (words[len(given) - 1].end() if given else 0)
            ending = next((end for end in cuts.endings if stop <= end <= offset + len(piece)), None)
            rest = source[offset:] if ending is None else source[offset:ending] + "."
            return "".join(kept) + rest
        else:
            return None
    return "".join(kept) if position == len(wanted) else None
