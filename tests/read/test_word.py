import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from read.samples import blocks, only, read, to_bytes

NAMES = nsdecls("w", "m", "w14")
CLAUSES = [("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)"), ("lowerRoman", "(%4)")]


def run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def field(settings="", instruction="", result=""):
    begin = f'<w:r><w:fldChar w:fldCharType="begin">{settings and f"<w:ffData>{settings}</w:ffData>"}</w:fldChar></w:r>'
    separate, end = (f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>' for step in ("separate", "end"))
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{separate}{run(result)}{end}"


def math(kind, **parts):
    inner = "".join(f"<m:{name}><m:r><m:t>{text}</m:t></m:r></m:{name}>" for name, text in parts.items())
    return f"<m:oMath><m:{kind}>{inner}</m:{kind}></m:oMath>"


def add(file, content, settings=""):
    file.element.body.insert(-1, parse_xml(f"<w:p {NAMES}><w:pPr>{settings}</w:pPr>{content}</w:p>"))


def numbered(levels=CLAUSES, extra=""):
    """Lists 90 and 91 share a definition, and 92 starts it again at 7."""
    file = docx.Document()
    rules = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="1"/><w:numFmt w:val="{form}"/>{extra * (n == 1)}'
        f'<w:lvlText w:val="{pattern}"/></w:lvl>'
        for n, (form, pattern) in enumerate(levels)
    )
    part = file.part.numbering_part.element
    part.insert(0, parse_xml(f'<w:abstractNum {NAMES} w:abstractNumId="90">{rules}</w:abstractNum>'))
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'
    for list_id, own in {90: "", 91: "", 92: restart}.items():
        part.append(parse_xml(f'<w:num {NAMES} w:numId="{list_id}"><w:abstractNumId w:val="90"/>{own}</w:num>'))
    return file


def listed(level, list_id=90):
    return f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list_id}"/></w:numPr>'


def table(file, rows, is_bold=lambda row, column: False):
    made = file.add_table(len(rows), len(rows[0]))
    for n, row in enumerate(rows):
        for m, text in enumerate(row):
            made.cell(n, m).paragraphs[0].add_run(text).bold = is_bold(n, m)
    return made


def document(tmp_path, file):
    return only(tmp_path, "a.docx", to_bytes(file))


def labels(tmp_path, file, *settings):
    for setting in settings:
        add(file, run("It holds."), setting)
    return [text.removesuffix(" It holds.") for _, text in blocks(document(tmp_path, file))]


RAISED, LOWERED = (f'<w:vertAlign w:val="{kind}script"/>' for kind in ("super", "sub"))
BOX = "<w:checkBox>{}</w:checkBox>"
CHOICES = '<w:ddList><w:result w:val="1"/><w:listEntry w:val="red"/><w:listEntry w:val="green"/></w:ddList>'
CONTROL = "<w:sdt><w:sdtPr>{}</w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>"


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        (run("10") + run("-", RAISED) + run("6", RAISED) + run(" of H") + run("2", LOWERED) + run("O"), "10⁻⁶ of H₂O"),
        (run("2") + run("n", RAISED) + run("+1", RAISED), "2^(n+1)"),
        (run("400", "<w:strike/>") + run("250", '<w:strike w:val="0"/>'), "250"),
        (run("50 ") + '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>' + run("g"), "50 μg"),
        (run("³ ±", '<w:rFonts w:ascii="Symbol"/>') + run("5"), "≥ ±5"),
        (run("þ", '<w:rFonts w:ascii="Wingdings"/>') + run(" Paid"), "☒ Paid"),
        (run("Take 2") + math("f", num="1", den="2") + run("tablets"), "Take 2 1/2 tablets"),
        (math("f", num="a+b", den="2c"), "(a+b)/(2c)"),
        (run("Use ") + math("sSup", e="10", sup="6") + run(", ") + math("rad", deg="3", e="x+1"), "Use 10⁶, ³√(x+1)"),
        (field(BOX.format("")) + run("Yes") + field(BOX.format("<w:checked/>")) + run("No"), "☐ Yes ☒ No"),
        (field(BOX.format('<w:default w:val="1"/><w:checked w:val="0"/>')) + run("Yes"), "☐ Yes"),
        (run("Colour: ") + field(CHOICES), "Colour: green"),
        (CONTROL.format('<w14:checkbox><w14:checked w14:val="1"/></w14:checkbox>', run("x")) + run("Paid"), "☒ Paid"),
        (run("Name: ") + CONTROL.format("<w:showingPlcHdr/>", run("Click here.")), "Name:"),
        (run("See clause ") + field(instruction="REF _Ref1", result="2.1"), "See clause 2.1"),
    ],
)
def test_values_are_those_that_the_page_shows(tmp_path, content, shown):
    add(file := docx.Document(), content)
    assert document(tmp_path, file).text == shown


def test_a_style_can_hide_or_strike_text(tmp_path):
    file = docx.Document()
    file.styles.add_style("Gone", WD_STYLE_TYPE.CHARACTER).font.strike = True
    file.styles.add_style("Aside", WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
    file.styles.add_style("Hint", WD_STYLE_TYPE.PARAGRAPH).base_style = file.styles["Aside"]
    file.add_paragraph("It costs 250").add_run("400", "Gone")
    file.add_paragraph("Go down to 200.", "Hint")
    reading = read(tmp_path, "a.docx", to_bytes(file))
    assert reading.documents[0].text == "It costs 250"
    assert [(entry.reason, entry.lost) for entry in reading.skipped] == [("hidden text is left out", False)]


def test_numbers_count_on_and_start_again(tmp_path):
    order = [listed(level) for level in (0, 1, 2, 2, 3, 1, 2)] + [
        listed(0, 91),
        listed(1),
        listed(0, 92),
        listed(0, 92),
    ]
    expected = ["1.", "1.1", "(a)", "(b)", "(i)", "1.2", "(a)", "2.", "2.1", "7.", "8."]
    assert labels(tmp_path, numbered(), *order) == expected


@pytest.mark.parametrize(
    ("setting", "expected"),
    [("", ["I.01", "II.01"]), ("<w:isLgl/>", ["1.01", "2.01"]), ('<w:lvlRestart w:val="0"/>', ["I.01", "II.02"])],
)
def test_forms_of_numbers(tmp_path, setting, expected):
    file = numbered([("upperRoman", "Article %1"), ("decimalZero", "%1.%2")], setting)
    found = labels(tmp_path, file, *map(listed, (0, 1, 0, 1)))
    assert (found[::2], found[1::2]) == (["Article I", "Article II"], expected)


def test_a_deleted_clause_takes_no_number(tmp_path):
    deleted = "<w:del><w:r><w:delText>It went.</w:delText></w:r></w:del>"
    add(file := numbered(), deleted, listed(0) + "<w:rPr><w:del/></w:rPr>")
    assert labels(tmp_path, file, listed(0)) == ["1."]


def test_headings_by_style_parent_name_and_outline_level(tmp_path):
    file = numbered()
    file.styles["Heading 1"].element.get_or_add_pPr().append(parse_xml(f"<w:p {NAMES}>{listed(0)}</w:p>")[0])
    file.styles.add_style("Clause", WD_STYLE_TYPE.PARAGRAPH).base_style = file.styles["Heading 1"]
    file.styles.add_style("Überschrift 2", WD_STYLE_TYPE.PARAGRAPH)
    file.add_heading("Hire", 0)
    file.add_paragraph("Fees", "Clause")
    file.add_paragraph("Deposit", "Überschrift 2")
    add(file, run("Refunds"), '<w:outlineLvl w:val="2"/>')
    add(file, run("The owner pays it back within ten days of the end."), '<w:pStyle w:val="Heading2"/>' + listed(1))
    found = document(tmp_path, file)
    assert (found.title, found.blocks[-1].headings) == ("Hire", ("1. Fees", "Deposit", "Refunds"))
    assert blocks(found)[-1] == ("item", "1.1 The owner pays it back within ten days of the end.")


def test_bold_lines_are_headings_where_no_style_marks_any(tmp_path):
    file = docx.Document()
    add(file, run("Pets", "<w:b/>"))
    add(file, run("Do not feed them.", "<w:b/>"))
    add(file, run("Parking", "<w:b/>") + "<w:r><w:br/></w:r>" + run("Use the yard."))
    assert [block.headings for block in document(tmp_path, file).blocks] == [(), ("Pets",), (), ("Parking",)]


def test_a_numbered_title_is_a_heading_and_a_step_is_not(tmp_path):
    file = numbered()
    for level, text in [(0, "Payment"), (1, "Pay in May."), (2, "By cheque"), (2, "By card")]:
        add(file, run(text), listed(level))
    found = document(tmp_path, file).blocks
    assert [(block.kind, block.level) for block in found] == [("heading", 1), ("item", 2), ("item", 3), ("item", 3)]


def test_code_keeps_its_lines_and_speakers_have_turns(tmp_path):
    file = docx.Document()
    for line in ("Ann: We need a pump.", "Bo (plumber): I have one.", "Ann: Then run this."):
        file.add_paragraph(line)
    for line in ("if dry:", "", "    pump()"):
        file.add_paragraph().add_run(line).font.name = "Consolas"
    found = document(tmp_path, file)
    assert [block.author for block in found.blocks[:3]] == ["Ann", "Bo (plumber)", "Ann"]
    assert blocks(found)[3:] == [("code", "if dry:\n\n    pump()")]


def test_merged_cells_under_two_header_rows_with_a_caption(tmp_path):
    rows = [("Site", "Flow", ""), ("", "2023", "2024"), ("North", "5", "7"), ("", "", "9")]
    made = table(file := docx.Document(), rows, lambda row, column: row < 2)
    for first, last in [((0, 0), (1, 0)), ((0, 1), (0, 2)), ((2, 0), (3, 0))]:
        made.cell(*first).merge(made.cell(*last))
    file.add_paragraph("Table 1: Flows", "Caption")
    assert blocks(document(tmp_path, file)) == [
        ("paragraph", "Table 1: Flows"),
        ("row", "Site: North; Flow 2023: 5; Flow 2024: 7"),
        ("row", "Site: North; Flow 2024: 9"),
    ]


def test_a_form_has_each_value_beside_its_label(tmp_path):
    rows = [("Name", "Ann", "Town", "Ayr"), ("Trade", "Smith", "Boat", "Tern")]
    table(file := docx.Document(), rows, lambda row, column: column % 2 == 0)
    assert document(tmp_path, file).text == "Name: Ann; Town: Ayr\n\nTrade: Smith; Boat: Tern"


def test_headers_and_footers_are_kept_once_without_page_numbers(tmp_path):
    file = docx.Document()
    file.add_paragraph("We mend roofs.")
    first, second = file.sections[0], file.add_section()
    second.header.is_linked_to_previous = False
    for section in file.sections:
        section.header.paragraphs[0].text = "Quotation LR-5521"
    first.first_page_header.paragraphs[0].text = "Switched off"
    pages = run("Valid until June | Page ") + field("", "PAGE", "1") + run(" of ") + field("", "NUMPAGES", "9")
    first.footer.paragraphs[0]._p.extend(parse_xml(f"<w:p {NAMES}>{pages}</w:p>"))
    expected = [("note", "Quotation LR-5521"), ("note", "Valid until June"), ("paragraph", "We mend roofs.")]
    assert blocks(document(tmp_path, file)) == expected


def test_contents_go_but_other_text_in_their_style_stays(tmp_path):
    file = docx.Document()
    file.styles.add_style("toc 1", WD_STYLE_TYPE.PARAGRAPH)
    for line in ("Fees\t3", "Heavy waves are forecast."):
        file.add_paragraph(line, "toc 1")
    assert document(tmp_path, file).text == "Heavy waves are forecast."
