"""Runs of type, as word processors and slides hold them, put together into the text that they show."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from citebrief.read import marks
from citebrief.read.formats import symbol_fonts

_SMALL_PRINT_WORDS = 8  # so many are raised to make them small, and are no exponent
_FIXED_WIDTH = re.compile(r"courier|consol|menlo|monaco|mono\b|monospace|\bcode\b|typewriter", re.IGNORECASE)


class Look(NamedTuple):
    """What matters of a run's formatting, once its styles are resolved."""

    bold: bool = False
    struck: bool = False
    hidden: bool = False
    shift: int = 0  # above the line if positive, below it if negative
    font: str = ""

    @property
    def is_fixed_width(self) -> bool:
        return bool(_FIXED_WIDTH.search(self.font))


class Run(NamedTuple):
    """Text in one look. An equation is set apart from a word or number that touches it."""

    text: str
    look: Look = Look()
    is_equation: bool = False


def text_of(runs: Iterable[Run]) -> str:
    """What is seen. An exponent that was typed in several runs is raised as one."""
    parts: list[str] = []
    apart = False
    seen = (run for run in runs if run.text and not (run.look.struck or run.look.hidden))
    for (shift, is_equation), group in groupby(seen, lambda run: (run.look.shift, run.is_equation)):
        text = "".join(symbol_fonts.shown(run.text, run.look.font) for run in group)
        if shift and text.strip().count(" ") >= _SMALL_PRINT_WORDS:
            text = f" {text} "
        elif shift:
            text = "\n".join(map(marks.raised if shift > 0 else marks.lowered, text.split("\n")))
        text = text.strip() if is_equation else text
        touches = parts and parts[-1][-1:].isalnum() and text[:1].isalnum()
        parts += [" ", text] if touches and (apart or is_equation) else [text]
        apart = is_equation
    return "".join(parts)


def looks_of(runs: Iterable[Run]) -> set[Look]:
    """Those of the runs that show a letter or a digit."""
    return {look for text, look, _ in runs if not (look.struck or look.hidden) and any(map(str.isalnum, text))}


def box(is_ticked: bool, look: Look) -> Run:
    """A tick box that is a control, not a character."""
    return Run(f" {marks.tick_box(is_ticked)} ", look._replace(font="", shift=0))
