"""What a passage is found and judged with, beside its own words: the names of its file, its sections and its author."""

from collections.abc import Iterator, Sequence

from citebrief.documents import Block, Document
from citebrief.read.readers import READERS, suffix_of
from citebrief.read.tables.model import row_cells

_LONGEST_TITLE = 200
_SEPARATORS = str.maketrans("_-", "  ")


def file_name(doc_id: str) -> str:
    """The words in the name of a document's file or attachment, or "" for an id that names no file."""
    for part in reversed(doc_id.split("#")) if "." in doc_id else ():
        if (suffix := suffix_of(part)) and suffix in READERS:
            return part.rpartition("/")[2][: -len(suffix)].translate(_SEPARATORS)
    return ""


def context_of(document: Document, block: Block | None) -> list[str]:
    """The file's name, the title, the headings and the author, each once."""
    names = [file_name(document.id), document.title[:_LONGEST_TITLE]]
    return distinct([*names, *block.headings, block.author or ""] if block else names)


def column_names_in(document: Document) -> Iterator[tuple[int, int]]:
    """The spans of a document's rows that name a column."""
    for block in document.blocks:
        if block.columns:
            for name, start, _ in row_cells(document.text[block.start : block.end], block.columns):
                if name:
                    yield block.start + start - len(name) - 2, block.start + start


def without_column_names(document: Document) -> str:
    edges = [0, *(edge for span in column_names_in(document) for edge in span), len(document.text)]
    return "".join(document.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def distinct(names: Sequence[str]) -> list[str]:
    """Without those that are empty, or repeat an earlier one."""
    found: dict[str, str] = {}
    for name in filter(None, names):
        found.setdefault(name.casefold(), name)
    return list(found.values())
