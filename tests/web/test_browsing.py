"""Finding, reading and comparing on the page."""

from browser_fixtures import serious_findings
from playwright.sync_api import expect
from web.office import COMMAND
from web.serving import MARKUP, serving, visit, write_files

CURRENT = "aside mark:not(.other)"


def test_every_match_in_a_pdf_one_after_another(page, office):
    visit(page, office, view="search", q='"tide gate"')
    expect(page.locator(".tally")).to_have_text("3 matches")
    page.locator(".opens").click()
    tops = []
    for number, on_page, others in [(1, "1", 1), (2, "1", 1), (3, "3", 0), (1, "1", 1)]:
        expect(page.locator(".tools")).to_contain_text(f"Match {number} of 3")
        expect(page.get_by_label("Page number")).to_have_value(on_page)
        expect(page.locator(CURRENT)).to_be_in_viewport()
        expect(page.locator("aside mark.other")).to_have_count(others)
        tops.append(page.locator(CURRENT).evaluate("mark => mark.offsetTop"))
        page.get_by_role("button", name="Next match").click()
    assert tops[0] < tops[1]
    page.get_by_role("button", name="Text", exact=True).click()
    page.get_by_role("button", name="Previous match").click()
    expect(page.locator(".tools")).to_contain_text("Match 1 of 3")
    expect(page.locator(CURRENT)).to_have_text("tide gate")
    expect(page.get_by_role("button", name="Previous match")).to_be_focused()
    assert serious_findings(page) == []


def test_more_results_on_demand_and_what_a_date_leaves_out(page, office):
    visit(page, office, view="search", q="walrus")
    expect(page.get_by_role("heading", name="25 documents")).to_be_visible()
    expect(page.locator(".passages li")).to_have_count(20)
    page.get_by_role("button", name="Show more").click()
    expect(page.get_by_role("button", name="Show more")).to_be_hidden()
    assert len(set(page.locator(".passages strong").all_inner_texts())) == 25
    visit(page, office, view="search", q="walrus", path="sightings", since="2020")
    expect(page.locator("#view")).to_contain_text("left out 25 documents with no date")


def test_a_pdf_is_found_by_name_paged_and_enlarged(page, office):
    visit(page, office, view="documents")
    expect(page.locator(".passages li")).to_have_count(30)
    page.get_by_label("Name").fill("MANUAL pdf")
    page.keyboard.press("Enter")
    expect(page.locator(".passages li")).to_have_count(1)
    page.locator(".opens").click()
    page.get_by_label("Page number").fill("3")
    page.keyboard.press("Enter")
    expect(page.get_by_role("img", name="Page 3")).to_be_visible()
    expect(page.get_by_role("button", name="Next page")).to_be_disabled()
    width = page.locator(".sheet").bounding_box()["width"]
    for _ in range(4):
        page.get_by_role("button", name="Zoom in").click()
    expect(page.locator(".sheet img")).to_have_js_property("naturalWidth", 2800)
    page.get_by_role("button", name="Previous page").click()
    expect(page.get_by_role("img", name="Page 2")).to_be_visible()
    assert page.locator(".sheet").bounding_box()["width"] > 2.9 * width
    assert serious_findings(page) == []


def test_a_document_has_its_headings_lists_code_and_tables(page, office):
    visit(page, office, view="search", q="gasket")
    expect(page.locator(".passages .details")).to_contain_text("Spare parts")
    page.locator(".opens").click()
    expect(page.locator("td mark")).to_have_text("Gasket")
    expect(page.locator(".text h4")).to_have_text(["Restarting the pump", "Cleaning the filter", "Spare parts"])
    expect(page.locator(".text li")).to_have_count(4)
    expect(page.locator(".text li.bulleted")).to_have_text("Keep one of each in the store.")
    expect(page.locator(".text th")).to_have_text(["Part", "Price", "Supplier"])
    expect(page.locator(".text tr").nth(2).locator("td")).to_have_text(["Gasket", "", "Hendry"])
    assert page.locator(".text pre").inner_text() == COMMAND
    assert serious_findings(page) == []


def test_a_long_name_leaves_room_for_close(page, tmp_path):
    folder = write_files(tmp_path / "notes", {f"{'a very long name ' * 12}.txt": "A walrus was seen."})
    with serving(folder, tmp_path / "index") as site:
        visit(page, site, view="documents")
        page.locator(".opens").click()
        expect(page.locator("aside .text")).to_be_visible()
        expect(page.get_by_role("button", name="Close")).to_be_in_viewport(ratio=1)


def test_what_is_left_out_on_purpose_is_listed_and_not_counted(page, office):
    visit(page, office, view="folder")
    expect(page.locator(".skipped li")).to_contain_text("node_modules")
    expect(page.locator("#status")).to_have_text("30 documents")


def test_two_versions_side_by_side(page, office):
    visit(page, office, view="compare")
    page.get_by_label("Old version").fill("lease")
    expect(page.locator("#names option")).to_have_count(2)
    page.get_by_label("New version").fill("office/lease-2024.md")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("no document 'lease'")
    page.get_by_label("Old version").fill("office/lease-2023.md")
    page.keyboard.press("Enter")
    expect(page.locator(".changes tr").nth(2).locator("mark")).to_have_text(["900", "950"])
    expect(page.locator(".changes .section")).to_contain_text(["Rent", "Pets"])
    expect(page.locator(".changes .new").last).to_contain_text(MARKUP)
    page.locator(".old .opens").click()
    expect(page.locator("aside mark")).to_have_text("The rent is 900 pounds a month.")
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert serious_findings(page) == []
