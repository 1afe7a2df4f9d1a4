"""The parts of a sentence that can go without changing what the rest claims."""

import re
from collections.abc import Set

from citebrief.brief.conflicts import NEGATION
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
AUXILIARY = "is|are|was|were|has|have|had|can|could|may|might|must|should|will|would"
MAIN_VERB = rf"(?:{AUXILIARY}|[a-z]{{3,}}ed|occurs?|affects?|causes|refers)"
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
    r"(?<!\bbut)(?<![,;:])(?<!\ba)(?<!\ban)(?<!\bmore)(?<!\bmost)(?<!\band)(?<!\bor)(?<!\bso)(?<!\bas)(?<!\btoo)(?<!ly)"
    r" (?:also(?! (?:called|known|referred|an?|the)\b)|actually|really|basically|obviously|certainly|definitely|indeed"
    r"|in turn|in fact|of course|in order(?= to)|suddenly|abruptly|hastily|eagerly|idly|grimly|wearily|thoughtfully"
    r"|desperately|nervously|impatiently|utterly|truly|therefore|thus|(?:that|which) (?:is|are)(?= (?:\w+ly )?\w{3,}ed (?:by|to|for|in|with) ))"
    r"(?= (?!and\b|or\b|but\b)[a-z])"
)
TAIL = re.compile(
    rf"; |, (?:{ADDS_DETAIL}|as well as|[a-z]+ing (?:the|an?|it|them|to|in|his|her))\b"
    r"|, and (?:the|an?|it|its|they|their|there|he|she|his|her|this|these|we|you|then|many|most|some|is|are|was|has|can|may)\b"
)
PROMISES_MORE = re.compile(r"\b(?:both|either|between|neither|not only|includ(?:e|es|ing)|such as)\b|:", re.IGNORECASE)
LEAST_KEPT = 7  # words


class Cuts:
    """Where one sentence may be shortened.

    `needed` holds the terms and acronyms that the brief must not lose. The first `settled` characters stay whole.
    """

    def __init__(self, text: str, needed: Set[str], settled: int = 0) -> None:
        self.text, self.needed = text, needed
        spans = [found.span() for found in ASIDE.finditer(text, settled) if self.is_aside(*found.span())]
        fillers = [found.span() for found in FILLER.finditer(text, settled) if self.is_filler(*found.span())]
        self.asides = sorted(spans + [(a, b) for a, b in fillers if not any(x < b and a < y for x, y in spans)])
        self.endings = [found.start() for found in TAIL.finditer(text, settled) if self.is_ending(found.start())]

    def __bool__(self) -> bool:
        return bool(self.asides or self.endings)

    def is_aside(self, start: int, end: int) -> bool:
        aside = self.text[start:end]
        if aside.startswith(" ("):
            # "(b)" numbers an item, "immunoglobulin (Ig) E" is one name, and "or (EIA)" is no aside at all.
            is_woven_in = re.search(r"\b(?:or|and|a|an|the|of|to|in)$", self.text[:start]) or re.match(
                r" [A-Z]", self.text[end:]
            )
            if is_woven_in or re.fullmatch(r" \(\W*(?:\w|[ivx]+)?\W*\)", aside):
                return False
        elif not re.search(rf"\b(?:{AUXILIARY})\b", self.text[end : end + 9]) and len(aside.split()) > 3:
            # The word that follows may be a participle in a list, unless the aside comes straight after the subject.
            if re.search(rf"\b{MAIN_VERB}\b|,", self.text[:start]):
                return False
        return self.is_spare((start, end))

    def is_filler(self, start: int, end: int) -> bool:
        """ "Not very safe" is not "not safe", and words inside quotation marks are someone's own."""
        before = self.text[:start]
        return not NEGATION.search(before) and before.count('"') % 2 == 0 and self.is_spare((start, end))

    def is_ending(self, start: int) -> bool:
        kept = self.text[:start]

        is_open = kept.count("(") > kept.count(")") or kept.count('"') % 2 or PROMISES_MORE.search(kept)
        # A main clause may still be to come, or the cut may fall inside a list.
        needs_more = re.match(r"(?:If|When|Although|Though|While|Because|Since|As|After|Once)\b[^,]*$", kept)
        in_a_list = self.text.startswith(", and", start) and "," in kept[-45:]
        in_an_aside = any(a <= start < b < len(self.text) - 1 for a, b in map(re.Match.span, ASIDE.finditer(self.text)))
        is_blocked = is_open or needs_more or in_a_list or in_an_aside
        return not is_blocked and len(kept.split()) >= LEAST_KEPT and self.is_spare((start, len(self.text)))

    def is_spare(self, span: Span) -> bool:
        cut, rest = self.text[slice(*span)], f"{self.text[: span[0]]} {self.text[span[1] :]}"
        lost, kept = terms([cut, rest])
        defined = set(re.findall(r"\(\s*([A-Z]{2,})s?\s*\)", cut))
        return not GUARDED.search(cut) and not self.needed & (set(lost) - set(kept) | defined)
