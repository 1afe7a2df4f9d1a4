"""Reading speed: a folder of PDFs against pypdf, and how time and memory grow with a file's size."""

import argparse
import json
import logging
import random
import subprocess
import sys
import tempfile
import textwrap
from email.message import EmailMessage
from pathlib import Path

import docx
import openpyxl
import pypdf
from common import machine, timed
from reportlab.pdfgen.canvas import Canvas

from citebrief.read import discover, read_files

WORDS = "the of and a river council report winter café bridge budget survey was will repair delay northern".split()  # noqa: SIM905
MEASURE = """
import pathlib, re, sys, time
from citebrief.read import discover, read_file
(file,) = discover(pathlib.Path(sys.argv[1])).files
start = time.process_time()
reading = read_file(file)
assert reading.documents and not reading.skipped, reading.skipped
print(time.process_time() - start, re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def sentences(size):
    chance = random.Random(0)
    return [" ".join(chance.choices(WORDS, k=16)).capitalize() + "." for _ in range(size // 93)]


def write_pdf(path, lines):
    canvas = Canvas(str(path))
    wrapped = textwrap.wrap(" ".join(lines), 90)
    for top in range(0, len(wrapped), 45):
        for n, line in enumerate(wrapped[top : top + 45]):
            canvas.drawString(40, 740 - 14 * n, line)
        canvas.showPage()
    canvas.save()


def write_docx(path, lines):
    file = docx.Document()
    last = file.add_paragraph()
    for line in lines:
        last.insert_paragraph_before(line)
    file.save(path)


def write_xlsx(path, lines):
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [("id", "text"), *enumerate(lines)]:
        sheet.append(row)
    book.save(path)


def as_mail(lines):
    message = EmailMessage()
    message["Subject"] = "Report"
    message.set_content("\n\n".join(lines))
    return f"From a@example.org Mon Jan  1 00:00:00 2024\n{message}\n"


def as_text(render):
    return lambda path, lines: path.write_text(render(lines), encoding="utf-8")


WRITERS = {
    "txt": as_text("\n\n".join),
    "md": as_text(lambda lines: "\n\n".join(f"**Note.** {line}" for line in lines)),
    "rst": as_text(lambda lines: "\n\n".join(f"**Note.** {line}" for line in lines)),
    "html": as_text(lambda lines: "".join(f"<p>{line}</p>" for line in lines)),
    "csv": as_text(lambda lines: "id,text\n" + "\n".join(f"{n},{line}" for n, line in enumerate(lines))),
    "jsonl": as_text(lambda lines: "\n".join(json.dumps({"text": line}) for line in lines)),
    "srt": as_text(lambda lines: "".join(f"1\n00:00:01,000 --> 00:00:02,000\n{line}\n\n" for line in lines)),
    "mbox": as_text(lambda lines: "".join(as_mail(lines[n : n + 20]) for n in range(0, len(lines), 20))),
    "pdf": write_pdf,
    "docx": write_docx,
    "xlsx": write_xlsx,
}
ONE_LINE = ("txt", "md", "rst", "html", "csv", "jsonl", "srt", "mbox")


def against_pypdf(folder, repeats):
    logging.getLogger("pypdf").setLevel(logging.ERROR)
    files = discover(folder, ["*.pdf"]).files

    def peer():
        return [page.extract_text() for file in files for page in pypdf.PdfReader(file.path).pages]

    def ours():
        return list(read_files(files))

    runs = [(timed(peer), timed(ours)) for _ in range(repeats)]
    theirs, own = (min(run[side][1] for run in runs) for side in (0, 1))
    print(f"{len(files)} PDFs, {len(runs[0][0][0])} pages")
    print(f"pypdf {theirs:.2f} s, citebrief {own:.2f} s: 1/{theirs / own:.1f} of the time")


def cost(folder, suffix, lines):
    """CPU seconds and peak memory to read one file in a fresh process (Linux)."""
    path = folder / f"sample.{suffix}"
    WRITERS[suffix](path, lines)
    seconds, kilobytes = subprocess.check_output([sys.executable, "-c", MEASURE, path], text=True).split()
    return f"{float(seconds):.2f} s, {int(kilobytes) // 1024} MB"


def growth(megabytes, line_megabytes):
    usual, tenfold = (sentences(int(size * 1e6)) for size in (megabytes, 10 * megabytes))
    line = " ".join(sentences(int(line_megabytes * 1e6)))
    print(f"| Format | {megabytes:g} MB of text | {10 * megabytes:g} MB | One line of {len(line) / 1e6:.0f} MB |")
    with tempfile.TemporaryDirectory() as name:
        for suffix in WRITERS:
            cells = [cost(Path(name), suffix, lines) for lines in (usual, tenfold)]
            cells.append(cost(Path(name), suffix, [line]) if suffix in ONE_LINE else "")
            print(f"| {suffix} | {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="a folder of PDFs to time against pypdf")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--growth", action="store_true", help="measure the cost of larger files")
    parser.add_argument("--megabytes", type=float, default=1, help="the usual size")
    parser.add_argument("--line-megabytes", type=float, default=50)
    args = parser.parse_args()
    if not (args.data or args.growth):
        parser.error("give --data, --growth or both")
    print(machine())
    if args.data:
        against_pypdf(args.data, args.repeats)
    if args.growth:
        growth(args.megabytes, args.line_megabytes)


if __name__ == "__main__":
    main()
