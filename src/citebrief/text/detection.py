"""The language of each passage.

Stop words and scripts vote. A passage with no clear winner follows its document, and only a document with no clear
winner and many letters outside ASCII goes to the statistical detector, which takes half a second to load.
"""

import threading
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import regex

from citebrief.strings import encodable
from citebrief.text.characters import Characters, Tokens
from citebrief.text.ragged import Array, row_numbers
from citebrief.text.stems import UNSPACED_LANGUAGES
from citebrief.text.stopwords import STOP_WORDS
from citebrief.text.words import is_unspaced

_VOTED = [*STOP_WORDS, "th"]  # English is first, and so wins a draw
_SCRIPTS = regex.compile(r"(?P<zh>\p{Han})|(?P<ja>[\p{Hiragana}\p{Katakana}])|(?P<ko>\p{Hangul})|(?P<th>\p{Thai})")
_SCRIPT_VOTES = {"zh": 0.4, "ja": 2.0, "ko": 0.8, "th": 0.4}  # Japanese has to outvote its own Chinese characters
_SURE_SHARE, _SURE_VOTES, _SURE_LEAD = 0.2, 4, 1.25
_FOREIGN_SHARE = 0.08
_DETECTOR_LOCK = threading.Lock()


def detect_languages(
    characters: Characters,
    tokens: Tokens,
    passage_tokens: Array,
    document_passages: Array,
    sample: Callable[[int], str],
) -> Array:
    """An ISO 639-1 code for each passage. `sample` gives some text of a document, by number."""
    ballots, ballot_ids = _ballots(tokens.words)
    cells = ballot_ids.take(tokens.ids)
    against_english = np.flatnonzero((ballots[:, 1:-2].any(axis=1) & (ballots[:, 0] == 0)).take(cells))
    cells[against_english[_is_in_a_name(characters, tokens.starts[against_english])]] = 0
    cells = row_numbers(passage_tokens).astype(np.int64) * len(ballots) + cells
    cast = np.bincount(cells, minlength=(len(passage_tokens) - 1) * len(ballots)).reshape(-1, len(ballots))
    tallies = np.rint(cast @ ballots * 10) / 10  # rounded, so that a draw does not depend on the order of the sum
    winners, sure = _count(tallies)
    totals = np.add.reduceat(tallies, document_passages[:-1])
    languages, document_sure = _count(totals)
    # One or two short words prove nothing against English.
    languages[~document_sure & (totals[:, :-2].max(axis=1) < totals[:, 0] + 2)] = "en"
    for document in np.flatnonzero(~document_sure & (totals[:, -2] > _FOREIGN_SHARE * totals[:, -1])):
        languages[document] = _identify(sample(int(document)), totals[document]) or languages[document]
    owners = row_numbers(document_passages)
    # A close relative of the document's language needs more than a narrow win.
    column = (languages[:, None] == np.array(_VOTED)).argmax(axis=1)[owners]
    stands_out = tallies[:, :-2].max(axis=1) >= 2 * tallies[np.arange(len(owners)), column]
    return np.where(sure & stands_out, winners, languages[owners])


def language_of_question(words: Sequence[str], expected: Sequence[str]) -> str | None:
    """What the stop words and script of a short text show, if anything. Less shows a language that is expected."""
    votes = _votes(words)
    # "die" alone does not make "die hard" German.
    margins = {
        code: count - (0 if code == "en" or code in _SCRIPT_VOTES else 1 if code in expected else 1.5)
        for code, count in votes.items()
    }
    if votes["ja"]:
        del margins["zh"]
    best = max(margins, key=margins.__getitem__)
    return best if margins[best] > 0 else None


def language_of_sentence(words: Sequence[str], around: str, expected: Sequence[str]) -> str:
    """That of the passage around it, unless another that is expected is clearly ahead."""
    if around in UNSPACED_LANGUAGES and any(map(is_unspaced, words)):
        return around
    votes = _votes(words)
    best = max(expected, key=lambda code: votes.get(code, 0))
    return best if around in votes and votes.get(best, 0) >= 2 * votes[around] + 2 else around


def _votes(words: Sequence[str]) -> dict[str, float]:
    ballots, ids = _ballots(list(words))
    return dict(zip(_VOTED, ballots[ids].sum(axis=0).tolist(), strict=False))


def _is_in_a_name(characters: Characters, starts: Array) -> Array:
    """A capital in mid-sentence: the "Los" of "Los Angeles" says nothing of the text around it."""
    before, gap, first, second = (characters.narrow.take(starts + shift, mode="clip") for shift in (-2, -1, 0, 1))
    is_capitalised = (first >= ord("A")) & (first <= ord("Z")) & (second >= ord("a"))
    return np.asarray(is_capitalised & ~np.isin(before, list(b".!?:")) & np.isin(gap, list(b" (")))


@cache
def _stop_word_voters() -> dict[str, tuple[str, ...]]:
    voters: dict[str, tuple[str, ...]] = {}
    for language, words in STOP_WORDS.items():
        for word in words:
            voters[word] = (*voters.get(word, ()), language)
    return voters


def _ballots(words: list[str]) -> tuple[Array, Array]:
    """The distinct ways to vote, and which is each word's. The last two columns count foreign words and all words."""
    voters = _stop_word_voters()
    kinds: dict[tuple[tuple[str, ...], bool], int] = {((), False): 0}
    ids = np.zeros(len(words), np.int32)
    for number, word in enumerate(words):
        if word in voters or not word.isascii():
            script = _SCRIPTS.match(word)
            languages = (str(script.lastgroup),) if script else voters.get(word, ())
            ids[number] = kinds.setdefault((languages, not word.isascii()), len(kinds))
    ballots = np.zeros((len(kinds), len(_VOTED) + 2))
    for (languages, foreign), row in kinds.items():
        for language in languages:
            ballots[row, _VOTED.index(language)] = _SCRIPT_VOTES.get(language, 1)
        ballots[row, -2:] = foreign, 1
    return ballots, ids


def _count(tallies: Array) -> tuple[Array, Array]:
    votes = tallies[:, :-2]
    second, best = np.sort(votes, axis=1)[:, -2:].T
    winners = np.array(_VOTED)[votes.argmax(axis=1)]
    by_script = np.isin(winners, list(_SCRIPT_VOTES))
    enough = (best >= _SURE_SHARE * tallies[:, -1]) & ((best >= _SURE_VOTES) | by_script)
    return winners, enough & (best >= _SURE_LEAD * second)


def _identify(text: str, tally: Array) -> str | None:
    """The detector's answer, unless the text is too short for it or is English with a borrowed word."""
    votes, foreign, size = tally[:-2], tally[-2], tally[-1]
    if foreign < size / 2 and (foreign < 2 or 0 < votes.max() == votes[0] >= _SURE_SHARE * size):
        return None
    with _DETECTOR_LOCK:
        import py3langid

        ranking = py3langid.rank(encodable(text))
    code: str = next(code for code, _ in ranking if len(code) == 2)
    return {"nb": "no", "nn": "no"}.get(code, code)
