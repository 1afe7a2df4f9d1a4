from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citebrief import Document
from citebrief.documents import Block
from citebrief.read.structure import infer_blocks, with_blocks

BODY = "The pump is checked every week."
PARTS = [*"\n\n\n \t\r:.?漢", "    ", "- ", "1. ", "# ", "$ ", "Ann: ", "Pump", "leaks"]


def kinds(text):
    return [(block.kind, text[block.start : block.end]) for block in infer_blocks(text)]


@pytest.mark.parametrize(
    ("first", "second", "path"),
    [
        ("Pumps\n=====", "Seals\n-----", ("Pumps", "Seals")),
        ("# Pumps", "## Seals", ("Pumps", "Seals")),
        ("== Pumps ==", "== Seals ==", ("Seals",)),
        ("2. Pumps", "2.1 Seals", ("2. Pumps", "2.1 Seals")),
        ("Pumps", "Seals", ("Seals",)),
        ("Pumps", "When is a seal changed?", ("Pumps", "When is a seal changed?")),
    ],
)
def test_headings_and_their_path(first, second, path):
    found = infer_blocks("\n\n".join([first, BODY, second, BODY]))
    assert [block.kind for block in found] == ["heading", "paragraph"] * 2
    assert found[-1].headings == path


@pytest.mark.parametrize("line", ["It leaks.", "Dear Ann,", "see below", "https://example.org/pumps", "Owner: Ann Lee"])
def test_a_short_line_need_not_be_a_heading(line):
    assert {kind for kind, _ in kinds(f"{BODY}\n\n{line}\n\n{BODY}")} == {"paragraph"}


@pytest.mark.parametrize(
    "items",
    [
        ["- Close the valve", "- Drain the pump"],
        ["• Close the valve.", "• Drain the pump."],
        ["1. Close the valve", "2. Drain the pump"],
        ["a) Close the valve", "b) Drain the pump"],
        ["☒ Valve closed", "☐ Pump drained"],
        ["Gloves", "Goggles", "Boots"],
    ],
)
def test_lists(items):
    assert kinds("\n".join(["Before you start:", *items, "", BODY]))[1:-1] == [("item", item) for item in items]


def test_a_negative_number_is_no_bullet():
    assert kinds(f"{BODY}\n\n- 5 degrees is the lowest that it stands.")[1][0] == "paragraph"


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("Run this:\n\n    pump --start\n      --slow", ("code", "pump --start\n      --slow")),
        (f"{BODY}\n\n$ pump --start\nstarted", ("code", "$ pump --start\nstarted")),
        (f"She wrote:\n\n    {BODY}", ("paragraph", BODY)),
    ],
)
def test_code(text, last):
    assert kinds(text)[-1] == last


@pytest.mark.parametrize("listing", ["    # dmesg -n3", "\t# dmesg -n3", "    ls\n    # Every day\n    ls -l"])
def test_an_indented_prompt_or_comment_is_no_heading(listing):
    blocks = infer_blocks(f"2.1 Seals\n\n{BODY}\n\n{listing}\n\n{BODY}")
    assert blocks[-1].headings == ("2.1 Seals",)


def test_a_wrapped_paragraph_is_one_block():
    wrapped = "The pump is checked every week by the engineer on duty, who\nsigns the log."
    assert kinds(f"{wrapped}\n{BODY}\n") == [("paragraph", wrapped), ("paragraph", BODY)]


def test_turns_have_their_speakers():
    text = "Ann: We start.\nBo Berg (Treasurer): We have no money.\n\nThe bank said so.\nAnn: Then we stop."
    assert [(block.kind, block.author) for block in infer_blocks(text)] == [
        ("turn", speaker) for speaker in ("Ann", "Bo Berg (Treasurer)", "Bo Berg (Treasurer)", "Ann")
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Name: Ann\nTown: Hull\n\nName: Bo\nTown: Oslo",
        f"Note: Wear gloves.\n\n{BODY}\n\nNote: Wear boots.",
        "Q: Does it leak?\nA: It does not.\nQ: Is it loud?\nA: It is.",
    ],
)
def test_forms_notes_and_answers_are_no_transcripts(text):
    assert not any(block.author for block in infer_blocks(text))


def test_given_blocks_stay_until_the_text_changes():
    given_ = Document("a", "make test", blocks=(Block("code", 0, 9),))
    assert with_blocks(given_) is given_
    assert with_blocks(replace(given_, text=BODY)).blocks == (Block("paragraph", 0, len(BODY)),)


@settings(deadline=None, database=None, max_examples=300)
@given(st.lists(st.sampled_from(PARTS)).map("".join))
def test_blocks_are_in_order_and_hold_all_of_the_text(text):
    found = infer_blocks(text)
    edges = [edge for block in found for edge in (block.start, block.end)]
    assert edges == sorted(edges)
    assert "".join("".join(text[block.start : block.end] for block in found).split()) == "".join(text.split())
