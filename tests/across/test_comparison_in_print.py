"""A Word file against a PDF that is drawn cell by cell, and that no reader could lay out rightly."""

import random
from itertools import pairwise

import docx
import pytest
from reportlab.pdfgen.canvas import Canvas

from citebrief import Document, Index
from citebrief.across.comparison import compare_readings
from citebrief.across.comparison.files import read_versions

NAMES = ("Part", "Use", "Price")
ROWS = [("fan belt", "cools the engine", "50"), ("oil hose", "drains", "7")]
DRAWN = "Part|Use|Price|fan|belt|cools the|engine|50|oil|hose|drains|7"


def word_file(path, rows):
    word = docx.Document()
    table = word.add_table(0, len(NAMES))
    for row in (NAMES, *rows):
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.paragraphs[0].add_run(text).bold = row == NAMES
    word.save(path)
    return path


def scattered(path, *pages):
    """Each line stands above the one that was drawn before it."""
    canvas = Canvas(str(path))
    for page in pages:
        for n, line in enumerate(page.split("|")):
            canvas.drawString(72 + 150 * (n % 3), 300 + 20 * n, line)
        canvas.showPage()
    canvas.save()
    return path


def differ(one, other):
    first, second = read_versions(str(one), str(other))
    forward, backward = compare_readings(first, second), compare_readings(second, first)
    assert bool(forward) == bool(backward)
    return bool(forward)


@pytest.mark.parametrize(
    ("old", "new", "is_change"),
    [
        ("", "", False),
        ("|engine", " en-|gine", False),
        ("drains", "dra|ins", False),
        ("50", "60", True),
        ("50", "5", True),
        ("50", "500", True),
        ("|7", "|-7", True),
        ("|7", "", True),
        ("|7", "|7|never", True),
        ("cools the", "coolsthe", True),
        ("Price", "Cost", True),
        ("drains|7", "7|drains", True),
        ("50|oil|hose|drains|7", "7|oil|hose|drains|50", True),
    ],
)
def test_a_table_that_is_read_wrongly_is_unchanged_and_hides_no_edit(tmp_path, old, new, is_change):
    printed = scattered(tmp_path / "a.pdf", DRAWN.replace(old, new))
    assert differ(word_file(tmp_path / "a.docx", ROWS), printed) == is_change


@pytest.mark.parametrize(("top", "is_change"), [("Part|Use|Price", False), ("Part|Cost", True), ("fan|50", True)])
def test_a_row_may_go_on_overleaf_under_a_repeated_head(tmp_path, top, is_change):
    printed = scattered(tmp_path / "a.pdf", "Part|Use|Price|fan|cools the|50", f"{top}|belt|engine|oil hose|drains|7")
    assert differ(word_file(tmp_path / "a.docx", ROWS), printed) == is_change


@pytest.mark.parametrize(
    ("drawn", "is_change"),
    [("fan|cools|5|hums|7", False), ("fan|cools|7|hums|5", True), ("cools|5|hums|7", True), ("fan|cools|5|hums", True)],
)
def test_a_cell_that_spans_rows_is_drawn_once(tmp_path, drawn, is_change):
    word = word_file(tmp_path / "a.docx", [("fan", "cools", "5"), ("fan", "hums", "7")])
    assert differ(word, scattered(tmp_path / "a.pdf", f"Part|Use|Price|{drawn}")) == is_change


def in_columns(path, rows):
    canvas = Canvas(str(path))
    for n, row in enumerate(rows):
        canvas.setFont("Helvetica" if n else "Helvetica-Bold", 11)
        for m, text in enumerate(row):
            canvas.drawString(72 + 150 * m, 600 - 20 * n, text)
    canvas.save()
    return path


def test_a_value_under_another_name_is_a_change(tmp_path):
    rows = [*ROWS, ("cap", "", "9")]
    word, printed = word_file(tmp_path / "a.docx", rows), in_columns(tmp_path / "a.pdf", [NAMES, *rows])
    assert not differ(word, printed)
    assert differ(word_file(tmp_path / "b.docx", [*ROWS, ("cap", "9", "")]), printed)
    assert differ(word, in_columns(tmp_path / "b.pdf", [("Part", "Price", "Use"), *rows]))


@pytest.mark.parametrize(("drawn", "is_change"), [("key = a255|5b32", False), ("key = a255|5b33", True)])
def test_two_pages_may_break_a_line_anywhere(tmp_path, drawn, is_change):
    assert differ(scattered(tmp_path / "a.pdf", "key = a2|555b32"), scattered(tmp_path / "b.pdf", drawn)) == is_change


def test_an_index_reads_the_file_again_unless_it_has_changed(tmp_path):
    (folder := tmp_path / "d").mkdir()
    word_file(folder / "a.docx", ROWS)
    scattered(folder / "a.pdf", DRAWN)
    scattered(folder / "b.pdf", DRAWN.replace("50", "60"))
    index = Index.build(tmp_path / "index", [folder, Document("given.pdf", "Not a file.")])
    assert index.compare("d/a.docx", "d/a.pdf") == []
    edited = index.compare("d/a.docx", "d/b.pdf")
    assert any(change.old and "50" in change.old.quote for change in edited)
    scattered(folder / "b.pdf", DRAWN)
    assert any(change.old and "50" in change.old.quote for change in index.compare("d/a.docx", "d/b.pdf"))
    assert index.compare("d/a.docx", "given.pdf")


@pytest.mark.parametrize("seed", range(8))
def test_a_word_put_in_anywhere_on_a_page_is_a_change(tmp_path, seed):
    rng = random.Random(seed)
    words = [f"{a}{b}{c}" for a in ("har", "dre", "val") for b in "aeiou" for c in ("n", "th", "sk")]
    sentences = [f"{' '.join(rng.sample(words, 9)).capitalize()}." for _ in range(5)]
    text = " ".join(sentences).split()
    edited = [*text[: (place := 9 * rng.randint(1, 4) + rng.choice([-1, 1]))], "not", *text[place:]]
    for name, own, first in (("a.pdf", text, place), ("b.pdf", edited, place + rng.choice([0, 1]))):
        canvas, starts = Canvas(str(tmp_path / name)), [0, *range(first % 12 or 12, len(own), 12), None]
        for n, (start, end) in enumerate(pairwise(starts)):
            canvas.drawString(72, 700 - 14 * n, " ".join(own[start:end]))
        canvas.save()
    assert differ(tmp_path / "a.pdf", tmp_path / "b.pdf")
