"""gensim's word2vec, trained in another interpreter: gensim has no build for the Python that citebrief needs.

That interpreter runs this file, so it imports nothing of citebrief's.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np


def add_gensim_option(parser, required):
    help_text = "an interpreter that has gensim, such as that of a Python 3.13 environment"
    parser.add_argument("--gensim-python", required=required, metavar="PATH", help=help_text)


def train_word2vec(python, documents, workers):
    """For lists of stems: the stems that were learned, their unit vectors, and the seconds of training alone."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with (folder / "documents.jsonl").open("w") as file:
            file.writelines(json.dumps(stems) + "\n" for stems in documents)
        subprocess.run([python, __file__, folder, str(workers)], check=True)
        stems, seconds = json.loads((folder / "trained.json").read_text())
        return stems, np.load(folder / "vectors.npy"), seconds


def train_here(folder, workers):
    from gensim.models import Word2Vec

    with (folder / "documents.jsonl").open() as lines:
        documents = [list(map(sys.intern, json.loads(line))) for line in lines]  # a stem is one object, as it was
    start = time.perf_counter()
    model = Word2Vec(documents, vector_size=300, workers=workers, seed=0)
    seconds = time.perf_counter() - start
    np.save(folder / "vectors.npy", model.wv.get_normed_vectors())
    (folder / "trained.json").write_text(json.dumps([model.wv.index_to_key, seconds]))


if __name__ == "__main__":
    train_here(Path(sys.argv[1]), int(sys.argv[2]))
