import json
import random

import numpy as np
import pytest

from citebrief import Document, Index
from citebrief.errors import CitebriefError
from citebrief.search import searcher_for
from citebrief.text.compounds import split_compounds
from citebrief.text.segmenting import Segmenter
from citebrief.text.words import find_words

FILLERS = {"en": "the of and", "es": "los las y", "de": "der und ist", "ru": "и что это"}
SYLLABLES = {"en": "bmp", "es": "dlt", "de": "gfw", "ru": "жшц"}
SUBJECTS, WORDS_IN_A_SUBJECT = 12, 6
NEWS = {
    "en": "The rebels opened the attack on the village at dawn, and the army was not there.",
    "es": "Los soldados dicen que el ataque de la noche fue en la casa blanca, y que no hay documentos.",
    "de": "Der Angriff auf die Stadt ist vorbei, und die Soldaten sind mit dem Panzerwagen in der Kaserne.",
    "zh": "昨天晚上的袭击发生在白宫附近，数据库没有损坏。",
    "ja": "私たちは昨日の攻撃について話しています。",
    "ko": "우리는 어제 공격을 보았다.",
}
ATTACK = {"en": "attack", "es": "ataque", "de": "Angriff", "zh": "袭击", "ja": "攻撃", "ko": "공격"}


def word(language, subject, number):
    """Invented, and unlike its translations in every letter."""
    letters, vowel = SYLLABLES[language], "о" if language == "ru" else "o"
    code = subject * WORDS_IN_A_SUBJECT + number
    return vowel.join(letters[code // 3**place % 3] for place in range(5))


def collection(languages):
    """Each language has documents of its own on the same subjects."""
    generator = random.Random(0)
    return [
        Document(
            f"{language}/{subject}/{copy}",
            " ".join(f"{word(language, subject, generator.randrange(6))} {FILLERS[language]}" for _ in range(20)),
        )
        for language in languages
        for subject in range(SUBJECTS)
        for copy in range(4)
    ]


def ties_of(languages):
    return [{code: word(code, subject, n) for code in languages} for subject in range(SUBJECTS) for n in (0, 1)]


def ids(hits):
    return [hit.doc_id for hit in hits]


@pytest.fixture(scope="module")
def four(tmp_path_factory):
    return Index.build(tmp_path_factory.mktemp("four"), collection(FILLERS), ties_of(FILLERS))


@pytest.fixture
def news(tmp_path):
    return lambda *ties: Index.build(tmp_path / "news", [Document(*pair) for pair in NEWS.items()], ties)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "docs").mkdir()
    for language, text in NEWS.items():
        (tmp_path / "docs" / f"{language}.txt").write_text(text, encoding="utf-8")
    return tmp_path / "docs"


@pytest.mark.parametrize("source", FILLERS)
@pytest.mark.parametrize("target", FILLERS)
def test_an_untied_word_of_any_of_four_languages_finds_its_subject_in_any_other(four, source, target):
    for subject in range(SUBJECTS):
        assert four.search(word(source, subject, 4), language=target)[0].doc_id.startswith(f"{target}/{subject}/")


def test_tied_words_share_a_vector_and_related_shows_what_was_learned(four):
    assert np.array_equal(four.vector(word("en", 3, 0)), four.vector(word("ru", 3, 0)))
    nearest = {entry.word for entry in four.related(word("en", 3, 4), 3, language="de")}
    assert len(nearest) == 3
    assert nearest <= {word("de", 3, number) for number in range(WORDS_IN_A_SUBJECT)}


def test_the_order_of_documents_and_of_a_ties_languages_changes_nothing(four, tmp_path):
    documents = collection(FILLERS)
    random.Random(1).shuffle(documents)
    shuffled = Index.build(tmp_path / "other", documents, ties_of(list(FILLERS)[::-1])).searcher.snapshot.vectors
    for name, array in four.searcher.snapshot.vectors.items():
        assert np.array_equal(array, shuffled[name]), name


def test_a_query_may_mix_languages_and_one_list_holds_them_all(four):
    found = ids(four.search(f"{word('en', 1, 0)} {word('es', 2, 0)}", k=32))
    assert {name.rpartition("/")[0] for name in found} == {f"{code}/{n}" for code in FILLERS for n in (1, 2)}
    assert {passage.language for passage in four.searcher.passages(word("de", 5, 1), 16)} == set(FILLERS)


def written(language, subjects, generator):
    """The same text in English or in an invented Chinese, whose words are two characters with no space between."""
    numbers = [generator.choice(subjects) * WORDS_IN_A_SUBJECT + generator.randrange(6) for _ in range(30)]
    if language == "zh":
        return "".join(chinese(number) for number in numbers) + "。"
    return " and the ".join(word("en", *divmod(number, WORDS_IN_A_SUBJECT)) for number in numbers)


def chinese(number):
    return chr(0x5100 + 2 * number) + chr(0x5101 + 2 * number)


@pytest.mark.parametrize(("asked_in", "other"), [("en", "zh"), ("zh", "en")])
def test_a_text_and_its_translation_score_alike_across_scripts(tmp_path, asked_in, other):
    documents = [
        Document(f"{code}/{n}", written(code, [n % SUBJECTS, n // 4], random.Random(n)))
        for code in ("en", "zh")
        for n in range(4 * SUBJECTS)
    ]
    ties = [{"en": word("en", *divmod(n, 6)), "zh": chinese(n)} for n in range(SUBJECTS * WORDS_IN_A_SUBJECT)]
    index = Index.build(tmp_path / "index", documents, ties)
    for subject in range(SUBJECTS):
        query = written(asked_in, [subject], random.Random(0))[: 12 if asked_in == "zh" else 100]
        scores = {hit.doc_id: hit.score for hit in index.search(query, k=50)}
        best = next(name for name in scores if name.startswith(asked_in))
        assert scores[other + best[2:]] == pytest.approx(scores[best], rel=0.2)


def test_pairs_that_straddle_two_words_are_no_words():
    text = "".join(random.Random(0).choices(["数据", "文件", "打开", "选择", "表", "图像"], k=300))
    tokens = [found.text for found in find_words(text)]
    stems, stream, counts = np.unique(tokens, return_inverse=True, return_counts=True)
    words = stems[stream[Segmenter(stems.tolist(), counts).words(stream)]]
    assert "".join(words) == text
    assert set(words) == {"数据", "文件", "打开", "选择", "表", "图像"}


def test_look_alikes_reach_a_folder_that_is_wholly_foreign(index_of):
    index = index_of(es=NEWS["es"])
    assert ids(index.search("where are the documents")) == ["es"]
    assert "another language (es)" in index.ask("Who feeds the giraffe?", extractive=True).notes[-1]


def test_a_chinese_question_is_answered_in_chinese_and_a_length_draws_on_english_too(tmp_path):
    texts = {"en": "The rebels began the attack on the village at dawn.", "zh": "叛军昨天袭击了北方的村庄。"}
    ties = [ATTACK, {"en": "rebels", "zh": "叛军"}, {"en": "village", "zh": "村庄"}]
    index = Index.build(tmp_path / "index", [Document(*pair) for pair in texts.items()], ties)
    for words, languages in ((None, ["zh"]), (100, ["zh", "en"])):
        brief = index.ask("叛军什么时候袭击村庄？", words, extractive=True)
        assert [sentence.language for sentence in brief.sentences] == languages


def test_a_sentence_is_marked_with_its_own_language_and_not_its_neighbours(index_of):
    quoted = "El puente de los soldados fue cerrado por las lluvias."
    index = index_of(a=f"{NEWS['en']} {NEWS['en']} {quoted}", b=NEWS["es"])
    brief = index.ask("¿Por qué fue cerrado el puente?", extractive=True)
    assert [(sentence.text, sentence.language) for sentence in brief.sentences] == [(quoted, "es")]


def test_one_common_word_in_another_language_does_not_pad_a_brief(tmp_path):
    texts = {"en": "The attack on the village began at dawn.", "es": "El ataque al corazón es una de las urgencias."}
    index = Index.build(tmp_path / "index", [Document(*pair) for pair in texts.items()], [ATTACK])
    assert index.ask("When did the attack on the village begin?", extractive=True).text == texts["en"]


def test_related_words_of_a_language_are_in_its_script(tmp_path):
    documents = [Document(f"zh{n}", written("zh", [n % 4], random.Random(n)) + f"tool{n % 4}。") for n in range(16)]
    related = Index.build(tmp_path / "index", documents).related(chinese(0), k=40, language="zh")
    assert related
    assert not any(entry.word.isascii() for entry in related)


def test_white_finds_casa_blanca(tmp_path):
    english = [f"The president spoke at the white house in {year}." for year in range(1990, 1998)]
    spanish = [f"El presidente habló en la casa blanca de la capital en {year}." for year in range(2000, 2008)]
    english += [f"The dog ate a bone in the garden {number}." for number in range(8)]
    spanish += [f"El perro come un hueso en el jardín de la finca {number}." for number in range(10, 18)]
    ties = [{"en": "house", "es": "casa"}, {"en": "dog", "es": "perro"}]
    index = Index.build(tmp_path / "index", [Document(text, text) for text in english + spanish], ties)
    found = ids(index.search("white", language="es"))
    assert len(found) == 8
    assert all("casa blanca" in name for name in found)


@pytest.mark.parametrize("language", NEWS)
def test_one_tie_joins_six_languages(news, language):
    assert {(hit.doc_id, hit.language) for hit in news(ATTACK).search(ATTACK[language])} == {(c, c) for c in NEWS}


def test_phrases_are_tied_and_ties_pass_through_a_third_language(news):
    index = news({"en": "White House", "es": "casa blanca"}, {"en": "White House", "zh": "白宫"})
    for query in ("the white house", "la casa blanca de los", "白宫"):
        assert sorted(ids(index.search(query))) == ["es", "zh"]


def test_look_alikes_need_no_ties_and_unrelated_words_find_nothing(news):
    assert ids(news().search("documents")) == ["es"]
    assert ids(news().search("village")) == ["en"]
    assert not news().search("giraffe")


def test_everyday_words_are_tied_from_the_start(index_of):
    index = index_of(en=NEWS["en"], es="El perro de la finca es el que come en los jardines.", zh="这是我们的火车。")
    assert (ids(index.search("dog")), ids(index.search("train"))) == (["es"], ["zh"])


def test_a_tie_finds_the_compounds_of_its_word(tmp_path):
    texts = ["Der Wagen ist alt, und er ist rot.", "Der Panzer ist neu, und er ist da.", NEWS["de"], NEWS["en"]]
    index = Index.build(tmp_path / "i", [Document(text, text) for text in texts], [{"en": "tank", "de": "Panzer"}])
    assert set(ids(index.search("tank"))) == set(texts[1:3])
    assert split_compounds({"arbeit": 9, "zeit": 9, "arbeitszeit": 2, "zeitung": 5}) == {
        "arbeitszeit": ["arbeit", "zeit"]
    }


def test_ties_reach_a_folder_that_is_wholly_foreign(tmp_path):
    index = Index.build(tmp_path / "index", [Document("es", NEWS["es"])], [ATTACK])
    assert ids(index.search("attacks")) == ["es"]
    attack, giraffe = index.searcher.equivalents("the attack of a giraffe", "es")
    assert (attack.stems, giraffe.stems, giraffe.weight) == ({"ataqu": 1}, {}, 0)
    assert attack.weight > 0


@pytest.mark.parametrize(
    ("question", "language"),
    [
        ("die hard", "en"),
        ("giraffe", "en"),
        ("What did Los Angeles do?", "en"),
        ("¿Dónde fue el ataque de los soldados?", "es"),
        ("soldados", "es"),
        ("Wo ist der Panzer?", "de"),
        ("袭击发生在哪里", "zh"),
        ("攻撃はいつですか", "ja"),
        ("공격", "ko"),
        ("", "en"),
    ],
)
def test_the_language_of_a_question(question, language):
    assert searcher_for([Document(*pair) for pair in NEWS.items()]).query_language(question) == language


@pytest.mark.parametrize(
    "tie", [{"en": "attack"}, {"english": "a", "es": "b"}, ("attack", "ataque"), {"en": 1, "es": 2}]
)
def test_a_bad_tie_is_named(news, tie):
    with pytest.raises(CitebriefError, match="Tie 2"):
        news(ATTACK, tie)


def test_suggestions_are_common_words_that_have_no_tie(four):
    suggested = four.suggest_ties(10, "en")
    assert len(suggested) == 10
    assert {entry.word for entry in suggested} <= {word("en", s, n) for s in range(SUBJECTS) for n in range(2, 6)}


def test_the_command_remembers_reports_and_clears_ties(citebrief, folder, tmp_path):
    (tmp_path / "ties.csv").write_text("en,de\nattack,Angriff\nvillage,Dorf\n")
    assert "do not use 1 tie word: Dorf (de)" in citebrief("index", folder, "--ties", tmp_path / "ties.csv").err
    assert len(json.loads(citebrief("search", "Angriff", folder, "--json").out)) > 1
    assert citebrief("ties", "unknown", folder).out == "de  Dorf\n"
    (tmp_path / "more.csv").write_text(citebrief("ties", "suggest", folder, "--csv").out, encoding="utf-8")
    assert citebrief("index", folder, "--ties", tmp_path / "ties.csv", "--ties", tmp_path / "more.csv").code == 0
    assert citebrief("ties", "clear", folder).code == 0
    assert len(json.loads(citebrief("search", "Angriff", folder, "--json").out)) == 1
