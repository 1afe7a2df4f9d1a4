"""The grammatical subject of a plain sentence, which lets the summarizer name a pronoun or join two sentences."""

import re
from dataclasses import dataclass

from citebrief.brief.asides import AUXILIARY
from citebrief.brief.people import NAME, PAST, is_name, naming
from citebrief.brief.statements import Statement

AUXILIARIES = f"{AUXILIARY}|does|did"
VERBS = (
    "(?:affect|occur|cause|include|involve|require|contain|refer|provide|develop|begin|happen|become|remain|tend|lead"
    "|mean|make|allow|help|account|consist|appear|depend|reduce|increase|prevent|produce|offer|describe|represent)s"
    "|affect|occur|include|involve|require|contain|provide|become|remain|tend|consist|appear|depend"
)
ADVERB = r"(?:also |often |usually |typically |sometimes |generally |commonly |then |still )?"
NOT_IN_A_SUBJECT = (
    "it|they|he|she|we|you|i|there|here|this|these|those|that|which|who|what|how|why|where|when|while|if|because|although"
    "|though|since|as|after|before|once|unless|whether|but|so|no|not|none|neither|few|only|some|many|most|several|one|each"
    "|every|all|both|other|others|another|such|about|nearly|more|less|now|then|nothing|something|someone|everyone|nobody"
    f"|than|your|our|my|his|her|their|its|also|often|usually|sometimes|{AUXILIARIES}"
)
SUBJECT = re.compile(
    r"(?!(?:In|On|At|For|With|By|To|From|During|Among|Under|Over|\w+ly)\b)"
    rf"(?P<words>(?:(?!(?i:{NOT_IN_A_SUBJECT}) )[^\W\d][\w'’-]* |\d ){{1,6}}?)"
    rf"(?:\([^()]*\) )?(?={ADVERB}(?:{AUXILIARIES}|{VERBS}) )"
)
NAMED_SUBJECT = re.compile(
    rf"(?P<words>(?!(?i:{NOT_IN_A_SUBJECT}|the|an?) ){NAME} )(?=(?:\w+ly )?(?:{AUXILIARIES}|{PAST})\b)"
)
PRONOUN = re.compile(rf"(It|They) (?={ADVERB}(?:{AUXILIARIES}|{VERBS}|{PAST}) )")
DEFINITION = {
    "It": re.compile(r"(?:is|was) (?:an?|the|one of) "),
    "They": re.compile(r"are (?!\w+(?:ed|en|ing)\b|not |also |\w+ly )"),
}
# With one of these the "it" may be empty, as in "it is hard to say", or stand for a clause.
EMPTY_OR_CLAUSAL = re.compile(
    r"\b(?:is|was|be|takes|took|helps|means|seems|appears)\b(?: [\w-]+){0,4} (?:to|that|when|if|whether|why|how|who)\b"
)


@dataclass(frozen=True)
class Clause:
    subject: str
    predicate: str
    antecedent: Statement | None = None  # where the subject is named, if the sentence has only a pronoun


def clause_of(statement: Statement) -> Clause | None:
    """The statement split after its subject, where that can be done with no doubt."""
    text = statement.standalone
    if statement.label or statement.language != "en" or re.search(r'["“”]', text):
        return None
    if text.startswith(("He ", "She ")):
        person = naming(statement)
        return Clause(person.opening, person.rest, person.antecedent) if person else None
    if pronoun := PRONOUN.match(text):
        named = antecedent(statement, pronoun[1])
        is_doubtful = pronoun[1] == "It" and EMPTY_OR_CLAUSAL.search(text)
        return Clause(named.subject, text[pronoun.end() :], named.antecedent) if named and not is_doubtful else None
    found = NAMED_SUBJECT.match(text)
    if not found or not is_name(found["words"].strip(), statement):
        found = SUBJECT.match(text)
    return Clause(found["words"].strip(), text[found.end() :]) if found else None


def antecedent(statement: Statement, pronoun: str) -> Clause | None:
    """The subject of the sentence before, if nothing else in it could be what the pronoun stands for."""
    before = statement.previous
    if before is None or statement.opens_block or before.leans or not (clause := clause_of(before)):
        return None
    # In "asthma is a disease", both nouns name the one thing.
    return Clause(clause.subject, "", before) if DEFINITION[pronoun].match(clause.predicate) else None
