from email.message import EmailMessage

import pytest

from citebrief import Document, Index
from citebrief.read.draft import Piece, document
from citebrief.read.tables.model import row_piece
from citebrief.text.analysis import analyse
from citebrief.text.context import context_of, file_name, without_column_names

BODY = "The pump is checked every week."


def openings(given):
    return [given.text[start:] for start in analyse([given]).passage_starts.tolist()]


def test_a_heading_starts_a_passage_and_stays_with_its_text():
    pieces = [Piece("Pumps", "heading", 1), Piece("Seals", "heading", 2), Piece(BODY)]
    pieces += [Piece("Valves", "heading", 2), Piece(BODY)]
    assert [text.split()[0] for text in openings(document("a", pieces))] == ["Pumps", "Valves"]


@pytest.mark.parametrize("kind", ["paragraph", "item", "code", "row", "turn"])
def test_a_long_section_is_cut_between_its_blocks(kind):
    found = openings(document("a", [Piece(f"Step {n}. " + f"{BODY} " * (2 + n % 5), kind) for n in range(30)]))
    assert len(found) > 5
    assert all(text.startswith("Step") for text in found)


def test_a_quote_is_a_passage_of_its_own():
    mail = document("a", [Piece(BODY), Piece("Is it checked?", "quote"), Piece("Yours, Ann")])
    assert analyse([mail]).passage_quoted.tolist() == [False, True, False]


@pytest.mark.parametrize("word", ["harbour", "handbook", "cranes", "greasing", "Holm"])
def test_a_passage_is_found_by_its_context(index_of, word):
    pieces = [Piece("Cranes", "heading", 1), Piece("Keep the sheaves clean."), Piece("Greasing", "heading", 2)]
    pieces += [Piece(text, author="Eva Holm") for text in (f"{BODY} " * 30, "The interval is nine days.")]
    index = index_of(document("docs/harbour_notes.md", pieces, "Handbook"), other="The interval is nine days.")
    best = index.search(f"{word} interval")[0]
    assert (best.doc_id, best.headings) == ("docs/harbour_notes.md", ("Cranes", "Greasing"))
    assert "interval" in best.snippet


def test_the_headings_of_a_text_that_was_given_as_a_string(index_of):
    index = index_of(guide=f"Pumps\n=====\n\n{BODY}\n\nValves\n======\n\nThey stick in the cold.")
    assert index.search("cold")[0].headings == ("Valves",)


def test_context_names_each_thing_once():
    given = document("docs/crane-guide.md", [Piece("Crane guide", "heading", 1), Piece(BODY, author="Ann")], "Cranes")
    assert context_of(given, given.blocks[-1]) == ["crane guide", "Cranes", "Ann"]


@pytest.mark.parametrize(
    ("doc_id", "name"),
    [("a/inbox.mbox#2#price_list.pdf", "price list"), ("a/faults.csv#T-1", "faults"), ("memo", ""), ("v1.2", "")],
)
def test_file_name(doc_id, name):
    assert file_name(doc_id) == name


def test_a_reply_that_only_quotes_the_words_ranks_below_the_original(tmp_path):
    news = "The buoy off the north pier has drifted."
    mails = {
        "a": ("Bo <bo@example.org>", "Re: News", f"Thanks.\n\nOn 1 May, Ann wrote:\n> {news}"),
        "b": ("Ann <ann@example.org>", "News", f"{BODY} {news} {BODY * 5}"),
    }
    for name, (sender, subject, body) in mails.items():
        message = EmailMessage()
        message["From"], message["Subject"] = sender, subject
        message.set_content(body)
        (tmp_path / f"{name}.eml").write_bytes(message.as_bytes())
    index = Index.build(tmp_path / "index", list(tmp_path.glob("*.eml")))
    assert [hit.doc_id for hit in index.search("buoy drifted")] == ["b.eml", "a.eml"]
    assert index.search("Bo thanks")[0].doc_id == "a.eml"


def test_columns_names_are_searched_but_are_no_tags(index_of):
    faults = ["rusty chain", "frayed rope", "cracked hull", "leaking valve"]
    rows = [document(fault, [row_piece([fault, "Berth"], ["Observation", "Location"])]) for fault in faults]
    index = index_of(*rows, Document("memo", "The kiln needs new bricks."))
    assert without_column_names(rows[0]) == "rusty chain; Berth"
    assert {hit.doc_id for hit in index.search("observation")} == set(faults)
    tags = " ".join(index.tags("rusty chain", k=10)).lower()
    assert "chain" in tags
    assert not {"observation", "location"} & set(tags.split())
