"""Checking a written sentence against what its sources say.

A word that is added, changed or moved could be a new name, number or subject, so none may be. A word that is dropped
could be a negation, a hedge or an attribution, so only asides and spare endings may be.
"""

import re
from itertools import pairwise

from citebrief.brief.asides import Cuts

WORD = re.compile(r"\w+(?:[.,'/:-]\w+)*|[^\w\s.,;:!'\"()—–-]|-(?=\d)")


def verified(written: str, cuts: Cuts) -> str | None:
    """The sentence in the source's own spelling, or None if the source does not bear it out.

    One that is right as far as it goes, but stops where it may not, gets its ending back.
    """
    source, unmatched = cuts.text, [word.lower() for word in WORD.findall(written)]
    edges = [0, *(edge for span in cuts.asides for edge in span), len(source)]
    kept = ""
    for n, (start, end) in enumerate(pairwise(edges)):
        words = list(WORD.finditer(source, start, end))
        expected = [word[0].lower() for word in words]
        if unmatched[: len(words)] == expected:
            kept += source[start:end]
            unmatched = unmatched[len(words) :]
        elif n % 2:  # an aside, left out
            kept += " " * source[end : end + 1].isalnum()
        elif unmatched == expected[: len(unmatched)] and (kept or unmatched):
            stop = words[len(unmatched) - 1].end() if unmatched else start
            ending = next((place for place in cuts.endings if stop <= place <= end), None)
            return kept + (source[start:] if ending is None else f"{source[start:ending]}.")
        else:
            return None
    return None if unmatched else kept
