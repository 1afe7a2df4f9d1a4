import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from read.samples import paragraphs, reason

from citebrief.read.clean import clean
from citebrief.read.draft import Draft, Piece


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.tuples(st.text(st.characters()), st.sampled_from(["\n\n", " "]))))
def test_each_place_starts_at_its_text(pieces):
    draft = Draft()
    for number, (text, glue) in enumerate(pieces, 1):
        if glue == " ":
            draft.extend(glue, text, f"p. {number}", number)
        else:
            draft.add([Piece(text)], f"p. {number}", number)
    document = draft.document("d")
    wanted = {number: clean(text).strip() for number, (text, _) in enumerate(pieces, 1) if clean(text).strip()}
    assert [place.page for place in document.places] == list(wanted)
    for place in document.places:
        end = place.start + len(wanted[place.page])
        assert document.text[place.start : end] == wanted[place.page]
        assert document.place_at(end - 1) == place
    assert unicodedata.is_normalized("NFC", document.text)
    assert not any(unicodedata.category(c) in ("Cc", "Cs") for c in document.text if c not in "\n\t")


def test_wrapped_lines_join_but_headings_items_and_turns_do_not(tmp_path):
    text = """Minutes
=======
The treasurer reported that the roof fund had been given to Dr.
Okafor for safe keeping, as agreed at a well-
attended meeting.
- buy slates
- hire a ladder
Ann: Is that enough for the whole roof, do you think, or not?
Bob: It is.
"""
    assert paragraphs(tmp_path, "a.txt", text) == [
        "Minutes",
        "The treasurer reported that the roof fund had been given to Dr. Okafor for safe keeping, "
        "as agreed at a well-attended meeting.",
        "buy slates",
        "hire a ladder",
        "Ann: Is that enough for the whole roof, do you think, or not?",
        "Bob: It is.",
    ]


def test_drawn_tables_and_contents(tmp_path):
    text = """Contents

1. Pumps
2. Valves

1. Pumps

+------+----------+
|Part  |Care      |
|------+----------|
|seal  |replace it|
|      |each year |
|------+----------|
|rotor |none      |
+------+----------+

2. Valves
"""
    rows = ["Part: seal; Care: replace it each year", "Part: rotor; Care: none"]
    assert paragraphs(tmp_path, "a.txt", text) == ["1. Pumps", *rows, "2. Valves"]


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("a.txt", "", "empty"),
        ("a.txt", " \n\n", "no text"),
        ("a.html", "<script>app()</script>", "no text"),
        ("a.srt", "Just words.", "no subtitle timings"),
        ("a.zip", "PK", "unpack it"),
        ("a.dwg", "AC1", "not supported"),
        ("program", b"\x7fELF\x02\x01\x01" + bytes(200) + bytes(range(256)), "binary"),
        *((f"a.{suffix}", "no such file", "damaged") for suffix in ("pdf", "docx", "pptx", "xlsx", "epub", "png")),
    ],
)
def test_nothing_is_skipped_without_a_reason(tmp_path, name, content, says):
    assert says in reason(tmp_path, name, content)
