"""A file of queries in, a TREC run out."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

from citebrief.errors import CitebriefError
from citebrief.read.lists import numbered_lines, read_text
from citebrief.search.results import Hit
from citebrief.store.snapshot import Snapshot

_CORPUS_FILE = re.compile(r".*?\.(?:jsonl|ndjson)#", re.IGNORECASE)  # what stands before a record's own id


def read_queries(path: Path) -> dict[str, str]:
    """One query a line: `id<TAB>text`, JSON with `id` (or `_id`) and `text`, or plain text, named by its line."""
    queries: dict[str, str] = {}
    for number, line in numbered_lines(read_text(path)):
        name, text = str(number), line
        if line.lstrip().startswith("{"):
            try:
                record = json.loads(line)
                name, text = str(record.get("_id", record.get("id", number))), str(record["text"])
            except (ValueError, KeyError) as error:
                raise CitebriefError(f'{path}, line {number}: expected JSON with a "text" field.') from error
        elif "\t" in line.strip():
            name, text = (part.strip() for part in line.strip().split("\t", 1))
            if not queries and text.casefold() in ("text", "query") and name.casefold().endswith("id"):  # a header
                continue
        if name in queries:
            raise CitebriefError(f"{path}, line {number}: the id {name!r} is used twice.")
        queries[name] = text
    if not queries:
        raise CitebriefError(f"{path} holds no query.")
    return queries


def trec_lines(snapshot: Snapshot, run: Mapping[str, Sequence[Hit]]) -> Iterator[str]:
    """Records of JSON Lines go by their own ids, as relevance judgments name them, unless two documents share one."""
    own_ids = {_own_id(snapshot.doc_id(number)) for number in range(len(snapshot))}
    id_of = _own_id if len(own_ids) == len(snapshot) else str
    for name, hits in run.items():
        for rank, hit in enumerate(hits, 1):
            yield f"{_field(name)} Q0 {_field(id_of(hit.doc_id))} {rank} {hit.score:.8g} citebrief\n"


def _own_id(doc_id: str) -> str:
    return doc_id[file.end() :] if (file := _CORPUS_FILE.match(doc_id)) else doc_id


def _field(text: str) -> str:
    """Spaces part the fields, so an id's own are written as in a URL."""
    plain = text.isprintable() and " " not in text
    return text if plain else "".join(c if c.isprintable() and c != " " else quote(c, errors="replace") for c in text)
