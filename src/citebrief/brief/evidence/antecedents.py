"""English sentences that need the one before them."""

import re

_POINTS_BACK = re.compile(
    r"""["'“‘(]?(?:He|She|They|It|His|Her|Their|Its|This|These|That|Those|Such|Others|Another|Both\ (?:are|were|have)
        |The\ (?:latter|former|same|others?|rest)|If\ (?:so|not)|Doing\ so|Yes|No(?=[,.])|For\ (?:example|instance)
        |However|But|And|Also|Or|Otherwise|Instead(?!\ of)|Then|Therefore|Thus|Hence|As\ a\ result(?!\ of))\b""",
    re.VERBOSE,
)
# "It is important to", "This Agreement" and "This policy" point to no sentence.
_POINTS_ELSEWHERE = re.compile(
    r"It(?:['’]s| is| was| may be| can be)(?: \w+){1,3} (?:that|to|whether|for)\b"
    r"|This (?:[A-Z]\w+|agreement|contract|policy|document|section|chapter|manual|guide|page|study|paper|article)\b"
)
_CONNECTIVE = re.compile(
    r"(?:(?:However|Thus|Therefore|Hence|Also|Moreover|Furthermore|In addition), |(?:But|And) )(?=\w)"
)
_QUALIFIES = re.compile(
    r"(?:However|But|Unless|Except|Otherwise|Only|Note\b(?: that|:)|If not|Provided|This does not)\b"
)


def without_connective(text: str) -> str:
    """ "However, the pump held" says as much without the sentence before it, once its first word is gone."""
    found = _CONNECTIVE.match(text)
    if not found or _POINTS_BACK.match(rest := text[found.end()].upper() + text[found.end() + 1 :]):
        return text
    return rest if text[found.end() :].split()[0].islower() else text[found.end() :]  # "iPhone" keeps its case


def needs_antecedent(text: str) -> bool:
    text = without_connective(text)
    return bool(_POINTS_BACK.match(text)) and not _POINTS_ELSEWHERE.match(text)


def qualifies(text: str) -> bool:
    """Whether a sentence opens as a condition on, or an exception to, the one before."""
    return bool(_QUALIFIES.match(text))
