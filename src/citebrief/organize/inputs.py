"""Labels as users keep them: examples in folders or a column, and lists of profiles or terms."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from citebrief.documents import Document, Skipped
from citebrief.errors import CitebriefError
from citebrief.read import Columns, discover, read_files
from citebrief.read.formats.delimited import split_table
from citebrief.read.lists import HEADER_WITHIN, read_text
from citebrief.read.tables.roles import name_key

Examples = dict[str, list[Document]]
_HEADERS = {"label", "term", "tag", "name", "profile", "category", "team", "topic"}
_WORDS_HEADER = re.compile(r"(?:\w+ )?(?:word|keyword|term|query|querie|synonym|phrase|description|example)")


def read_examples(path: Path, label_column: str | None, columns: Columns) -> tuple[Examples, list[Skipped]]:
    """The examples of each label, and what could not be used."""
    if label_column is None and path.is_file():
        raise CitebriefError(f"{path} is a file: name its column of labels with --label-column.")
    listing = discover(path)
    readings = list(read_files(listing.files, columns))
    skipped = [*listing.skipped, *(entry for reading in readings for entry in reading.skipped)]
    documents = [document for reading in readings for document in reading.documents]
    if not documents:
        raise CitebriefError(f"{path} holds no example{f': {skipped[0].reason}' if skipped else ''}.")
    if label_column is not None:
        return by_column(documents, label_column), skipped
    examples: Examples = defaultdict(list)
    for reading in readings:
        _, label, *inside = reading.file.id.split("/")
        if not inside:
            skipped.append(Skipped(reading.file.id, "it is in no label's folder"))
        elif reading.documents:
            examples[label] += reading.documents
    if not examples:
        raise CitebriefError(f"{path} needs a folder of examples for each label, or else --label-column.")
    return dict(examples), skipped


def by_column(documents: Iterable[Document], column: str) -> Examples:
    """A cell may hold several labels, parted by ; or |. Labels that differ only in case are one."""
    examples: Examples = defaultdict(list)
    spellings: dict[str, str] = {}
    is_wanted: dict[str, bool] = {}
    for document in documents:
        for name, cell in document.metadata.items():
            if name not in is_wanted:
                is_wanted[name] = name_key(name) == name_key(column)
            for label in filter(None, map(str.strip, re.split("[;|]", cell) if is_wanted[name] else ())):
                examples[spellings.setdefault(label.casefold(), label)].append(_without(document, name, cell))
    if not examples:
        fields = f"The fields are: {', '.join(sorted(is_wanted)[:30])}." if is_wanted else "They have no fields."
        raise CitebriefError(
            f"No document has a label in {column!r}. {fields} To keep it from the text, use --text-column."
        )
    return dict(examples)


def _without(document: Document, name: str, cell: str) -> Document:
    """A row's text can include its label, which would give the answer away."""
    text = document.text.replace(f"{name}: {cell}", "")
    return document if text == document.text else Document(document.id, text, document.title)


def read_labels(path: Path) -> dict[str, str]:
    """Labels, each with its words or none: from lines of `label: words`, a table's rows, or a JSON object."""
    text, suffix = read_text(path), path.suffix.lower()
    lines = [line for line in text.splitlines() if line.strip()]
    if "\0" in text:
        raise CitebriefError(f"{path} is not text. Save it as CSV, or as lines such as `billing: invoice refund`.")
    if suffix == ".json":
        rows = _json_rows(path, text)
    elif suffix in (".csv", ".tsv"):
        first = re.search(r"[\t;,]", re.sub('"[^"]*"', "", text))  # rows of words differ too much in length to tell
        rows = _table_rows(split_table(text, first[0] if first else ",")[0])
    else:
        rows = [re.split("[:：\t]", line, maxsplit=1) for line in lines if not line.startswith("#")]
    queries: dict[str, str] = {}
    for label, *words in (row for row in rows if "".join(row).strip()):
        if not label.strip():
            raise CitebriefError(f"{path}: the words {' '.join(words).strip()[:40]!r} have no label.")
        queries[label.strip()] = " ".join(filter(None, map(str.strip, [queries.get(label.strip(), ""), *words])))
    if not queries:
        raise CitebriefError(f"{path} holds no label. Write one a line, such as `billing: invoice refund`.")
    return queries


def _table_rows(rows: list[list[str]]) -> list[list[str]]:
    """With the label first. A header that names the column of words may be anywhere, and other columns are notes."""
    for number, row in enumerate(rows[:HEADER_WITHIN]):
        names = [name_key(cell).removesuffix("s") for cell in row]
        label = next((column for column, name in enumerate(names) if name in _HEADERS), None)
        words = [column for column, name in enumerate(names) if column != label and _WORDS_HEADER.fullmatch(name)]
        if label is not None and words:
            body = [cells + [""] * (len(row) - len(cells)) for cells in rows[number + 1 :]]
            return [[cells[column] for column in (label, *words)] + cells[len(row) :] for cells in body]
    rows = [row for row in rows if "".join(row).strip() and not row[0].startswith("# ")]
    return rows[bool(rows) and name_key(rows[0][0]).removesuffix("s") in _HEADERS :]


def _json_rows(path: Path, text: str) -> list[list[str]]:
    try:
        given = json.loads(text)
        pairs = [(label, "") for label in given] if isinstance(given, list) else given.items()
        return [[label.strip(), words if isinstance(words, str) else " ".join(words)] for label, words in pairs]
    except (ValueError, TypeError, AttributeError) as error:
        raise CitebriefError(f'{path}: expected JSON such as {{"billing": "invoice refund"}}.') from error
