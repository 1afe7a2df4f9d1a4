import json
import random

import pytest

from citebrief import CitebriefError, Document, Index
from citebrief.api import Filter
from citebrief.documents import Place

FILLER = "The committee met on Monday and reviewed the open items from the previous quarter. "


def ids(hits):
    return [hit.doc_id for hit in hits]


def marked(hits):
    return [hit.snippet[start:end] for hit in hits for start, end in hit.matches]


def paged(doc_id, *pages, title=""):
    starts = [sum(map(len, pages[:n])) for n in range(len(pages))]
    return Document(doc_id, "".join(pages), title, {}, tuple(Place(s, f"p. {n}", n) for n, s in enumerate(starts, 1)))


def test_every_place_of_a_phrase_is_found_in_order(index_of):
    book = paged(
        "book",
        FILLER * 9 + "Set the environment variable. Other environment variables wait. ",
        "The environment is variable. " + FILLER * 9,
        "Environment\nvariable names are short. " + FILLER * 9,
        title="Environment variables",
    )
    index = index_of(book, other="A variable.")
    hits = index.matches('"environment variable"', "book")
    assert marked(hits) == ["environment variable", "environment variables", "Environment\nvariable"]
    assert [hit.page for hit in hits] == [1, 1, 3]
    assert all(hit.snippet == book.text[hit.start : hit.end] for hit in hits)
    assert book.place_at(hits[2].start).page == 3
    assert index.count_matches('"environment variable"', ["other", "book"]) == [0, 3]


@pytest.mark.parametrize(
    ("query", "places"),
    [
        ("pump valve", ["pump valve", "valves", "Pump", "pump"]),
        ('"the pump" valve', ["The pump", "valve", "valves"]),
        ("pump -leaks", []),
        ("pump +absent", []),
        ("DEC-0054", ["DEC-0054"]),
        ("DEC-0099", ["DEC", "Dec"]),
        ("机器翻译", ["机器翻译"]),
        ("the", []),
    ],
)
def test_places_of_words(index_of, query, places):
    index = index_of(a="The pump valve leaks, as valves do. Pump, pump! See DEC-0054 of last Dec. 机器翻译不是飞机。")
    assert marked(index.matches(query, "a")) == places
    assert index.count_matches(query, ["a"]) == [len(places)]


def test_an_unknown_document_is_an_error(index_of):
    with pytest.raises(CitebriefError, match="no document 'b'"):
        index_of(a="cat").matches("cat", "b")


@pytest.mark.parametrize("before", range(90, 112, 3))
def test_a_snippet_holds_the_phrase_even_across_passages(index_of, before):
    text = "should we not and " * 20 + "word " * (before - 80) + "and should not " + "and not should we " * 25
    index = index_of(Document("a", text, "And should not"))
    assert marked(index.search('"and should not"', operators=True)) == ["and should not"]


def test_a_snippet_marks_every_phrase_that_it_shows(index_of):
    text = "Shut the tide gate, as the tide is high. A tide gate needs a hinge pin. " + FILLER * 4 + "Oil a tide gate."
    index = index_of(a=text)
    assert marked(index.search('"tide gate"', operators=True)) == ["tide gate", "tide gate"]
    assert marked(index.search('"tide gate" "hinge pin"', operators=True)) == ["tide gate", "tide gate", "hinge pin"]
    assert marked(index.matches('"tide gate"', "a")[:1]) == ["tide gate"]


def test_a_phrase_is_placed_on_its_own_page(index_of):
    index = index_of(paged("a", "The rare zebra is a zebra. ", "A zebra eats green grass. ", "Grass is green."))
    (hit,) = index.search('zebra "green grass"', operators=True)
    assert (hit.page, marked([hit])) == (2, ["zebra", "green grass"])


def test_a_phrase_does_not_run_from_the_title_into_the_text(index_of):
    assert index_of(Document("a", "Grass grows.", "Green")).search('"green grass"', operators=True) == []


@pytest.mark.parametrize("rivals", [1, 70])
@pytest.mark.parametrize("query", ["señora sold", "sold the señora", "señora sold piñata"])
def test_words_side_by_side_in_a_long_file_beat_one_word_in_a_short_one(index_of, rivals, query):
    short = {f"{word}{n}": f"The {word} is {n}." for word in ("sold", "señora", "piñata") for n in range(rivals)}
    long = "Sold, sold and sold at last by a kind old señora. " + FILLER * 400 + "The señora sold the piñata."
    hit = index_of(long=long, **short).search(query)[0]
    assert hit.doc_id == "long" and "señora sold the piñata" in hit.snippet


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("harbour plan", "Harbour_Plan.txt"),
        ("harbour_plan.txt", "Harbour_Plan.txt"),
        ('"Harbour Plan.txt"', "Harbour_Plan.txt"),
        ("harbour-plan.md", "old/harbour-plan.md"),
        ("old/harbour-plan", "old/harbour-plan.md"),
        ("about", "about.txt"),
        ("resume v1.2", "Résumé v1.2.txt"),
        ("tides.txt", "post.eml#tides.txt"),
    ],
)
def test_a_file_is_found_by_its_name(tmp_path, query, first):
    texts = {
        "Harbour_Plan.txt": "The harbour is deep.",
        "old/harbour-plan.md": FILLER,
        "about.txt": "We are two.",
        "Résumé v1.2.txt": "Ann has rowed.",
        "talk.txt": "The harbour plan, the old harbour plan: see harbour_plan.txt, tides.txt and resume v1.2.",
        "post.eml": 'Subject: Hi\nContent-Type: multipart/mixed; boundary="b"\n\n--b\n\nHello.\n--b\n'
        'Content-Disposition: attachment; filename="tides.txt"\n\nHigh at noon.\n--b--\n',
    }
    (tmp_path / "f/old").mkdir(parents=True)
    for name, text in texts.items():
        (tmp_path / "f" / name).write_text(text, encoding="utf-8")
    index = Index.build(tmp_path / "index", [tmp_path / "f"])
    hits = index.search(query, operators=True)
    assert hits[0].doc_id == f"f/{first}"
    assert len(set(ids(hits))) == len(hits) == index.count(query)


def test_the_total_is_what_a_search_without_limit_finds(index_of):
    index = index_of(copy="cat 0", **{f"d{n}": f"cat {n}" for n in range(70)}, dog="dog")
    assert [index.count(query) for query in ("cat", "cat dog", '"cat 7"', "cat -dog", "eel")] == [70, 71, 1, 70, 0]
    assert index.count("cat", Filter(doc_ids=["d1", "dog"])) == 1


def test_undated_documents_are_counted_among_those_that_the_rest_of_the_filter_keeps(index_of):
    index = index_of(Document("a", "cat", metadata={"date": "2019"}), b="cat two", c="cat three")
    filters = [Filter(), Filter(since="2020"), Filter(until="2020", doc_ids=["a", "b"])]
    assert list(map(index.undated, filters)) == [0, 2, 1]


def test_the_command_lists_every_match_and_tells_of_undated_files(citebrief, tmp_path):
    for n in range(12):
        (tmp_path / f"{n}.txt").write_text(f"A red fox {n}. {FILLER * 20} A red hen. One more red fox.")
    hits = json.loads(citebrief("search", '"red fox"', tmp_path, "--all", "--json").out)
    assert len(hits) == 24
    assert citebrief("search", '"red fox"', tmp_path, "--all", "-k", "1").out.count("**red fox**") == 2
    assert "left out 12 documents that have no date" in citebrief("search", "fox", tmp_path, "--since", "2020").err


@pytest.mark.parametrize("phrase", ["of the crane", "crane of the", "the pump of", "pump valve", "of the"])
def test_phrases_of_rare_and_common_words_are_found_as_a_plain_scan_finds_them(index_of, phrase):
    rng, words = random.Random(0), ["of", "the", "pump", "valve"]
    texts = {f"d{n}": " ".join([*rng.choices(words, k=8), str(n)]) for n in range(300)}
    texts |= {"first": "crane of the pump", "last": "a valve of the crane", "neither": "the crane"}
    expected = {name for name, text in texts.items() if f" {phrase} " in f" {text} "}
    assert expected and {hit.doc_id for hit in index_of(**texts).search(f'"{phrase}"', 400, operators=True)} == expected
