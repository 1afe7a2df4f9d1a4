"""Words that lean on the sentence before."""

import re

# These can go when the sentence before is left out. One that draws a consequence cannot: its claim needs its cause.
CONNECTIVE = re.compile(
    r"""(?:
        (?:However|Also|Moreover|Furthermore|Additionally|In\ addition|Nevertheless|Nonetheless|Meanwhile|Similarly
          |Likewise|Indeed|In\ fact|Finally|Lastly|Still|Yet|For\ (?:example|instance)|(?:In|By)\ contrast|Too
          |On\ the\ other\ hand|In\ other\ words|At\ the\ same\ time
          |Of\ course|Conversely|Besides|Again|First|Second|Third|Alternatively),
        | (?:But|And|Also|Yet)(?!\ (?:for|known|called|is|are)\b),?
    )\ (?=\S)""",
    re.VERBOSE,
)
POINTS_BACK = re.compile(
    r"""(?:He|She|They|It|His|Her|Their|Its|This|These|That|Those|Such|Others|Another|Which|Here|One\ (?:is|was|has)
        |Both(?!\ .*\band\b)|Neither(?!\ .*\bnor\b)|Because(?!.*,)|Each\ (?:of\ th[eo]se|is|has)|Yes|No(?=[,.])
        |The\ (?:latter|former|same|others?|rest)|If\ (?:so|not)|Doing\ so|Examples\ (?:include|are)
        |However|But|And|Also|Or|Else|Otherwise|Instead(?!\ of)|Rather(?!\ than)|Then|Next(?=,)|So(?=,)
        |Therefore|Thus|Hence|Consequently|Accordingly|As\ a\ result(?!\ of)|For\ (?:this|that)\ reason)\b""",
    re.VERBOSE,
)
EMPTY_IT = re.compile(
    r"""It(?:['’]s|\ is|\ was|\ (?:may|might|can|would|will)\ be|\ has\ been|\ seems|\ appears)
        (?:\ not|\ also|\ \w+ly|\ very|\ often|\ now)*
        (?: (?:\ (?:\w+ed|known|thought|common|clear|unclear|rare|likely))?\ (?:that|whether|why|how|for\ \w+\ to)
          | \ (?:important|possible|essential|best|hard|difficult|necessary|a\ good\ idea)\ (?:to|that|for) )\b""",
    re.VERBOSE,
)
EARLY_POINTER = re.compile(r"(?:[\w']+,? ){1,2}(?:these|this|they|their|them|it(?! is \w+ (?:to|that))|such(?! as))\b")
# Nouns that belong to something: the "side effects" of two paragraphs may be those of two drugs.
RELATIONAL = re.compile(
    r"\b(?:side|effect|symptom|sign|cause|treatment|therapy|risk|factor|test|result|cost|price|rate|option|benefit|type"
    r"|stage|diagnosis|medicine|medication|drug|patient|people|children|trigger|complication|problem|change)s?\b",
    re.IGNORECASE,
)
OWNERLESS = re.compile(
    r"(?:The |Common |Possible |Typical )?"
    r"(?:[Ss]ide effects|[Ss]ymptoms|[Ss]igns|[Cc]omplications|[Rr]esults|[Dd]oses?)"
    r" (?:may |can |usually |often )?(?:includes?|are|were|is|was)\b"
)
DEMONSTRATIVE = re.compile(
    r"\b(?:these|those) (?!(?:who|whose|with|without|that|which|in|of|at|on|for|from|days|\w+ing|\w+ed)\b)([a-z]+)"
)
OBJECT = re.compile(r"\bhim\b|\bher(?=[.,]| (?:into|to|in|with|and|an?|the|up|out|from|at)\b)")
SINGULAR = re.compile(r"\b(?:he|she|him|his|her)\b")
PERSON = re.compile(
    r" (?!I\b)[A-Z][a-z]|\b(?:child|person|patient|man|woman|one|someone|girl|boy|baby)\b"
    r"|\b(?:[Tt]he|[Aa]n?|[Yy]our) (?:\w+ )?\w{2,}(?:er|or|ist|ant)\b"
)
FUNCTION_WORD = re.compile(
    r"""(?:A|An|The|In|On|At|If|When|As|With|For|By|To|Of|From|After|Before|While|Once|Since|Because|Although|Though
        |All|Later|Most|Many|Some|None|One|Now|There|What|I|We|You|Not|Over|During|Under|Without|Together|Often|So
        |\w+ly|\w+ing)\b""",
    re.VERBOSE,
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
    if re.search(r"\b(?:do|does|doing|did|of|for|about) this\.$", text):
        return True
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
