"""Learning word vectors beside gensim's word2vec, on the same stems: time, memory and word similarity."""

import lzma
import tracemalloc
from itertools import islice

import numpy as np
from common import arguments, machine, timed
from word2vec_peer import add_gensim_option, train_word2vec

from citebrief.evaluate.similarity import WordPairs
from citebrief.machine import available_cores
from citebrief.text import terms
from citebrief.vectors import Stream, learn


def main():
    parser = arguments(__doc__)
    parser.add_argument("--most", type=int, help="documents to read")
    add_gensim_option(parser, required=True)
    args = parser.parse_args()
    with lzma.open(args.data / "large/imdb.txt.xz", "rt", encoding="utf-8") as lines:
        documents = terms(list(islice(lines, args.most)))
    ids = {}
    numbers = np.array([ids.setdefault(stem, len(ids)) for stems in documents for stem in stems], np.int32)
    streams = [Stream(numbers, np.cumsum([0, *map(len, documents[:-1])]))]
    print(f"{machine()}; {len(numbers):,} stems")

    ours, seconds = timed(learn, streams, list(ids))
    tracemalloc.start()
    learn(streams, list(ids))
    print(f"citebrief's arrays peak at {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")
    tracemalloc.stop()
    stems, theirs, their_seconds = train_word2vec(args.gensim_python, documents, available_cores())

    # Both are judged on word2vec's vocabulary.
    every = np.zeros((len(ids), ours.matrix.shape[1]), np.float32)
    every[ours.terms] = ours.matrix
    tests = {path.stem: WordPairs(path).among(stems, "en") for path in sorted(args.data.glob("wordsim/*.tsv"))}
    for name, time, matrix in (
        ("citebrief", seconds, every[[ids[stem] for stem in stems]]),
        ("word2vec", their_seconds, theirs),
    ):
        print(f"{name:10} {time:6.1f} s", *(f" {file} {test.correlation(matrix):.3f}" for file, test in tests.items()))


if __name__ == "__main__":
    main()
