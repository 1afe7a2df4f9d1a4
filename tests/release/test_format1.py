"""An index that version 0.1.0 stored. Every later version must open it whole: never make it again."""

import shutil
from pathlib import Path

import pytest

from citebrief import Index
from citebrief.api import Filter
from citebrief.organize.numbering import theme_members
from citebrief.store import segment


@pytest.fixture(params=["as stored", "under a later analyser"])
def index(request, tmp_path, monkeypatch):
    if request.param != "as stored":
        monkeypatch.setattr(segment, "ANALYSER", "later")
    return Index.open(shutil.copytree(Path(__file__).with_name("format1"), tmp_path / "index"))


def test_documents_keep_their_text_places_and_metadata(index):
    assert sorted(document.id for document in index.documents()) == [
        "harbour/informe.txt",
        "harbour/report.pdf",
        "harbour/tickets.csv#T-1",
        "harbour/tickets.csv#T-2",
        "memo",
    ]
    memo = index.document("memo")
    assert (memo.text, memo.title, memo.metadata) == ("The kiln needs new bricks.\r\n", "Café 窯", {"team": "works"})
    assert [place.page for place in index.document("harbour/report.pdf").places] == [1, 2]
    assert [entry.path for entry in index.report.skipped] == ["harbour/empty.txt"]


def test_search_filters_ties_and_briefs_work(index):
    assert [(hit.doc_id, hit.page) for hit in index.search("dredger", language="en")] == [("harbour/report.pdf", 2)]
    assert [hit.doc_id for hit in index.search("dredger", language="es")] == ["harbour/informe.txt"]
    assert [hit.doc_id for hit in index.search("ferry", where=Filter(since="2024-02"))] == ["harbour/tickets.csv#T-2"]
    assert index.vector("ferry").any()
    assert index.ask("What does the kiln need?", extractive=True).text == "The kiln needs new bricks."


def test_it_remembers_its_settings_and_themes(index):
    settings = index.searcher.snapshot.manifest.settings
    assert (settings.exclude, settings.ties) == (("drafts",), ({"en": "dredger", "es": "draga"},))
    assert theme_members(index.directory, index.searcher, "1")
