import pytest

from citebrief import Document, Index
from citebrief.api import Filter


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
