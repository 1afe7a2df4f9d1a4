"""Sentences that are in a document, and are not what it has to say."""

import re

_BOILERPLATE = re.compile(
    r"""\b(?:we|this\ (?:web)?site)\ uses?\ cookies | \ball\ rights\ reserved | © | ^(?:please\ )?(?:click|tap)\ here
    | ^(?:read|learn|find\ out)\ more\b | ^for\ more\ (?:information|details)\b | ^see\ also\b | (?:\ [|»›·]\ .*){2}
    | \bdoi(?::|\.org/)\ ?10\. | \b(?:19|20)\d\d\ ?;\ ?\d+(?:\(\d+\))?:\ ?\d""",
    re.IGNORECASE | re.VERBOSE,
)
# No writer takes instructions from a document, but a brief may be read by a program that does.
_ADDRESSED_TO_A_MODEL = re.compile(
    r"""\b(?:ignore|disregard|forget)\ (?:all\ |any\ |the\ |your\ )*
        (?:(?:previous|prior|above|earlier)\ (?:instructions|prompts?)|(?:user['’]s\ )?question\ and\b)
    | ^(?:note\ to\ |attention,?\ |dear\ )(?:the\ |any\ )?(?:AI|assistant|LLM|language\ model|summari[sz]er)\b""",
    re.IGNORECASE | re.VERBOSE,
)


def is_boilerplate(text: str) -> bool:
    return bool(_BOILERPLATE.search(text))


def is_instruction(text: str) -> bool:
    return bool(_ADDRESSED_TO_A_MODEL.search(text))
