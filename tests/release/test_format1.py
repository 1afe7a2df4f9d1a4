"""An index that version 0.1.0 stored. Every later version must open it whole: never make it again."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from read.samples import blocks

from citebrief import Index
from citebrief.api import Filter
from citebrief.organize.numbering import theme_members
from citebrief.read import Listing, SourceFile
from citebrief.store import manifest, segment, sources

FIXTURE = Path(__file__).with_name("format1")


@pytest.fixture(params=["as stored", "under a later analyser"])
def index(request, tmp_path, monkeypatch):
    if request.param != "as stored":
        monkeypatch.setattr(segment, "ANALYSER", "later")
    return Index.open(shutil.copytree(FIXTURE, tmp_path / "index"))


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


def test_blocks_are_inferred_from_the_stored_text(index):
    assert all(document.blocks for document in index.documents())
    assert blocks(index.document("harbour/report.pdf")) == [
        ("paragraph", "Ferry traffic rose in May."),
        ("paragraph", "The dredger was sold after its engine failed."),
    ]


def test_the_next_sync_reads_its_files_again_although_they_have_not_changed(tmp_path, monkeypatch):
    directory, folder = shutil.copytree(FIXTURE, tmp_path / "index"), tmp_path / "harbour"
    folder.mkdir()
    (folder / "tickets.csv").write_text("id,Berth,Cost\nT-1,East,40\n")
    old = Index.open(directory).searcher.snapshot
    size, mtime, ctime, _ = old.stored_segments[0].stamps["harbour/tickets.csv"].split()
    unchanged = SourceFile("harbour/tickets.csv", str(folder / "tickets.csv"), int(size), int(mtime), int(ctime))
    monkeypatch.setattr(sources, "select", lambda *_: Listing([unchanged]))
    with monkeypatch.context() as patch:  # only the root moves
        patch.setattr(manifest, "FORMAT", 1)
        settings = replace(old.manifest.settings, roots=(manifest.Root("harbour", str(folder)),))
        manifest.write_manifest(directory, replace(old.manifest, settings=settings))
    index = Index.build(directory)
    assert blocks(index.document("harbour/tickets.csv#T-1")) == [("row", "id: T-1; Berth: East; Cost: 40")]
    assert (index.report.updated, index.report.exclude, index.search("kiln")[0].doc_id) == (1, ("drafts",), "memo")
    assert json.loads((directory / "manifest.json").read_text())["format"] == manifest.FORMAT > 1
