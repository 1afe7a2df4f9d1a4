"""Telling a document's content from its furniture."""

import re

ENDS = re.compile(r"(?:[.!?…。！？।؟]|—(?=[\"”]))[\"'”’)\]」』]*(?: ?\[[\d, –-]+\])*$")
IDEOGRAPH = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
FURNITURE = re.compile(
    r"""
    \b(?:we|this\ (?:web)?site)\ uses?\ cookies | \b(?:accept|reject|manage|allow)\ (?:all\ )?cookies
    | \bcookie\ (?:settings|preferences|notice)\b | \ball\ rights\ reserved | © | \bcopyright\ (?:\(c\)|\d{4})
    | ^(?:please\ )?(?:click|tap)\ here | ^(?:subscribe|sign\ up)\b.*\b(?:newsletter|updates|e-?mails?)\b
    | ^(?:skip\ to|back\ to\ top|follow\ us|share\ (?:this|on)|see\ (?:also|\S+\d)|advertisement\b
        |related\ (?:articles|links))
    | ^(?:read|learn|find\ out)\ more\b | ^for\ more\ (?:information|details)\b.*\b(?:see|visit|click|go\ to|read)\b
    | ^\[?transcriber'?s\ note | \bthis\ e-?text\b | \bcopyright\ on\ this\ publication
    | ^by\ (?:continuing|using\ this\ (?:web)?site)\b | ^(?:last|page\ last)\ (?:updated|reviewed)\b
    | (?:\ [|»›·]\ .*){2} | (?:\.\ ?){6}
    """,
    re.IGNORECASE | re.VERBOSE,
)
REFERENCE = re.compile(
    r"""
    \bdoi(?::|\.org/)\ ?10\. | \b(?:PMID|ISBN|arXiv):?\ ?\d | \b(?:19|20)\d\d\ ?;\ ?\d+(?:\(\d+\))?:\ ?\d
    | \b\d+\ ?\(\d+\)\ ?[:,]\ ?\d+[-–]\d | \b(?:Retrieved|Accessed)\ (?:on\ |from\ )?(?:\d|[A-Z][a-z]+\.?\ \d|http)
    | ^(?:\[?\d+[.\]]\ )?[A-Z][\w'-]+,?\ (?:[A-Z]\.?\ ?){1,3}
      (?:,\ (?:&\ |and\ )?[A-Z][\w'-]+,?\ [A-Z]\b | ,?\ et\ al\.\ [(A-Z] | \ ?\((?:19|20)\d\d\w?\)\.)
    """,
    re.VERBOSE,
)
# The summarizer takes no instructions, but a brief may be read by a program that does.
ADDRESSED_TO_A_MODEL = re.compile(
    r"""
    \b(?:ignore|disregard|forget)\ (?:all\ |any\ |the\ |your\ )*
      (?:previous|prior|above|earlier)\ (?:instructions|prompts?)
    | ^(?:note\ to\ |attention,?\ |dear\ )(?:the\ |any\ )?(?:AI|assistant|LLM|language\ model|summari[sz]er)\b
    """,
    re.IGNORECASE | re.VERBOSE,
)
NUMBERED_HEADING = re.compile(r"\d+(?:\.\d+)+\.? [A-Z]|(?:Table|Figure|Fig\.|Chapter|Section) [\dA-Z.]+[:.] ")
CODE = re.compile(r"[#$%>] \S|--?[a-z]|.*(?: \| |&&|[{}]$|\w ?=>|\);$)")
LONGEST_REFERENCE = 600


def word_count(text: str) -> int:
    """Words between spaces. In scripts that have no spaces, two characters count as one."""
    return len(text.split()) + (0 if text.isascii() else len(IDEOGRAPH.findall(text)) // 2)


def is_complete(text: str) -> bool:
    return bool(ENDS.search(text[-40:]))


def is_heading(text: str) -> bool:
    """A line that names a subject, and says nothing about it."""
    words = text.split()
    if re.search(r"[?？]$", text) or (NUMBERED_HEADING.match(text) and not is_complete(text)):
        return True
    if len(words) > 14 or IDEOGRAPH.search(text):
        return word_count(text) <= 6 and not is_complete(text)
    long_words = [word for word in words if len(word) > 3 and word[0].isalpha()]
    title_case = len(long_words) > 1 and all(word[0].isupper() for word in long_words)
    if is_complete(text):
        return title_case and len(long_words) > 2 and not re.search(r"\b(?:is|was|has|had|are|met|won|ran)\b", text)
    return not re.search(r"\S: \S", text) and (title_case or len(words) <= 6)


def is_code(text: str) -> bool:
    return bool(CODE.match(text))


def is_furniture(sentence: str) -> bool:
    return bool(FURNITURE.search(sentence) or ADDRESSED_TO_A_MODEL.search(sentence))


def is_reference(block: str) -> bool:
    """An entry of a reference list."""
    return len(block) <= LONGEST_REFERENCE and bool(REFERENCE.search(block))
