import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from word2vec_files import load_word2vec

from citebrief import CitebriefError
from citebrief.vectors import Stream, corpus, laws, learn, passages, windows, write_word2vec
from citebrief.vectors.geometry import starting_vectors

VOCABULARY = [f"w{n}" for n in range(200)]


def stream_of(documents):
    lengths = [len(document) for document in documents]
    return Stream(np.array([t for d in documents for t in d], np.int32), np.cumsum([0, *lengths])[:-1])


def subject_documents(count=300, seed=0):
    """Each document draws on one subject: a run of twenty words."""
    random = np.random.default_rng(seed)
    return [
        20 * (n % 10) + random.integers(0, 20, random.integers(0, 250 if n % 50 == 0 else 30)) for n in range(count)
    ]


def subject_of_nearest(terms, matrix):
    products = matrix @ matrix.T
    np.fill_diagonal(products, -1)
    return terms[products.argmax(axis=1)] // 20


def test_words_of_one_subject_point_alike():
    vectors = learn([stream_of(subject_documents())], VOCABULARY)
    assert vectors.terms.tolist() == list(range(200))
    assert vectors.matrix.dtype == np.float32
    assert (subject_of_nearest(vectors.terms, vectors.matrix) == vectors.terms // 20).all()
    products, same = vectors.matrix @ vectors.matrix.T, np.equal.outer(vectors.terms // 20, vectors.terms // 20)
    assert products[same].mean() > abs(products[~same].mean()) + 0.1


@pytest.mark.parametrize("tight", [False, True])
def test_order_sharding_and_numbering_change_nothing(tight, monkeypatch):
    if tight:  # as in a large corpus
        monkeypatch.setattr(passages, "MOST_STEMS", 1500)
        monkeypatch.setattr(corpus, "MOST_WORDS", 150)
        for name, value in {"CORE": 50, "CONTEXTS": 100, "BAND": 500, "CHUNK": 700}.items():
            monkeypatch.setattr(windows, name, value)
    documents = subject_documents()
    expected = learn([stream_of(documents)], VOCABULARY)
    random = np.random.default_rng(1)
    new_id = random.permutation(210)
    vocabulary = np.array([*VOCABULARY, *"abcdefghij"])[np.argsort(new_id)].tolist()
    shuffled = [new_id[documents[n]] for n in random.permutation(len(documents))]
    found = learn([stream_of(shuffled[:7]), stream_of([]), stream_of(shuffled[7:])], vocabulary)
    assert len(found.terms) == len(expected.terms) <= corpus.MOST_WORDS
    np.testing.assert_array_equal(found.matrix[np.searchsorted(found.terms, new_id[expected.terms])], expected.matrix)


@pytest.mark.parametrize(
    "documents",
    [[], [[]], [[3]], [[3, 3, 3]], [[1], [2]], [[], [1, 2], []], [[1, 2]] * 9, [[0, 1, 2], [2, 3, 4], [5, 0, 6]]],
)
def test_tiny_corpora_give_distinct_unit_vectors(documents):
    vectors = learn([stream_of(documents)], VOCABULARY)
    assert vectors.terms.tolist() == sorted({term for document in documents for term in document})
    np.testing.assert_allclose(np.linalg.norm(vectors.matrix, axis=1), 1, atol=1e-5)
    assert (np.triu(vectors.matrix @ vectors.matrix.T, 1) < 0.999).all()


def test_desired_dot_products_match_a_plain_count(monkeypatch):
    monkeypatch.setattr(windows, "BAND", 100)
    monkeypatch.setattr(windows, "CHUNK", 333)
    documents = [document.tolist() for document in subject_documents(60)]
    counts = Counter(term for document in documents for term in document)
    seen = Counter((a, b) for d in documents for i, a in enumerate(d) for b in d[max(i - 3, 0) : i + 4] if a != b)
    expected = np.zeros((200, 200))
    for (a, b), times in seen.items():
        expected[a, b] = max(times - 6 * counts[a] * counts[b] / counts.total(), 0) / (times + 10)
    gathered = corpus.gather([stream_of(documents)], VOCABULARY)
    found = laws.desired_dot_products(gathered).toarray()
    np.testing.assert_allclose(found, expected[np.ix_(gathered.terms, gathered.terms)], atol=1e-6)


def test_both_laws_lower_the_cost_which_matches_its_definition():
    gathered = corpus.gather([stream_of(subject_documents())], VOCABULARY)
    desired, start = laws.desired_dot_products(gathered), starting_vectors(gathered.stems, 128)
    wanted, costs = desired.toarray(), []
    for vectors in (start, laws.one_step(start, desired, 0.3), laws.iterative(start, desired, 0.5, 20)):
        gaps = (wanted - vectors @ vectors.T) ** 2
        costs.append(laws.cost(vectors, desired))
        assert costs[-1] == pytest.approx((gaps[wanted > 0].mean(), gaps[~np.eye(200, dtype=bool)].mean()), rel=1e-3)
    assert costs[0][0] > costs[1][0] > costs[2][0]


def test_starting_vectors_are_quasi_orthogonal_and_depend_on_the_stem_alone():
    vectors = starting_vectors(VOCABULARY, 300)
    assert np.abs(vectors @ vectors.T - np.eye(200)).max() < 0.3
    np.testing.assert_array_equal(starting_vectors(["w7"], 300)[0], vectors[7])


@pytest.mark.parametrize("name", ["vectors.txt", "vectors.bin"])
def test_the_export_is_in_word2vecs_format(name, tmp_path):
    matrix = starting_vectors(["a", "b", "c"], 20)
    write_word2vec(tmp_path / name, ["café", "new york", "東京"], matrix)
    loaded = load_word2vec(tmp_path / name, binary=name.endswith(".bin"))
    assert list(loaded) == ["café", "new_york", "東京"]
    np.testing.assert_allclose(list(loaded.values()), matrix, atol=1e-6)


def test_an_export_that_cannot_be_written_says_so(tmp_path):
    with pytest.raises(CitebriefError, match="Cannot write"):
        write_word2vec(tmp_path / "missing" / "vectors.txt", ["a"], starting_vectors(["a"], 8))


def test_importing_the_package_does_not_load_scipy():
    subprocess.run(
        [sys.executable, "-c", "import sys, citebrief.vectors; assert 'scipy' not in sys.modules"], check=True
    )
