"""Comparing: a long Word file against the PDF of an edited copy. Needs LibreOffice and python-docx.

The edits are drawn at random: a changed number, name or negation. Sections are also moved, and the margins narrowed.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import docx
from common import print_to_pdf
from docx.shared import Cm

Sections = list[tuple[str, list[str]]]
EDITS = [
    (r"(?<= )\d+(?= [a-z])", lambda number: str(int(number) + 1)),
    (r"(?<=[a-z] )[A-Z][a-z]{4,}(?= [a-z])", lambda _: "Marlowe"),
    (r"(?<= )(?:is|are|was|were)(?= [a-mo-z])", lambda verb: f"{verb} not"),
]


def sections_of(folder: Path, words: int) -> Sections:
    sections: Sections = []
    for path in sorted(folder.glob("*.txt")):
        paragraphs = [" ".join(line.split()) for line in path.read_text(encoding="utf-8").splitlines()]
        paragraphs = [text for text in paragraphs if len(text) > 100 and text.isprintable()]
        sections.append((f"Report on {path.stem[:30]}", paragraphs))
        if (words := words - sum(text.count(" ") for text in paragraphs)) <= 0:
            break
    return sections


def edited(sections: Sections, count: int, rng: random.Random) -> tuple[Sections, list[tuple[str, str]]]:
    """The new version, and each edit's new words with the word that must be marked."""
    sections, made = [(heading, list(texts)) for heading, texts in sections], []
    places = [(texts, n) for _, texts in sections for n in range(len(texts))]
    for texts, n in rng.sample(places, len(places)):
        pattern, change = EDITS[len(made) % len(EDITS)]
        if len(made) < count and (found := re.search(pattern, texts[n])):
            new = change(found[0])
            texts[n] = texts[n][: found.start()] + new + texts[n][found.end() :]
            following = re.findall(r"\w+", texts[n][found.start() + len(new) :])[0]
            made.append((new.replace(" ", "") + following, new.split()[-1]))
    sections.insert(0, sections.pop())
    return sections, made


def write(sections: Sections, path: Path, margin: float) -> None:
    document = docx.Document()
    document.sections[0].left_margin = document.sections[0].right_margin = Cm(margin)
    for number, (heading, paragraphs) in enumerate(sections, 1):
        document.add_heading(f"{number}. {heading}")
        for text in paragraphs:
            document.add_paragraph(text)
    document.save(str(path))


def shows(change: dict, words: str, mark: str) -> bool:
    if change["kind"] != "changed":
        return False
    quote, origin = change["new"]["quote"], change["new"]["start"]
    marked = any(mark in quote[start - origin : end - origin] for start, end in change["new_words"])
    return marked and words in re.sub(r"[\s-]", "", quote)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a folder of text files, a paragraph a line")
    parser.add_argument("--words", type=int, default=175_000)
    parser.add_argument("--edits", type=int, default=300)
    args = parser.parse_args()
    old = sections_of(args.data, args.words)
    if not old:
        parser.error(f"{args.data} holds no .txt files")
    new, edits = edited(old, args.edits, random.Random(0))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write(old, folder / "old.docx", 3.2)
        write(new, folder / "new.docx", 3.5)
        print_to_pdf([folder / "old.docx", folder / "new.docx"], folder)
        for pair in (("old.docx", "new.docx"), ("old.pdf", "new.pdf"), ("old.docx", "new.pdf")):
            started = time.perf_counter()
            command = [sys.executable, "-m", "citebrief", "compare", *pair, "--json"]
            changes = json.loads(subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout)
            seconds = time.perf_counter() - started
            found = sum(any(shows(change, *edit) for change in changes) for edit in edits)
            others = sum(not any(shows(change, *edit) for edit in edits) for change in changes)
            pages = max(change["new"]["page"] or 0 for change in changes if change["new"])
            print(f"{' and '.join(pair)}: {found} of {len(edits)} edits, {others} other changes, ", end="")
            print(f"{seconds:.1f} s" + (f", the last on page {pages}" if pages else ""))


if __name__ == "__main__":
    main()
