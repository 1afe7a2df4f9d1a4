import io
import random
import textwrap

import pypdfium2
import pytest
from read.samples import WIDE_FONT, block, blocks, label_of, only, paragraphs, pdf, read, reason
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

WEST = (
    "The western road was closed for most of the winter, after a slide took away "
    "the bank below the chapel and left the farms above it without deliveries."
)
EAST = (
    "The eastern pass stayed open, although drivers had to carry chains and wait "
    "for the plough, which went up twice a day from the depot in the valley."
)
WORDS = "river stone market window garden letter winter bridge candle harvest meadow signal".split()  # noqa: SIM905


BOLD_NAMES = ("FONTNAME", (0, 0), (-1, 0), "Helvetica-Bold")
GRID = ("GRID", (0, 0), (-1, -1), 0.5, "black")
with_and_without_rules = pytest.mark.parametrize("rules", [[GRID], []], ids=["ruled", "unruled"])


def typeset(*flowables):
    file = io.BytesIO()
    SimpleDocTemplate(file).build(list(flowables))
    return file.getvalue()


def marked_up(text):
    return Paragraph(text, getSampleStyleSheet()["Normal"])


def rows_of(folder, *flowables):
    return [text for kind, text in blocks(only(folder, "a.pdf", typeset(*flowables))) if kind == "row"]


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        ("a fine manu-", "script here", "a fine manuscript here"),
        ("a cost-", "effective plan", "a cost-effective plan"),
        ("a state-of-", "the-art mill", "a state-of-the-art mill"),
        ("the Anglo-", "Saxon hall", "the Anglo-Saxon hall"),
        ("for COVID-", "19 cases", "for COVID-19 cases"),
        ("both pre-", "and post-war", "both pre- and post-war"),
        ("we co-operate, and co-", "operate well", "we co-operate, and co-operate well"),
        ("die Verwal-", "tung tagt", "die Verwaltung tagt"),
    ],
)
def test_line_end_hyphens(tmp_path, first, second, joined):
    assert only(tmp_path, "a.pdf", pdf(block(first, second))).text == joined


@pytest.mark.parametrize("space", [150, 167, 190])
def test_the_words_of_a_squeezed_line_stay_apart(tmp_path, space):
    line = "the daily package management such as moving CDs in machines for whom it is meant"

    def squeezed(canvas):
        canvas.setFont("Times-Roman", 10)
        # As TeX draws a line: with distances between the words, and no space characters.
        canvas.addLiteral(f"BT 72 700 Td [{f' -{space} '.join(f'({word})' for word in line.split())}] TJ ET")

    assert only(tmp_path, "a.pdf", pdf(squeezed)).text == line


def test_accents_that_are_drawn_apart_join_their_letters(tmp_path):
    def accented(canvas):
        canvas.setFont("Times-Roman", 10)
        # As TeX draws them: the accent, a step back, and the letter.
        canvas.addLiteral(
            r"BT 72 700 Td [(Ask M) -83 (\250) 416 (uller and Ren) -55 (\264) 388 (e for the \264 key.)] TJ ET"
        )

    assert only(tmp_path, "a.pdf", pdf(accented)).text == "Ask Müller and René for the ´ key."


def test_a_word_broken_over_a_page(tmp_path):
    document = only(tmp_path, "a.pdf", pdf(block("They sold the manu-"), block("script in May.")))
    assert document.text == "They sold the manuscript in May."
    assert label_of(document, "script") == "p. 2"


@pytest.mark.parametrize("order", ["by column", "by row", "by row, uneven"])
def test_two_columns_under_a_title(tmp_path, order):
    west = block(*textwrap.wrap(WEST, 48))
    east = block(*textwrap.wrap(EAST, 48), x=320, y=694 if "uneven" in order else 700)
    lines = west + east if order == "by column" else sorted(west + east, key=lambda line: -line[1])
    document = only(tmp_path, "a.pdf", pdf(block("Roads in winter", x=240, y=730, size=18) + lines))
    assert document.text.split("\n\n") == ["Roads in winter", WEST, EAST]
    assert document.title == "Roads in winter"


def test_a_table_is_read_by_rows(tmp_path):
    rows = [
        ("Replace the seal on the pump", "once in every two years"),
        ("Grease the main rotor bearing", "after each long shutdown"),
    ]
    lines = [
        line
        for n, row in enumerate(rows)
        for x, cell in zip((72, 320), row, strict=True)
        for line in block(cell, x=x, y=700 - 14 * n)
    ]
    assert paragraphs(tmp_path, "a.pdf", pdf(lines)) == [": ".join(row) for row in rows]


def test_a_running_header_is_kept_once_and_printed_numbers_label_the_pages(tmp_path):
    bodies = ["Sales rose.", "The mill was sold to", "Hartley and Sons.", "Costs fell."]
    pages = [
        block("Mill Trust review", y=760) + block(body) + block(f"Page {n} of 60", x=280, y=40)
        for n, body in enumerate(bodies, 41)
    ]
    document = only(tmp_path, "a.pdf", pdf(*pages))
    assert document.text == "Mill Trust review\n\nSales rose.\n\nThe mill was sold to Hartley and Sons.\n\nCosts fell."
    assert [(place.label, place.page) for place in document.places] == [(f"p. {40 + n}", n) for n in (1, 2, 3, 4)]


def test_body_text_that_starts_as_high_as_a_running_header_is_kept_in_place(tmp_path):
    headed = [block("Mill Trust review", y=770, size=8) + block(f"Lot {n} was sold.") for n in "ABCDEF"]
    bare = block("Costs fell in May.", y=770) + block("Sales rose in June.")
    text = only(tmp_path, "a.pdf", pdf(*headed, bare)).text
    assert text.endswith("Lot F was sold.\n\nCosts fell in May.\n\nSales rose in June.")


def test_body_text_that_repeats_is_kept(tmp_path):
    pages = [block(f"Invoice {n}", y=720) + block("Payment is due in thirty days.", y=690) for n in (1, 2, 3, 4)]
    text = only(tmp_path, "a.pdf", pdf(*pages)).text
    assert (text.count("Invoice"), text.count("Payment is due")) == (4, 4)


def test_a_sentence_runs_past_a_footnote(tmp_path):
    first = block(*textwrap.wrap(WEST, 80), "The council then voted to") + block("1 See the survey.", y=90, size=8)
    document = only(tmp_path, "a.pdf", pdf(first, block("rebuild the bank.")))
    assert "voted to rebuild the bank." in document.text
    assert (label_of(document, "rebuild"), label_of(document, "See the survey")) == ("p. 2", "p. 1")


def test_labels_title_and_date_come_from_the_file(tmp_path):
    def prepare(canvas):
        canvas.setTitle("Road report")
        canvas.addPageLabel(0, style="ROMAN_LOWER", start=14)
        canvas.addPageLabel(1, style="ARABIC", start=1)

    document = only(tmp_path, "a.pdf", pdf(block("Preface."), block("Roads."), prepare=prepare, invariant=True))
    assert [(place.label, place.page) for place in document.places] == [("p. xiv", 1), ("p. 1", 2)]
    assert (document.title, document.metadata["date"]) == ("Road report", "2000-01-01")


def test_contents_go_but_a_price_list_stays(tmp_path):
    contents = block("Contents", "Soups . . . . . . . . 2", "Fish . . . . . . . . . 3")
    text = only(
        tmp_path, "a.pdf", pdf(contents, block("Welcome."), block("Leek soup ........ 4", "Pike ........ 12"))
    ).text
    assert text.split("\n\n") == ["Contents", "Welcome.", "Leek soup: 4", "Pike: 12"]


def test_a_landscape_page(tmp_path):
    def sideways(canvas):
        canvas.rotate(90)
        for n, line in enumerate(textwrap.wrap(WEST, 60)):
            canvas.drawString(72, -200 - 14 * n, line)

    assert only(tmp_path, "a.pdf", pdf(sideways)).text == WEST


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_page_that_was_turned_in_a_viewer(tmp_path, degrees):
    def lines(canvas):
        for n, line in enumerate(["They sold the old manu-", "script in May.", "Other words follow here."]):
            canvas.drawString(72, 700 - 14 * n, line)

    document, turned = pypdfium2.PdfDocument(pdf(lines)), io.BytesIO()
    document[0].set_rotation(degrees)
    document.save(turned)
    assert only(tmp_path, "a.pdf", turned.getvalue()).text == only(tmp_path, "b.pdf", pdf(lines)).text


@pytest.mark.parametrize("seed", range(20))
def test_every_word_is_read_once_and_on_its_own_page(tmp_path, seed):
    chance = random.Random(seed)
    pages, expected = [], []
    for number in range(1, chance.randint(4, 8)):
        words = [
            chance.choice([str.lower, str.title])(chance.choice(WORDS))
            + f"{number}x{n}"
            + chance.choice(["", "", ",", "."])
            for n in range(chance.randint(1, 150))
        ]
        expected += [(word, number) for word in words]
        body = block(*textwrap.wrap(" ".join(words), chance.randint(40, 90)))
        pages.append(block("Field notes", y=765) + body + block(str(number), x=300, y=30))
    document = only(tmp_path, "a.pdf", pdf(*pages))
    assert document.text.split() == ["Field", "notes", *(word for word, _ in expected)]
    position = 0
    for word, number in expected:
        position = document.text.index(word, position)
        assert document.place_at(position).page == document.place_at(position + len(word) - 1).page == number


def test_locked_blank_and_cut_short(tmp_path):
    assert "password" in reason(tmp_path, "a.pdf", pdf(block("Hidden."), encrypt="key"))
    reading = read(tmp_path, "a.pdf", pdf(block("One."), [], [], block("Four.")))
    assert [skipped.reason for skipped in reading.skipped] == ["pages 2-3: no text"]
    assert [place.page for place in reading.documents[0].places] == [1, 4]
    whole = pdf(block("One."))
    for length in (100, len(whole) // 2, len(whole) - 10):
        assert any("cut short" in skipped.reason for skipped in read(tmp_path, "a.pdf", whole[:length]).skipped)


def test_a_title_cut_in_the_middle_of_a_character_costs_no_text(tmp_path):
    file = pdf(block("Rent is due."), prepare=lambda canvas: canvas.setTitle("0123456789ab"))
    assert only(tmp_path, "a.pdf", file.replace(b"(0123456789ab)", b"<FEFF0041D83D>")).text == "Rent is due."


@with_and_without_rules
def test_a_blank_cell_leaves_each_value_under_its_own_name(tmp_path, rules):
    cells = [
        ["Payee", "Paid out", "Paid in", "Balance"],
        ["Grant", "", "900.00", "900.00"],
        ["Gas board", "72.15", "", "827.85"],
        ["Raffle", "", "40.00", ""],
    ]
    style = [*rules, ("ALIGN", (1, 0), (-1, -1), "RIGHT")]
    assert rows_of(tmp_path, Table(cells, 90, style=style)) == [
        "Payee: Grant; Paid in: 900.00; Balance: 900.00",
        "Payee: Gas board; Paid out: 72.15; Balance: 827.85",
        "Payee: Raffle; Paid in: 40.00",
    ]


@with_and_without_rules
@pytest.mark.parametrize("height", ["TOP", "MIDDLE", "BOTTOM"])
def test_wrapped_cells_are_joined(tmp_path, rules, height):
    risks = [
        ("Flood", "Move the archive to the upper floor before the spring tides", "Ann"),
        ("Strike", "Hire two vans and deliver by hand", "Bo"),
        ("Frost", "Drain the pipes", "Cy"),
    ]
    cells = [["Risk", "Response", "Owner"], *([risk, marked_up(plan), owner] for risk, plan, owner in risks)]
    table = Table(cells, [70, 120, 70], style=[*rules, BOLD_NAMES, ("VALIGN", (0, 0), (-1, -1), height)])
    assert rows_of(tmp_path, table) == ["Risk: {}; Response: {}; Owner: {}".format(*risk) for risk in risks]


@with_and_without_rules
@pytest.mark.parametrize("repeated", [0, 1])
def test_a_table_keeps_its_names_and_every_row_over_page_breaks(tmp_path, rules, repeated):
    lots = [[str(n), str(1900 + n), str(n + 2)] for n in range(1, 121)]
    table = Table([["Lot", "Year built", "Spans"], *lots], 90, style=[*rules, BOLD_NAMES], repeatRows=repeated)
    assert rows_of(tmp_path, table) == ["Lot: {}; Year built: {}; Spans: {}".format(*lot) for lot in lots]


@with_and_without_rules
def test_a_name_over_several_columns_is_part_of_each_name(tmp_path, rules):
    cells = [
        ["", "Ships", "", "Barges", ""],
        ["Dock", "In", "Out", "In", "Out"],
        ["East", 3, 4, 5, 6],
        ["West", 7, 8, 9, 1],
    ]
    style = [*rules, ("SPAN", (1, 0), (2, 0)), ("SPAN", (3, 0), (4, 0)), ("ALIGN", (1, 0), (-1, -1), "CENTER")]
    east, _ = rows_of(tmp_path, Table(cells, 60, style=style))
    assert east == "Dock: East; Ships In: 3; Ships Out: 4; Barges In: 5; Barges Out: 6"


@pytest.mark.parametrize("height", ["TOP", "MIDDLE"])
def test_a_cell_that_is_merged_down_is_in_each_of_its_rows(tmp_path, height):
    cells = [["Coast", "Port", "Staff"], ["West", "Ayr", 4], ["East", "Hull", 7], ["", "Dover", 9], ["", "Leith", 2]]
    table = Table(cells, 70, style=[GRID, ("SPAN", (0, 2), (0, 4)), ("VALIGN", (0, 0), (-1, -1), height)])
    assert rows_of(tmp_path, table)[1:] == [f"Coast: East; Port: {port}; Staff: {n}" for _, port, n in cells[2:]]


def test_a_table_under_another_heading_has_its_own_names(tmp_path):
    hours = Table([["Day", "Opens", "Closes"], ["Monday", "09:00", "17:00"], ["Sunday", "Closed", ""]], 90)
    plans = Table([["Feature", "Basic", "Pro"], ["Backups", "No", "Yes"], ["Storage", "5 GB", "1 TB"]], 90)
    rows = rows_of(tmp_path, hours, Paragraph("Plans", getSampleStyleSheet()["Heading2"]), plans)
    assert rows[2:] == ["Feature: Backups; Basic: No; Pro: Yes", "Feature: Storage; Basic: 5 GB; Pro: 1 TB"]


def test_columns_that_stand_half_an_em_apart(tmp_path):
    cells = [["Vessel", "Day", "Week"], ["Yacht up to 10 m", "£18", "£100"], ["Trawler in port", "£40", "£220"]]
    table = Table(
        cells, style=[BOLD_NAMES, ("LEFTPADDING", (0, 0), (-1, -1), 0), ("RIGHTPADDING", (0, 0), (-1, -1), 5)]
    )
    assert rows_of(tmp_path, table) == ["Vessel: {}; Day: {}; Week: {}".format(*row) for row in cells[1:]]


@with_and_without_rules
def test_a_row_names_the_section_that_it_is_in(tmp_path, rules):
    cells = [
        ["", "2024", "2023"],
        ["Owed to us:", "", ""],
        ["Rent", "10", "20"],
        ["Fees", "5", "7"],
        ["Owed by us:", "", ""],
        ["Rent", "3", "4"],
    ]
    assert rows_of(tmp_path, Table(cells, 90, style=rules)) == [
        "Owed to us, Rent; 2024: 10; 2023: 20",
        "Owed to us, Fees; 2024: 5; 2023: 7",
        "Owed by us, Rent; 2024: 3; 2023: 4",
    ]


@pytest.mark.parametrize(("name", "width"), [("Weighted-Average Price", 85), ("Net depreciation", 60)])
def test_a_word_that_is_wider_than_its_cell_is_whole(tmp_path, name, width):
    cells = [["Grant", marked_up(name)], ["First", "41.12"], ["Second", "53.50"]]
    first, _ = rows_of(tmp_path, Table(cells, [90, width], style=[GRID]))
    assert first == f"Grant: First; {name}: 41.12"


@with_and_without_rules
def test_a_wrapped_name_over_the_years_beside_a_name_in_the_corner(tmp_path, rules):
    cells = [
        ["Indicators", "For the year\nended 31\nDecember", ""],
        ["", "2024", "2023"],
        ["Gas used", "805.77", "780.24"],
        ["Diesel used", "41.33", "42.10"],
    ]
    table = Table(cells, [150, 80, 80], style=[*rules, ("ALIGN", (1, 0), (-1, -1), "RIGHT")])
    period = "For the year ended 31 December"
    assert rows_of(tmp_path, table)[0] == f"Indicators: Gas used; {period} 2024: 805.77; {period} 2023: 780.24"


@with_and_without_rules
def test_a_table_that_starts_again_for_another_year(tmp_path, rules):
    def year(number, *sales):
        return [["", f"Fiscal {number}", ""], ["", "Spring", "Autumn"], ["Sales", *sales], ["Costs", "1.5", "2.5"]]

    rows = rows_of(tmp_path, Table(year(2024, "94.8", "96.0") + year(2023, "88.0", "89.7"), 90, style=rules))
    assert rows[::2] == [
        "Sales; Fiscal 2024 Spring: 94.8; Fiscal 2024 Autumn: 96.0",
        "Sales; Fiscal 2023 Spring: 88.0; Fiscal 2023 Autumn: 89.7",
    ]


def test_a_forms_values_and_ticks_stand_with_their_labels(tmp_path):
    def form(canvas):
        canvas.drawString(72, 700, "Applicant:")
        canvas.acroForm.textfield(name="who", value="Mara Lindqvist", x=140, y=695, height=18)
        canvas.drawString(72, 660, "Home port")
        canvas.acroForm.choice(name="port", value="Ayr", options=["Hull", "Ayr"], x=140, y=655, height=18)
        for y, label, is_ticked in ((620, "I own the boat", True), (590, "I live aboard", False)):
            canvas.acroForm.checkbox(name=label, checked=is_ticked, x=72, y=y - 2, size=12)
            canvas.drawString(90, y, label)

    assert paragraphs(tmp_path, "a.pdf", pdf(form)) == [
        "Applicant: Mara Lindqvist",
        "Home port: Ayr",
        "☒ I own the boat",
        "☐ I live aboard",
    ]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("About 10<super>6</super> cells float in H<sub>2</sub>O.", "About 10⁶ cells float in H₂O."),
        ("It opened in 1982<super>3</super> at Quill<super>12</super>.", "It opened in 1982³ at Quill¹²."),
        ("It has 2<super>n+1</super> parts.", "It has 2^(n+1) parts."),
        ("The fee is <strike>400</strike> 250 pounds.", "The fee is 250 pounds."),
        ("The fee is <strike>400</strike>250 pounds.", "The fee is 250 pounds."),
        ("The fee is <u>250</u> pounds.", "The fee is 250 pounds."),
        ('Give 50 <font name="Symbol">μ</font>g at <font name="Symbol">≥</font>20 kg.', "Give 50 µg at ≥20 kg."),
    ],
)
def test_values_are_as_the_page_shows_them(tmp_path, markup, text):
    assert only(tmp_path, "a.pdf", typeset(marked_up(markup))).text == text


@pytest.mark.parametrize(
    ("code", "glyph"), [(0xF06C, "●"), (0xF06C, "λ"), (0xF06E, "■"), (0xF06E, "ν"), (0xF071, "☐"), (0xF071, "θ")]
)
def test_a_code_of_symbol_or_wingdings_is_read_as_its_font_draws_it(tmp_path, code, glyph):
    font = TTFont(f"Glyph{ord(glyph)}", WIDE_FONT)
    font.face.name = font.fontName.encode()  # or the font that was registered first would be used
    for table in (font.face.charToGlyph, font.face.charWidths):
        table[code] = table[ord(glyph)]
    registerFont(font)

    def page(canvas):
        canvas.setFont(font.fontName, 10)
        canvas.drawString(72, 700, f"The sign {chr(code)} is printed.")

    assert only(tmp_path, "a.pdf", pdf(page)).text == f"The sign {glyph} is printed."


def test_a_line_of_code_may_be_a_semicolon(tmp_path):
    def page(canvas):
        canvas.setFont("Courier", 10)
        for n, line in enumerate(["; port = 80", ";", "host = 'a'"]):
            canvas.drawString(72, 700 - 12 * n, line)

    assert only(tmp_path, "a.pdf", pdf(page)).text == "; port = 80\n;\nhost = 'a'"


def test_text_that_a_reviewer_struck_out_is_left_out(tmp_path):
    def reviewed(canvas):
        canvas.drawString(72, 700, "Pay within sixty ten days.")
        left, right = (72 + canvas.stringWidth(text) for text in ("Pay within ", "Pay within sixty"))
        mark = {"Type": PDFName("Annot"), "Subtype": PDFName("StrikeOut"), "Rect": PDFArray([left, 697, right, 711])}
        canvas._addAnnotation(PDFDictionary(mark))

    assert only(tmp_path, "a.pdf", pdf(reviewed)).text == "Pay within ten days."


@pytest.mark.parametrize(
    "parts", [("הגשר נבנה בשנת", "1964", "ליד העיר"), ("بني الجسر في عام", "1964", "قرب المدينة")], ids=["he", "ar"]
)
def test_right_to_left_text_is_in_reading_order(tmp_path, parts):
    start, year, end = parts

    def shown(canvas):
        registerFont(TTFont("Wide", WIDE_FONT))
        canvas.setFont("Wide", 12)
        canvas.drawRightString(540, 700, f"{end[::-1]} {year} {start[::-1]}")

    assert only(tmp_path, "a.pdf", pdf(shown)).text == " ".join(parts)


def test_text_outside_the_crop_box_is_left_out_and_reported(tmp_path):
    page = block("The offer is 900 pounds.") + block("We would take 700.", y=100)
    reading = read(tmp_path, "a.pdf", pdf(page, cropBox=(0, 400, 612, 792)))
    assert [document.text for document in reading.documents] == ["The offer is 900 pounds."]
    (skipped,) = reading.skipped
    assert "crop box" in skipped.reason and not skipped.lost


def test_a_page_that_is_in_the_file_twice_has_no_running_header(tmp_path):
    letter = block("5 May 2023", y=760) + block("Dear Ms Holm,", y=720) + block("The rent has been paid.", y=680)
    assert paragraphs(tmp_path, "a.pdf", pdf(letter, letter)) == 2 * [text for _, _, text, _ in letter]


def test_what_a_margin_says_once_is_kept(tmp_path):
    feet = ["Quote Q-17", "Quote Q-17", "Quote Q-17", "Valid until 30 June"]
    pages = [block(f"Lot {n} is for sale.") + block(foot, y=30, size=8) for n, foot in enumerate(feet)]
    text = only(tmp_path, "a.pdf", pdf(*pages)).text
    assert (text.count("Quote Q-17"), text.count("Valid until 30 June")) == (1, 1)
