"""Whether the same search finds the same section of the Debian Reference as PDF, HTML, EPUB and text.

The files come with Debian's package debian-reference-en. It has no EPUB, so unless --data holds one, an EPUB is bound
from the HTML chapters.
"""

import argparse
import gzip
import re
import tempfile
import zipfile
from bisect import bisect_right
from pathlib import Path

import lxml.html

from citebrief import Index

SEARCHES = [
    "how to shut down the system safely",
    "default permissions of newly created files",
    "difference between hard links and symbolic links",
    "create a named pipe",
    "redirect standard error to a file",
    "recover from a broken package installation",
    "pin a package version with apt preferences",
    "install security upgrades automatically",
    "stages of the boot process",
    "what makes a good password",
    "how hostnames are resolved",
    "find the optimal MTU",
    "log in to a remote host without a password",
    "why use a UTF-8 locale",
    "schedule tasks to run regularly",
    "encrypt a removable disk",
    "expand storage space with LVM",
    "erase an entire hard disk",
    "convert line endings of a text file",
    "debug a program that crashed with a backtrace",
]


def letters(text):
    return re.sub(r"[\W_]+", "", text).lower()


def headings(chapters):
    """The numbered headings in order, as (number, letters)."""
    texts = (h.text_content() for c in chapters for h in lxml.html.parse(c).iter("h1", "h2", "h3", "h4"))
    numbered = ((re.match(r"(?:Chapter\s)?(\d+(?:\.\d+)*)\.\s", text), text) for text in texts)
    return [(match[1], letters(text)) for match, text in numbered if match]


def section_at(text, offset, numbers):
    """The number of the last heading at or before `offset`."""
    lines = [(line.start(), letters(line[0])) for line in re.finditer(r".+", text)]
    # A heading may be set as two paragraphs, such as "Chapter 5" above its title.
    pairs = zip(lines, [*lines[1:], (0, "")], strict=True)
    found = [(start, n) for (start, one), (_, two) in pairs if (n := numbers.get(one) or numbers.get(one + two))]
    before = bisect_right(found, offset, key=lambda heading: heading[0])
    return found[before - 1][1] if before else None


def bind(chapters, path):
    items = "".join(f'<item id="c{n}" href="{c.name}"/>' for n, c in enumerate(chapters))
    spine = "".join(f'<itemref idref="c{n}"/>' for n in range(len(chapters)))
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/epub+zip")
        book.writestr("META-INF/container.xml", '<container><rootfile full-path="book.opf"/></container>')
        book.writestr("book.opf", f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>")
        for chapter in chapters:
            book.write(chapter, chapter.name)
    return path


def sections_found(directory, sources, numbers):
    index = Index.build(directory, sources)
    hits = (index.search(search, k=1)[0] for search in SEARCHES)
    return [section_at(index.document(hit.doc_id).text, (hit.start + hit.end) // 2, numbers) for hit in hits]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("/usr/share/debian-reference"))
    data = parser.parse_args().data
    chapters = [path for name in ("index", "pr01", "ch??", "apa") for path in sorted(data.glob(f"{name}.en.html"))]
    numbers = {heading: number for number, heading in headings(chapters)}
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        (work / "book.txt").write_bytes(gzip.decompress((data / "debian-reference.en.txt.gz").read_bytes()))
        formats = {
            "PDF": [data / "debian-reference.en.pdf"],
            "HTML": chapters,
            "EPUB": list(data.glob("*.en.epub")) or [bind(chapters, work / "book.epub")],
            "text": [work / "book.txt"],
        }
        columns = [sections_found(work / form, sources, numbers) for form, sources in formats.items()]
    print(f"{'':50}", *(f"{form:8}" for form in formats))
    rows = list(zip(*columns, strict=True))
    for search, row in zip(SEARCHES, rows, strict=True):
        print(f"{search:50}", *(f"{section!s:8}" for section in row))
    print(f"{sum(len(set(row)) == 1 and None not in row for row in rows)} of {len(rows)} find the same section in each")


if __name__ == "__main__":
    main()
