"""The table across documents, over HTTP and on the page."""

import csv
import io
import json
import threading
from pathlib import Path

import openpyxl
import pytest
from browser_fixtures import serious_findings
from playwright.sync_api import expect
from web.serving import MARKUP, events_of, serving, until, visit, write_files

from citebrief.across import table_files
from citebrief.across.cells import Cells

RENT, PETS = "How much is the rent?", "Are dogs allowed?"
FILES = {
    "ash.txt": "The flat is on the first floor. The rent is 1,200 pounds a month. Dogs are allowed in the garden.",
    "birch.txt": "The cottage has a slate roof. The rent is 900 pounds a month.",
    "cedar.txt": "The hedge is cut in June.",
    "damson.txt": f"The rent is 950 pounds a month. Dogs are allowed if the sign says {MARKUP} on the door.",
    "plans.zip": "not an archive",
}
IDS = [f"lets/{name}" for name in FILES]


@pytest.fixture(scope="module")
def lets(tmp_path_factory):
    base = tmp_path_factory.mktemp("lets")
    with serving(write_files(base / "lets", FILES), base / "index") as running:
        until(lambda: running.live.edition and not running.live.step)
        yield running


@pytest.fixture
def held(monkeypatch):
    """A table waits before its third row, until this is set."""
    release, real = threading.Event(), Cells.drawn_on

    def drawn_on(cells, number):
        if len(begun) == 2:
            release.wait(120)
        begun.append(number)
        return real(cells, number)

    begun = []
    monkeypatch.setattr(Cells, "drawn_on", drawn_on)
    yield release
    release.set()


def test_each_format_is_the_librarys(lets):
    table = lets.live.edition.index.table([RENT, PETS])

    def fetch(**fields):
        return lets.http.post("/api/table", json={"questions": [RENT, PETS], **fields})

    rows = json.loads(json.dumps(list(map(table_files.row_as_dict, table.rows))))
    assert fetch().json() == {"questions": [RENT, PETS], "rows": rows}
    assert [row["doc_id"] for row in rows] == IDS
    assert [row["doc_id"] for row in fetch(path=["b*"]).json()["rows"]] == ["lets/birch.txt"]
    assert fetch(format="csv").text == table_files.as_csv(table)
    assert fetch(format="markdown").text == table_files.as_markdown(table)
    assert fetch(format="csv").headers["content-type"] == "text/csv; charset=utf-8"


def test_rows_stream_and_a_question_does_not_wait_for_them(lets, held):
    with lets.http.stream("POST", "/api/table", json={"questions": [RENT], "stream": True}) as response:
        events = (event for event in events_of(response) if event["event"] != "progress")
        assert next(events) == {"event": "table", "questions": [RENT], "total": 5}
        assert [next(events)["row"]["doc_id"] for _ in range(2)] == IDS[:2]
        assert "June" in lets.http.post("/api/ask", json={"question": "When is the hedge cut?"}).json()["text"]
        assert len(lets.service.tables) == 1
        held.set()
        assert [event["event"] for event in events] == ["row", "row", "row", "done"]


def test_rows_fill_while_a_question_is_asked(page, lets, held):
    visit(page, lets, view="table")
    page.get_by_label("Columns").fill(f"{RENT}\n\n{PETS}")
    page.keyboard.press("Control+Enter")
    expect(page.locator("thead th")).to_have_text(["Document", RENT, PETS])
    expect(page.locator("tbody th")).to_have_text(IDS[:2])
    expect(page.locator(".working")).to_contain_text("2 of 5 rows")
    page.get_by_role("button", name=RENT).click()

    page.get_by_role("link", name="Ask", exact=True).click()
    page.get_by_label("Question").fill("When is the hedge cut?")
    page.keyboard.press("Enter")
    expect(page.locator(".brief")).to_contain_text("June")
    assert len(lets.service.tables) == 1
    held.set()
    page.get_by_role("link", name="Table", exact=True).click()
    expect(page.locator("tbody th")).to_have_text([IDS[n] for n in (1, 3, 0, 2, 4)])
    expect(page.get_by_label("Columns")).to_have_value(f"{RENT}\n\n{PETS}")


def test_a_stopped_table_goes_on(page, lets, held):
    visit(page, lets, view="table", q=RENT)
    expect(page.locator("tbody tr")).to_have_count(2)
    page.get_by_role("button", name="Stop").click()
    until(lambda: not len(lets.service.tables))
    held.set()
    expect(page.locator("tbody tr")).to_have_count(2)
    page.get_by_role("button", name="Go on").click()
    expect(page.locator("tbody th")).to_have_text(IDS)


def test_sort_open_a_cell_and_download(page, lets):
    visit(page, lets, view="table", q=f"{RENT}\n{PETS}")
    expect(page.get_by_role("heading", name="5 rows")).to_be_visible()
    expect(page.locator("tr", has_text="cedar").locator("td")).to_have_text(["not found"] * 2)
    expect(page.locator("tr", has_text="plans.zip")).to_contain_text("not read")
    expect(page.locator("tr", has_text="damson")).to_contain_text(MARKUP)
    for _ in range(2):
        page.get_by_role("button", name=RENT).click()
    expect(page.locator("tbody th")).to_have_text([IDS[n] for n in (0, 3, 1, 2, 4)])
    expect(page.locator("[aria-sort=descending]")).to_have_text(RENT)
    page.get_by_role("button", name="900 pounds").click()
    expect(page.locator("aside mark")).to_have_text("The rent is 900 pounds a month.")
    assert serious_findings(page) == []

    def downloaded(name, suffix):
        with page.expect_download() as download:
            page.get_by_role("button", name=name).click()
        assert download.value.suggested_filename == f"table.{suffix}"
        return io.BytesIO(Path(download.value.path()).read_bytes())

    birch = ["lets/birch.txt", "The rent is 900 pounds a month."]
    assert list(csv.reader(io.TextIOWrapper(downloaded("CSV", "csv"), "utf-8")))[2][:2] == birch
    assert [cell.value for cell in openpyxl.load_workbook(downloaded("Excel", "xlsx")).active[3][:2]] == birch
    assert " | ".join(birch).encode() in downloaded("Markdown", "md").read()
    assert json.load(downloaded("JSON", "json"))["rows"][1]["cells"][0]["text"] == birch[1]


def test_a_long_table_is_shown_in_parts_and_says_when_it_is_outdated(page, tmp_path):
    rows = "".join(f"The rent is {n} pounds.\n" for n in range(1, 211))
    with serving(write_files(tmp_path / "lets", {"rents.csv": f"text\n{rows}"}), tmp_path / "index") as site:
        visit(page, site, view="table", q=RENT, extractive=1)
        expect(page.get_by_role("heading", name="210 rows")).to_be_visible()
        for _ in range(2):
            page.get_by_role("button", name=RENT).click()
        expect(page.locator("tbody tr")).to_have_count(200)
        expect(page.locator("tbody tr").first).to_contain_text("210 pounds")
        page.get_by_role("button", name="Show more").click()
        expect(page.locator("tbody tr")).to_have_count(210)
        (site.folder / "new.txt").write_text("The rent is 5 pounds.")
        page.get_by_role("button", name="Refresh").click()
        expect(page.get_by_role("heading", name="211 rows")).to_be_visible()
