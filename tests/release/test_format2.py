"""An index as format 2 first stored it. Every later version must open it whole: never make it again."""

import shutil
from pathlib import Path

import pytest
from read.samples import blocks

from citebrief import Index
from citebrief.api import Filter
from citebrief.organize.numbering import theme_members
from citebrief.store import segment


@pytest.fixture(params=["as stored", "under a later analyser"])
def index(request, tmp_path, monkeypatch):
    if request.param != "as stored":
        monkeypatch.setattr(segment, "ANALYSER", "later")
    return Index.open(shutil.copytree(Path(__file__).with_name("format2"), tmp_path / "index"))


def test_documents_keep_their_text_places_and_metadata(index):
    assert sorted(document.id.removeprefix("harbour/") for document in index.documents()) == [
        *(".notes.txt", "guide.md", "inbox.mbox#1", "informe.txt", "meeting.vtt", "memo", "report.pdf"),
        *("tickets.csv#T-1", "tickets.csv#T-2"),
    ]
    memo = index.document("memo")
    assert (memo.text, memo.title, memo.metadata) == ("The kiln needs new bricks.\r\n", "Café 窯", {"team": "works"})
    assert [place.page for place in index.document("harbour/report.pdf").places] == [1, 2]


def test_documents_keep_every_kind_of_block(index):
    guide = index.document("harbour/guide.md")
    assert blocks(guide) == [
        ("heading", "Cranes"),
        ("heading", "Starting"),
        ("item", "1. Sound the horn."),
        ("item", "2. Release the brake."),
        ("code", "crane --start\n  --slow"),
        ("paragraph", "Mind the load.¹"),
        ("note", "¹ At most nine tons."),
    ]
    assert ([block.level for block in guide.blocks[:3]], guide.blocks[2].headings) == (
        [1, 2, 1],
        ("Cranes", "Starting"),
    )
    spoken = [*index.document("harbour/meeting.vtt").blocks, *index.document("harbour/inbox.mbox#1").blocks[::2]]
    assert [(block.kind, block.author) for block in spoken] == [
        ("turn", "Ann"),
        ("turn", "Bo"),
        ("paragraph", "Bo Berg"),
        ("quote", "Ann Lee"),
    ]
    (row,) = index.document("harbour/tickets.csv#T-1").blocks
    assert (row.kind, row.columns) == ("row", ("id", "date", "Berth", "Cost"))


def test_search_filters_ties_and_briefs_work(index):
    assert index.search("brake")[0].headings == ("Cranes", "Starting")
    assert index.search("Berg")[0].doc_id == "harbour/inbox.mbox#1"
    assert [hit.doc_id for hit in index.search("dredger", language="es")] == ["harbour/informe.txt"]
    assert [hit.doc_id for hit in index.search("berth", where=Filter(since="2024-02"))] == ["harbour/tickets.csv#T-2"]
    assert index.vector("ferry").any()
    assert index.ask("What does the kiln need?", extractive=True).text == "The kiln needs new bricks."


def test_it_remembers_its_settings_its_themes_and_what_it_left_out(index):
    report = index.report
    assert (report.exclude, report.allow) == (("drafts", "/tmp/harbour/old"), ("/tmp/harbour/.notes.txt",))
    assert [(entry.path, entry.lost, entry.part_of) for entry in report.skipped] == [
        ("harbour/.env", False, ""),
        ("harbour/empty.txt", True, ""),
        ("harbour/inbox.mbox#1#chart.dwg", True, "harbour/inbox.mbox"),
    ]
    assert theme_members(index.directory, index.searcher, "1")
