"""A user's copy of DUC 2005, 2006 or 2007, as NIST's archives unpack."""

import html
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from citebrief.documents import Document
from citebrief.errors import CitebriefError
from citebrief.evaluate.topics import Topic, TopicSet
from citebrief.read.lists import read_text

WORDS = 250
TOPICS_FILE = re.compile(r"(duc200[567])_topics\.sgml", re.IGNORECASE)
# People's summaries end in a letter, and systems' in a number. The update task's are of 100 words.
REFERENCE = re.compile(r"(D\d+)\.M\.250\.[A-Z]\.[A-Z]", re.IGNORECASE)


def read_duc(topics_file: Path, files: Sequence[Path]) -> TopicSet:
    """Read one year's topics, finding their documents and references among `files`."""
    folders: defaultdict[str, dict[str, Path]] = defaultdict(dict)
    references: defaultdict[str, dict[str, Path]] = defaultdict(dict)
    for path in files:  # by name, since the archives hold some files twice
        if found := REFERENCE.fullmatch(path.name):
            references[found[1].upper()].setdefault(path.name, path)
        else:
            folders[path.parent.name.upper()].setdefault(path.name, path)
    topics = []
    for block in _elements(read_text(topics_file), "topic"):
        number = _plain(block, "num").upper()
        if not folders[number]:
            raise CitebriefError(f"No folder of documents for DUC topic {number!r}: name a folder that holds them too.")
        if not references[number[:-1]]:
            raise CitebriefError(f"No reference named like {number[:-1]}.M.250.A.E: name a folder that holds them too.")
        query = " ".join(f"{_plain(block, 'title').rstrip('.')}. {_plain(block, 'narr')}".split())
        documents = tuple(_document(number, path) for path in folders[number].values())
        topics.append(Topic(number, query, documents, tuple(map(read_text, references[number[:-1]].values())), WORDS))
    if not topics:
        raise CitebriefError(f"{topics_file} holds no <topic>.")
    documents = tuple(document for topic in topics for document in topic.documents)
    return TopicSet(topics_file.name[:7].lower(), tuple(topics), documents, WORDS, split_sentences=True)


def _document(number: str, path: Path) -> Document:
    markup = read_text(path)
    if not _elements(markup, "text"):
        raise CitebriefError(f"{path} is not a DUC document: it has no <TEXT>.")
    return Document(f"{number}/{path.name}", _plain(markup, "text"), " ".join(_plain(markup, "headline").split()))


def _elements(markup: str, tag: str) -> list[str]:
    return re.findall(rf"<{tag}>(.*?)</{tag}>", markup, re.IGNORECASE | re.DOTALL)


def _plain(markup: str, tag: str) -> str:
    """An element's text, in paragraphs. Some wires mark them with <P>, and others with an indent."""
    paragraphs = re.split(r"(?i)</?p>|\n\s*\n|\n\t", "\n\n".join(_elements(markup, tag)))
    texts = [" ".join(html.unescape(re.sub(r"</?\w[^<>]*>", " ", text)).split()) for text in paragraphs]
    return "\n\n".join(filter(None, texts))
