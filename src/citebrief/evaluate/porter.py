"""Porter's stemmer as ROUGE-1.5.5 applies it. Library stemmers differ in steps 2 and 4, and so would the scores."""

from collections.abc import Mapping
from functools import lru_cache

STEP_2 = {
    **dict.fromkeys(["ational", "ation", "ator"], "ate"),
    **dict.fromkeys(["alli", "alism", "aliti"], "al"),
    **dict.fromkeys(["izer", "ization"], "ize"),
    **dict.fromkeys(["ousli", "ousness"], "ous"),
    **dict.fromkeys(["iveness", "iviti"], "ive"),
    **dict.fromkeys(["bli", "biliti"], "ble"),
    **{"tional": "tion", "enci": "ence", "anci": "ance", "entli": "ent", "eli": "e", "fulness": "ful", "logi": "log"},
}
STEP_3 = {"icate": "ic", "iciti": "ic", "ical": "ic", "alize": "al", "ative": "", "ful": "", "ness": ""}
STEP_4 = (  # the script tries these groups in turn, where Porter removes one suffix at most
    dict.fromkeys("al ance ence er ic able ible ant ement ou ism ate iti ous ive ize".split(), ""),  # noqa: SIM905
    {"ment": ""},
    {"ent": "", "sion": "s", "tion": "t"},
)


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """The stem of a word in lower case. Words of up to three letters stay whole."""
    if len(word) <= 3:
        return word
    word = _without_inflection(word)
    if word.endswith("y") and "v" in _shape(word[:-1]):
        word = word[:-1] + "i"
    word = _replace(_replace(word, STEP_2, 1), STEP_3, 1)
    for suffixes in STEP_4:
        ending = _ending(word, suffixes)
        if ending and _measure(shorter := word.removesuffix(ending) + suffixes[ending]) > 1:
            word = shorter
    if word.endswith("e") and _measure(word[:-1]) > _is_short(word[:-1]):
        word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word) > 1 else word


def _without_inflection(word: str) -> str:
    word = _replace(word, {"sses": "ss", "ies": "i", "ss": "ss", "s": ""}, 0)
    if word.endswith("eed"):
        return _replace(word, {"eed": "ee"}, 1)
    root = _replace(word, {"ed": "", "ing": ""}, 0)
    if root == word or "v" not in _shape(root):
        return word
    if root[-2:-1] == root[-1] and root[-1] not in "aeiouylsz":
        return root[:-1]
    return root + "e" if root.endswith(("at", "bl", "iz")) or _is_short(root) else root


def _ending(word: str, suffixes: Mapping[str, str]) -> str:
    return max((suffix for suffix in suffixes if word.endswith(suffix)), key=len, default="")


def _replace(word: str, suffixes: Mapping[str, str], least_measure: int) -> str:
    ending = _ending(word, suffixes)
    root = word.removesuffix(ending)
    return root + suffixes[ending] if ending and _measure(root) >= least_measure else word


def _shape(word: str) -> str:
    """A `c` for each consonant and a `v` for each vowel. A y after a consonant is a vowel."""
    shape = ""
    for letter in word:
        shape += "v" if letter in "aeiou" or (letter == "y" and shape.endswith("c")) else "c"
    return shape


def _measure(word: str) -> int:
    return _shape(word).count("vc")


def _is_short(word: str) -> bool:
    """One syllable that ends as "hop" does."""
    shape = _shape(word)
    return shape.endswith("cvc") and shape.count("v") == 1 and word[-1] not in "wxy"
