"""An opening "Yes" or "No", which answers the question and is in no source."""

import re

from citebrief.brief.verify.form import AUXILIARY
from citebrief.brief.verify.names_and_numbers import has_their_names, has_their_numbers
from citebrief.brief.verify.qualifiers import NEGATION
from citebrief.brief.verify.wording import Wording, is_content
from citebrief.neural.nli import EntailmentModel

OPENING = re.compile(r"^(Yes|No)(?:[,.:;!]| [-–—]) *")
SURE = 0.95


def split_verdict(text: str) -> tuple[str | None, str]:
    """The opening word, if there is one, and the rest as a sentence."""
    if not (found := OPENING.match(text)):
        return None, text
    rest = text[found.end() :]
    return found[1], rest[:1].upper() + rest[1:] if re.match(r"[a-z]+\b", rest) else rest


def with_verdict(verdict: str, sentence: str, evidence: str) -> str:
    first = re.split(r"\W", sentence)[0]
    is_common = not is_content(first.lower()) or re.search(rf"\b{first.lower()}\b", evidence)
    return f"{verdict}, {sentence[0].lower() + sentence[1:] if is_common and first.istitle() else sentence}"


def is_borne_out(model: EntailmentModel, verdict: str, question: str, sentence: str, premise: str) -> bool:
    """Whether the evidence and the sentence both affirm, or both deny, what the question asks."""
    auxiliary, _, rest = question.strip().rstrip("?").partition(" ")
    rest = re.sub(r"^(?:I|[Ww]e|[Yy]ou)\b", f"you {auxiliary.lower()}", rest)
    asked, told = Wording(rest), Wording(sentence)
    # A bare word answers neither "A or B?" nor "Isn't it?".
    if not AUXILIARY.fullmatch(auxiliary.lower()) or not asked.content or re.search(r"\?|\bor\b", rest):
        return False
    if NEGATION.search(" ".join(asked.words)):
        return False
    # Without its auxiliary, a question is near enough to a statement for the model.
    claim = f"{rest[0].upper()}{rest[1:]}."
    if verdict == "Yes":
        is_exact = has_their_names(f"So {rest}", premise) and has_their_numbers(asked, Wording(premise))
        is_plain = not NEGATION.search(" ".join(told.words))
        return is_exact and is_plain and all(model.infer(t, claim).entailment >= SURE for t in (premise, sentence))
    # The model calls it a contradiction when a text is merely about something else. So the sentence must deny
    # something, or give another name or number in place of the one that was asked about.
    differs = not has_their_names(f"So {rest}", sentence) or not has_their_numbers(asked, told)
    denies = NEGATION.search(" ".join(told.words)) or (differs and len(asked.content - told.content) == 1)
    return bool(denies) and all(model.infer(t, claim).contradiction >= SURE for t in (premise, sentence))
