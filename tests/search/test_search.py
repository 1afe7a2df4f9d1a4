import bm25s
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from citebrief import CitebriefError, Document
from citebrief.api import Feedback, Filter
from citebrief.documents import Place
from citebrief.search import bm25, searcher_for
from citebrief.search.ranking import Request, search
from citebrief.store import batches
from citebrief.text import terms

FILLER = "The committee met on Monday and reviewed the open items from the previous quarter. "


def ids(hits):
    return [hit.doc_id for hit in hits]


def marked(hit):
    return [hit.snippet[start:end] for start, end in hit.matches]


def test_bm25_equals_the_reference_across_segments(monkeypatch):
    monkeypatch.setattr(batches, "SEGMENT_SIZE", 5000)
    random = np.random.default_rng(0)
    texts = [" ".join(f"w{n}" for n in random.zipf(1.2, random.integers(1, 400)) % 300) for _ in range(60)]
    searcher = searcher_for([Document(str(n), text) for n, text in enumerate(texts)])
    reference = bm25s.BM25(k1=bm25.K1, b=bm25.B)
    reference.index(terms(texts), show_progress=False)
    for text in ("w1", "w5 w200 w5", "w2 w77 w299"):
        query = searcher.parse(text)
        ours = searcher.document_bm25.scores(query.terms, query.weights)
        np.testing.assert_allclose(ours, reference.get_scores(text.split()), rtol=1e-4)


@pytest.mark.parametrize(
    ("query", "first", "marks"),
    [
        ("DEC-0054", "decision", ["DEC-0054"]),
        ("c++", "cpp", ["C++"]),
        ("v1.2", "release", ["v1.2"]),
        ("senora", "accents", ["señora"]),
        ("機械翻訳", "japanese", ["機械翻訳"]),
        ("机器翻译", "chinese", ["机器翻译"]),
        ("猫", "chinese", ["猫"]),
        ("번역", "korean", ["번역"]),
        ("Haus", "german", ["Häuser"]),
        ("die hard", "film", ["Die", "Hard"]),
    ],
)
def test_identifiers_accents_and_languages_are_found(query, first, marks):
    texts = {
        "decision": "Decision DEC-0054 approves the tender.",
        "decoy": "In Dec, form 0054 of last Dec was lost, with v1 and 2 copies of the C manual.",
        "cpp": "It is written in C++.",
        "release": "We shipped v1.2.",
        "accents": "The señora sold it.",
        "japanese": "私たちは機械翻訳を学んでいます。",
        "chinese": "我们的猫在北京大学学习机器翻译技术。",
        "korean": "우리는 기계 번역을 배운다.",
        "german": "Die Häuser sind alt, und die Straße ist es auch.",
        "film": "We saw Die Hard.",
    }
    hit = search(searcher_for([Document(*pair) for pair in texts.items()]), Request(query))[0]
    assert (hit.doc_id, marked(hit)) == (first, marks)


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ('"state of the art"', "a"),
        ("“state of the art”", "a"),
        ("state art", "abc"),
        ("state +gallery", "b"),
        ("state -gallery", "ac"),
        ('state -"art gallery"', "ac"),
        ("state +unheard", ""),
        ("state -unheard", "abc"),
        ("-state", ""),
        ('"not to be"', "c"),
        ('"pump art"', ""),
        ('"state', "abc"),
        ("state-of-the-art - pump", "abc"),
    ],
)
def test_operators(index_of, query, found):
    index = index_of(a="A state of the art pump", b="Art gallery of the state.", c="To be a state or not to be.")
    assert "".join(sorted(ids(index.search(query, operators=True)))) == found


def test_operators_are_off_by_default(index_of):
    assert len(index_of(a="state gallery", b="state").search("state -gallery")) == 2


@pytest.mark.parametrize("query", ["", "  ", "the of and", "zzzunknown", "?!", '""', "+", "\ud800"])
def test_a_query_that_matches_nothing_returns_nothing(index_of, query):
    index = index_of(a="The end of the road and the sea.", b="")
    assert index.search(query) == index.search(query, operators=True) == []
    assert not index.vector(query).any()


def test_small_and_odd_collections(index_of):
    assert index_of().search("cat") == index_of(a="", b="the").search("cat") == []
    assert ids(index_of(a="cat").search("cat", k=1000)) == ["a"]
    everywhere = index_of(**{f"d{n}": f"cat number{n}" for n in range(80)})
    hits = everywhere.search("cat", k=1000)
    assert len(hits) == 80
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert hits[-1].score > 0
    assert everywhere.search("cat", k=7) == hits[:7]
    assert everywhere.search("cat", k=0) == []
    with pytest.raises(CitebriefError, match="negative"):
        everywhere.search("cat", k=-1)


def test_a_hit_names_the_place_of_its_best_match(index_of):
    text = FILLER * 300 + "The señora sold the piñata. " + FILLER * 300
    places = (Place(0, "p. i", 1), Place(text.index("señora"), "p. ii", 2))
    book = Document("book", text, "Minutes", {"date": "2021-03-04"}, places)
    hit = index_of(book, note="We sold out.", other="Rain.").search("señora sold piñata")[0]
    assert (hit.doc_id, hit.page, hit.place, hit.title, hit.date) == ("book", 2, "p. ii", "Minutes", "2021-03-04")
    assert marked(hit) == ["señora", "sold", "piñata"]


def test_titles_are_searched(index_of):
    hit = index_of(Document("a", "Some text.", "Walrus"), b="Other text.").search("walrus")[0]
    assert (hit.doc_id, hit.snippet, hit.matches) == ("a", "Some text.", ())


@settings(max_examples=40)
@given(st.text(max_size=30), st.text(max_size=60), st.integers(0, 40), st.integers(0, 40))
def test_snippets_and_passages_are_spans_of_any_text(title, noise, before, after):
    text = f"{(noise + ' some words here. ') * before} zebra {(' more ' + noise) * after}"
    searcher = searcher_for([Document("a", text, title)])
    (hit,) = search(searcher, Request("zebra"))
    assert hit.snippet == text[hit.start : hit.end]
    assert marked(hit) == ["zebra"]
    (passage,) = searcher.passages("zebra", 5)
    assert "zebra" in text[passage.start : passage.end]


def test_copies_count_once_and_are_all_kept(index_of):
    index = index_of(**{"plan (copy)": "The harbour plan.", "plan": "The harbour plan.", "other": "A harbour."})
    assert (
        sorted(ids(index.search("harbour"))) == sorted(ids(index.searcher.passages("harbour", 9))) == ["other", "plan"]
    )
    assert len(index.searcher.all_passages()) == 2
    assert ids(index.search("harbour", where=Filter(doc_ids=["plan (copy)"]))) == ["plan (copy)"]
    assert index.report.documents == index.searcher.count_documents(matching="harbour") == 3


@pytest.mark.parametrize(
    ("where", "found"),
    [
        (Filter(paths=["2020"]), ["2020/a.txt"]),
        (Filter(paths=["*.MD", "a.txt"]), ["2020/a.txt", "b[1].md"]),
        (Filter(paths="b[1].md"), ["b[1].md"]),
        (Filter(since="2020-06"), ["2020/a.txt", "b[1].md"]),
        (Filter(since="2020-06-16"), ["b[1].md"]),
        (Filter(until="2020"), ["2020/a.txt"]),
        (Filter(since="2021-05-01", until="2021-05-02"), ["b[1].md"]),
        (Filter(metadata={"team": "NORTH"}), ["2020/a.txt"]),
        (Filter(language="es"), ["c"]),
        (Filter(language="fr"), []),
        (Filter(doc_ids=["c", "gone"]), ["c"]),
        (Filter(doc_ids=[]), []),
    ],
)
def test_filter(index_of, where, found):
    index = index_of(
        Document("2020/a.txt", "Lima in June.", metadata={"date": "2020-06-15", "Team": "north"}),
        Document("b[1].md", "Lima again.", metadata={"date": "2021", "Team": "south"}),
        c="La ciudad de Lima es la capital y está en la costa.",
    )
    assert sorted(ids(index.search("Lima", where=where))) == found
    assert sorted(ids(index.searcher.passages("Lima", 9, where))) == ids(index.searcher.all_passages(where)) == found


@pytest.mark.parametrize(
    "fields", [{"since": "May"}, {"until": "2020-13"}, {"language": "English"}, {"since": "2021", "until": "2020"}]
)
def test_a_bad_filter_is_refused(fields):
    with pytest.raises(CitebriefError):
        Filter(**fields)


def test_an_unknown_field_lists_the_known_ones(index_of):
    with pytest.raises(CitebriefError, match="fields are: team"):
        index_of(Document("a", "cat", metadata={"team": "x"})).search("cat", where=Filter(metadata={"taem": "x"}))


def test_stop_words_of_the_query_do_not_match_strays_in_other_languages(index_of):
    index = index_of(de="Das Lied heißt The End, und es ist sehr lang für die Platte.", en="The story of a song.")
    assert ids(index.search("the history of the song")) == ["en"]


@pytest.fixture
def jaguars(index_of):
    return index_of(
        car1="The jaguar has a fast engine and leather seats.",
        car2="This jaguar needs a new engine and seats.",
        cat1="The jaguar hunts prey in the jungle at night.",
        cat2="A jaguar stalks its prey through the jungle.",
        cat3="Leopards hunt prey in the jungle.",
    )


def test_feedback_steers_the_ranking(jaguars):
    assert set(ids(jaguars.search("jaguar", k=2, feedback=Feedback(good=["car1"])))) == {"car1", "car2"}
    hits = ids(jaguars.search("jaguar", feedback=Feedback(bad=["car1"])))
    assert (set(hits[:2]), hits[2:]) == ({"cat1", "cat2"}, ["car2"])


def test_like(jaguars):
    assert set(ids(jaguars.search("", k=2, feedback=Feedback(like="cat1")))) == {"cat2", "cat3"}
    assert set(ids(jaguars.search("", feedback=Feedback(like=Document("x", "engine seats"))))) == {"car1", "car2"}
    with pytest.raises(CitebriefError, match="no document 'dog'"):
        jaguars.search("", feedback=Feedback(like="dog"))


def test_reranking_prefers_the_answer(index_of):
    index = index_of(
        quiz="Capital of France? Capital of Spain? A quiz about each capital, with prizes.",
        answer="Paris is the capital of France, and its largest city.",
        money="France taxes capital.",
        **{f"other{n}": f"Venture capital round {n} was raised by a firm in France." for n in range(4)},
    )
    assert index.search("What is the capital of France?", rerank=True)[0].doc_id == "answer"
