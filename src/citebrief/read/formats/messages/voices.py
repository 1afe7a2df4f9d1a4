"""Whose words each part of a message's body is: the sender's, a forwarded message's or an earlier one's."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from citebrief.read.draft import Piece
from citebrief.read.formats.messages import attributions
from citebrief.read.formats.messages.attributions import Purpose
from citebrief.read.wrapping import ends_sentence

QUOTE_MARK = "\x01"  # stands for a blockquote, where a typed ">" is only text
COMPARISON = re.compile(r">=|> ?[-$£€]?\d++(?![.)] )")
NAME_TAG = re.compile(r"\[([\w .'-]{2,40})[:\]]|([\w .'-]{2,40}?)(?::|>+) ")  # "[Ann]", or "AL: "
DEEPEST = 30
BLANK = Piece("")  # keeps what introduces a message from running into its first line


class Voice(NamedTuple):
    author: str | None
    is_quote: bool = False


Spoken = tuple[Voice, Piece]


def by_voice(
    lines: Sequence[Piece], sender: str | None, purpose: Purpose, marks: str
) -> Iterator[tuple[Voice, list[Piece]]]:
    """Every line, in runs of one voice. `marks` are the characters that may open a quoted line."""
    spoken = _with_inline_replies(_spoken(list(lines), Voice(sender), purpose, marks, 0), sender)
    for voice, run in groupby(spoken, lambda pair: pair[0]):
        yield voice, [line for _, line in run]


def _spoken(lines: list[Piece], voice: Voice, purpose: Purpose, marks: str, depth: int) -> list[Spoken]:
    found: list[Spoken] = []
    quoted: Voice | None = None  # whom the marked lines repeat; an inline reply returns to them
    texts = [line.text for line in lines]
    n = 0
    while n < len(lines):
        end = n + 1
        if texts[n].startswith(marks) and depth < DEEPEST:
            while end < len(lines) and texts[end].startswith(marks):
                end += 1
            opening = _introduction(found, purpose)
            if opening:
                quoted = _introduced(found, opening, voice, purpose)
            elif quoted is None and purpose != "new" and not _compares(texts[n:end]):
                quoted = Voice(None, voice.is_quote or purpose == "reply")
            if quoted and (opening or not _compares(texts[n:end])):
                inner = [line._replace(text=line.text[1:].removeprefix(" ")) for line in lines[n:end]]
                found += _spoken(inner, quoted, "new" if not quoted.is_quote else "reply", marks, depth + 1)
            else:
                found += [(voice, line) for line in lines[n:end]]
        elif ":" in texts[n] and (
            header := attributions.header(texts[n : n + attributions.LONGEST_HEADER], _announced(found) > 0)
        ):
            opening, end = _announced(found), n + header.length
            is_forward = purpose != "reply" or (
                opening > 0 and bool(attributions.FORWARDED.match(found[-opening][1].text))
            )
            is_own_header = depth > 0 and not any(line.text.strip() for _, line in found[: len(found) - opening][:9])
            voice = Voice(header.author, voice.is_quote or not (is_forward or is_own_header))
            purpose, quoted = attributions.purpose(header.subject), None
            _give(found, opening, voice)
            found += [(voice, line) for line in (*lines[n:end], BLANK)]
        else:
            found.append((voice, lines[n]))
            if purpose == "reply" and _opens_unmarked_quote(texts, n, marks):
                voice = Voice(attributions.attributed_to(texts[n]), True)
                _give(found, 1, voice)
                found.append((voice, BLANK))
        n = end
    return found


def _compares(lines: Sequence[str]) -> bool:
    """A line such as "> 50 kg: two tablets" quotes nobody."""
    return all(map(COMPARISON.match, lines))


def _last_lines(found: list[Spoken]) -> list[tuple[int, str]]:
    """The last that are not blank, each with how far back it is."""
    return [(back, line.text.strip()) for back, (_, line) in enumerate(reversed(found[-6:]), 1) if line.text.strip()]


def _announced(found: list[Spoken]) -> int:
    """How far back a line such as "-----Original Message-----" stands, if it was the last."""
    back, last = (_last_lines(found) or [(0, "")])[0]
    return back if attributions.SEPARATOR.match(last) or attributions.FORWARDED.match(last) else 0


def _introduction(found: list[Spoken], purpose: Purpose) -> int:
    """How far back the words that introduce a quotation begin. They may be wrapped onto a second line."""
    (back, last), (further, before), *_ = [*_last_lines(found), (0, ""), (0, "")]
    dated = purpose == "new"
    is_wrapped = further == back + 1 and attributions.OPENING.match(before) and not attributions.OPENING.match(last)
    if is_wrapped and attributions.is_attribution(f"{before} {last}", dated=True):
        return further
    return back if attributions.is_attribution(last, dated) else _announced(found)


def _introduced(found: list[Spoken], opening: int, voice: Voice, purpose: Purpose) -> Voice:
    words = " ".join(line.text.strip() for _, line in found[-opening:]).strip()
    is_forward = purpose == "forward" or bool(attributions.FORWARDED.match(words))
    author = attributions.attributed_to(words) if attributions.is_attribution(words, dated=False) else None
    quoted = Voice(author, voice.is_quote or not is_forward)
    _give(found, opening, quoted)
    found.append((quoted, BLANK))
    return quoted


def _give(found: list[Spoken], count: int, voice: Voice) -> None:
    """What introduces a message goes with it."""
    for back in range(1, count + 1):
        found[-back] = voice, found[-back][1]


def _opens_unmarked_quote(texts: list[str], n: int, marks: str) -> bool:
    if not attributions.is_attribution(texts[n].strip(), dated=True):
        return False
    return not any(text.startswith(marks) for text in texts[n + 1 : n + attributions.LONGEST_HEADER])


def _with_inline_replies(spoken: list[Spoken], sender: str | None) -> Iterator[Spoken]:
    """Where nothing marks quoted lines, people answer between them after their name or initials."""
    words = re.findall(r"[^\W\d_]+", (sender or "").partition("@")[0].lower())
    names = {*words, " ".join(words), "".join(word[0] for word in words)}
    answered = next((voice for voice, _ in spoken if voice.is_quote and voice.author), None)
    goes_on = False
    for voice, line in spoken:
        tag = NAME_TAG.match(line.text.lstrip()) if voice == answered else None
        is_tagged = tag and (tag[1] or (tag[2].isupper() and tag[2]) or "").lower() in names - {""}
        is_own = bool(is_tagged or (goes_on and voice == answered and line.text[:1].islower()))
        goes_on = is_own and not ends_sentence(line.text.rstrip())
        yield Voice(sender) if is_own else voice, line
