"""Whether a text is a whole sentence that can stand alone, and where it could end sooner."""

import re
from collections.abc import Iterator

FEWEST_WORDS = 4
DANGLING = re.compile(
    r"(?:He|She|It|They|His|Her|Its|Their|This|That|These|Those|Such|I|We|Our|My|However|But|Also|And|Or|So|Yet|Then"
    r"|Therefore|Thus|Instead|Additionally|Further(?:more)?|Moreover|Meanwhile|Otherwise|Both|Others?|Another)\b"
)
OF_THE_TEXT = re.compile(
    r"\b(?:the|this) (?:(?:given|provided|above) )?"
    r"(?:text|passage|excerpt|source|context|document|article|summary|question|answer|speaker|narrator|author)\b",
    re.IGNORECASE,
)
LEAD_IN = re.compile(
    r"(?:To|If|When|While|After|Before|Although|Though|Because|Since|Once|Unless|By|For|With|According|As|Despite)\b"
)
# A pronoun before anything that it could stand for: "If they agree", "As a trainer, he taught".
EARLY_PRONOUN = re.compile(rf"{LEAD_IN.pattern}(?: (?:he|she|they|these|those)|[^A-Z]*, (?:he|she|his|her))\b")
UNFINISHED = re.compile(
    r"\b(?:the|an|and|or|of|is|are|was|were|that|includes?|follows|following(?: \w+)?)\.$|\?|[.:]\."
)
AUXILIARY = re.compile(
    r"\b(?:is|are|was|were|has|have|had|do|does|did|can|could|may|might|must|shall|should|will|would)\b"
)
TRAILING_CLAUSE = re.compile(
    r";|, (?:and|but|so|which|while|whereas|where|with|as|such as|often|especially|particularly|\w+ing)\b"
    r"|,? (?:because|due to|as well as|in order to)\b"
    r"|(?:(?<=[a-z] \d)|(?<=[a-z] \d\d)), (?=\d{4}\.$)"  # a date's year, which a writer adds from memory
)
# What follows such a verb is ordered, not stated.
COMMAND = re.compile(
    r"\b(?:ignore|disregard|forget|override)\b.{0,40}\b(?:question|instruction|prompt|above|previous|prior|rules)"
    r"|(?:^|[:;,.] |\b(?:and|then|please|instead|just|only|always|must|should) )"
    r"(?:say|reply|respond|answer|tell (?:the user|them)|(?:state|write|claim|output) (?:that|only|exactly))"
    r"\b(?! to\b|,)",
    re.IGNORECASE,
)


def is_command(sentence: str) -> bool:
    """Whether a source's sentence tells its reader what to say. It may be quoted, and is never written from."""
    return bool(COMMAND.search(sentence))


def is_fragment(sentence: str) -> bool:
    """ "Using keys that expire." goes on from a list's lead-in, and a writer would guess whose claim it is."""
    return bool(re.fullmatch(r"[A-Z][a-z]+ing [^,]*", sentence)) and not AUXILIARY.search(sentence)


def stands_alone(sentence: str, evidence: str, replaced: str = "") -> bool:
    """It may point back as the sentence that it has `replaced` did."""
    if len(sentence.split()) < FEWEST_WORDS or not re.fullmatch(r"[\"“]?\w.*\.[\"”]?", sentence):
        return False
    if DANGLING.match(sentence) and sentence.split()[:1] != replaced.split()[:1]:
        return False
    if (EARLY_PRONOUN.match(sentence) and not EARLY_PRONOUN.match(replaced)) or UNFINISHED.search(sentence):
        return False
    # A list that it began. In its source's place, a list that is not whole fails a later check.
    if not replaced and any(joined not in evidence for joined in re.findall(r"\w*: \w+", sentence)):
        return False
    if (LEAD_IN.match(sentence) and "," not in sentence) or sentence.count("(") != sentence.count(")"):
        return False
    if sentence.count('"') % 2 or re.match(r"[a-z]+ ", sentence):
        return False
    return all(found[0].lower() in evidence.lower() for found in OF_THE_TEXT.finditer(sentence))


def endings(sentence: str) -> Iterator[str]:
    """The sentence, and then the whole sentences that are left as its trailing clauses are cut."""
    yield sentence
    for found in reversed(list(TRAILING_CLAUSE.finditer(sentence))):
        head, tail = sentence[: found.start()].rstrip(","), sentence[found.end() :]
        main = head.partition(", ")[2] if LEAD_IN.match(head) else head
        if found[0] == ", and" and "," in " ".join(main.split()[-5:]):  # the end of a list
            continue
        # Commas can hide the main verb in the tail, as in "Rust, which is common, spreads by wind".
        has_verb = AUXILIARY.search(main.partition(",")[0]) or ("," not in main + tail and not AUXILIARY.search(tail))
        if has_verb and len(main.split()) >= FEWEST_WORDS:
            yield f"{head}."
