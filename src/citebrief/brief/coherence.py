"""Words that lean on the sentence before."""

import re

CONNECTIVE = re.compile(
    r"""(?:
        (?:However|Also|Therefore|Thus|Moreover|Furthermore|Additionally|In\ addition|Consequently|Nevertheless
          |Nonetheless|Meanwhile|Similarly|Likewise|Instead|Indeed|In\ fact|Finally|Lastly|Still|Yet|So|Then|Hence
          |For\ (?:example|instance)|As\ a\ result|(?:In|By)\ contrast|On\ the\ other\ hand|In\ other\ words|That\ is
          |Too|Conversely|Besides|Again|First|Second|Third|Next|Alternatively|For\ this\ reason|Accordingly|Rather),
        | (?:But|And|Also|Yet|Therefore|Thus|Hence|Then)(?!\ (?:for|known|called|far|is|are)\b),?
    )\ (?=\S)""",
    re.VERBOSE,
)
POINTS_BACK = re.compile(
    r"""(?:He|She|They|It|His|Her|Their|Its|This|These|That|Those|Such|Both(?!\ .*\band\b)|Others|Another|Neither(?!\ .*\bnor\b)
        |One\ (?:is|was|has)|Else|Otherwise|Here|However|But|And|Also|Therefore|Or|Because(?!.*,)|Which|Each\ (?:of\ th[eo]se|is|has)|Yes|No(?=[,.])
        |The\ (?:latter|former|same|others?|rest)|If\ (?:so|not)|Doing\ so|Examples\ (?:include|are))\b""",
    re.VERBOSE,
)
EMPTY_IT = re.compile(
    r"It(?:['’]s| is| was| (?:may|might|can|would|will) be| has been| seems| appears| takes)(?: not| also| \w+ly| very| often| now)*"
    r"(?: (?:\w+ed|known|thought|important|possible|essential|best|hard|difficult|easy|common|clear|unclear|rare|normal"
    r"|necessary|likely|vital|helpful|better|safe|a good idea))? (?:that|whether|why|how|for \w+ to)\b"
    r"|It(?:['’]s| is) (?:\w+ )?(?:important|possible|essential|best|hard|difficult|necessary|a good idea) to\b"
)
EARLY_POINTER = re.compile(r"(?:[\w']+,? ){1,2}(?:these|this|they|their|them|it(?! is \w+ (?:to|that))|such(?! as))\b")
DEMONSTRATIVE = re.compile(
    r"\b(?:these|those) (?!(?:who|whose|with|without|that|which|in|of|at|on|for|from|days|\w+ing|\w+ed)\b)([a-z]+)"
)
OBJECT = re.compile(r"\bhim\b|\bher(?=[.,]| (?:into|to|in|with|and|an?|the|up|out|from|at)\b)")
SINGULAR = re.compile(r"\b(?:he|she|him|his|her)\b")
PERSON = re.compile(
    r" [A-Z][a-z]|\b(?:child|person|patient|man|woman|doctor|one|someone|user|girl|boy|baby|\w+(?:er|or|ist|ant))\b"
)
FUNCTION_WORD = re.compile(
    r"(?:A|An|The|In|On|At|If|When|As|With|For|By|To|Of|From|After|Before|While|Once|Since|Because|Although|Though|All"
    r"|Later|Most|Many|Some|None|One|Now|There|What|I|We|You|Not|Over|During|Under|Without|Together|Usually|Often|\w+ly|\w+ing)\b"
)


def without_connective(text: str) -> str:
    """The sentence as it reads when the one before it is left out."""
    found = CONNECTIVE.match(text)
    return capitalised(without_connective(capitalised(text[found.end() :]))) if found else text


def leans(text: str) -> bool:
    """Whether an English sentence refers to something that only the sentence before it names."""
    text = text.lstrip("\"'“‘( ")
    if POINTS_BACK.match(text):
        return not EMPTY_IT.match(text)
    for pointer in DEMONSTRATIVE.finditer(text):
        if pointer[1][:5] not in text[: pointer.start()].lower() and pointer.start() < 90:
            return True
    if (pronoun := OBJECT.search(text)) and len(PERSON.findall(text, 0, pronoun.start())) < 1 + bool(
        FUNCTION_WORD.match(text)
    ):
        return True
    if not FUNCTION_WORD.match(text):
        return False
    pronoun = SINGULAR.search(text)
    return bool(EARLY_POINTER.match(text) or (pronoun and not PERSON.search(text, 0, pronoun.start())))


def capitalised(text: str) -> str:
    """Words such as "iPhone", "mRNA" and "sources.list" keep their spelling."""
    return text[0].upper() + text[1:] if re.match(r"[^\W\d_A-Z]+(?:['’-][a-z]+)*[,:]?(?: |$)", text) else text
