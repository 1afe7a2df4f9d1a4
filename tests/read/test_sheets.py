import datetime
import random
import zipfile
from io import BytesIO

import pytest
import xlsxwriter
import xlwt
from odf import dc, office, opendocument, style, table, text
from read.samples import blocks, read, to_bytes, zipped

from citebrief.read.formats.workbooks import numbers

ACCOUNTS = '_(* #,##0_);_(* \\(#,##0\\);_(* "—"_);_(@_)'


def workbook(fill, *rows, **options):
    buffer = BytesIO()
    with xlsxwriter.Workbook(buffer, options) as book:
        sheet = book.add_worksheet("Stock")
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        fill(book, sheet)
    return buffer.getvalue()


def stock(fill, **options):
    return workbook(fill, ["Part", "Price", "Cost"], ["Belt", 12, 7], ["Fan", 30, 21], **options)


def texts(reading):
    return [document.text for document in reading.documents]


def reported(reading):
    return [(entry.reason, entry.lost) for entry in reading.skipped]


def excel_97(fill):
    book = xlwt.Workbook()
    fill(book, book.add_sheet("Stock"))
    return to_bytes(book)


@pytest.mark.parametrize("suffix", ["xlsx", "xls"])
@pytest.mark.parametrize(
    ("value", "code", "shown", "stored"),
    [
        (0.0625, "0.00%", "6.25%", "0.0625"),
        (48250.5, '"£"#,##0.00', "£48,250.50", "48250.5"),
        (-1234.5, "#,##0.00\\ [$€-40C]", "-1,234.50 €", "-1234.5"),
        (1.005, "0.00", "1.01", "1.005"),
        (731, "000000", "000731", "731"),
        (-1200, ACCOUNTS, "(1,200)", "-1200"),
        (0, ACCOUNTS, "—", "0"),
        (12345, '#,##0,"k"', "12k", "12345"),
        (0.75, "h:mm AM/PM", "6:00 PM", "18:00:00"),
        (1.5, "[h]:mm", "36:00", "1 day, 12:00:00"),
        (True, "General", "TRUE", "true"),
        (45352, "dd.mm.yyyy", "01.03.2024", "2024-03-01"),
        (45352, "dd/mm/yy", "01/03/24", "2024-03-01"),
    ],
)
def test_text_is_as_displayed_and_metadata_as_stored(tmp_path, suffix, value, code, shown, stored):
    def old(_, sheet):
        for column, (name, cell) in enumerate([("name", "Belt"), ("Value", value)]):
            sheet.write(0, column, name)
            sheet.write(1, column, cell, xlwt.easyxf(num_format_str=code))

    def new(book, sheet):
        sheet.write(1, 1, value, book.add_format({"num_format": code}))

    content = excel_97(old) if suffix == "xls" else workbook(new, ["name", "Value"], ["Belt"])
    (row,) = read(tmp_path, f"a.{suffix}", content).documents
    assert (row.text, row.metadata.get("Value") or row.metadata["date"]) == (f"name: Belt; Value: {shown}", stored)
    assert (row.blocks[0].kind, row.blocks[0].headings, row.places[0].label) == (
        "row",
        ("Stock",),
        "sheet Stock, row 2",
    )


@pytest.mark.parametrize(
    "code", ["0", "0.0%", "#,##0.00", '"$"#,##0_);("$"#,##0)', ACCOUNTS, "000", '0.0 "kg"', "0.##"]
)
def test_the_quick_way_to_show_a_number_agrees_with_ssf(code):
    from ssf import SSF

    chance, formatter = random.Random(code), SSF(locale_support=False)
    for number in (chance.uniform(-1, 1) * 10 ** chance.randint(-2, 7) for _ in range(200)):
        assert numbers.display(code)(number) == " ".join(formatter.format(code, number).split())


@pytest.mark.parametrize("options", [{}, {"date_1904": True}, {"constant_memory": True}])
def test_a_date_in_the_viewers_own_format_is_iso(tmp_path, options):
    def fill(book, sheet):
        sheet.write_datetime(1, 1, datetime.date(2024, 3, 1), book.add_format({"num_format": 14}))

    (row,) = read(tmp_path, "a.xlsx", workbook(fill, ["Part", "Date"], ["Belt"], **options)).documents
    assert (row.text, row.metadata["date"]) == ("Part: Belt; Date: 2024-03-01", "2024-03-01")


def test_merged_cells_under_a_title(tmp_path):
    def fill(_, sheet):
        for area, words in [("A1:D1", "Traffic"), ("C2:D2", "2024"), ("A4:A5", "East")]:
            sheet.merge_range(area, words)

    rows = [[], [], ["Dock", "Berth", "In", "Out"], ["", "One", 1, 2], ["", "Two", 3, 4]]
    reading = read(tmp_path, "a.xlsx", workbook(fill, *rows))
    assert texts(reading)[1] == "Dock: East; Berth: Two; 2024 In: 3; 2024 Out: 4"
    assert {row.title for row in reading.documents} == {"Traffic"}


def test_bold_marks_a_header_and_the_sections_under_it(tmp_path):
    def fill(book, sheet):
        for number, row in [(0, ["Part", "Maker"]), (1, ["Engine"]), (3, ["Deck"])]:
            sheet.write_row(number, 0, row, book.add_format({"bold": True}))

    rows = read(tmp_path, "a.xlsx", workbook(fill, [], [], ["Belt", "Acme"], [], ["Rope", "Tern"])).documents
    assert [(row.blocks[0].headings[1:], row.text) for row in rows[1::2]] == [
        (("Engine",), "Part: Belt; Maker: Acme"),
        (("Deck",), "Part: Rope; Maker: Tern"),
    ]


def test_struck_and_raised_text(tmp_path):
    def fill(book, sheet):
        struck, raised = book.add_format({"font_strikeout": True}), book.add_format({"font_script": 1})
        sheet.write("C2", 7, struck)
        sheet.write_rich_string("B2", struck, "15", "12")
        sheet.write_rich_string("B3", "10", raised, "6")
        sheet.write_rich_string("C3", "21", raised, "(a)")

    assert texts(read(tmp_path, "a.xlsx", stock(fill))) == [
        "Part: Belt; Price: 12",
        "Part: Fan; Price: 10⁶; Cost: 21^(a)",
    ]


def test_what_the_author_hid_is_left_out_and_reported(tmp_path):
    def fill(book, sheet):
        sheet.set_column("C:C", options={"hidden": True})
        sheet.set_row(2, options={"hidden": True})
        sheet.write_comment("C2", "Our margin")
        other = book.add_worksheet("Pay")
        other.write("A1", "Salaries")
        other.hide()

    reading = read(tmp_path, "a.xlsx", stock(fill))
    assert (texts(reading), reading.documents[0].metadata) == (
        ["Part: Belt; Price: 12"],
        {"Part": "Belt", "Price": "12"},
    )
    assert reported(reading) == [
        ("sheet Stock, row 3 and column C: hidden, and left out", False),
        ("sheet Pay is hidden, and is left out", False),
    ]


@pytest.mark.parametrize("by", ["filter", "table", "group"])
def test_rows_that_are_only_out_of_view_are_read(tmp_path, by):
    def fill(_, sheet):
        if by == "filter":
            sheet.autofilter("A1:C3")
        elif by == "table":
            sheet.add_table("A1:C3", {"columns": [{"header": name} for name in ("Part", "Price", "Cost")]})
        sheet.set_row(2, options={"hidden": True, "level": int(by == "group")})

    reading = read(tmp_path, "a.xlsx", stock(fill))
    assert (texts(reading)[1], reading.skipped) == ("Part: Fan; Price: 30; Cost: 21", [])


def test_comments_follow_their_row(tmp_path):
    def fill(_, sheet):
        sheet.write_comment("B1", "Before tax", {"author": "Bo"})
        sheet.write_comment("B2", "Ann:\nFixed until May.", {"author": "Ann"})
        sheet.write_comment("B3", "[Threaded comment] A copy", {"author": "tc={1}"})

    with zipfile.ZipFile(BytesIO(stock(fill))) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    link = '<Relationship Id="t" Type="http://x/threadedComment" Target="../thread.xml"/></Relationships>'
    links = "xl/worksheets/_rels/sheet1.xml.rels"
    parts[links] = parts[links].replace("</Relationships>", link)
    parts["xl/thread.xml"] = '<t><threadedComment ref="B3" personId="1"><text>Too dear</text></threadedComment></t>'
    parts["xl/persons/person.xml"] = '<personList><person id="1" displayName="Cy"/></personList>'
    assert [blocks(document)[-1] for document in read(tmp_path, "a.xlsx", zipped(parts)).documents] == [
        ("note", "Comment by Ann: Fixed until May."),
        ("note", "Comment by Cy: Too dear"),
        ("note", "Comment by Bo: Before tax"),
    ]


def test_tick_boxes(tmp_path):
    def fill(_, sheet):
        sheet.insert_checkbox("B2", True)
        sheet.insert_checkbox("B3", False)

    reading = read(tmp_path, "a.xlsx", workbook(fill, ["name", "Paid"], ["Ann"], ["Bo"]))
    assert texts(reading) == ["name: Ann; Paid: ☒", "name: Bo; Paid: ☐"]


@pytest.mark.parametrize(("state", "box"), [("<x:Checked>1</x:Checked>", "☒"), ("", "☐")])
def test_a_tick_box_that_lies_over_a_cell(tmp_path, state, box):
    content = stock(lambda _, sheet: sheet.insert_button("D3", {"caption": "Ordered"}))
    with zipfile.ZipFile(BytesIO(content)) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    parts = {
        name: part.replace('ObjectType="Button">', f'ObjectType="Checkbox">{state}') for name, part in parts.items()
    }
    assert texts(read(tmp_path, "a.xlsx", zipped(parts)))[1] == f"Part: Fan; Price: 30; Cost: 21; {box} Ordered"


def test_charts_and_text_boxes(tmp_path):
    def fill(book, sheet):
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"name": "Price", "categories": "=Stock!$A$2:$A$3", "values": "=Stock!$B$2:$B$3"})
        chart.set_title({"name": "Spring prices"})
        sheet.insert_chart("E2", chart)
        sheet.insert_textbox("E20", "Order by Friday.")

    assert [(d.places[0].label, d.text) for d in read(tmp_path, "a.xlsx", stock(fill)).documents[2:]] == [
        ("sheet Stock, chart 1", "Spring prices\n\nBelt; Price: 12\n\nFan; Price: 30"),
        ("sheet Stock, text box 1", "Order by Friday."),
    ]


def old_stock():
    def fill(book, sheet):
        for number, row in enumerate([["Part", "Price", "Cost"], [None, None, 7], [None, None, 21]]):
            for column, cell in enumerate(row):
                if cell:
                    sheet.write(number, column, cell)
        sheet.write_merge(1, 2, 0, 0, "Belt")
        sheet.write_rich_text(1, 1, [("15", xlwt.easyfont("struck_out on")), ("£12.00", xlwt.easyfont())])
        sheet.write(2, 1, 30)
        sheet.col(2).hidden = True
        other = book.add_sheet("Pay")
        other.write(0, 0, "Salaries")
        other.visibility = 1

    return excel_97(fill)


def nested(parent, *children):
    for child in children:
        parent.addElement(child)
    return parent


def open_stock(comment=""):
    def cell(words, **attributes):
        return nested(table.TableCell(**attributes), text.P(text=words))

    file = opendocument.OpenDocumentSpreadsheet()
    struck = nested(style.Style(name="s", family="text"), style.TextProperties(textlinethroughstyle="solid"))
    hidden = nested(style.Style(name="h", family="table"), style.TableProperties(display="false"))
    nested(file.automaticstyles, struck, hidden)
    price = cell("£12.00", valuetype="currency", value=12)
    price.firstChild.addElement(text.Span(text="15", stylename="s"))
    if comment:
        price.addElement(nested(office.Annotation(), dc.Creator(text="Ann"), text.P(text=comment)))
    sheet = nested(
        table.Table(name="Stock"),
        table.TableColumn(numbercolumnsrepeated=2),
        table.TableColumn(visibility="collapse"),
        nested(table.TableRow(), cell("Part"), cell("Price"), cell("Cost")),
        nested(table.TableRow(), cell("Belt", numberrowsspanned=2), price, cell("7")),
        nested(table.TableRow(visibility="filter"), table.CoveredTableCell(), cell("30"), cell("21")),
        nested(table.TableRow(numberrowsrepeated=1_000_000), table.TableCell(numbercolumnsrepeated=16_384)),
    )
    other = nested(table.Table(name="Pay", stylename="h"), nested(table.TableRow(), cell("Salaries")))
    nested(file.spreadsheet, sheet, other)
    return to_bytes(file)


@pytest.mark.parametrize(("suffix", "make"), [("xls", old_stock), ("ods", open_stock), ("xlsx", old_stock)])
def test_other_kinds_of_workbook(tmp_path, suffix, make):
    reading = read(tmp_path, f"a.{suffix}", make())
    assert texts(reading) == ["Part: Belt; Price: £12.00", "Part: Belt; Price: 30"]
    assert reported(reading) == [
        ("sheet Stock, column C: hidden, and left out", False),
        ("sheet Pay is hidden, and is left out", False),
    ]
    assert read(tmp_path, f"cut.{suffix}", make()[:700]).skipped[0].reason.startswith("damaged")


def test_an_opendocument_cell_keeps_its_value_and_its_comment(tmp_path):
    row = read(tmp_path, "a.ods", open_stock("Fixed until May.")).documents[0]
    assert (row.metadata["Price"], blocks(row)[1]) == ("12", ("note", "Comment by Ann: Fixed until May."))
