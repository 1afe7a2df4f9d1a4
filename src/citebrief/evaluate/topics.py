"""Sets of topics: a question, its documents and its reference summaries."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from citebrief.documents import Document
from citebrief.errors import CitebriefError
from citebrief.evaluate.records import read_records


@dataclass(frozen=True)
class Topic:
    id: str
    query: str
    documents: tuple[Document, ...]
    references: tuple[str, ...]
    words: int = 0  # the budget; 0 for none


@dataclass(frozen=True)
class TopicSet:
    """Topics, and how their summaries are scored."""

    name: str
    topics: tuple[Topic, ...]
    documents: tuple[Document, ...]  # of the whole set, also in a sample of it
    limit: int | None = None  # words of each summary and reference that count
    split_sentences: bool = False  # for ROUGE-L, which otherwise takes each line as a sentence

    def sample(self, most: int) -> TopicSet:
        """At most `most` topics, evenly spaced."""
        count = min(most, len(self.topics))
        return replace(self, topics=tuple(self.topics[n * len(self.topics) // count] for n in range(count)))


def read_set(path: Path) -> TopicSet:
    """Read `NAME.topics.jsonl`, and `NAME.docs.jsonl` beside it. Both may end in `.gz`."""
    split, _, ending = path.name.rpartition("topics")
    records = read_records(path.with_name(f"{split}docs{ending}"), {"text": str})
    documents = {name: Document(name, row["text"], str(row.get("title") or "")) for name, row in records.items()}
    rows = read_records(path, {"query": str, "doc_ids": list, "references": list})
    topics = tuple(_topic(f"{path}: topic {name!r}", row, documents) for name, row in rows.items())
    if not topics:
        raise CitebriefError(f"{path} holds no topics.")
    return TopicSet(f"{path.resolve().parent.name}-{split}".rstrip("-."), topics, tuple(documents.values()))


def read_predictions(path: Path) -> dict[str, str]:
    """Another system's summaries, by topic, from lines such as `{"id": "3", "summary": "..."}`."""
    return {name: row["summary"] for name, row in read_records(path, {"summary": str}).items()}


def _topic(where: str, row: Mapping[str, Any], documents: Mapping[str, Document]) -> Topic:
    names = list(dict.fromkeys(map(str, row["doc_ids"])))
    if missing := [name for name in names if name not in documents]:
        raise CitebriefError(f"{where} names the document {missing[0]!r}, which the set does not hold.")
    if not names or not row["references"] or not all(isinstance(text, str) for text in row["references"]):
        raise CitebriefError(f"{where} needs at least one document, and a list of reference texts.")
    words = row.get("words") or 0
    if not isinstance(words, int) or words < 0:
        raise CitebriefError(f"{where}: 'words' must be a whole number, or 0 for no budget.")
    return Topic(
        str(row["id"]), row["query"], tuple(documents[name] for name in names), tuple(row["references"]), words
    )
