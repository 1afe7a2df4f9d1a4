import time

from browser_fixtures import serious_findings
from playwright.sync_api import expect
from web.serving import CAUSE, MARKUP, QUESTION, serving, until, visit

from citebrief.api import Index
from citebrief.brief import BriefStream


def test_ask_check_copy_and_download(page, site):
    visit(page, site)
    assert "token" not in page.url
    page.get_by_label("Length").select_option("100")
    page.get_by_label("Question").fill(QUESTION)
    page.keyboard.press("Enter")
    page.locator(".sentence", has_text=CAUSE).click()
    expect(page.locator(".sheet mark").first).to_be_in_viewport()
    expect(page.locator("aside .details")).to_contain_text("p. 2")
    assert "words=100" in page.url
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert serious_findings(page) == []
    page.get_by_role("button", name="Previous page").click()
    expect(page.get_by_label("Page number")).to_have_value("1")
    page.get_by_role("button", name="Text", exact=True).click()
    expect(page.locator(".text mark")).to_have_text(CAUSE)

    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.startswith(f"{QUESTION}\n\n")
    number = copied.partition(f"{CAUSE} ")[2][:3]
    assert f"\n{number} eastmere/inquiry.pdf, p. 2" in copied
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert f"> {CAUSE}" in download.value.path().read_text(encoding="utf-8")


def test_a_sentence_can_be_checked_before_the_rest_arrive(page, site, monkeypatch):
    real = Index.ask_stream

    def stalling(index, *arguments, progress, **options):
        def steps():
            stream = real(index, *arguments, **options)
            yield stream.evidence()
            yield next(stream)
            while True:
                time.sleep(0.1)
                progress("Writing", 1, 2)

        return BriefStream(steps())

    monkeypatch.setattr(Index, "ask_stream", stalling)
    visit(page, site, q=QUESTION)
    page.locator(".sentence").click()
    expect(page.locator(".reader mark").first).to_be_visible()
    expect(page.locator("main .working")).to_contain_text("Writing")
    expect(page.locator(".evidence")).to_contain_text(CAUSE)
    second = page.context.new_page()
    visit(second, site, q=QUESTION)
    expect(second.locator("main .working")).to_contain_text("Waiting behind 1 question")
    second.close()
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_role("button", name="Ask again")).to_be_visible()
    until(lambda: not len(site.service.briefs))


def test_a_question_has_a_link_and_back_does_not_ask_again(page, site):
    asked = []
    page.on("request", lambda request: request.url.endswith("/api/ask?") and asked.append(request))
    visit(page, site, q=QUESTION)
    expect(page.locator(".sources")).to_contain_text("inquiry.pdf")
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.locator(".brief")).to_contain_text(CAUSE)
    page.get_by_label("Quotes only").check()
    page.get_by_label("Question").fill("Who composed Mozart's operas?")
    page.keyboard.press("Enter")
    expect(page.locator(".notice")).to_contain_text("The documents hold no answer")
    assert serious_findings(page) == []
    page.go_back()
    expect(page.locator(".brief")).to_contain_text(CAUSE)
    expect(page.get_by_label("Question")).to_have_value(QUESTION)
    assert [request.post_data_json["extractive"] for request in asked] == [False, True]


def test_search_by_keyboard_with_the_filter(page, site):
    visit(page, site, view="search", q="flood")
    expect(page.locator(".passages li")).to_have_count(3)
    page.locator(".opens").first.press("Enter")
    page.keyboard.press("ArrowDown")
    expect(page.locator("aside h2")).to_have_text(page.locator(".passages strong").nth(1).inner_text())
    page.keyboard.press("Escape")
    expect(page.locator("aside h2")).to_have_count(0)
    page.keyboard.press("/")
    expect(page.get_by_label("Search terms")).to_be_focused()
    page.get_by_role("button", name="Filter").click()
    page.get_by_label("File or folder").fill("minutes")
    page.keyboard.press("Enter")
    expect(page.locator(".passages li")).to_have_count(1)
    assert serious_findings(page) == []
    page.get_by_role("link", name="remove this condition").click()
    word = page.locator(".related a").first.inner_text()
    page.locator(".related a").first.click()
    expect(page.get_by_label("Search terms")).to_have_value(word)
    visit(page, site, view="search", q="flood", since="soon")
    expect(page.get_by_role("alert")).to_contain_text("not a date")


def test_a_narrow_window(page, site):
    page.set_viewport_size({"width": 340, "height": 640})
    visit(page, site, q=QUESTION)
    expect(page.locator(".sources")).to_be_visible()
    assert page.evaluate("[document.documentElement, document.querySelector('main')].every(e => e.scrollWidth <= 340)")
    page.locator(".sentence").first.click()
    expect(page.locator(".reader mark").first).to_be_in_viewport()
    page.go_back()
    expect(page.locator("aside")).to_be_hidden()
    expect(page.locator(".sentence").first).to_be_focused()


def test_themes_the_map_and_skipped_files(page, site):
    visit(page, site, view="themes")
    expect(page.locator(".themes h3").first).to_be_visible()
    assert serious_findings(page) == []
    label = page.locator(".themes h3 bdi").first.inner_text()
    page.get_by_role("link", name="Search within").first.click()
    expect(page.locator("#conditions")).to_contain_text(f"Theme 1: {label}")
    page.get_by_role("link", name="Map").click()
    expect(page.frame_locator("iframe").locator("canvas").first).to_be_visible()
    expect(page.frame_locator("iframe").locator("body")).to_contain_text(label)
    assert page.frames[1].evaluate("origin") == "null"
    page.locator("#status").click()
    expect(page.locator(".skipped")).to_contain_text("old-drawings.zip")
    page.get_by_role("link", name="The HTTP API").click()
    expect(page.locator(".opblock")).to_have_count(14)


def test_without_the_token_nothing_is_shown(page, site):
    page.goto(f"{site.access.origin}/?view=search&q=flood")
    expect(page.get_by_role("alert")).to_contain_text("needs its link")
    expect(page.locator(".passages")).to_have_count(0)
    assert serious_findings(page) == []


def test_text_stays_text_from_first_index_to_last(page, tmp_path):
    sentence = f"The walrus keeper wrote {MARKUP} on the door of the walrus house."
    (tmp_path / "zoo").mkdir()
    file = tmp_path / "zoo" / "a #1 50% & more.txt"
    filler = "\n\n".join(f"Visitor {n} drew a 🦭 and a 𝒳 in the guest book that day." for n in range(200))
    file.write_text(f"{filler}\n\n{sentence}\n\n{filler}", encoding="utf-8")
    with serving(tmp_path / "zoo", tmp_path / "index", watch=False) as site:
        visit(page, site, q=f"walrus keeper {MARKUP}", extractive=1)
        expect(page.locator("#banner")).to_contain_text("Reading your documents")
        assert serious_findings(page) == []
        site.live.start()
        page.locator(".sentence", has_text="walrus keeper").click()
        expect(page.locator(".text mark")).to_have_text(sentence)
        expect(page.locator(".text mark")).to_be_in_viewport()
        page.get_by_role("button", name="Show earlier text").click()
        expect(page.locator(".text")).to_contain_text("Visitor 0 drew")
        assert page.evaluate("[window.ran, document.querySelector('.panes img, .panes script')]") == [None, None]

        file.write_text(f"A new opening line.\n\n{filler}", encoding="utf-8")
        until(lambda: site.live.edition.number > 1)
        page.locator(".sentence", has_text="walrus keeper").click()
        expect(page.locator(".reader .notice")).to_contain_text("has changed")
        expect(page.locator(".text mark")).to_have_count(0)
    expect(page.locator("#banner")).to_contain_text("does not answer")
