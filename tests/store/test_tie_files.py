import gzip

import pytest

from citebrief.api import read_ties
from citebrief.errors import CitebriefError

PAIRS = [{"en": "door", "de": "Tür"}, {"en": "size", "de": "Größe"}]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("ties.csv", "en,de\ndoor,Tür\nsize,Größe\nwindow,\n".encode()),
        ("ties.csv", '\ufeff"EN";"de-DE";\r\ndoor;"Tür";\r\n\r\nsize;Größe;\r\n'.encode()),
        ("ties.csv", "sep=;\nOur terms;;\n;;\nen;Remarks;de\ndoor;checked;Tür\nsize;;Größe\n".encode()),
        ("to_do.csv", "en,de\ndoor,Tür\nsize,Größe\n".encode()),
        ("ties.txt", "en\tde\r\ndoor\tTür\r\nsize\tGröße\r\n".encode("utf-16")),
        ("en-de.0-5000.txt", "door Tür\nsize Größe\n".encode()),
        ("en-de.tsv.gz", gzip.compress("door\tTür\nsize\tGröße\n".encode())),
        ("dictcc.txt", "# DE-EN vocabulary database\n\nTür {f}\tdoor\tnoun\nGröße {f} [Maß]\tsize\tnoun\n".encode()),
        ("de-en.txt", "# Version\nTür {f} | Türen {pl} :: door | doors\nGröße {f} :: size\n".encode()),
    ],
)
def test_tables_and_published_dictionaries_give_the_same_ties(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert read_ties(tmp_path / name) == PAIRS


@pytest.mark.parametrize(
    ("name", "text", "ties"),
    [
        ("t.csv", 'en,es,de\nWhite House,"casa, blanca",\n', [{"en": "White House", "es": "casa, blanca"}]),
        ("en-es.txt", "of de\n", [{"en": "of", "es": "de"}]),
        ("c.u8", "# CC-CEDICT\n門 门 [men2] /door/CL:扇[shan4]/\n", [{"zh": z, "en": "door"} for z in "门門"]),
    ],
)
def test_phrases_short_words_and_chinese(tmp_path, name, text, ties):
    (tmp_path / name).write_text(text, encoding="utf-8")
    assert read_ties(tmp_path / name) == ties


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.csv", "en,es\na,b\n\nc,d,e\n", "line 4"),
        ("t.csv", "en,es\nattack ataque\n", "line 2"),
        ("t.csv", "English,Spanish\nattack,ataque\n", "line 1: expected language codes"),
        ("t.csv", "en,en\na,b\n", "twice"),
        ("en-es.txt", "dog perro\ncat\n", "line 2"),
        ("t.csv", "", "no ties"),
        ("t.gz", "en,es", "Cannot read"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(CitebriefError, match=message):
        read_ties(tmp_path / name)
