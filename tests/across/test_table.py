import csv
import io
import json

import openpyxl
import pytest
from firm_samples import write_firm

from citebrief import CitebriefError, Index
from citebrief.across.cells import Cells
from citebrief.api import Filter

RENT, CARS = "What is the yearly rent?", "How many cars may the tenant park?"


@pytest.fixture
def leases(tmp_path):
    return write_firm(tmp_path / "firm") / "leases"


@pytest.fixture
def filled(monkeypatch):
    """The number of each document whose cell was worked out, and not recalled."""
    numbers, fill = [], Cells.fill
    monkeypatch.setattr(
        Cells, "fill", lambda self, number, column: numbers.append(number) or fill(self, number, column)
    )
    return numbers


def by_name(table):
    return {row.doc_id.rpartition("/")[2]: row for row in table.rows}


def stored(directory):
    return b"".join(path.read_bytes() for path in directory.rglob("*") if path.is_file())


def test_a_heading_leads_to_a_cell_and_a_lone_absent_word_to_none(tmp_path):
    cap = "5.1 The Supplier's total liability shall not exceed £2,000,000."
    sections = {"1. Services": "1.1 The Supplier shall guard the depot.", "5. Liability": cap}
    contract = tmp_path / "castellan.md"
    contract.write_text("# Services Agreement\n" + "".join(f"\n## {h}\n\n{t}\n" for h, t in sections.items()), "utf-8")
    questions = ["What is the cap on liability?", "How much does it cost?"]
    (row,) = Index.build(tmp_path / "index", [contract]).table(questions).rows
    assert [cell.text for cell in row.cells] == [cap, ""]


def test_each_cell_is_its_own_documents_answer_or_not_found(leases, tmp_path):
    (leases / "scan.pdf").write_bytes(b"%PDF-1.4 cut short")
    rows = by_name(Index.build(tmp_path / "index", [leases]).table([RENT, CARS]))
    for name, rent in {"marlowe.md": "18,000", "tilbury.md": "9,400", "wendover.md": "30,000"}.items():
        (sentence,) = rows[name].cells[0].sentences
        assert rent in sentence.text and sentence.citations[0].doc_id == rows[name].doc_id
    assert [name for name, row in rows.items() if row.cells[1].answered] == ["marlowe.md"]
    assert "amendment" in rows["marlowe.md"].cells[0].notes[0] and "21,500" in rows["marlowe.md"].cells[0].notes[0]
    assert not rows["tilbury.md"].cells[0].notes
    assert rows["scan.pdf"].skipped


def test_a_filter_chooses_the_rows_and_each_row_of_a_sheet_is_one(leases, tmp_path):
    index = Index.build(tmp_path / "index", [leases.parent])
    table = index.table(["Who is the payee?"], where=Filter(paths=[str(leases.parent / "bills.csv")]))
    payees = ["Ferris Roofing", "Ludlow Glass", "Ferris Roofing", "Nimbus Lifts"]
    assert all(payee in row.cells[0].text for payee, row in zip(payees, table.rows, strict=True))


def test_an_interrupted_run_keeps_its_rows_and_a_second_does_only_what_changed(leases, tmp_path, filled):
    index = Index.build(tmp_path / "index", [leases])
    next(index.table_stream([RENT]))
    first = index.table([RENT])
    assert len(filled) == len(set(filled)) == 4
    assert index.table([RENT]) == first and len(filled) == 4
    (leases / "tilbury.md").write_text((leases / "tilbury.md").read_text().replace("9,400", "12,750"))
    assert "12,750" in by_name(Index.build(tmp_path / "index").table([RENT]))["tilbury.md"].cells[0].text
    assert len(filled) == 5


def test_kept_cells_go_with_a_deleted_file(leases, tmp_path):
    Index.build(tmp_path / "index", [leases]).table([RENT])
    assert b"30,000" in (tmp_path / "index" / "cells.jsonl").read_bytes()
    (leases / "wendover.md").unlink()
    Index.build(tmp_path / "index")
    assert b"30,000" not in stored(tmp_path / "index") and b"9,400" in stored(tmp_path / "index")


def test_every_output_holds_the_cells_and_text_stays_text(citebrief, leases, tmp_path):
    (leases / "odd.txt").write_text("=SUM(A1) | the yearly rent is 5 pounds.")
    (tmp_path / "columns.txt").write_text(f"{CARS}\n")
    command = ["table", RENT, leases, "--questions", tmp_path / "columns.txt"]
    code, out, _ = citebrief(*command, "--xlsx", tmp_path / "out.xlsx")
    assert code == 0 and "9,400" in out and "not found" in out
    sheet = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active)
    assert [cell.value for cell in sheet[0]] == ["Document", RENT, "Quote 1", "Place 1", CARS, "Quote 2", "Place 2"]
    assert [cell.data_type for row in sheet for cell in row if str(cell.value).startswith("=SUM")] == ["s", "s"]
    rows = {row[0]: row for row in csv.reader(io.StringIO(citebrief(*command, "--csv").out))}
    assert rows["leases/odd.txt"][1].startswith("'=SUM") and "1. Rent" in rows["leases/tilbury.md"][2]
    assert "\\| the yearly rent is 5 pounds" in citebrief(*command, "--markdown").out
    assert json.loads(citebrief(*command, "--json").out)["questions"] == [RENT, CARS]


@pytest.mark.parametrize(("questions", "cause"), [([], "from 1 to 30"), ([" "], "empty"), ([RENT] * 31, "not 31")])
def test_bad_questions_get_a_clear_error(index_of, questions, cause):
    with pytest.raises(CitebriefError, match=cause):
        index_of(a="The rent is low.").table(questions)


def test_too_many_cells_are_refused_before_any_is_filled(index_of, filled):
    index = index_of(**{f"d{n}": f"Lease number {n}." for n in range(1001)})
    with pytest.raises(CitebriefError, match="more than 30,000 cells"):
        index.table([f"What is clause {n}?" for n in range(30)])
    assert not filled
