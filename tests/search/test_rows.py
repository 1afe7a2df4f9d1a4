import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citebrief import Document, Index
from citebrief.api import Filter
from citebrief.search.rows import RowIds
from citebrief.store.manifest import Manifest, SourceRecord
from citebrief.store.packing import Entry, pack_segment
from citebrief.store.segment import Segment
from citebrief.store.snapshot import Snapshot


@pytest.mark.parametrize("query", ["T-1", "t-1", '"T-1"', "#T-1"])
def test_a_row_is_found_by_its_id(tmp_path, query):
    (tmp_path / "tickets.csv").write_text("id,text\nT-1,The printer jams\nT-12,Same as T-1 again\nAT-1,No toner\n")
    index = Index.build(tmp_path / "index", [tmp_path / "tickets.csv"])
    hits = index.search(query, operators=True)
    assert [hit.doc_id for hit in hits] == ["tickets.csv#T-1", "tickets.csv#T-12"]
    assert hits[0].snippet == "The printer jams"


def test_a_row_of_a_sheet_is_found_unless_it_is_filtered_out(index_of):
    index = index_of(Document("a.xlsx#Open/K7", "The printer jams"), Document("notes/K7", "No toner"))
    assert [hit.doc_id for hit in index.search("K7")] == ["a.xlsx#Open/K7"]
    assert not index.search("K7", where=Filter(paths=["notes"]))


@given(st.lists(st.text("aA#/1é", max_size=12), min_size=1, max_size=8, unique=True), st.text("aA/1é", min_size=1))
@settings(derandomize=True, deadline=None, max_examples=60)
def test_rows_are_found_as_a_plain_scan_finds_them(ids, name):
    ids = list(dict.fromkeys([*ids, f"{ids[0]}#{name.upper()}", f"{ids[0]}/{name}"]))
    entry = Entry(SourceRecord("table", ""), [Document(doc_id, "") for doc_id in ids])
    rows = RowIds(Snapshot(Manifest(), [Segment(pack_segment([entry]))], {}))
    pattern = re.compile(f"#(.*/)?{name}$", re.IGNORECASE | re.ASCII)
    assert sorted(rows.find(name)) == [number for number, doc_id in enumerate(ids) if pattern.search(doc_id)]
