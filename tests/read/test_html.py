import zipfile
from io import BytesIO

import pytest
from read.blocks import blocks, headings_over
from read.samples import only, paragraphs, read

from citebrief.read.formats.web.tables import Rows


def test_web_page_keeps_content_and_drops_boilerplate(tmp_path):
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


def test_blocks(tmp_path):
    page = """<h1>Pump</h1><ol start=2><li><p>Stop it:<pre>
  pump &lt;id&gt;
    --now</pre><p>Then wait.<li value=7>Check<ol type=i><li>the seal<li><s>the belt</s><li>the oil</ol></ol>
    <dl><dt>-p<dt>--port<dd><p>Where it listens.<p>It must be free.<dt>Is it loud?<dd>No.</dl>
    <p><b>Spare parts</b><p><b>Never run it dry.</b><div class=footnote><p><sup>1</sup> Or damp.</div>"""
    assert blocks(tmp_path, "a.html", page) == [
        ("heading", 1, "Pump"),
        ("item", 1, "2. Stop it:"),
        ("code", 1, "  pump <id>\n    --now"),
        ("paragraph", 1, "Then wait."),
        ("item", 1, "7. Check"),
        ("item", 2, "i. the seal"),
        ("item", 2, "iii. the oil"),
        ("item", 1, "-p, --port: Where it listens."),
        ("paragraph", 1, "It must be free."),
        ("heading", 8, "Is it loud?"),
        ("paragraph", 1, "No."),
        ("heading", 7, "Spare parts"),
        ("paragraph", 0, "Never run it dry."),
        ("note", 0, "¹ Or damp."),
    ]


def test_a_reference_page_is_under_its_name_and_a_box_heads_nothing(tmp_path):
    page = """<title>DROP</title><h2>DROP</h2><h2>Use</h2><div class=tip><h3>Tip</h3><p>Back up.</div>
    <p class=title><b>Table 1. Kinds</b><p>It is final."""
    assert headings_over(tmp_path, "a.html", page, "final") == ("DROP", "Use")
    assert "Tip: Back up." in paragraphs(tmp_path, "a.html", page)


def test_tables(tmp_path):
    page = """<table><caption>Sales</caption><thead><tr><td rowspan=2>Area<td colspan=2>2024<tr><td>May<td>June</thead>
    <tr><th rowspan=2>South<td>3<td>4<tr><td><s>5</s><td>6</table>
    <table><tr><th>Owner<td>Ann<tr><th>Town<td>Hull</table>
    <table><tr><td><h2>News</h2><p>We moved.<td><p>Call us.<tr><td>Total<td>9</table>"""
    assert [(kind, text) for kind, _, text in blocks(tmp_path, "a.html", page)] == [
        ("paragraph", "Sales"),
        ("row", "Area: South; 2024 May: 3; 2024 June: 4"),
        ("row", "Area: South; 2024 June: 6"),
        ("row", "Owner: Ann"),
        ("row", "Town: Hull"),
        ("heading", "News"),
        ("paragraph", "We moved."),
        ("paragraph", "Call us."),
        ("row", "Total: 9"),
    ]


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("H<sub>2</sub>O in 1982<sup><a href=#n>3</a></sup>", "H₂O in 1982³"),
        ("<style>sub, sup {vertical-align: baseline; position: relative}</style>10<sup>6</sup>", "10⁶"),
        ("<span class='red line-through'>400</span>250", "250"),
        ("10<span style='vertical-align: super'>-6</span>", "10⁻⁶"),
        ("<style>p.a, .up {vertical-align:super}</style>10<i class='x up'>6</i>", "10⁶"),
        ("<del>400</del>250 <span style='text-decoration: red line-through'><b>not</b> </span>due", "250 due"),
        ("<style>/* x */ span.old {text-decoration-line: line-through}</style><span class=old>4</span>2", "2"),
        ("<style>@media print {.a {display:none}} .b .a {display:none}</style><p class=a>Shown", "Shown"),
        ("<style>.slide {display:none} .slide.on {display:block}</style><p class=slide>Shown", "Shown"),
        ("50 <font face=Symbol>m</font>g, <span style='font-family:Symbol'>&#177;</span>2", "50 μg, ±2"),
        ("<span style='font-family:Symbol'>≤ <span style='font-family:Arial'>m</span></span>", "≤ m"),
        ("1<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math> cups", "1 1/2 cups"),
        ("<math><mn>1</mn><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mn>2</mn></mfrac></math>", "1 (a+1)/2"),
        ("<math><semantics><msup><mn>10</mn> <mn>6</mn></msup><annotation>10^6</annotation></semantics></math>", "10⁶"),
        ("Smoker: <input type=radio>Yes<input type=radio checked>No", "Smoker: ☐ Yes ☒ No"),
        ("<label>Boat<input value=Teal></label><input type=password value=x><input type=hidden value=y>", "Boat Teal"),
        ("Berth<select><option>Summer<option selected>Winter</select>", "Berth Winter"),
    ],
)
def test_exact_values(tmp_path, markup, shown):
    assert only(tmp_path, "a.html", markup).text == shown


@pytest.mark.parametrize("hiding", ["hidden", "style='display: none'", "style='visibility:hidden'", "class=off"])
def test_hidden_text_is_left_out_and_reported(tmp_path, hiding):
    page = f"<style>.off {{display:none}}</style><p {hiding}>Our <b>cost</b>.<div class=tab-pane hidden>Price.</div>"
    reading = read(tmp_path, "a.html", page)
    assert reading.documents[0].text == "Price."
    assert [(skipped.path, skipped.lost) for skipped in reading.skipped] == [("a.html", False)]


def test_a_chapter_has_the_styles_that_it_links(tmp_path):
    spine = "".join(f'<item id="{name}" href="{name}.html"/><itemref idref="{name}"/>' for name in "ab")
    book = BytesIO()
    with zipfile.ZipFile(book, "w") as archive:
        archive.writestr("META-INF/container.xml", '<container><rootfile full-path="book.opf"/></container>')
        archive.writestr("book.opf", f"<package>{spine}</package>")
        archive.writestr("a.css", ".c1 {vertical-align: super}")
        archive.writestr("a.html", "<link rel=stylesheet href=a.css /><h1>Cells</h1><p>10<span class=c1>6</span>")
        archive.writestr("b.html", "<h2>Years</h2><ul><li>19<span class=c1>82</span>")
    assert blocks(tmp_path, "a.epub", book.getvalue()) == [
        ("heading", 1, "Cells"),
        ("paragraph", 0, "10⁶"),
        ("heading", 2, "Years"),
        ("item", 1, "1982"),
    ]


def test_a_blank_line_after_a_bold_one_is_nothing(tmp_path):
    page = "<summary><b>Fees</b><br><br>They are due in May.</summary>"
    assert paragraphs(tmp_path, "a.html", page) == ["Fees", "They are due in May."]


def test_a_table_of_contents_goes_with_its_label(tmp_path):
    contents = "<p><b>Table of Contents</b><dl class=toc><dt><a href=a>1. Tides</a></dl>"
    assert paragraphs(tmp_path, "a.html", f"<h1>Sea</h1>{contents}<p>It is salty.") == ["Sea", "It is salty."]


@pytest.mark.parametrize("closed", [False, True])
def test_tables_inside_thousands_of_others_keep_their_rows_and_their_order(tmp_path, monkeypatch, closed):
    sizes, add_cell = [], Rows.add_cell
    monkeypatch.setattr(Rows, "add_cell", lambda *given: sizes.append(len(given[-1])) or add_cell(*given))
    posts = "".join(f"<table><tr><td>Post {n}<td>Ann<tr><td>" for n in range(3000))
    page = f"{posts}{'</table>' * 3000 * closed}<p>The end."
    assert paragraphs(tmp_path, "a.html", page) == [*(f"Post {n}: Ann" for n in range(3000)), "The end."]
    assert sum(sizes) < 60 * 3000
