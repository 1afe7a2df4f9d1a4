"""The parts of a sentence that can go without changing what the rest claims."""

import re
from collections.abc import Set

from citebrief.text import terms
from citebrief.text.sentences import Span

# Whatever holds one of these limits, denies, doubts, attributes or quantifies the claim, and has to stay.
GUARDED = re.compile(
    r"""\d | n['’]t\b | ["“”%$€£<>±]
    | \b(?:no|not|never|none|nor|neither|cannot|without|except|unless|only|but|however|yet|although|though|despite
        |if|until|provided|assuming|allegedly|reportedly|supposedly|apparently|possibly|probably|perhaps|unconfirmed
        |unproven|disputed|false|falsely|wrong|wrongly|denie[sd]|retracted|withdrawn|according|sa(?:ys?|id)|claim(?:s|ed)?
        |estimated|approximately|rarely|former|formerly|respectively|two|three|four|five|half|million|billion)\b""",
    re.IGNORECASE | re.VERBOSE,
)
ADDS_DETAIL = (
    r"(?:which|who|whose|in which|where|also (?:called|known as|referred to as)|(?:sometimes|often|commonly) called"
    r"|known as|such as|including|like)"
)
# A comma that closes an aside is followed by the sentence's own verb.
MAIN_VERB = r"(?:is|are|was|were|has|have|had|can|could|may|might|must|should|will|would|[a-z]{3,}ed|occurs?|affects?|causes|refers)"
ASIDE = re.compile(
    rf"""
      \ \([^()]*\)(?=[ ,.;:]|$)
    | ,\ (?:{ADDS_DETAIL}|an?|the)\ (?:[^,;:()]+,\ ){{0,4}}?[^,;:()]+,(?=\ {MAIN_VERB}\ )
    | \ ?(?:—|\ --\ |\ –\ )[^—–;:]+?(?:—|\ --|\ –)(?=\ ?{MAIN_VERB}\ )
    | ,\ (?:for\ (?:example|instance)|in\ fact|of\ course|in\ turn|therefore|too|then|indeed),
    """,
    re.VERBOSE,
)
FILLER = re.compile(
    r"(?<!not)(?<!n't)(?<!but)(?<!,)(?<! the)(?<! a)(?<! an) (?:also(?! (?:called|known|referred))|actually|really|basically"
    r"|clearly|simply|obviously|certainly|definitely|indeed|in turn|in fact|of course|suddenly|in order(?= to))(?= [a-z])"
)
TAIL = re.compile(
    rf",? \(|; |, (?:{ADDS_DETAIL}|especially|particularly|as well as|[a-z]+ing (?:the|an?|it|them|to|in|his|her))\b"
    r"|, and (?:the|an?|it|its|they|their|there|he|she|his|her|this|these|we|you|then|many|most|some|is|are|was|has|can|may)\b"
)
SUBORDINATE = re.compile(r"\b(?:both|either|between|neither)\b|:", re.IGNORECASE)
LEAST_KEPT = 7  # words


class Cuts:
    """Where one sentence may be shortened. `needed` holds the terms that the brief must not lose."""

    def __init__(self, text: str, needed: Set[str]) -> None:
        self.text, self.needed = text, needed
        spans = [found.span() for found in ASIDE.finditer(text) if self.is_aside(*found.span())]
        fillers = [found.span() for found in FILLER.finditer(text)]
        self.asides = sorted(spans + [(a, b) for a, b in fillers if not any(x < b and a < y for x, y in spans)])
        self.endings = [found.start() for found in TAIL.finditer(text) if self.is_ending(found.start())]

    def __bool__(self) -> bool:
        return bool(self.asides or self.endings)

    def keep_whole(self, length: int) -> None:
        """Allow no cut in the first `length` characters, or just after them."""
        self.asides = [span for span in self.asides if span[0] > length]
        self.endings = [start for start in self.endings if start > length]

    def is_aside(self, start: int, end: int) -> bool:
        return self.is_spare((start, end)) and not re.fullmatch(r" \(\W*(?:\w|[ivx]+)?\W*\)", self.text[start:end])

    def is_ending(self, start: int) -> bool:
        kept = self.text[:start]
        if self.text[start : start + 2] == " (" and not re.fullmatch(r" \([^()]*\)\W?", self.text[start:]):
            return False
        is_open = kept.count("(") > kept.count(")") or kept.count('"') % 2 or SUBORDINATE.search(kept)
        # A main clause may still be to come, or the cut may fall inside a list.
        needs_more = re.match(r"(?:If|When|Although|Though|While|Because|Since|As|After|Once)\b[^,]*$", kept)
        in_a_list = self.text.startswith(", and", start) and "," in kept[-45:]
        in_an_aside = any(a <= start < b < len(self.text) - 1 for a, b in map(re.Match.span, ASIDE.finditer(self.text)))
        is_blocked = is_open or needs_more or in_a_list or in_an_aside
        return not is_blocked and len(kept.split()) >= LEAST_KEPT and self.is_spare((start, len(self.text)))

    def is_spare(self, span: Span) -> bool:
        cut, rest = self.text[slice(*span)], f"{self.text[: span[0]]} {self.text[span[1] :]}"
        lost, kept = terms([cut, rest])
        return not GUARDED.search(cut) and not self.needed & (set(lost) - set(kept))
