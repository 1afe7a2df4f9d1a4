"""What the page keeps, and what it gives up, as the folder and the themes change."""

from playwright.sync_api import expect
from web.serving import CAUSE, QUESTION, serving, visit, write_archive


def test_an_outdated_view_says_so_and_typing_survives(page, tmp_path):
    with serving(write_archive(tmp_path / "eastmere"), tmp_path / "index") as site:
        visit(page, site, q=QUESTION)
        expect(page.locator(".brief")).to_contain_text(CAUSE)
        page.get_by_label("Question").fill("Who paid for")
        page.get_by_role("link", name="Search", exact=True).click()
        page.get_by_label("Search terms").fill("ferry")
        page.keyboard.press("Enter")
        expect(page.locator(".passages li")).to_have_count(2)
        expect(page.locator("#outdated")).to_be_empty()

        page.get_by_label("Search terms").fill("ferry fa")
        (site.folder / "fares.txt").write_text("A ticket for the ferry costs two pounds.")
        page.get_by_role("button", name="Refresh").click()
        expect(page.locator(".passages li")).to_have_count(3)
        expect(page.locator("#outdated")).to_be_empty()
        expect(page.get_by_label("Search terms")).to_have_value("ferry fa")

        page.get_by_role("link", name="Ask", exact=True).click()
        expect(page.locator("#outdated")).to_contain_text("The folder has changed")
        expect(page.get_by_label("Question")).to_have_value("Who paid for")


def test_a_link_to_a_theme_holds_until_there_are_new_themes(page, tmp_path):
    with serving(write_archive(tmp_path / "eastmere"), tmp_path / "index") as site:
        visit(page, site, view="themes")
        label = page.locator(".themes h3 bdi").first.inner_text()
        count = page.locator(".themes > li").count()
        page.get_by_role("link", name="List").first.click()
        bookmark = page.url
        (site.folder / "late.txt").write_text("The ferry was late.")
        page.get_by_role("button", name="Refresh").click()
        expect(page.locator("#conditions")).to_contain_text(f"Theme 1: {label}")

        page.get_by_role("link", name="Themes").click()
        page.get_by_label("How many").fill(str(count + 1))
        page.get_by_role("button", name="Find new themes").click()
        expect(page.locator(".themes > li")).to_have_count(count + 1)
        assert len(site.live.edition.index.cluster()) == count + 1
        page.goto(bookmark)
        expect(page.get_by_role("alert")).to_contain_text("That theme is gone")
        page.get_by_role("link", name="remove this condition").click()
        expect(page.locator(".passages li")).to_have_count(8)


def test_a_point_on_the_map_opens_its_document(page, site):
    visit(page, site, view="map")
    frame = page.frame_locator("iframe")
    frame.get_by_label("Search the map").fill("library")
    frame.locator("#matches button").click()  # which also brings its point to the middle
    expect(page.locator("#source .text")).to_contain_text("The library lends books")
    page.get_by_role("button", name="Close").click()
    expect(page.locator("#source")).to_be_hidden()
    frame.locator("canvas").click()
    expect(page.locator("#source h2")).to_have_text("eastmere/notes/library.txt")


def test_an_old_link_signs_no_tab_out(page, site):
    visit(page, site, view="search", q="ferry")
    expect(page.locator(".passages li")).to_have_count(2)
    other = page.context.new_page()
    other.goto(f"{site.access.origin}/?token=old&view=documents")
    expect(other.locator(".passages li")).to_have_count(7)
    page.reload()
    expect(page.locator(".passages li")).to_have_count(2)
