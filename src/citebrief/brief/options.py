"""How a brief is to be made."""

from dataclasses import dataclass

from citebrief.brief.relevance import Relevance
from citebrief.errors import CitebriefError
from citebrief.neural.runtime import check_device

NO_WRITER = "none"
MOST_WORDS = 250  # where no length is asked for


def is_url(model: str | None) -> bool:
    return model is not None and "://" in model


@dataclass(frozen=True)
class BriefOptions:
    words: int | None = None  # None: as long as the answer needs
    extractive: bool = False  # quote only, and use no pretrained model
    model: str | None = None  # the writer: a hub name, a folder, the URL of a server, or "none"
    relevance: Relevance | None = None  # scores sentences in place of the cross-encoder
    device: str = "cpu"  # or "cuda"
    server_model: str | None = None  # the name of the model on that server

    def __post_init__(self) -> None:
        check_device(self.device)
        if self.words is not None and (not isinstance(self.words, int) or self.words < 1):
            raise CitebriefError(f"The length of a brief must be at least 1 word, not {self.words!r}.")
        if self.server_model and not is_url(self.model):
            raise CitebriefError(
                "--server-model names a model on your own server, so --model must be that server's URL."
            )

    @property
    def writes(self) -> bool:
        return not self.extractive and self.model != NO_WRITER
