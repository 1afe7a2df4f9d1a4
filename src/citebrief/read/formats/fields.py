"""Word's fields. Each has an instruction, then the result that the page shows, and either may hold other fields."""

from dataclasses import dataclass

from citebrief.read.formats.flow import PAGE_NUMBER
from citebrief.read.formats.runs import Run


@dataclass
class _OpenField:
    instruction: str = ""
    is_shown: bool = False


def is_page_field(instruction: str) -> bool:
    """Whether one of Word's fields gives the page's number, or the number of pages."""
    return instruction.strip().upper().partition(" ")[0] in ("PAGE", "NUMPAGES", "SECTIONPAGES")


class Fields:
    """Those that are open at a point of the text. In a header or footer, a page's number is marked for removal."""

    def __init__(self, in_margin: bool = False) -> None:
        self._in_margin = in_margin
        self._open: list[_OpenField] = []

    @property
    def is_shown(self) -> bool:
        return all(field.is_shown for field in self._open)

    @property
    def kind(self) -> str:
        """The first word of the innermost instruction."""
        return self._open[-1].instruction.strip().partition(" ")[0] if self._open else ""

    def instruct(self, text: str) -> None:
        if self._open:
            self._open[-1].instruction += text

    def step(self, step: str) -> Run:
        """Pass a field's "begin", "separate" or "end"."""
        if step == "begin":
            self._open.append(_OpenField())
        elif self._open and step == "separate":
            self._open[-1].is_shown = not self.is_page_number(self._open[-1].instruction)
        elif self._open and self.is_page_number(self._open.pop().instruction):
            return Run(PAGE_NUMBER)
        return Run("")

    def is_page_number(self, instruction: str) -> bool:
        return self._in_margin and is_page_field(instruction)
