"""What organising a collection gives."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cluster:
    """A theme. They are numbered from 1, the largest first when they are found."""

    number: int
    label: str
    doc_ids: tuple[str, ...]  # the most typical first
    share: float  # of the documents that were clustered
    typical: tuple[str, ...]  # a few ids, no two of them copies

    def name(self, within: str | None = None) -> str:
        """What `--cluster` takes: "2", or "3.2" for a part of theme 3."""
        return f"{within}.{self.number}" if within else str(self.number)


@dataclass(frozen=True)
class Route:
    """`score` estimates the probability that the label fits, whatever other labels do."""

    label: str
    score: float
    accepted: bool


@dataclass(frozen=True)
class LabelAccuracy:
    label: str
    examples: int
    precision: float  # of the examples that were given the label, the share that have it
    recall: float


@dataclass(frozen=True)
class Accuracy:
    """How the examples were routed while they were held out."""

    examples: int
    folds: int
    best_label: float  # the share whose best label is right
    unrouted: float  # the share that got no label
    labels: tuple[LabelAccuracy, ...]
