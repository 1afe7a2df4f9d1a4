"""Briefs on the page: their layout, who wrote them, and one after another."""

from browser_fixtures import serious_findings
from playwright.sync_api import expect
from web.office import COMMAND
from web.serving import CAUSE, QUESTION, serving, visit


def ask(page, question):
    page.get_by_label("Question").fill(question)
    page.keyboard.press("Enter")
    expect(page.locator(".question").first).to_have_text(question)
    expect(page.locator(".turn").first.locator(".sources")).to_be_visible()
    return page.locator(".turn").first


def test_each_kind_of_sentence_is_laid_out_as_what_it_is(page, office):
    visit(page, office)
    expect(page.get_by_label("Length")).to_have_value("")
    turn = ask(page, "How do I restart the pump?")
    assert turn.locator("pre [lang]").inner_text() == COMMAND
    expect(turn.locator(".sources")).to_contain_text("Restarting the pump")
    turn.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert f"\n\n{COMMAND}\n[1]" in page.evaluate("navigator.clipboard.readText()")
    expect(ask(page, "How do I clean the filter?").locator(".brief li")).to_contain_text(
        ["1. Close", "2. Lift", "3. Rinse"]
    )
    expect(ask(page, "What is the price of an impeller?").locator(".table-row")).to_contain_text("Price: 140 pounds")
    ask(page, "Where is the boathouse key?").locator(".sentence").first.click()
    expect(page.locator("aside .details")).to_contain_text("Ann Rowe")
    expect(page.locator(".written")).to_have_count(0)
    assert serious_findings(page) == []


def test_a_question_follows_the_earlier_ones_until_a_new_conversation(page, site):
    asked = []
    page.on("request", lambda request: request.method == "POST" and asked.append(request.post_data_json))
    visit(page, site)
    ask(page, "What does the library lend?")
    expect(ask(page, "When is it open late?")).to_contain_text("Thursdays")
    page.get_by_role("link", name="Search", exact=True).click()
    page.get_by_role("link", name="Ask", exact=True).click()
    expect(page.locator(".brief")).to_contain_text(["Thursdays", "books, maps and music"])
    page.get_by_role("link", name="New conversation").click()
    ask(page, QUESTION)
    expect(page.locator(".turn")).to_have_count(1)
    assert [body["earlier"] for body in asked] == [[], ["What does the library lend?"], []]
    assert all("words" not in body for body in asked)


def test_written_text_is_told_from_quoted_and_the_page_says_where_text_goes(page, site, model_server):
    model_server.reply = "In November the harbour flooded because the tide gate jammed half open."
    with serving(site.folder, site.live.directory, watch=False, model=model_server.url) as writing:
        visit(page, writing, q=QUESTION)
        expect(page.locator("#destination")).to_contain_text(f"are sent to {model_server.url}.")
        expect(page.locator(".brief .written")).to_have_text(model_server.reply, timeout=300_000)  # it may download
        expect(page.locator(".legend")).to_contain_text("written by the model")
        page.locator(".brief .written").click()
        expect(page.locator("aside mark").first).to_contain_text(CAUSE)
