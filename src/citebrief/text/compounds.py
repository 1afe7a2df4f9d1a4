"""The parts of compounds, in languages that write them as one word: "Datenbank" is "Daten" and "Bank"."""

from collections.abc import Mapping

COMPOUNDING = frozenset({"de", "nl", "sv", "da", "no", "fi", "et", "hu"})
_SHORTEST, _LONGEST = 3, 40  # letters of a part, and of a compound
_JOINTS = ("", "s", "e", "n", "en", "es", "er", "ungs", "ung")  # what a stem may gain inside a compound


def split_compounds(counts: Mapping[str, int]) -> dict[str, list[str]]:
    """The stems that are made of other stems, which the text uses more (Koehn and Knight, 2003)."""
    parts: dict[str, list[str]] = {}
    for stem in sorted((s for s in counts if 2 * _SHORTEST < len(s) <= _LONGEST and s.isalpha()), key=len):
        splits = [
            (counts[head] * counts[tail], head, tail)
            for cut in range(_SHORTEST, len(stem) - _SHORTEST + 1)
            if (tail := stem[cut:]) in counts
            for joint in _JOINTS
            if stem.endswith(joint, 0, cut) and len(head := stem[: cut - len(joint)]) >= _SHORTEST and head in counts
        ]
        if splits and max(splits)[0] > counts[stem] ** 2 / 4:
            parts[stem] = [part for half in max(splits)[1:] for part in parts.get(half, [half])]
    return parts
