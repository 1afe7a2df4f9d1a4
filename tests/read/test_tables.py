import csv
import io
import json
import random

import openpyxl
import pytest
from read.samples import blocks, only, read, to_bytes

from citebrief.read.tables.model import Cell, CellTable, row_cells, row_piece

CRANES = ["Crane: Big; Tons: 90", "Crane: Old; Tons: 5"]


def grid(text):
    return [[cell.strip() for cell in line.split("|")] for line in text.split("/")]


def in_model(rows):
    return [piece.text for piece in CellTable([list(map(Cell.of, row)) for row in rows]).pieces()]


def saved(rows, suffix):
    if suffix == "csv":
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        return text.getvalue()
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([int(cell) if cell.isdigit() else cell or None for cell in row])
    return to_bytes(book)


def in_file(folder, rows, suffix):
    return [document.text for document in read(folder, f"t.{suffix}", saved(rows, suffix)).documents]


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("Part|Cost / Belt|12 / Fan|30", ["Part: Belt; Cost: 12", "Part: Fan; Cost: 30"]),
        ("Port|Pilot|Tide / Hull|Ann|low", ["Port: Hull; Pilot: Ann; Tide: low"]),
        ("|2023|2024 / Ships|4100|4550", ["Ships; 2023: 4100; 2024: 4550"]),
        ("Dock|In|Out / East|—|7 / West|3|—", ["Dock: East; In: —; Out: 7", "Dock: West; In: 3; Out: —"]),
        ("Dock|In|Out / East||7 / West|3|", ["Dock: East; Out: 7", "Dock: West; In: 3"]),
        (
            "Dock|2023||2024| / |In|Out|In|Out / East|1|2|3|4",
            ["Dock: East; 2023 In: 1; 2023 Out: 2; 2024 In: 3; 2024 Out: 4"],
        ),
        ("Dock|Ships| / |In|Out / East|1|2", ["Dock: East; Ships In: 1; Ships Out: 2"]),
        (
            "|Ships||Cranes| / Dock|In|Out|Big|Old / East|1|2|3|4",
            ["Dock: East; Ships In: 1; Ships Out: 2; Cranes Big: 3; Cranes Old: 4"],
        ),
        ("Port|Days|Rain|Wind / |-|mm|(knots) / Hull|2|3|12", ["Port: Hull; Days: 2; Rain mm: 3; Wind (knots): 12"]),
        ("Dock|2024-01-31 / East|1 / West|2", ["Dock: East; 2024-01-31: 1", "Dock: West; 2024-01-31: 2"]),
        ("Name|Ann|Date|2024-03-01 / Town|Hull|Ship|Tern", ["Name; Ann; Date; 2024-03-01", "Town; Hull; Ship; Tern"]),
        ("Name:|Ann|Ref:|Blue / Town:|Hull|Ship:|Tern", ["Name: Ann; Ref: Blue", "Town: Hull; Ship: Tern"]),
        ("Ship|Tern / Berths|40 / Flag|Malta", ["Ship: Tern", "Berths: 40", "Flag: Malta"]),
        ("Ship:|Tern / Flag:|Malta", ["Ship: Tern", "Flag: Malta"]),
        ("Ship:|Tern|Flag:|Malta / Crew:|Nine|Port:|Hull", ["Ship: Tern; Flag: Malta", "Crew: Nine; Port: Hull"]),
        ("Eva Holm|Pilot|Hull / Jon Berg|Cook|Oslo", ["Eva Holm; Pilot; Hull", "Jon Berg; Cook; Oslo"]),
        ("K-17|belt|worn / K-18|fan|new", ["K-17; belt; worn", "K-18; fan; new"]),
        ("2024-03-01|belt|worn / 2024-03-02|fan|new", ["2024-03-01; belt; worn", "2024-03-02; fan; new"]),
        ("Belt|12|worn / Fan|30|new", ["Belt; 12; worn", "Fan; 30; new"]),
    ],
)
def test_every_format_finds_the_same_header(tmp_path, table, expected):
    rows = grid(table)
    assert in_model(rows) == in_file(tmp_path, rows, "csv") == in_file(tmp_path, rows, "xlsx") == expected


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("Dock|Ships / East|4 // Crane|Tons / Big|90 / Old|5", ["Dock: East; Ships: 4", *CRANES]),
        ("Dock|Ships / East|4 / Cranes / Crane|Tons / Big|90 / Old|5", ["Dock: East; Ships: 4", *CRANES]),
        ("Dock|Ships||Crane|Tons / East|4||Big|90", ["Dock: East; Ships: 4", "Crane: Big; Tons: 90"]),
        (
            "Dock|Ships / East|4||Low|High / West|5||1|9",
            ["Dock: East; Ships: 4", "Dock: West; Ships: 5", "Low: 1; High: 9"],
        ),
        ("Dock|Ships||In|Out / East|4||1|3", ["Dock: East; Ships: 4; In: 1; Out: 3"]),
        ("Dock|In|Out // East|1|3 // West|2|4", ["Dock: East; In: 1; Out: 3", "Dock: West; In: 2; Out: 4"]),
        (
            "Port|Pilot|Tide / Hull|Ann|low // Oslo|Bo|high / Cork|Cy|slack",
            [
                "Port: Hull; Pilot: Ann; Tide: low",
                "Port: Oslo; Pilot: Bo; Tide: high",
                "Port: Cork; Pilot: Cy; Tide: slack",
            ],
        ),
        (
            "Ship|Tern / Flag|Malta // Part|Count|Cost / Belt|2|12 // Checked by|Ann / All prices are net.",
            ["Ship: Tern", "Flag: Malta", "Part: Belt; Count: 2; Cost: 12", "Checked by: Ann", "All prices are net."],
        ),
        (
            "Invoice|INV-7||Date|2024-03-01 / Buyer|Acme||Terms|Cash",
            ["Invoice: INV-7", "Buyer: Acme", "Date: 2024-03-01", "Terms: Cash"],
        ),
        ("|Traffic| / Dock|In|Out / East|1|3", ["Dock: East; In: 1; Out: 3"]),
        ("|1|2 / East|7|8", ["1: 2", "East; 1: 7; 2: 8"]),
        ("Dock|Ships|Ships / East|4|5", ["Dock: East; Ships: 4; Ships: 5"]),
        ("Name|Ann Lee / Age|41 / Town|Hull", ["Name: Ann Lee", "Age: 41", "Town: Hull"]),
    ],
)
def test_the_tables_of_a_sheet(tmp_path, table, expected, suffix):
    assert in_file(tmp_path, grid(table), suffix) == expected


@pytest.mark.parametrize("row", ["Sand|Bo|soon|TBD", "Sand|Ann|soon|some", "Sand|Bo|2024-01-09|some"])
def test_a_record_without_amounts_after_a_blank_row_is_no_header(tmp_path, row):
    rows = grid(f"Task|Who|Due|Hours / Paint|Ann|2024-01-01|4 // {row} / Wax|Cy|2024-02-01|5 / Buff|Di|2024-02-02|6")
    assert [text.partition(":")[0] for text in in_file(tmp_path, rows, "xlsx")] == ["Task"] * 4


@pytest.mark.parametrize("seed", range(60))
def test_no_layout_loses_an_amount_or_repeats_an_id(tmp_path, seed):
    chance = random.Random(seed)
    kinds = ["", "", "", "name", "Dock", "Low tide", "A note, of sorts.", "Flag:", "#"]
    rows = [chance.choices(kinds, k=chance.randint(0, 7)) for _ in range(12)]
    rows = [
        [f"{7000 + 10 * n + m}" if cell == "#" else cell for m, cell in enumerate(row)] for n, row in enumerate(rows)
    ]
    reading = read(tmp_path, "t.xlsx", saved(rows, "xlsx"))
    said = " ".join(f"{d.id} {d.title} {d.blocks[0].headings} {d.text}" for d in reading.documents)
    assert [cell for row in rows for cell in row if cell.isdigit() and cell not in said] == []
    assert len({d.id for d in reading.documents}) == len(reading.documents)
    assert not [entry for entry in reading.skipped if "damaged" in entry.reason]


def test_spans_give_full_names_and_repeat_down():
    rows = [
        [Cell.of("Dock", rows=2), Cell.of("Ships", columns=2)],
        [Cell.of("In"), Cell.of("Out")],
        [Cell.of("East", rows=2), Cell.of("1"), Cell.of("2")],
        [Cell.of("3"), Cell.of("4")],
    ]
    assert [piece.text for piece in CellTable(rows, caption="Traffic").pieces()] == [
        "Traffic",
        "Dock: East; Ships In: 1; Ships Out: 2",
        "Dock: East; Ships In: 3; Ships Out: 4",
    ]


def test_a_value_that_is_merged_across_has_the_names_of_all_its_columns(tmp_path):
    rows = grid("Shop|Fri|Sat|Sun / Hull|9|9|12 / Oslo|8|closed| / Total||21|12")
    expected = ["Shop: Oslo; Fri: 8; Sat, Sun: closed", "Shop: Total; Sat: 21; Sun: 12"]
    cells = [list(map(Cell.of, row)) for row in rows]
    cells[2][2:], cells[3][:2] = [Cell.of("closed", columns=2)], [Cell.of("Total", columns=2)]
    assert [piece.text for piece in CellTable(cells).pieces()][1:] == expected
    book = openpyxl.load_workbook(io.BytesIO(saved(rows, "xlsx")))
    book.active.merge_cells("C3:D3")
    book.active.merge_cells("A4:B4")
    assert [document.text for document in read(tmp_path, "t.xlsx", to_bytes(book)).documents][1:] == expected


def test_a_row_comes_apart_into_its_cells():
    piece = row_piece(["East", "one; two", "", "Too slow"], ["", "Ships", "Cranes", "Why?"])
    cells = [(name, piece.text[start:end]) for name, start, end in row_cells(piece.text, piece.columns)]
    assert cells == [("", "East"), ("Ships", "one; two"), ("Why?", "Too slow")]


def test_a_long_cell_follows_its_row_as_prose(tmp_path):
    story = "The pump failed in the night. " * 10
    rows = [["Ref", "Site", "Cause"], ["F-1", "Hull", f"{story}\n\nIt was mended."]]
    document = only(tmp_path, "t.csv", saved(rows, "csv"))
    assert blocks(document) == [
        ("row", "Ref: F-1; Site: Hull"),
        ("paragraph", f"Cause: {story.strip()}"),
        ("paragraph", "It was mended."),
    ]
    assert [block.columns for block in document.blocks] == [("Ref", "Site"), ("Cause",), ()]


def test_a_corpus_has_only_its_text(tmp_path):
    line = {"_id": "d1", "title": "Fans", "text": "The fan is noisy.", "metadata": {"source": "wiki"}}
    document = only(tmp_path, "corpus.jsonl", json.dumps(line))
    assert (document.text, document.title, document.metadata) == ("The fan is noisy.", "Fans", {"source": "wiki"})


def test_a_count_of_days_is_a_date(tmp_path):
    assert only(tmp_path, "t.csv", "id,text,created\n1,Too slow,45376\n").metadata == {"date": "2024-03-25"}


def test_a_length_of_time_is_no_date(tmp_path):
    assert only(tmp_path, "t.csv", "id,text,wait time\n1,Too slow,45000\n").metadata == {"wait time": "45000"}
