import base64
import io

import pypdfium2 as pdfium
import pytest
from PIL import Image, ImageDraw
from read.samples import block, only, pdf

from citebrief import CitebriefError
from citebrief.progress import silent
from citebrief.read import discover, limits
from citebrief.web.pages import Quotation, letters, quotations, render


@pytest.fixture(autouse=True)
def unlimited(monkeypatch):
    """These tests draw in their own process, which the limits would end."""
    monkeypatch.setattr(limits, "allow", lambda seconds: None)
    monkeypatch.setattr(limits, "cap_memory", lambda size: None)


def drawn(folder, content, quote, page=1):
    """The page, with boxes around the last place that has the quote."""
    document = only(folder, "a.pdf", content)
    start = document.text.rindex(quote)
    return render(discover(folder).files[0], page, quotations(document, page, [(start, start + len(quote))]), silent)


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_boxes_cover_the_quote_and_nothing_else(tmp_path, rotation):
    def draw(canvas):
        canvas.drawString(72, 700, "Other words stand above it.")
        canvas.setFillColorRGB(1, 0, 0)
        canvas.drawString(72, 680, "They sold the old manu-")
        canvas.drawString(72, 664, "script in February")
        canvas.setFillColorRGB(0, 0, 0)
        canvas.drawString(190, 664, "and left.")

    file = pdfium.PdfDocument(pdf(draw))
    file[0].set_rotation(rotation)
    file[0].set_cropbox(40, 400, 500, 760)
    file.save(tmp_path / "a.pdf")
    quoted = Quotation(letters("They sold the old manuscript in February"), 0)
    page = render(discover(tmp_path).files[0], 1, [quoted], silent)
    picture = Image.open(io.BytesIO(base64.b64decode(page.image.partition(",")[2]))).convert("RGB")

    def ink():
        counts = {colour: count for count, colour in picture.getcolors(1 << 20)}
        return counts.get((255, 0, 0), 0), counts[0, 0, 0]

    red, black = ink()
    for box in page.boxes:
        left, top = box.left * page.width, box.top * page.height
        corners = left, top, left + box.width * page.width, top + box.height * page.height
        ImageDraw.Draw(picture).rectangle(corners, "white")
    assert len(page.boxes) == 2
    assert ink()[0] < 0.02 * red
    assert ink()[1] == black


def test_the_cited_one_of_two_equal_sentences_is_marked(tmp_path):
    content = pdf([*block("The gate was shut.", "Then it rained."), *block("The gate was shut.", y=300)])
    (box,) = drawn(tmp_path, content, "The gate was shut.").boxes
    assert box.top == pytest.approx(1 - 310 / 792, abs=0.01)


def test_a_word_is_marked_where_it_stands_and_not_in_the_running_header(tmp_path):
    header = (72, 760, "Gate manual", 9)
    bodies = ["Oil the hinge in spring.", "Paint the rail in summer.", "Then shut the gate for winter."]
    content = pdf(*([header, *block(body, y=400)] for body in bodies))
    (box,) = drawn(tmp_path, content, "gate", page=3).boxes
    assert box.top == pytest.approx(1 - 410 / 792, abs=0.01)


def test_a_quote_over_two_pages_is_marked_on_both(tmp_path):
    content = pdf(block("They sold the manu-"), block("script in May."))
    assert [len(drawn(tmp_path, content, "sold the manuscript in May", page).boxes) for page in (1, 2)] == [1, 1]


def test_a_quote_drawn_in_pieces_is_found_and_an_absent_one_is_not(tmp_path):
    only(tmp_path, "a.pdf", pdf(block("of the eastern pass stayed open", "See note 4.", "The longest tunnel")))
    file = discover(tmp_path).files[0]

    def boxes(quote):
        return render(file, 1, [Quotation(letters(quote), 0)], silent).boxes

    assert len(boxes("The longest tunnel of the eastern pass stayed open")) == 2
    assert boxes("The longest tunnel is nowhere near any of these other words") == []


def test_a_file_that_changed_or_is_damaged_is_not_drawn(tmp_path):
    only(tmp_path, "a.pdf", pdf(block("The gate was shut.")))
    indexed = discover(tmp_path).files[0]
    (tmp_path / "a.pdf").write_bytes(b"%PDF-1.4 and no more")
    with pytest.raises(CitebriefError, match="has changed"):
        render(indexed, 1, [], silent)
    with pytest.raises(CitebriefError, match="cannot be drawn"):
        render(discover(tmp_path).files[0], 1, [], silent)
