"""How long jobs report on themselves."""

from collections.abc import Callable

# Called with the stage's name, the units done and the units in all (0 if unknown).
Progress = Callable[[str, int, int], None]


def silent(stage: str, done: int, total: int) -> None:
    """The default: report nothing."""
