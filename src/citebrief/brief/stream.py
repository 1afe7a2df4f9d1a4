"""A brief that is handed over as it is made."""

from collections import deque
from collections.abc import Generator, Iterator

from citebrief.brief.results import Brief, Citation, Sentence
from citebrief.errors import CitebriefError

Steps = Generator[tuple[Citation, ...] | Sentence, None, Brief]  # the evidence, and then each sentence


class BriefStream:
    """Yields each sentence once it is final. `result()` finishes the brief."""

    def __init__(self, steps: Steps) -> None:
        self._steps = steps
        self._evidence: tuple[Citation, ...] | None = None
        self._waiting = deque[Sentence]()
        self._brief: Brief | None = None

    def evidence(self) -> tuple[Citation, ...]:
        """The spans that the answer will be made from, known before anything is written. None for a refusal."""
        if self._evidence is None:
            self._advance()
        return self._evidence or ()

    def __iter__(self) -> Iterator[Sentence]:
        return self

    def __next__(self) -> Sentence:
        while not self._waiting:
            if not self._advance():
                raise StopIteration
        return self._waiting.popleft()

    def result(self) -> Brief:
        for _ in self:
            pass
        if self._brief is None:
            raise CitebriefError("This brief was interrupted. Ask again.")
        return self._brief

    def _advance(self) -> bool:
        try:
            step = next(self._steps)
        except StopIteration as stop:
            self._brief = self._brief or stop.value
            return False
        if isinstance(step, Sentence):
            self._waiting.append(step)
        else:
            self._evidence = step
        return True
