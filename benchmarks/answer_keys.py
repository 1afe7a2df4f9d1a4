"""People's questions on real folders, and the marking of a brief against their keys."""

import re
import tempfile
import zipfile
from itertools import accumulate, pairwise
from pathlib import Path

from common import rows

from citebrief import Index

OPENING = 25  # words, within which the sentence with the answer must begin
LONGEST_OPENING = 70


def question_sets(data, most, names=None):
    """The name of each set, its folder, its index, and evenly spaced questions: `most` of each kind."""
    for archive in sorted(data.glob("answers/*/files.zip")):
        if names and archive.parent.name not in names:
            continue
        keys = rows(archive.parent / "questions.jsonl.gz")
        kinds = ([key for key in keys if key["answerable"] == flag] for flag in (True, False))
        chosen = [key for kind in kinds for key in kind[:: max(1, len(kind) // most)][:most]]
        with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(archive) as opened:
            opened.extractall(folder := Path(scratch, "files"))
            yield archive.parent.name, folder, Index.build(Path(scratch, "index"), [folder]), chosen


def tokens(text):
    return re.findall(r"[0-9]+(?:\.[0-9]+)?|[a-z]+", text.lower().replace(",", ""))


def shares_text(one, other):
    """Most of the shorter's pairs of words are in the longer."""
    first, second = (set(pairwise(tokens(text))) for text in (one, other))
    return len(first & second) >= 0.7 * max(min(len(first), len(second)), 1)


def cites_evidence(sentence, key):
    return any(shares_text(c.quote, marked) for c in sentence.citations for marked in key.get("evidence", ()))


def opens_right(brief, key):
    """With the key's short answer or, where it has none, with the evidence that people marked."""
    starts = accumulate((len(sentence.text.split()) for sentence in brief.sentences), initial=0)
    opening = [sentence for sentence, start in zip(brief.sentences, starts, strict=False) if start < OPENING]
    if "answer" not in key:
        return any(cites_evidence(sentence, key) for sentence in opening)
    wanted = set(tokens(key["answer"])) - {"a", "an", "and", "of", "the"}
    told = tokens(" ".join(" ".join(sentence.text for sentence in opening).split()[:LONGEST_OPENING]))
    return bool(told) and len(wanted.intersection(told)) >= 0.8 * len(wanted)


def share_on_point(brief, key):
    on_point = [sentence.text for sentence in brief.sentences if cites_evidence(sentence, key)]
    return len(" ".join(on_point).split()) / len(brief.text.split())
