"""WebVTT and SubRip subtitles as running text, with a place for each cue's time."""

import html
import re
from collections.abc import Iterator

from citebrief.read.clean import clean, decode, squeeze
from citebrief.read.draft import Draft, Piece
from citebrief.read.model import Content, Found, UnreadableError
from citebrief.read.structure import SPEAKER
from citebrief.read.wrapping import ends_sentence, glue

TIME = r"(?:(\d{1,3}):)?(\d\d?):(\d\d)(?:[.,]\d{1,3})?"
TIMING = re.compile(rf"^ *{TIME} *--> *{TIME}.*$", re.MULTILINE)
VOICE = re.compile(r"<v(?:\.[\w.-]{1,80})? ([^<>]{1,100})>")
MARKUP = re.compile(r"</?(?:[bciuv]|font|lang|ruby|rt|[\d:.]{5,12})\b[^<>]{0,200}>|\{\\[^{}]{0,80}\}")
UNSPOKEN = re.compile(r"<(s|rt)>[^<]{0,400}</\1>")  # struck text, and a reading set above its word
VOICED = re.compile(r"\x01(?P<name>[^\x01]*)\x01: ?")  # a name that the file marks as one, whatever its form
NEW_VOICE = re.compile(r"(?:-|>>+) *(?=\D)")
PAUSE_SECONDS = 3
LONG_PARAGRAPH = 600


def read(content: Content) -> Found:
    """One document. A paragraph ends when the speaker changes, or at a pause."""
    draft = Draft()
    speaker = previous = ""
    previous_end = length = 0
    for start, end, line in _lines(clean(decode(content.data))):
        if line == previous and start <= previous_end:  # automatic captions repeat each line as they scroll
            previous_end = end
            continue
        mark = NEW_VOICE.match(line)
        text = line[mark.end() :] if mark else line
        named = VOICED.match(text) or SPEAKER.match(text)
        paused = start - previous_end >= PAUSE_SECONDS
        if ends_sentence(previous):
            breaks = paused or length > LONG_PARAGRAPH
        else:
            breaks = length > (LONG_PARAGRAPH / 2 if paused else LONG_PARAGRAPH * 2)
        if mark or not previous or (named and named["name"] != speaker):
            speaker, breaks = named["name"] if named else "", True
        text = text[named.end() :] if named else text
        if breaks:
            draft.add([Piece(f"{speaker}: {text}", "turn", author=speaker) if speaker else Piece(text)], _clock(start))
        else:
            draft.extend(glue(previous, text), text, _clock(start))
        previous, previous_end, length = line, end, len(text) + (0 if breaks else length)
    yield draft.document(content.id)


def _lines(text: str) -> Iterator[tuple[int, int, str]]:
    """Each line of each cue, with the cue's start and end in seconds."""
    timings = list(TIMING.finditer(text))
    if not timings and text.strip() not in ("", "WEBVTT"):
        raise UnreadableError("holds no subtitle timings such as 00:00:01,000 --> 00:00:04,000")
    for timing, following in zip(timings, [*timings[1:], None], strict=False):
        numbers = [int(part or 0) for part in timing.groups()]
        start, end = (3600 * hours + 60 * minutes + seconds for hours, minutes, seconds in (numbers[:3], numbers[3:]))
        cue = text[timing.end() : following.start() if following else None]
        # The line just above the next timing is that cue's name, if it follows a blank line or is a number.
        if following:
            cue = re.sub(r"\n(?: *\n[^\n]+|\d+ *)\n\Z", "", cue)
        cue = re.split(r"\n\n(?:NOTE|STYLE|REGION)\b", cue)[0]
        for line in MARKUP.sub("", VOICE.sub("\n\x01\\1\x01: ", UNSPOKEN.sub("", cue))).split("\n"):
            if line := squeeze(html.unescape(line)):
                yield start, end, line


def _clock(seconds: int) -> str:
    hours, minutes = divmod(seconds // 60, 60)
    return f"{hours}:{minutes:02}:{seconds % 60:02}" if hours else f"{minutes}:{seconds % 60:02}"
