"""Which reader takes which file, and what is said when it fails."""

import importlib
import importlib.util
from contextvars import ContextVar
from dataclasses import replace
from pathlib import Path

from citebrief.documents import Document, Skipped
from citebrief.errors import CitebriefError
from citebrief.read import limits, secrets
from citebrief.read.folders import cause
from citebrief.read.keys import holds_key, without_keys
from citebrief.read.model import Columns, Content, Found, Reading, SourceFile, withheld
from citebrief.strings import printable_name

VERSION = 9  # raise it whenever a reader's output changes, and indexes will read their files again
SUFFIXES = {
    "unnamed": [""],
    "plain": [".txt", ".text", ".log"],
    "markdown": [".md", ".markdown", ".mdx"],
    "rst": [".rst"],
    "html": [".html", ".htm", ".xhtml"],
    "epub": [".epub"],
    "pdf": [".pdf"],
    "docx": [".docx", ".docm", ".dotx"],
    "office": [".doc", ".odt", ".rtf", ".ppt", ".odp"],
    "slides": [".pptx", ".pptm", ".ppsx"],
    "sheets": [".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"],
    "delimited": [".csv", ".tsv"],
    "jsonl": [".jsonl", ".ndjson"],
    "mail": [".eml", ".mbox"],
    "outlook": [".msg"],
    "subtitles": [".vtt", ".srt"],
    "images": [".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp", ".gif"],
}
READERS = {suffix: reader for reader, suffixes in SUFFIXES.items() for suffix in suffixes}
RECORD_READERS = frozenset({"sheets", "delimited", "jsonl"})
FOUND_COLUMNS = Columns()

_allowed = ContextVar("allowed", default=False)  # holds for a file and all that is attached to it, however deep


def reader_signature() -> str:
    """Changes whenever the same file may read differently than before."""
    return f"{VERSION}+ocr" if importlib.util.find_spec("rapidocr") else str(VERSION)


def suffix_of(name: str) -> str:
    """The extension in lower case. A number, as in "minutes 12.03", is none."""
    _, dot, suffix = name.rpartition("/")[2].rpartition(".")
    return f".{suffix.lower()}" if dot and suffix.isalnum() and not suffix.isdigit() else ""


def refusal(suffix: str, size: int) -> str | None:
    """Why a file is not worth opening, if it is not."""
    if suffix not in READERS:
        advice = "unpack it into the folder" if suffix in (".zip", ".gz", ".tgz", ".tar", ".7z", ".rar") else ""
        return f"{suffix} files are not supported" + (advice and f": {advice}")
    if size > limits.FILE_BYTES:
        return f"{limits.megabytes(size)} is over the limit of {limits.megabytes(limits.FILE_BYTES)}: split the file"
    return None if size else "the file is empty"


def read_file(file: SourceFile, columns: Columns = FOUND_COLUMNS) -> Reading:
    """Read one file in this process. What cannot be read is in the result, with its reason."""
    suffix = suffix_of(file.id)
    reason = refusal(suffix, file.size)
    if reason and not 0 < file.size <= secrets.LARGEST:  # a small file may be a key, whatever its name
        return failure(file, reason)
    try:
        data = Path(file.path).read_bytes()
    except OSError as error:
        return failure(file, reason) if reason else failure(file, f"cannot be opened: {cause(error)}", retry=True)
    token = _allowed.set(file.allowed)
    try:
        found = list(read_content(Content(file.id, suffix, data, columns, as_drawn=file.as_drawn)))
    finally:
        _allowed.reset(token)
    documents = [item for item in found if isinstance(item, Document)]
    skipped = [item for item in found if isinstance(item, Skipped)]
    for number, document in enumerate(() if file.allowed else documents):
        if holds_key(document):
            documents[number] = without_keys(document)
            skipped.append(withheld(document.id, "a private key in it; the rest is read"))
    return Reading(file, documents, [e if e.path == file.id else replace(e, part_of=file.id) for e in skipped])


def failure(file: SourceFile, reason: str, retry: bool = False) -> Reading:
    """The reading of a file that gave nothing."""
    return Reading(file, [], [Skipped(file.id, reason)], retry)


def read_content(content: Content) -> Found:
    """The documents in some bytes, and a reason for whatever is left out. Always yields something, never raises."""
    secret = secrets.secret_kind(content)
    if _allowed.get():
        is_text = content.suffix not in READERS and (secret or content.id.rpartition("/")[2].startswith("."))
        yield from _parse(replace(content, suffix=".txt") if is_text else content)
    elif secret:
        yield withheld(content.id, secret)
    elif READERS.get(content.suffix) in RECORD_READERS:
        yield from secrets.without_password_tables(content, _parse(content))
    else:
        yield from _parse(content)


def _parse(content: Content) -> Found:
    if reason := refusal(content.suffix, len(content.data)):
        yield Skipped(content.id, reason)
        return
    reader = importlib.import_module(f"citebrief.read.formats.{READERS[content.suffix]}")
    silent = True
    try:
        for item in reader.read(content):
            if isinstance(item, Skipped) or item.text:
                silent = False
                yield item
    except CitebriefError as error:
        yield Skipped(content.id, _one_line(error))
    except MemoryError:
        yield Skipped(content.id, f"needs more than {limits.megabytes(limits.MEMORY_BYTES)} of memory: split the file")
    except Exception as error:  # parsers raise anything at all on a damaged file
        yield Skipped(content.id, f"damaged, cut short or not a {content.suffix} file ({_one_line(error)})")
    else:
        if silent:
            yield Skipped(content.id, "holds no text")


def _one_line(error: Exception) -> str:
    return printable_name(" ".join(str(error).split())[:400]) or type(error).__name__
