import datetime

import pptx
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from read.samples import blocks, only, read, to_bytes

WITH_BODY, TITLE_ONLY, BLANK = 1, 5, 6


def add_slide(deck, layout, title=""):
    slide = deck.slides.add_slide(deck.slide_layouts[layout])
    if title:
        slide.shapes.title.text = title
    return slide


def charted(tmp_path, data, kind=XL_CHART_TYPE.COLUMN_CLUSTERED):
    chart = add_slide(deck := pptx.Presentation(), BLANK).shapes.add_chart(kind, 0, 0, 900, 900, data).chart
    chart.chart_title.text_frame.text = "Geese"
    return only(tmp_path, "a.pptx", to_bytes(deck)).text.split("\n\n")


def test_a_title_heads_its_own_slide_only(tmp_path):
    slide = add_slide(deck := pptx.Presentation(), WITH_BODY, "Wind farm")
    slide.placeholders[1].text = "Masts\nNine\nTen"
    for paragraph in slide.placeholders[1].text_frame.paragraphs[1:]:
        paragraph.level = 1
        paragraph._pPr.append(parse_xml(f'<a:buAutoNum {nsdecls("a")} type="alphaLcParenR"/>'))
    slide.notes_slide.notes_text_frame.text = "Mention the geese."
    add_slide(deck, BLANK).shapes.add_textbox(0, 0, 9, 9).text = "The ferry is late."
    document = only(tmp_path, "a.pptx", to_bytes(deck))
    assert blocks(document) == [
        ("heading", "Wind farm"),
        ("item", "Masts"),
        ("item", "a) Nine"),
        ("item", "b) Ten"),
        ("note", "Mention the geese."),
        ("paragraph", "The ferry is late."),
    ]
    assert [(block.level, block.headings) for block in document.blocks[3::2]] == [(2, ("Wind farm",)), (0, ())]


def test_raised_struck_and_symbol_text(tmp_path):
    paragraph = add_slide(deck := pptx.Presentation(), WITH_BODY).placeholders[1].text_frame.paragraphs[0]
    runs = [paragraph.add_run() for _ in range(5)]
    for run, text in zip(runs, ["10", "6", "400", " in 5 \uf06dg ", "±"], strict=True):
        run.text = text
    runs[1].font._element.set("baseline", "30000")
    runs[2].font._element.set("strike", "sngStrike")
    runs[3].font._element.append(parse_xml(f'<a:sym {nsdecls("a")} typeface="Symbol"/>'))
    assert only(tmp_path, "a.pptx", to_bytes(deck)).text == "10⁶ in 5 μg ±"


def test_what_is_hidden_is_left_out(tmp_path):
    shown = add_slide(deck := pptx.Presentation(), WITH_BODY, "Prices")
    shown.placeholders[1].text = "Our floor is 200."
    shown.placeholders[1]._element.nvSpPr.cNvPr.set("hidden", "1")
    hidden = add_slide(deck, TITLE_ONLY, "Layoffs")
    hidden._element.set("show", "0")
    hidden.notes_slide.notes_text_frame.text = "Not yet."
    reading = read(tmp_path, "a.pptx", to_bytes(deck))
    assert reading.documents[0].text == "Prices"
    assert [(entry.reason, entry.lost) for entry in reading.skipped] == [("slide 2: hidden", False)]


def test_merged_cells(tmp_path):
    table = add_slide(deck := pptx.Presentation(), BLANK).shapes.add_table(3, 2, 0, 0, 900, 900).table
    for cell, text in zip(table.iter_cells(), ["Site", "Bird", "North", "tern", "", "gull"], strict=True):
        cell.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    assert only(tmp_path, "a.pptx", to_bytes(deck)).text == "Site: North; Bird: tern\n\nSite: North; Bird: gull"


def test_a_chart_gives_its_values_as_displayed(tmp_path):
    data = CategoryChartData(number_format="0%")
    data.categories = [datetime.date(2024, 3, 1), datetime.date(2024, 4, 1)]
    data.add_series("Nesting", [0.2, None])
    data.add_series("Flying", [0.8, 0.35])
    assert charted(tmp_path, data) == ["Geese", "2024-03-01; Nesting: 20%; Flying: 80%", "2024-04-01; Flying: 35%"]


def test_charts_with_grouped_categories_and_with_points(tmp_path):
    grouped, points = CategoryChartData(), XyChartData()
    year = grouped.add_category("2024")
    for quarter in ("Q1", "Q2"):
        year.add_sub_category(quarter)
    grouped.add_series("Nests", [3, 4.5])
    points.add_series("Weight").add_data_point(1.5, 7)
    assert charted(tmp_path, grouped)[1:] == ["2024 Q1; Nests: 3", "2024 Q2; Nests: 4.5"]
    assert charted(tmp_path, points, XL_CHART_TYPE.XY_SCATTER)[1:] == ["1.5; Weight: 7"]
