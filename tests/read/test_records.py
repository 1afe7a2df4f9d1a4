import csv
import datetime
import io
import json
import random

import openpyxl
import pytest
from read.samples import read, reason, to_bytes

from citebrief.read.dates import iso_date

ROWS = [
    ["Ticket ID", "Created", "Team", "Description"],
    ["T-1", "2024-03-05", "Malmö", 'The "big" door sticks; it is loud, too.'],
    ["T-2", "2024-03-06", "Oslo", "The lift stops\nbetween floors."],
]
EXPECTED = [
    (
        "T-1",
        'Ticket ID: T-1; Created: 2024-03-05; Team: Malmö; Description: The "big" door sticks; it is loud, too.',
        {"Team": "Malmö", "date": "2024-03-05"},
    ),
    (
        "T-2",
        "Ticket ID: T-2; Created: 2024-03-06; Team: Oslo; Description: The lift stops between floors.",
        {"Team": "Oslo", "date": "2024-03-06"},
    ),
]


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def summary(reading):
    return [(d.id.partition("#")[2], d.text, d.metadata) for d in reading.documents]


def texts(reading):
    return [document.text for document in reading.documents]


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize(
    "above",
    [[], [["Open tickets"], []], [["Open tickets", "", "", ""]], [["Exported", "2024-04-01"], ["By", "Ann"], []]],
)
def test_separators_and_titles_change_nothing(tmp_path, delimiter, above):
    rows = [*above, *ROWS[:2], [], ["", "", "", ""], ROWS[2]]
    reading = read(tmp_path, "t.csv", table(rows, delimiter=delimiter).encode("utf-16"))
    assert (summary(reading)[-2:], reading.skipped) == (EXPECTED, [])
    assert texts(reading)[:-2] == (["Exported: 2024-04-01", "By: Ann"] if len(above) == 3 else [])
    assert [d.places[0].label for d in reading.documents[-2:]] == [f"row {len(above) + n}" for n in (2, 5)]


def test_workbook_cites_sheet_and_row(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Faults")
    for row in ([], [None, "Fault log"], [None, "id", "when", "cost", "notes"]):
        sheet.append(row)
    sheet.append([None, 7, datetime.date(2023, 1, 2), 0.1 + 0.2, "The fan rattles."])
    (document,) = read(tmp_path, "b.xlsx", to_bytes(book)).documents
    assert (document.id, document.title) == ("b.xlsx#Faults/7", "Fault log")
    assert document.text == "id: 7; when: 2023-01-02; cost: 0.3; notes: The fan rattles."
    assert (document.metadata, document.places[0].label) == (
        {"cost": "0.3", "date": "2023-01-02"},
        "sheet Faults, row 4",
    )


def test_json_lines(tmp_path):
    lines = [
        json.dumps(
            {"_id": 1, "title": "Fans", "text": "Noisy\u2028fan.", "user": {"name": "Ann"}, "tags": ["a", "b"]},
            ensure_ascii=False,
        ),
        "",
        '{"text": "cut sh',
        json.dumps({"_id": 1, "text": "Quiet.", "ok": True, "none": None}),
    ]
    reading = read(tmp_path, "a.jsonl", "\n".join(lines))
    assert summary(reading) == [
        (
            "1",
            "_id: 1; title: Fans; text: Noisy fan.; user.name: Ann; tags: a, b",
            {"user.name": "Ann", "tags": "a, b"},
        ),
        ("1~2", "_id: 1; text: Quiet.; ok: true", {"ok": "true"}),
    ]
    assert [(d.title, d.places[0].label) for d in reading.documents] == [("Fans", "line 1"), ("", "line 4")]
    assert reading.skipped[0].reason.startswith("line 3: not valid JSON")


def test_named_columns(tmp_path):
    reading = read(tmp_path, "t.csv", table(ROWS), id="team", text=("Ticket ID",), date="Created")
    assert [(d.id, d.text) for d in reading.documents] == [("t.csv#Malmö", "T-1"), ("t.csv#Oslo", "T-2")]
    assert "the columns are Ticket ID, Created" in reason(tmp_path, "t.csv", table(ROWS), text=("Body",))


def test_survey_answers_keep_their_questions(tmp_path):
    rows = [
        ["What do you like?", "What would you change?"],
        ["The long lunch breaks we get", "The parking, which is too small"],
    ]
    assert texts(read(tmp_path, "s.csv", table(rows))) == [
        "What do you like? The long lunch breaks we get; What would you change? The parking, which is too small"
    ]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("part,price\nbelt,12\n", ["part: belt; price: 12"]),
        (
            "1,The belt is worn at the edge.\n2,The chain is far too slack.\n",
            ["1: The belt is worn at the edge.", "2: The chain is far too slack."],
        ),
        ("The belt is worn.\nThe chain is slack.\n", ["The belt is worn.", "The chain is slack."]),
        ("comment\nSlow, but kind\nFast, and cheap\n", ["Slow, but kind", "Fast, and cheap"]),
        ("id,text\n1,Slow, but kind\n2,Fast, and cheap\n", ["Slow, but kind", "Fast, and cheap"]),
        ('id,text\n1,"Best" of all\n2,"No end\n3,A "b" c\n', ['"Best" of all', '"No end', 'A "b" c']),
        ("line1,line2\nDock Road,Hull\n", ["line1: Dock Road; line2: Hull"]),
        ("sep=:\nid:text\n1:One, two\n", ["One, two"]),
        ("id,text\n1,One more\nid,text\n2,Two more\n", ["One more", "Two more"]),
        ("Ann,name,The belt is worn at the edge.\n", ["Ann; name; The belt is worn at the edge."]),
    ],
)
def test_untidy_tables_lose_no_row(tmp_path, content, expected):
    assert texts(read(tmp_path, "t.csv", content)) == expected


def test_the_heading_over_one_column_is_kept_as_the_title(tmp_path):
    (document,) = read(tmp_path, "t.csv", "Pump faults\nThe seal leaks.\n").documents
    assert (document.title, document.text) == ("Pump faults", "The seal leaks.")


def test_rows_without_text_and_open_quotes_are_reported(tmp_path):
    reading = read(tmp_path, "t.csv", 'id,text\n1,\n2,Fine\n3,"Cut sho')
    assert [s.reason.partition(",")[0] for s in reading.skipped] == [
        "row 2: no text in text",
        "row 4: a quote is never closed",
    ]


def test_day_and_month_are_settled_by_the_column_or_reported(tmp_path):
    settled = read(tmp_path, "t.csv", "date,text\n01/02/2024,a\n25/02/2024,b\n")
    assert [d.metadata["date"] for d in settled.documents] == ["2024-02-01", "2024-02-25"]
    open_ = read(tmp_path, "t.csv", "date,text\n01/02/2024,a\n")
    assert open_.documents[0].metadata == {"date as written": "01/02/2024"}
    assert "day first or month first" in open_.skipped[0].reason


@pytest.mark.parametrize(
    "written",
    [
        *("2024-03-25T23:10:00+01:00", "2024/3/25", "25.03.2024", "3/25/24 9:00", "25-Mar-24", "March 25th, 2024"),
        *("Mon, 25 Mar 2024 10:00:00 +0000", "Mon Mar 25 10:00:00 2024", "D:20240325101500Z"),
        *("20240325", "1711360800", "45376"),
    ],
)
def test_date_spellings(written):
    assert iso_date(written) == "2024-03-25"


@pytest.mark.parametrize("seed", range(30))
def test_any_cell_comes_back_in_its_own_row(tmp_path, seed):
    chance = random.Random(seed)
    pieces = ["word", "é", "漢", ",", ";", '"', "|", "\t", " ", "\n", "=1", "'"]
    cells = ["x" + "".join(chance.choices(pieces, k=chance.randint(0, 12))).replace("\n", "\nx") for _ in range(20)]
    rows = [["id", "text"], *([chance.randint(1, 9), cell] for cell in cells)]
    reading = read(tmp_path, "t.csv", table(rows, delimiter=chance.choice(",;\t")).encode("utf-8-sig"))
    assert ["".join(text.split()) for text in texts(reading)] == ["".join(cell.split()) for cell in cells]
    assert [d.places[0].label for d in reading.documents] == [f"row {n}" for n in range(2, 22)]
    assert len({d.id for d in reading.documents}) == 20
