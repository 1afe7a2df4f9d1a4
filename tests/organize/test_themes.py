import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import silhouette_score
from ticket_samples import SUBJECTS, examples_from, subject_of, tickets

from citebrief import CitebriefError, Document, Index
from citebrief.organize import cluster, embedding, map_html
from citebrief.organize.partition import _silhouette
from citebrief.search import Filter, searcher_for


def subjects(themes):
    return sorted(sorted({subject_of(doc_id) for doc_id in theme.doc_ids}) for theme in themes)


@pytest.mark.parametrize("each", [3, 8, 60])
def test_it_finds_and_names_the_subjects(index_of, each):
    themes = index_of(*tickets(each)).cluster()
    assert subjects(themes) == [["billing"], ["login"], ["shipping"]]
    assert [theme.number for theme in themes] == [1, 2, 3]
    for theme in themes:
        assert set(theme.label.split(", ")) <= set(SUBJECTS[subject_of(theme.typical[0])]["en"])
        assert theme.share == pytest.approx(1 / 3)


def test_documents_beyond_the_landmarks_are_placed_too(index_of, monkeypatch):
    monkeypatch.setattr(embedding, "LANDMARKS", 60)
    index = index_of(*tickets(60))
    assert subjects(index.cluster(3)) == [["billing"], ["login"], ["shipping"]]
    assert "shipping-en-0-59" in index.map()


def test_the_order_of_documents_does_not_matter(index_of):
    assert index_of(*tickets(40)).cluster(7) == index_of(*reversed(tickets(40))).cluster(7)


@pytest.mark.parametrize("k", [1, 2, 12])
def test_a_chosen_number_is_kept(index_of, k):
    sizes = [len(theme.doc_ids) for theme in index_of(*tickets(20)).cluster(k)]
    assert (len(sizes), sum(sizes), sizes) == (k, 60, sorted(sizes, reverse=True))


@pytest.mark.parametrize("text", ["The printer is jammed.", "Ticket {}: the printer is jammed."])
def test_a_thousand_like_documents_are_one_theme(index_of, text):
    index = index_of(*(Document(str(n), text.format(1000 + n)) for n in range(1000)))
    for k in (None, 4):
        (theme,) = index.cluster(k)
        assert len(theme.doc_ids) == 1000
        assert "printer" in theme.label


def test_three_documents(index_of):
    index = index_of(a="Cats purr and cats nap.", b="Old cats nap and purr a lot.", c="Interest rates rose at banks.")
    assert [set(theme.doc_ids) for theme in index.cluster()] == [{"a", "b"}, {"c"}]
    assert len(index.cluster(10)) == 3


def test_documents_with_nothing_in_common_do_not_swell_a_theme(index_of):
    *themes, last = index_of(*tickets(20), empty="", odd="Zebras gallop.").cluster(3)
    assert [len(theme.doc_ids) for theme in themes] == [20, 20, 20]
    assert (last.number, last.label, set(last.doc_ids)) == (4, "(no words in common)", {"empty", "odd"})


def test_the_filter_and_bad_numbers(index_of):
    index = index_of(*tickets(20))
    chosen = [document.id for document in tickets(20) if subject_of(document.id) != "login"]
    assert subjects(index.cluster(where=Filter(doc_ids=chosen))) == [["billing"], ["shipping"]]
    assert index.cluster(where=Filter(language="fr")) == index_of().cluster() == []
    with pytest.raises(CitebriefError, match="from 1 to"):
        index.cluster(0)


def test_the_silhouette_is_scikit_learns():
    random = np.random.default_rng(0)
    points, groups = random.normal(size=(50, 4)), random.integers(4, size=50)
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    assert _silhouette(points, groups) == pytest.approx(silhouette_score(points, groups, metric="cosine"))


@settings(max_examples=30)
@given(
    st.lists(
        st.lists(st.sampled_from(["cat", "dog", "tax", "the", "7", "数据库", "é", "!", "x"]), max_size=5), max_size=40
    ),
    st.none() | st.integers(1, 6),
)
def test_every_document_is_in_exactly_one_theme(texts, k):
    searcher = searcher_for([Document(str(n), " ".join(words)) for n, words in enumerate(texts)])
    themes = cluster(searcher, k)
    assert sorted(int(doc_id) for theme in themes for doc_id in theme.doc_ids) == list(range(len(texts)))
    assert [theme.number for theme in themes] == list(range(1, len(themes) + 1))
    assert all(theme.label and theme.typical for theme in themes)
    assert "NaN" not in map_html(searcher, themes)


def test_themes_and_routes_span_tied_languages(tmp_path):
    ties = [{"en": words["en"][n], "es": words["es"][n]} for words in SUBJECTS.values() for n in range(5)]
    index = Index.build(tmp_path / "index", tickets(60) + tickets(60, "es"), ties)
    assert subjects(index.cluster()) == [["billing"], ["login"], ["shipping"]]
    spanish = tickets(10, "es", seed=1)
    routed = index.router(examples_from(tickets(60), 5)).route(spanish)
    assert [[route.label for route in routes if route.accepted] for routes in routed] == [
        [subject_of(document.id)] for document in spanish
    ]
    (routes,) = index.router(profiles={"money": "invoice refund", "post": "parcel courier"}).route(spanish[:1])
    assert (routes[0].label, routes[0].accepted) == ("money", True)
