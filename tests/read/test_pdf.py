import io
import random
import socket
import textwrap

import pypdfium2
import pytest
from read.samples import block, label_of, only, paragraphs, pdf, picture, read, reason, to_bytes
from reportlab.lib.utils import ImageReader

from citebrief.read.pdf import ocr

WEST = (
    "The western road was closed for most of the winter, after a slide took away "
    "the bank below the chapel and left the farms above it without deliveries."
)
EAST = (
    "The eastern pass stayed open, although drivers had to carry chains and wait "
    "for the plough, which went up twice a day from the depot in the valley."
)
WORDS = "river stone market window garden letter winter bridge candle harvest meadow signal".split()  # noqa: SIM905


def scanned(text):
    return lambda canvas: canvas.drawImage(ImageReader(picture(text)), 50, 600, 324, 72)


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


def test_a_filled_form(tmp_path):
    def form(canvas):
        canvas.drawString(72, 700, "Applicant:")
        canvas.acroForm.textfield(name="who", value="Mara Lindqvist", x=140, y=695, height=18)

    assert "Mara Lindqvist" in only(tmp_path, "a.pdf", pdf(form)).text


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


def test_scans_and_pictures_go_through_ocr_offline(tmp_path, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("OCR tried to use the network"))
    text = block(*textwrap.wrap(f"{WEST} {EAST}", 80))
    document = only(tmp_path, "a.pdf", pdf(text, text, scanned("The ferry was moored at\nthe north quay.")))
    assert label_of(document, "The ferry was moored at the north quay.") == "p. 3"
    assert only(tmp_path, "a.PNG", to_bytes(picture("Keep the gate shut."), format="PNG")).text == "Keep the gate shut."


def test_a_stamped_scan_inside_a_scaled_form_is_not_lost(tmp_path, monkeypatch):
    def stamped(canvas):
        canvas.beginForm("scan")
        canvas.drawImage(ImageReader(picture("Rent is due.")), 0, 0, 6.12, 7.92)
        canvas.endForm()
        canvas.drawString(72, 20, "Received 3 March")
        canvas.scale(100, 100)
        canvas.doForm("scan")

    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    assert "needs OCR" in read(tmp_path, "a.pdf", pdf(stamped)).skipped[0].reason


def test_a_title_cut_in_the_middle_of_a_character_costs_no_text(tmp_path):
    file = pdf(block("Rent is due."), prepare=lambda canvas: canvas.setTitle("0123456789ab"))
    assert only(tmp_path, "a.pdf", file.replace(b"(0123456789ab)", b"<FEFF0041D83D>")).text == "Rent is due."


def test_without_ocr_the_reason_has_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    (skipped,) = read(tmp_path, "a.pdf", pdf(block("One."), scanned("Two."))).skipped
    assert skipped.reason.startswith("page 2: ") and "pip install '.[ocr]'" in skipped.reason
    assert "pip install '.[ocr]'" in reason(tmp_path, "a.jpg", to_bytes(picture("Two."), format="JPEG"))
