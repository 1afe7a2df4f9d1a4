import pytest
from read.samples import only, paragraphs

FRENCH = "Le garçon a déjà payé 30 € à l’hôtel, près de la forêt où nous étions l’été dernier."


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        *((name, FRENCH) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")),
        ("cp1251", "Совет директоров утвердил новый план ремонта моста через реку в следующем году."),
        *((name, "Совет директоров утвердил новый план ремонта моста.") for name in ("koi8-r", "cp866", "utf-16-le")),
        ("cp1250", "Zarząd zatwierdził nowy plan remontu mostu przez rzekę w przyszłym roku."),
        ("cp949", "새 다리는 내년 봄에 완공될 예정입니다."),
        ("big5", "新的大橋將在明年春天完工，工程目前進展順利。"),
        ("iso2022_jp", "来年の春に新しい橋が完成する予定です。"),
        ("euc_jp", "来年の春に新しい橋が完成する予定です。"),
        ("shift_jis", "来年の春に新しい橋が完成する予定です。工事は順調に進んでいます。"),
        ("gb18030", "新的大桥将在明年春天完工，工程目前进展顺利，市民对此表示欢迎。"),
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, text, ending):
    assert paragraphs(tmp_path, "NOTE.TXT", f"{text}{ending * 2}{text}".encode(encoding)) == [text, text]


@pytest.mark.parametrize("opening", ["", "The board met on Monday and agreed the budget for the coming year. " * 8])
@pytest.mark.parametrize(
    "text",
    [
        *("We met at the café on Monday.", "A naïve approach won’t work.", "© 2020 Acme Ltd.", "Add ½ cup of sugar."),
        *("Dose: 5 µg per day", "Die Straße ist gesperrt.", "The fee is £50 per person.", "Señor Peña called."),
    ],
)
def test_windows_text_with_few_accents(tmp_path, opening, text):
    assert only(tmp_path, "a.txt", (opening + text).encode("cp1252")).text == opening + text


def test_text_is_cleaned(tmp_path):
    raw = "The \ufb01rst cafe\u0301 in the vil\xadlage\xa0was \x1b[31mred\x1b[0m\u202e, and is still open on weekdays."
    assert only(tmp_path, "a.txt", raw).text == "The first café in the village was red, and is still open on weekdays."


def test_a_stray_byte_does_not_garble_utf8(tmp_path):
    text = "The café in Zürich charges £40 – and José doesn’t mind."
    data = f"{text}\n\n".encode() * 3 + b"Pasted: it\x92s fine."
    assert paragraphs(tmp_path, "a.txt", data) == [text] * 3 + ["Pasted: it’s fine."]


def test_valid_unicode_is_never_mended(tmp_path):
    text = "If you see cafÃ© on the screen, the encoding is wrong."
    assert only(tmp_path, "a.txt", text).text == text


def test_terminal_links_and_resets_go(tmp_path):
    log = "\x1b[38:5:2mBuilt\x1b(B\x1b[m \x1b]8;;http://example.org\x1b\\the site\x1b]8;;\x07."
    assert only(tmp_path, "a.log", log).text == "Built the site."


@pytest.mark.parametrize(
    ("declared", "saved", "text"),
    [
        ("iso-8859-2", "iso-8859-2", "Śląsk"),
        ("iso-8859-15", "iso-8859-15", "5 €"),
        ("iso-8859-1", "cp1252", "It’s 5 €"),
        ("iso-8859-2", "utf-8", "Śląsk"),
        ("utf-8", "utf-16", "Śląsk"),
        ("utf-8", "cp1252", FRENCH),
        ("no-such", "utf-8", "Śląsk"),
    ],
)
def test_a_pages_declared_encoding(tmp_path, declared, saved, text):
    assert only(tmp_path, "a.html", f'<meta charset="{declared}"><p>{text}'.encode(saved)).text == text
