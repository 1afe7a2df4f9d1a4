import pytest
from read.samples import blocks, only, read, reason, zipped

SPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in {"o": "office", "t": "text", "s": "style", "d": "drawing", "b": "table", "f": "form"}.items()
)
LOOKS = {
    "up": 's:text-position="33% 58%"',
    "down": 's:text-position="sub"',
    "struck": 's:text-line-through-style="solid"',
    "hidden": 't:display="none"',
    "greek": 's:font-name="Symbol"',
}
STYLES = (
    "".join(f'<s:style s:family="text" s:name="{n}"><s:text-properties {v}/></s:style>' for n, v in LOOKS.items())
    + '<s:style s:family="text" s:name="child" s:parent-style-name="struck"/>'
    '<s:style s:family="drawing-page" s:name="off"><s:drawing-page-properties visibility="hidden"/></s:style>'
    '<t:outline-style><t:outline-level-style t:level="1" s:num-format="I" s:num-suffix="."/></t:outline-style>'
    '<t:list-style s:name="L"><t:list-level-style-number t:level="1" s:num-format="1" s:num-suffix="."/>'
    '<t:list-level-style-number t:level="2" s:num-format="a" t:display-levels="2"/></t:list-style>'
)
FONTS = r"{\fonttbl{\f0 Arial;}{\f1\fcharset2 Symbol;}{\f2\fcharset204 Arial;}{\f3\fcharset128 Mincho;}{\f4 Courier;}}"


def odf(body, kind="text", footer="", **parts):
    pages = f"<o:master-styles><s:master-page><s:footer>{footer}</s:footer></s:master-page></o:master-styles>"
    styles = f"<o:document-styles {SPACES}><o:styles>{STYLES}</o:styles>{pages}</o:document-styles>"
    content = f"<o:document-content {SPACES}><o:body><o:{kind}>{body}</o:{kind}></o:body></o:document-content>"
    return zipped({"content.xml": content, "styles.xml": styles, **parts})


def span(style, text):
    return f'<t:span t:style-name="{style}">{text}</t:span>'


def item(text, inner=""):
    return f"<t:list-item><t:p>{text}</t:p>{inner}</t:list-item>"


def rtf(body):
    return rf"{{\rtf1\ansi\ansicpg1252{FONTS}{{\stylesheet{{\s1\b heading 1;}}}}{body}}}"


def test_open_document_values(tmp_path):
    formula = '<d:frame><d:object href="./Half"/></d:frame>'
    body = (
        '<o:forms><f:form><f:checkbox f:id="c" f:current-state="checked" f:label="Paid"/></f:form></o:forms>'
        f"<t:p>10{span('up', 6)} H{span('down', 2)}O {span('child', 400)}250{span('hidden', 0)} {span('greek', 'm')}g"
        f' 2{formula}<d:control d:control="c"/></t:p>'
    )
    half = {"Half/content.xml": "<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>"}
    reading = read(tmp_path, "a.odt", odf(body, **half))
    assert reading.documents[0].text == "10⁶ H₂O 250 μg 2 1/2 ☒ Paid"
    assert [entry.lost for entry in reading.skipped] == [False]


def test_open_document_structure(tmp_path):
    rows = [
        "<b:table-row>" + "".join(f"<b:table-cell><t:p>{text}</t:p></b:table-cell>" for text in row) + "</b:table-row>"
        for row in (("Part", "By"), ("belt", "Ann"))
    ]
    body = (
        f'<t:h t:outline-level="1">Fees</t:h><t:list t:style-name="L">{item("Pay.", f"<t:list>{item(9)}</t:list>")}'
        f'</t:list><t:list t:style-name="L" t:continue-numbering="true">{item("Wait.")}</t:list>'
        f'<t:list t:style-name="L">{item("Again.")}</t:list>'
        f"<b:table><b:table-header-rows>{rows[0]}</b:table-header-rows>{rows[1]}</b:table>"
        f'<t:list>{item("Plain.")}</t:list><t:h t:outline-level="1">End</t:h>'
    )
    footer = "<t:p>Ref 55<t:tab/>Page <t:page-number>1</t:page-number></t:p>"
    assert blocks(only(tmp_path, "a.odt", odf(body, footer=footer))) == [
        ("note", "Ref 55"),
        ("heading", "I. Fees"),
        *(("item", text) for text in ("1. Pay.", "1.a 9", "2. Wait.", "1. Again.")),
        ("row", "Part: belt; By: Ann"),
        ("item", "Plain."),
        ("heading", "II. End"),
    ]


def test_open_document_slides(tmp_path):
    frame = '<d:frame class="{}"><d:text-box><t:p>{}</t:p></d:text-box></d:frame>'.format
    notes = f"<notes>{frame('notes', 'Mention the geese.')}{frame('page-number', 2)}</notes>"
    pages = f'<d:page d:style-name="off">{frame("title", "Layoffs")}</d:page>'
    pages += f"<d:page>{frame('title', 'Wind farm')}{notes}</d:page>"
    reading = read(tmp_path, "a.odp", odf(pages, "presentation"))
    (document,) = reading.documents
    assert blocks(document) == [("heading", "Wind farm"), ("note", "Mention the geese.")]
    assert (document.places[0].label, reading.skipped[0].reason) == ("slide 2", "slide 1: hidden")


def test_a_locked_open_document_says_so(tmp_path):
    manifest = {"META-INF/manifest.xml": "<manifest><file-entry><encryption-data/></file-entry></manifest>"}
    assert "password" in reason(tmp_path, "a.odt", odf("", **manifest))


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        (r"10{\super 6} H\sub 2\nosupersub O {\strike 4{\b 0}0}250{\v 0} {\f1 m}g", "10⁶ H₂O 250 μg"),
        (r"{\f2 \'e4\'e0} {\f3 \'95\\} \u8805\'3f5 {\uc0\u-10179\u-8704} \{a\}", "да 表 ≥5 😀 {a}"),
        (r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres25\ffdefres1}}}{\fldrslt}}Paid", "☒ Paid"),
        (r"{\field{\*\fldinst FORMDROPDOWN{\*\formfield{\ffres1{\*\ffl red}{\*\ffl green}}}}}", "green"),
        (r'5 {\field{\*\fldinst SYMBOL 109 \\f "Symbol"}{\fldrslt}}g', "5 μg"),
        (r'{\field{\*\fldinst HYPERLINK "x"}{\fldrslt the site}}{\pict\bin2 }{}.', "the site."),
        (r"2{\mmath{\*\moMath{\mf{\mfPr{\mctrlPr}}{\mnum{\mr 1}}{\mden{\i\mr\mscr0 2}}}}{\mmathPict x}}", "2 1/2"),
        (r"A.{\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt Boxed.\par}}{\shprslt Boxed.}}", "A.\n\nBoxed."),
        (r"\ansicpg1181 caf\'e9", "café"),
    ],
)
def test_rich_text_values(tmp_path, body, shown):
    assert read(tmp_path, "a.rtf", rtf(body)).documents[0].text == shown


def test_rich_text_structure(tmp_path):
    row = r"\trowd{}\cellx900\cellx1800\pard\intbl {}\cell {}\cell\row".format
    body = (
        r"{\footer Ref 55 - {\field{\*\fldinst PAGE}{\fldrslt 1}} -\par}\pard\s1{\listtext 2.\tab}Fees\par"
        r"\pard\plain{\listtext (a)\tab}\ilvl1 Pay 400{\super\chftn}{\footnote\chftn Before tax.}.\par"
        r"\pard{\f4 if dry:\par   pump()\par}"
    )
    body += row(r"\trhdr", "Site", "Bird") + row(r"\clvmgf", "North", "tern") + row(r"\clvmrg", "", "gull")
    assert blocks(only(tmp_path, "a.doc", rtf(body))) == [
        ("note", "Ref 55"),
        ("heading", "2. Fees"),
        ("item", "(a) Pay 400."),
        ("note", "Before tax."),
        ("code", "if dry:\n  pump()"),
        ("row", "Site: North; Bird: tern"),
        ("row", "Site: North; Bird: gull"),
    ]
