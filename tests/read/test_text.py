import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from read.samples import label_of, only, paragraphs, reason

from citebrief.read.clean import clean
from citebrief.read.draft import Draft, Piece

FRENCH = "Le garçon a déjà payé 30 € à l’hôtel, près de la forêt où nous étions l’été dernier."


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        *((name, FRENCH) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")),
        ("cp1251", "Совет директоров утвердил новый план ремонта моста через реку в следующем году."),
        *((name, "Совет директоров утвердил новый план ремонта моста.") for name in ("koi8-r", "cp866", "utf-16-le")),
        ("cp1250", "Zarząd zatwierdził nowy plan remontu mostu przez rzekę w przyszłym roku."),
        ("cp949", "새 다리는 내년 봄에 완공될 예정입니다."),
        ("big5", "新的大橋將在明年春天完工，工程目前進展順利。"),
        ("euc_jp", "来年の春に新しい橋が完成する予定です。"),
        ("shift_jis", "来年の春に新しい橋が完成する予定です。工事は順調に進んでいます。"),
        ("gb18030", "新的大桥将在明年春天完工，工程目前进展顺利，市民对此表示欢迎。"),
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, text, ending):
    assert paragraphs(tmp_path, "NOTE.TXT", f"{text}{ending * 2}{text}".encode(encoding)) == [text, text]


@pytest.mark.parametrize("opening", ["", "The board met on Monday and agreed the budget for the coming year. " * 8])
@pytest.mark.parametrize(
    "text",
    [
        *("We met at the café on Monday.", "A naïve approach won’t work.", "© 2020 Acme Ltd.", "Add ½ cup of sugar."),
        *("Dose: 5 µg per day", "Die Straße ist gesperrt.", "The fee is £50 per person.", "Señor Peña called."),
    ],
)
def test_windows_text_with_few_accents(tmp_path, opening, text):
    assert only(tmp_path, "a.txt", (opening + text).encode("cp1252")).text == opening + text


def test_text_is_cleaned(tmp_path):
    raw = "The \ufb01rst cafe\u0301 in the vil\xadlage\xa0was \x1b[31mred\x1b[0m\u202e, and is still open on weekdays."
    assert only(tmp_path, "a.txt", raw).text == "The first café in the village was red, and is still open on weekdays."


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


def test_markdown(tmp_path):
    text = """---
title: "Tide tables"
date: 2021-03-04
---
# Tides
Read the *spring* [tables](http://example.org) as `List<Tide>` or Map<Port>,
not ~~weekly~~ <b>daily</b>.[^1] ![badge](b.png)

- [x] high water
  - at noon

| Port | Range |
|---|---|
| Hull | 7 m |

<details><summary>More</summary>Neap tides are lower.</details>

[^1]: Or hourly.
"""
    document = only(tmp_path, "a.md", text)
    assert (document.title, document.metadata) == ("Tide tables", {"date": "2021-03-04"})
    assert document.text.split("\n\n") == [
        "Tides",
        "Read the spring tables as List<Tide> or Map<Port>, not daily.¹",
        "☒ high water",
        "at noon",
        "Port: Hull; Range: 7 m",
        "More",
        "Neap tides are lower.",
        "¹ Or hourly.",
    ]


def test_markdown_between_two_rules_is_not_front_matter(tmp_path):
    text = "---\n# Notice\n\nThe pool is shut.\n\n---\nSorry."
    assert paragraphs(tmp_path, "a.md", text) == ["Notice", "The pool is shut.", "Sorry."]


def test_restructured_text(tmp_path):
    text = """=====
Tides
=====

.. _target:

.. a comment
   on two lines

Call :func:`predict` or ``tide()``, as `the guide <http://example.org>`_ **says** [1]_.

.. versionadded:: 2.0
   :class: new

   Surges are included.

.. [1] Second edition.
"""
    document = only(tmp_path, "a.rst", text)
    assert document.title == "Tides"
    assert document.text.split("\n\n")[1:] == [
        "Call predict or tide(), as the guide says.",
        "2.0",
        "Surges are included.",
        "Second edition.",
    ]


def test_web_page_keeps_content_and_drops_furniture(tmp_path):
    page = """<html><head><title>Weir news</title><meta property="article:published_time" content="2020-05-06T10:00">
    <style>p {}</style></head><body class="menu-open">
    <ul><li><a href="/">Home</a><li><a href="/shop">Shop</a><li><a href="/in">Log in</a></ul>
    <div id="cookie-banner">We use cookies.</div><script>track()</script>
    <h1>The weir</h1><p>Salmon <b>pass</b>ed 10<sup>3</sup> times &amp; <a href="/x">more</a>.<br>Eels too.
    <div class="menu">Soup is served at noon.</div>
    <table><tr><th>Fish<th>Count<tr><td>pike<td>4</table>
    <aside>The ladder opened in May.</aside><footer>© Weir Trust</footer>"""
    document = only(tmp_path, "a.html", page)
    assert (document.title, document.metadata) == ("Weir news", {"date": "2020-05-06"})
    assert document.text.split("\n\n") == [
        "The weir",
        "Salmon passed 10³ times & more.",
        "Eels too.",
        "Soup is served at noon.",
        "Fish: pike; Count: 4",
        "The ladder opened in May.",
    ]


def test_unclosed_tags_lose_nothing(tmp_path):
    page = "".join(f"<div><font>Entry {n}." for n in range(3000))
    assert paragraphs(tmp_path, "a.htm", page) == [f"Entry {n}." for n in range(3000)]


def test_subrip_reads_as_running_text(tmp_path):
    cues = "1\n00:12:31,000 --> 00:12:33,000\n<i>The ship left\nthe harbour</i>\n\n"
    cues += "2\n00:12:33,500 --> 00:12:35,000\nin\n1912\n\n"
    document = only(tmp_path, "a.srt", cues + "3\n01:00:00,000 --> 01:00:02,000\n- Why?\n- Coal.\n")
    assert document.text == "The ship left the harbour in 1912\n\nWhy?\n\nCoal."
    assert [label_of(document, words) for words in ("harbour", "1912", "Coal")] == ["12:31", "12:33", "1:00:00"]


def test_webvtt_keeps_speakers_and_drops_scrolled_lines(tmp_path):
    cues = """WEBVTT

NOTE made by hand

intro
00:01.000 --> 00:02.000 align:start
<v Ann Lee>We should move</v>

00:02.000 --> 00:03.000
<v Ann Lee>We should move</v>
<v Ann Lee>the <00:02.500><c>launch</c>.</v>

NOTE check this

b-2
00:03.000 --> 00:04.000
<v Bob>Fish &amp; chips first.
"""
    assert paragraphs(tmp_path, "a.vtt", cues) == ["Ann Lee: We should move the launch.", "Bob: Fish & chips first."]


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
