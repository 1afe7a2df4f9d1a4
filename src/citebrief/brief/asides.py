"""The parts of a sentence that can go without changing what the rest claims."""

import re
from collections.abc import Set
from dataclasses import dataclass

from citebrief.brief.conflicts import NEGATION
from citebrief.text import terms

# Whatever holds one of these limits, denies, doubts, attributes or quantifies the claim, and has to stay.
GUARDED = re.compile(
    r"""\d | n['’]t\b | ["“”%$€£<>±?]
    | \b(?:no|not|never|none|nor|neither|cannot|without|except\w*|exclud\w+|unless|only|but|however|yet|although|though
        |despite|if|when|until|provided|assuming|subject\ to|pending|allegedly|reportedly|supposedly|apparently|possibly
        |probably|perhaps|unconfirmed|unverified|unproven|disputed|false|falsely|wrong|wrongly|denie[sd]|retracted
        |withdrawn|according|sa(?:ys?|id)|claim(?:s|ed)?|estimated|approximately|rarely|former|formerly|respectively
        |two|three|four|five|half|million|billion|thousands?|millions|per|daily|weekly|monthly|annually|net|gross
        |mg|kg|ml|km|cm|mm|usd|eur|gbp)\b""",
    re.IGNORECASE | re.VERBOSE,
)
ADDS_DETAIL = (
    r"(?:which|who|whose|in\ which|where|also\ (?:called|known\ as|referred\ to\ as)"
    r"|(?:sometimes|often|commonly)\ called|known\ as|such\ as|including|like)"
)
AUXILIARY = "is|are|was|were|has|have|had|can|could|may|might|must|should|will|would"
MAIN_VERB = rf"(?:{AUXILIARY}|[a-z]{{3,}}ed|occurs?|affects?|causes|refers)"
# A comma or a dash that closes an aside is followed by the sentence's own verb.
INTERRUPTION = re.compile(
    rf"(?:,\ (?:{ADDS_DETAIL}|an?|the)\ (?:[^,;:]+,\ ){{0,4}}?[^,;:]+,|\ ?(?:—|\ --\ |\ –\ )[^—–;:]+?(?:—|\ --|\ –))"
    rf"(?=\ ?{MAIN_VERB}\ )"
)
PARENTHESIS = re.compile(r" \([^()]*\)(?=[ ,.;:]|$)")
POINTS_ELSEWHERE = re.compile(
    r" \((?:[Ss]ee [^()]+|(?:[A-Z][\w-]+(?: et al\.,?|,| (?:&|and) [A-Z][\w-]+,?) (?:19|20)\d\d[a-z]?(?:; )?)+)\)"
)
SIGNPOST = re.compile(r", (?:for (?:example|instance)|however|in fact|of course|in turn|too|then|indeed),")
FILLER = re.compile(
    r"""(?<![,;:])(?<!\ba)(?<!\ban)(?<!\bbut)(?<!\band)(?<!\bor)(?<!\bso)(?<!\bas)(?<!\bmore)(?<!\bmost)(?<!\btoo)(?<!ly)
    \ (?: also(?!\ (?:called|known|referred|an?|the)\b) | in\ order(?=\ to) | in\ turn | in\ fact | of\ course
        | actually|really|basically|obviously|certainly|definitely|indeed|truly|utterly
        | hastily|eagerly|idly|grimly|wearily|thoughtfully|desperately|nervously|impatiently
        | (?:that|which)\ (?:is|are)(?=\ (?:\w+ly\ )?\w{3,}ed\ (?:by|to|for|in|with)\ ) )
    (?=\ (?!and\b|or\b|but\b)[a-z])""",
    re.VERBOSE,
)
TAIL = re.compile(
    rf"; |, (?:{ADDS_DETAIL}|as well as|[a-z]+ing (?:the|an?|it|them|to|in|his|her))\b|, and (?:the|an?|it|its|they"
    r"|their|there|he|she|his|her|this|these|we|you|then|many|most|some|is|are|was|has|can|may)\b"
)
PROMISES_MORE = re.compile(r"\b(?:both|either|between|neither|not only|includ(?:e|es|ing)|such as)\b|:", re.IGNORECASE)
AWAITS_A_MAIN_CLAUSE = re.compile(r"(?:If|When|Although|Though|While|Because|Since|As|After|Once)\b[^,]*$")
LEAST_KEPT = 7  # words


@dataclass(frozen=True)
class Needs:
    """What a brief must not lose."""

    terms: Set[str] = frozenset()  # of the question, and the acronyms in use
    examples: bool = False  # they are the answer to "what" and "which"


class Cuts:
    """Where one sentence may be shortened. The first `settled` characters stay whole."""

    def __init__(self, text: str, needed: Needs, settled: int = 0) -> None:
        self.text, self.needed = text, needed
        kinds = [
            (INTERRUPTION, self.is_spare_interruption),
            (PARENTHESIS, self.is_spare_parenthesis),
            (SIGNPOST, lambda start, end: True),
            (FILLER, self.is_spare_filler),
        ]
        self.asides: list[tuple[int, int]] = []
        for pattern, is_spare in kinds:
            for start, end in map(re.Match.span, pattern.finditer(text, settled)):
                is_quoted = text.count('"', 0, start) % 2  # words in quotation marks are someone's own
                if not is_quoted and is_spare(start, end) and not any(a < end and start < b for a, b in self.asides):
                    self.asides.append((start, end))
        self.asides.sort()
        self.endings = [found.start() for found in TAIL.finditer(text, settled) if self.is_ending(found.start())]

    def __bool__(self) -> bool:
        return bool(self.asides or self.endings)

    def is_spare_interruption(self, start: int, end: int) -> bool:
        """Straight after the subject. Later on, what looks like the verb may be a participle in a list."""
        is_balanced = self.text.count("(", start, end) == self.text.count(")", start, end)
        return is_balanced and not re.search(rf"\b{MAIN_VERB}\b|[,(]", self.text[:start]) and self.is_spare(start, end)

    def is_spare_parenthesis(self, start: int, end: int) -> bool:
        """Not the "(b)" of an item, the middle of "immunoglobulin (Ig) E", or what tells two things apart."""
        before, aside, after = self.text[:start], self.text[start:end], self.text[end:]
        if POINTS_ELSEWHERE.fullmatch(aside):
            return True
        is_woven_in = re.search(r"\b(?:or|and|an?|the|of|to|in)$", before) or re.match(r" [A-Z]", after)
        is_label = re.fullmatch(r" \(\W*(?:\w|[ivx]+)?\W*\)", aside)
        limits = re.match(r" \((?:in|for|at|on|among|with|during|after|before|under|from) ", aside)
        return not (is_woven_in or is_label or limits) and self.is_spare(start, end)

    def is_spare_filler(self, start: int, end: int) -> bool:
        # "Not really safe" is not "not safe".
        return not NEGATION.search(self.text, 0, start) and self.is_spare(start, end)

    def is_ending(self, start: int) -> bool:
        kept = self.text[:start]
        is_open = kept.count("(") > kept.count(")") or kept.count('"') % 2
        is_unfinished = PROMISES_MORE.search(kept) or AWAITS_A_MAIN_CLAUSE.match(kept)
        in_a_list = self.text.startswith(", and", start) and "," in kept[-45:]
        in_an_aside = any(a <= start < b for a, b in map(re.Match.span, INTERRUPTION.finditer(self.text)))
        if is_open or is_unfinished or in_a_list or in_an_aside:
            return False
        return len(kept.split()) >= LEAST_KEPT and self.is_spare(start, len(self.text))

    def is_spare(self, start: int, end: int) -> bool:
        cut = self.text[start:end]
        lost, kept = terms([cut, f"{self.text[:start]} {self.text[end:]}"])
        defined = set(re.findall(r"\(\s*([A-Z]{2,})s?\s*\)", cut))
        if self.needed.examples and re.search(r"\b(?:such as|including|like|for example|e\.g)\b", cut):
            return False
        return not GUARDED.search(cut) and not self.needed.terms & (set(lost) - set(kept) | defined)
