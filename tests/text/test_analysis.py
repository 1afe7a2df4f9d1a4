import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citebrief import Document
from citebrief.text import terms
from citebrief.text.analysis import analyse
from citebrief.text.characters import Characters
from citebrief.text.tokens import tokenize
from citebrief.text.words import find_words

PIECES = [*"abnstAS019 .-'’_+#,\n\x00é\u0301\u00a0‑ﬁ机器のｶﾞ。ก่İ\ud800", "'s", "n't", "++", "supercalifragilistic"]
tricky = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)

SAMPLES = {
    "en": "The council has approved the plan, and it will be paid for by the state over the next ten years. ",
    "es": "El ayuntamiento ha aprobado el plan, y los puentes se pagarán con el dinero de la región. ",
    "de": "Der Stadtrat hat den Plan gebilligt, und die Brücken werden mit dem Geld des Landes bezahlt. ",
    "fr": "Le conseil a approuvé le projet, et les ponts seront payés avec l'argent qu'il reçoit de la région. ",
    "pt": "A câmara aprovou o plano, e as pontes não são pagas com o dinheiro da região, mas pelo estado. ",
    "ru": "Городской совет одобрил план, и мосты будут оплачены из бюджета, так как это было решено. ",
    "cs": "Městská rada schválila plán a mosty budou zaplaceny z peněz, které poskytne krajský úřad příští rok. ",
    "uk": "Міська рада схвалила план, і мости будуть оплачені з коштів, які надасть область наступного року. ",
    "zh": "市议会批准了这项计划，桥梁的费用由地区政府承担。",
    "ja": "市議会は計画を承認し、橋の費用は地域が負担することになりました。",
    "ko": "시의회는 계획을 승인했고 다리 비용은 지역이 부담한다. ",
}


def languages(text):
    return analyse([Document("a", text)]).passage_languages.astype(str).tolist()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The runners were running", ["runner", "run"]),
        ("DEC-0054", ["dec-0054", "dec", "0054"]),
        ("C++, C# and C.", ["c++", "c#", "c"]),
        ("(v1.2).", ["v1.2", "v1", "2"]),
        ("John’s vitamin D isn't well-known", ["john", "vitamin", "d", "well", "known"]),
        ("U.S.A.", ["usa"]),
        ("U.S.-based, it ended.Nobody came", ["us", "base", "end", "nobodi", "came"]),
        ("Café cafe\u0301 ＣＡＦＥ", ["cafe"] * 3),
        ("用C++翻译", ["用", "c++", "翻", "翻译", "译"]),
    ],
)
def test_terms(text, expected):
    assert terms([text]) == [expected]


def test_each_language_has_its_own_stemmer_and_stop_words():
    assert terms(["die Häuser", "das Haus"], "de") == [["haus"], ["haus"]]
    assert terms(["l'église", "les eglises"], "fr") == [["eglis"], ["eglis"]]
    assert terms(["die"], "en") == [["die"]]


@settings(max_examples=1500)
@given(tricky | st.text(max_size=40))
def test_the_fast_tokenizer_agrees_with_the_rules(text):
    tokens = tokenize(Characters.of(text))
    found = [(tokens.words[i], s, s + n) for i, s, n in zip(tokens.ids, tokens.starts, tokens.lengths, strict=True)]
    assert found == [word[:3] for word in find_words(text)]


def test_words_that_clash_in_the_hash_table_stay_apart():
    words = [f"w{number:x}" for number in np.random.default_rng(0).integers(0, 1 << 62, 20_000).tolist()]
    words += [word[:9] for word in words]
    tokens = tokenize(Characters.of(" ".join(words)))
    assert [tokens.words[i] for i in tokens.ids] == words


def test_passages_hold_about_a_hundred_words_and_start_with_a_sentence():
    text = SAMPLES["en"] * 50
    starts = analyse([Document("a", text, title="A title")]).passage_starts.tolist()
    assert len(starts) == 10
    assert all(text[start:].startswith("The council") for start in starts)


@pytest.mark.parametrize("language", SAMPLES)
def test_language_of_a_document(language):
    assert set(languages(SAMPLES[language] * 2)) == {language}


@pytest.mark.parametrize("text", ["", "Die hard", "Los Angeles", "Café résumé of the year", "12 34", "A naïve plan"])
def test_little_evidence_leaves_a_text_english(text):
    assert languages(text) == ["en"]


def test_names_do_not_decide_a_language():
    teams = ", ".join(f"Los Angeles {name}" for name in ("Rams", "Lakers", "Kings", "Angels", "Dodgers", "Sparks"))
    assert languages(f"The teams ({teams}) and the La Mesa club.") == ["en"]
    assert languages(f"Zu den Mannschaften gehören die {teams}, und sie sind auch in der Liga.") == ["de"]
    assert languages("LOS SOLDADOS DICEN QUE EL ATAQUE FUE EN LA CASA DE LOS VECINOS") == ["es"]


def test_a_mixed_document_has_a_language_for_each_passage():
    found = languages(SAMPLES["en"] * 15 + SAMPLES["de"] * 20 + SAMPLES["zh"] * 20)
    assert list(dict.fromkeys(found)) == ["en", "de", "zh"]


def test_a_document_is_analysed_alike_in_any_company():
    documents = [Document(code, text * 9) for code, text in SAMPLES.items()]
    together = analyse(documents)
    apart = [analysis.terms[term] for analysis in (analyse([d]) for d in documents) for term in analysis.stream]
    assert [together.terms[term] for term in together.stream] == apart
