import socket

import numpy as np
import pytest
from PIL import Image
from read.samples import WIDE_FONT, block, label_of, only, pdf, picture, read, reason, to_bytes
from reportlab.lib.utils import ImageReader

from citebrief.read.pdf import ocr

NOTICE = "The ferry was moored at\nthe north quay until 6 May."
RUSSIAN = "Паром стоял у северного причала\nдо шестого мая прошлого года."
GREEK = "Το πλοίο έμεινε στη βόρεια\nπροβλήτα μέχρι τον Μάιο."


def scanned(text, font=None):
    return lambda canvas: canvas.drawImage(ImageReader(picture(text, font)), 50, 600, 324, 72)


def test_scans_and_pictures_go_through_ocr_offline(tmp_path, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("OCR tried to use the network"))
    text = block(*["The ferry sails from the north quay at noon, if the tide allows."] * 4)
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


def test_without_ocr_the_reason_has_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    (skipped,) = read(tmp_path, "a.pdf", pdf(block("One."), scanned("Two."))).skipped
    assert skipped.reason.startswith("page 2: ") and "pip install '.[ocr]'" in skipped.reason
    assert "pip install '.[ocr]'" in reason(tmp_path, "a.jpg", to_bytes(picture("Two."), format="JPEG"))


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_page_that_was_scanned_turned_is_read_in_order(tmp_path, degrees):
    scan = to_bytes(picture(NOTICE).rotate(degrees, expand=True), format="PNG")
    assert only(tmp_path, "a.png", scan).text == NOTICE.replace("\n", " ")


def test_one_word_on_a_white_page(tmp_path):
    assert only(tmp_path, "a.pdf", pdf(scanned("Approved"))).text == "Approved"


def test_a_tiff_of_sixteen_bits(tmp_path):
    deep = Image.fromarray(np.asarray(picture("Keep the gate shut."), np.uint16) * 200 + 9000)
    assert only(tmp_path, "a.tif", to_bytes(deep, format="TIFF")).text == "Keep the gate shut."


@pytest.mark.parametrize("text", [RUSSIAN, GREEK], ids=["Russian", "Greek"])
def test_a_script_that_cannot_be_read_is_reported(tmp_path, text):
    assert reason(tmp_path, "a.png", to_bytes(picture(text, WIDE_FONT), format="PNG")) == ocr.ILLEGIBLE


def test_an_unreadable_scan_costs_only_its_page(tmp_path):
    reading = read(tmp_path, "a.pdf", pdf(block("Rent is due."), scanned(RUSSIAN, WIDE_FONT)))
    assert [document.text for document in reading.documents] == ["Rent is due."]
    assert [(skipped.reason, skipped.lost) for skipped in reading.skipped] == [(f"page 2: {ocr.ILLEGIBLE}", True)]
