import html
import json
import re

import numpy as np
import pytest
from browser_fixtures import browser, serious_findings  # noqa: F401
from playwright.sync_api import expect
from scipy.spatial import KDTree
from ticket_samples import tickets

from citebrief import Document

MARKUP = "</script><img src=x onerror=\"document.title='taken'\"><!-- {style} \u2028"
COLOURED = """() => new Uint32Array(document.querySelector("canvas").getContext("2d")
    .getImageData(0, 0, 2000, 2000).data.buffer).filter((pixel) => pixel >>> 24 === 255).length"""


@pytest.fixture
def index(index_of):
    return index_of(*tickets(30), Document("<b>odd</b>", f"A zebra took my parcel, courier. {MARKUP}\ud800", MARKUP))


@pytest.fixture
def page(browser):  # noqa: F811
    page, complaints = browser.new_page(), []
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("console", lambda message: complaints.append(message.text) if message.type == "error" else None)
    page.on("request", lambda request: request.url.startswith("file:") or complaints.append(request.url))
    yield page
    page.close()
    assert not complaints


def test_search_preview_and_zoom_with_markup_as_text(index, page, tmp_path):
    (tmp_path / "map.html").write_bytes(index.map().encode())
    page.goto((tmp_path / "map.html").as_uri())
    expect(page.get_by_role("status")).to_have_text("91 documents")
    page.get_by_role("searchbox").fill("ZEBRA")
    expect(page.get_by_role("status")).to_have_text("1 of 91 documents")
    page.locator("#matches button").click()
    assert page.locator("#preview h2").text_content() == MARKUP
    assert (page.title(), page.locator("img, b").count()) == ("Map of themes", 0)

    canvas = page.locator("canvas")
    canvas.click(position={"x": 5, "y": 5})
    expect(page.locator("#preview")).to_be_hidden()
    canvas.hover()  # the match is in the middle
    expect(page.locator("#preview .about")).to_contain_text("<b>odd</b>")
    page.mouse.wheel(0, -300)
    page.wait_for_function("() => view.zoom > 6")
    page.get_by_role("button", name="Show all").click()
    page.locator("#themes button").last.click()
    expect(page.get_by_role("status")).to_have_text("30 of 91 documents")
    assert page.evaluate(COLOURED) > 500


def test_labels_only_in_a_sandboxed_frame(index, page):
    page.set_content(
        f'<iframe sandbox="allow-scripts" width=900 height=600 srcdoc="{html.escape(index.map(labels_only=True))}">'
    )
    frame = page.frame_locator("iframe")
    frame.get_by_role("searchbox").fill(index.cluster()[-1].label)
    expect(frame.get_by_role("status")).to_have_text("30 of 91 documents")


def test_it_is_accessible(index, browser):  # noqa: F811
    with browser.new_page(color_scheme="dark", bypass_csp=True) as page:
        page.set_content(index.map())
        page.get_by_role("searchbox").fill("parcel")
        page.locator("#matches button").first.click()
        assert serious_findings(page) == []


def test_neighbours_on_the_map_share_a_theme(index):
    data = json.loads(re.search(r'application/json">(.*?)</script>', index.map(), re.DOTALL)[1])
    points = np.reshape(data["points"], (-1, 2))
    themes = np.repeat(range(len(data["themes"])), [theme["count"] for theme in data["themes"]])
    assert (themes[KDTree(points).query(points, 2)[1][:, 1]] == themes).mean() > 0.95
