"""From words to terms. A term is a stem in one language, such as `en:attack`; a stop word is kept as `en!the`."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
import numpy.typing as npt
import Stemmer  # type: ignore[import-not-found]

from citebrief.text.stopwords import STOP_WORDS
from citebrief.text.words import find_words, is_unspaced, without_accents

SNOWBALL_VERSION: str = Stemmer.version()
# Text in these languages borrows its Latin words from English.
UNSPACED_LANGUAGES = frozenset({"zh", "ja", "ko", "th", "lo", "km", "my"})
_SNOWBALL_LANGUAGES = (
    "ar ca cs da de el en eo es et eu fa fi fr ga hi hu hy id it lt ne nl no pl pt ro ru sr sv ta tr yi"
)


@cache
def stop_words(language: str) -> frozenset[str]:
    """The words that are not searched for in a language."""
    own = STOP_WORDS.get(language, frozenset())
    return own | STOP_WORDS["en"] if language in UNSPACED_LANGUAGES else own


def is_native(word: str, language: str) -> bool:
    """False for a Latin word in Chinese, say."""
    return language not in UNSPACED_LANGUAGES or bool(is_unspaced(word))


def stem_words(words: Iterable[str], language: str) -> list[str]:
    """Accents go first, so that a word typed without them has the same stem."""
    plain = [word if word.isascii() else without_accents(word) for word in words]
    algorithm = "en" if language in UNSPACED_LANGUAGES else language
    if algorithm not in _SNOWBALL_LANGUAGES.split():
        return plain
    # A stemmer is cheap to make, and must not be shared between threads.
    stems: list[str] = Stemmer.Stemmer(algorithm, 0).stemWords(plain)
    return stems


def name_terms(words: Sequence[str], language: str) -> list[str]:
    """The term of each word."""
    stop = stop_words(language)
    return [
        f"{language}!{word}" if word in stop else f"{language}:{stem}"
        for word, stem in zip(words, stem_words(words, language), strict=True)
    ]


def is_stop_term(term: str) -> bool:
    return term[2] == "!"


def keys_of(names: Iterable[str]) -> npt.NDArray[np.uint64]:
    """A number for each term or id that is the same in every shard, so that shards need no common vocabulary."""
    digests = [hashlib.blake2s(name.encode(errors="surrogatepass"), digest_size=8).digest() for name in names]
    return np.frombuffer(b"".join(digests), "<u8")


def terms(texts: Sequence[str], language: str = "en") -> list[list[str]]:
    """The stems of each text, without stop words, by the rules of the index."""
    stop = stop_words(language)
    words = [[word.text for word in find_words(text) if word.text not in stop] for text in texts]
    distinct = {word for found in words for word in found}
    stems = dict(zip(distinct, stem_words(distinct, language), strict=True))
    return [[stems[word] for word in found] for found in words]
