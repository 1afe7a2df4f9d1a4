import json
import random
import textwrap
from pathlib import Path

import docx
import pytest
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate

from citebrief import CitebriefError, Document, Index
from citebrief.across.comparison import compare
from citebrief.documents import Block, Place

NOUNS = ["pump", "valve", "ledger", "harbour", "permit", "crane", "invoice", "survey", "cable", "depot", "berth"]
VALUES = {
    "number": ["30", "45", "3.5", "1,000", "1.000", "-30", "30%"],
    "date": ["1 March 2024", "2 March 2024", "1 May 2024", "1 March 2025"],
    "name": ["Ann Lee", "Ann Li", "Anne Lee", "Bo Lee"],
    "negation": ["shall", "shall not", "shall never", "shan't"],
}


def changes_between(old, new):
    """Each as its kind and the words that differ."""
    found = compare([Document("old", old)], [Document("new", new)])
    for change in found:
        for text, citation, words in ((old, change.old, change.old_words), (new, change.new, change.new_words)):
            assert all(citation.start <= start < end <= citation.end for start, end in words)
            assert citation is None or citation.quote == text[citation.start : citation.end]
    return [(c.kind, [old[a:b] for a, b in c.old_words], [new[a:b] for a, b in c.new_words]) for c in found]


def contract(rng):
    """Sections of clauses of sentences, all made on one pattern."""

    def sentence():
        return {"nouns": rng.sample(NOUNS, 3), **{slot: rng.choice(values) for slot, values in VALUES.items()}}

    def clauses():
        return [[sentence() for _ in range(rng.randint(1, 3))] for _ in range(rng.randint(2, 4))]

    return [(f"The {noun}", clauses()) for noun in rng.sample(NOUNS, 6)]


def worded(sentence):
    pattern = "{name} {negation} lend {number} of the {nouns[0]} and {nouns[1]} to the {nouns[2]} by {date}."
    return pattern.format(**sentence)


def written(sections, width):
    blocks = []
    for n, (heading, clauses) in enumerate(sections, 1):
        blocks.append(f"# {n}. {heading}")
        blocks += [textwrap.fill(f"{n}.{m} {' '.join(map(worded, own))}", width) for m, own in enumerate(clauses, 1)]
    return "\n\n".join(blocks)


def rearrange(sections, rng):
    rng.choice(sections)[1].append(sections[0][1].pop(0))
    rng.shuffle(sections)
    rng.shuffle(sections[0][1])


@pytest.mark.parametrize("seed", range(40))
def test_moving_renumbering_and_rewrapping_change_nothing(seed):
    rng = random.Random(seed)
    sections = contract(rng)
    old = written(sections, 70)
    rearrange(sections, rng)
    assert changes_between(old, written(sections, rng.randint(50, 200))) == []


@pytest.mark.parametrize("slot", VALUES)
@pytest.mark.parametrize("seed", range(25))
def test_a_changed_value_is_never_missed_and_only_its_sentence_is_cited(seed, slot):
    rng = random.Random(seed)
    sections = contract(rng)
    old = written(sections, 70)
    sentence = rng.choice(rng.choice(rng.choice(sections)[1]))
    before = worded(sentence)
    sentence[slot] = rng.choice([value for value in VALUES[slot] if value != sentence[slot]])
    if seed % 2:
        rearrange(sections, rng)
    (change,) = compare([Document("old", old)], [Document("new", written(sections, 90))])
    assert change.kind == "changed" and (change.old_words or change.new_words)
    for citation, expected in ((change.old, before), (change.new, worded(sentence))):
        assert " ".join(citation.quote.split()).lstrip("0123456789. ") == expected


@pytest.mark.parametrize(
    ("old", "new", "before", "after"),
    [
        ("30 days of notice are needed.", "60 days of notice are needed.", ["30"], ["60"]),
        ("2.5 million is the cap.", "3.5 million is the cap.", ["2.5"], ["3.5"]),
        ("1.1 Scope is wide.\n\n2.5 GB is needed.", "1.1 Scope is wide.\n\n3.5 GB is needed.", ["2.5"], ["3.5"]),
        ("- 1 egg\n- 2 cups of flour", "- 1 egg\n- 3 cups of flour", ["2"], ["3"]),
        ("# 30 Day Notice\n\nIt ends.", "# 60 Day Notice\n\nIt ends.", ["30"], ["60"]),
        ("12. März ist der Termin.", "15. März ist der Termin.", ["12"], ["15"]),
        ("A. Lee signs for us.", "B. Lee signs for us.", ["A"], ["B"]),
        ("It is not able to run at night.", "It is notable to run at night.", ["not able"], ["notable"]),
        ("It holds 10⁶ cells.", "It holds 10⁹ cells.", ["⁶"], ["⁹"]),
        ("The fee is $5 a day.", "The fee is €5 a day.", ["$"], ["€"]),
        ("We may sell it.", "We may not sell it.", [], ["not"]),
        ("费用是三百元。期限不变。", "费用是五百元。期限不变。", ["三"], ["五"]),
        ("Is it approved?\n\nYes", "Is it approved?\n\nNo", ["Yes"], ["No"]),
    ],
)
def test_small_changes(old, new, before, after):
    assert changes_between(old, new) == [("changed", before, after)]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The inter-\nnational team isn’t “here”.", 'The international team isn\'t "here".'),
        ("One is first. Two is\n\nsecond.", "One is first.\n\nTwo is second."),
        ("(a) Pay it.\n\n(b) Keep it.", "1. Keep it.\n2. Pay it."),
        ("# Article IV Fees\n\nTable 2: Rates", "# Article V Fees\n\nTable 3: Rates"),
        ("- Item 1\n- Item 2\n- Item 3", "- Item 3\n- Item 2\n- Item 1"),
        ("It is in Section 6.4. Set it to on.", "It is in\n\nSection 6.4. Set it to on."),
        ("", ""),
    ],
)
def test_no_change(old, new):
    assert changes_between(old, new) == []


@pytest.mark.parametrize("pattern", ["# Gold\n\n{}\n\n# Silver\n\n{}", "Gold is first. {} Silver is not for us. {}"])
def test_values_that_trade_places_are_changes(pattern):
    five, seven = "The fee is 5 pounds.", "The fee is 7 pounds."
    expected = [("changed", ["5"], ["7"]), ("changed", ["7"], ["5"])]
    assert changes_between(pattern.format(five, seven), pattern.format(seven, five)) == expected


def test_a_sentence_that_was_split_is_one_change():
    old = "We ship the goods on Monday and the buyer pays 5 pounds for each crate."
    new = "We ship the goods on Monday. The buyer pays 7 pounds for each crate."
    assert changes_between(old, new) == [("changed", ["and the", "5"], [". The", "7"])]


def laid_out(*pages, printed=False):
    """A version from pages of blocks, each a kind, a text and a row's columns."""
    text, blocks, places = "", [], []
    for number, page in enumerate(pages, 1):
        places += [Place(len(text), f"p. {number}", number)] * printed
        for kind, words, *columns in page:
            blocks.append(Block(kind, len(text), len(text) + len(words), columns=tuple(columns)))
            text += f"{words}\n\n"
    return [Document("version", text, places=tuple(places), blocks=tuple(blocks))]


def differ(one, other):
    forward, backward = compare(one, other), compare(other, one)
    assert bool(forward) == bool(backward)
    return bool(forward)


@pytest.mark.parametrize(("mark", "is_change"), [("λ", False), ("o", False), ("不", True), ("5", True), ("no", True)])
def test_a_printed_bullet_may_be_a_letter(mark, is_change):
    page = laid_out([("paragraph", f"{mark} crates are sent back")], printed=True)
    assert differ(laid_out([("item", "crates are sent back")]), page) == is_change
    assert differ(laid_out([("paragraph", "crates are sent back")]), page)


def test_a_dotted_line_is_the_colon_that_a_page_is_read_with():
    page = laid_out([("paragraph", "Signed: Ann Lee")], printed=True)
    assert not differ(laid_out([("paragraph", "Signed........Ann Lee")]), page)


@pytest.mark.parametrize("printed", [False, True])
def test_a_comment_is_missed_only_in_a_version_that_could_hold_it(printed):
    fee = ("paragraph", "The fee is due in May.")
    assert differ(laid_out([fee, ("note", "Comment by Ann: Too soon?")]), laid_out([fee], printed=printed)) != printed


def test_a_word_file_equals_its_pdf_but_for_an_edit(citebrief, tmp_path):
    sections, styles, word = contract(random.Random(0)) * 3, getSampleStyleSheet(), docx.Document()
    blocks = [(text.startswith("#"), text.lstrip("# ")) for text in written(sections, 10_000).split("\n\n")]
    for is_heading, text in [*blocks, (False, "The fee is 5 pounds.")]:
        word.add_paragraph(text, "Heading 1" if is_heading else None)
    word.save(tmp_path / "a.docx")
    for fee, summary in ((5, "No changes."), (7, "1 changed.")):
        story = [Paragraph(text, styles["Heading1" if is_heading else "BodyText"]) for is_heading, text in blocks]
        last = Paragraph(f"The fee is {fee} pounds.", styles["BodyText"])
        SimpleDocTemplate(str(tmp_path / "a.pdf")).build([*story, last])
        assert citebrief("compare", tmp_path / "a.docx", tmp_path / "a.pdf").out.splitlines()[-1] == summary


def test_the_manual_shows_what_the_command_prints(citebrief, tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs/compare.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    Path("lease.md").write_text("# Fees\n\nIt is 5 pounds.\n\nPets are banned.\n\n# End\n\nIt ends.")
    Path("lease-2.md").write_text("# Fees\n\nIt is 7 pounds.\n\n# End\n\nIt ends. Keys go to the agent.")
    assert f"lease.md lease-2.md\n{citebrief('compare', 'lease.md', 'lease-2.md').out}```" in manual


@pytest.fixture
def drafts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "d").mkdir()
    (tmp_path / "d/a.md").write_text("# Fees\n\nRent is due. It is 5 pounds.\n\nPets are banned.\n\n# End\n\nIt ends.")
    (tmp_path / "d/b.md").write_text("# Fees\n\nRent is due. It is 7 pounds.\n\n# End\n\nIt ends. Keys go to \\<b>.")
    (tmp_path / "d/empty.txt").write_text("")


def test_the_command_and_the_library_agree(citebrief, drafts):
    assert citebrief("compare", "d/a.md", "d/b.md")[:2] == (
        0,
        "Fees\n- It is [-5-] pounds.  (d/a.md)\n+ It is {+7+} pounds.  (d/b.md)\n\n- Pets are banned.  (d/a.md)\n\n"
        "End\n+ Keys go to <b>.  (d/b.md)\n\n1 changed, 1 added, 1 removed.\n",
    )
    of_files = json.loads(citebrief("compare", "d/a.md", "d/b.md", "--json").out)
    assert of_files == json.loads(citebrief("compare", "d/a.md", "d/b.md", "d", "--json").out)
    changes = Index.build("index", ["d"]).compare("d/a.md", "d/b.md")
    assert [c.kind for c in changes] == [c["kind"] for c in of_files] == ["changed", "removed", "added"]
    markdown = citebrief("compare", "d/a.md", "d/b.md", "--markdown").out
    assert "It is <del>5</del> pounds." in markdown and "\\<b\\>" in markdown and "## Fees" in markdown
    assert citebrief("compare", "d/a.md", "d/a.md").out == "No changes.\n"


def test_the_rows_of_two_tables_are_compared(citebrief, tmp_path):
    (tmp_path / "a.csv").write_text("part,price,stock\nbelt,5,1\nhose,7,2\n")
    (tmp_path / "b.csv").write_text("part,price,stock\nhose,7,2\nbelt,6,1\n")
    out = citebrief("compare", tmp_path / "a.csv", tmp_path / "b.csv").out
    assert "price: {+6+}" in out and out.endswith("\n1 changed.\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["d/a.md", "d/gone.md"], "no such file"),
        (["d", "d/a.md"], "is a folder"),
        (["d/a.md", "d/empty.txt"], "empty"),
        (["d/a.md", "gone.md", "d"], "no document 'gone.md'"),
        (["d/a.md", "d/b.md", "--json", "--markdown"], "Choose one"),
    ],
)
def test_bad_input_is_named(citebrief, drafts, arguments, message):
    code, out, err = citebrief("compare", *arguments)
    assert (code, out) == (2, "") and message in err


def test_an_unknown_id_is_an_error(index_of):
    with pytest.raises(CitebriefError, match="no document 'b'"):
        index_of(a="One.").compare("a", "b")
