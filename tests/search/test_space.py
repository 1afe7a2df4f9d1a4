import numpy as np
import pytest
from word2vec_files import load_word2vec

from citebrief import Document, Index
from citebrief.vectors.word2vec import read_word2vec


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    random = np.random.default_rng(0)
    topics = ["puppies kittens ponies bunnies", "engines brakes batteries tyres", "violins cellos flutes oboes"]
    texts = [" the ".join(random.choice(topics[n % 3].split(), 12)) for n in range(150)]
    return Index.build(tmp_path_factory.mktemp("index"), [Document(str(n), text) for n, text in enumerate(texts)])


def test_related_lists_whole_words(index):
    assert {entry.word for entry in index.related("puppy", k=3)} == {"kittens", "ponies", "bunnies"}
    assert index.related("unheard") == index.related("the") == index.related("puppy", language="de") == []


def test_a_text_is_the_idf_weighted_sum_of_its_words(index):
    weights = np.array([concept.weight for concept in index.searcher.equivalents("puppy brake", "en")]) * [2, 1]
    expected = weights @ [index.vector("puppy"), index.vector("brakes")]
    np.testing.assert_allclose(
        index.vector("Puppies, the puppy, brake"), expected / np.linalg.norm(expected), atol=1e-5
    )


def test_an_unknown_word_weighs_nothing(index):
    known, unknown = index.searcher.equivalents("oboes unheard", "en")
    assert (known.stems, known.weight > 0, unknown.stems, unknown.weight) == ({"obo": 1}, True, {}, 0)


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.bin.gz", "v.txt.gz", "v.bin.bz2", "v.vec.xz"])
def test_the_export_is_in_the_format_that_its_name_says(index, tmp_path, name):
    index.export_vectors(tmp_path / name)
    loaded = load_word2vec(tmp_path / name, binary=".bin" in name)
    assert len(loaded) == 12
    np.testing.assert_allclose(loaded["batteries"], index.vector("battery"), atol=1e-5)
    np.testing.assert_allclose(read_word2vec(tmp_path / name, {"batteries"})[1][0], loaded["batteries"])
