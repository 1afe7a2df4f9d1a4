"""The time and memory of indexing beside bm25s and word2vec, and of cold commands.

Needs DATA/large/imdb.txt.xz (one text a line) and DATA/wordsim/*.tsv. Memory is measured on Linux and macOS.
"""

import lzma
import multiprocessing
import resource
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import mean, median

from common import arguments, machine, timed
from word2vec_peer import add_gensim_option, train_word2vec

from citebrief import Document, Index
from citebrief.machine import available_cores


def read_texts(data, most):
    with lzma.open(data / "large" / "imdb.txt.xz", "rt", encoding="utf-8", newline="\n") as lines:
        return [line.rstrip("\n") for _, line in zip(range(most), lines, strict=False)]


def in_fresh_process(job, *args):
    """So that neither imports nor memory carry over from one system to the next."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(job, *args).result()


def peak_gigabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e9 / 1024)


def run_citebrief(data, most, directory):
    documents = [Document(str(number), text) for number, text in enumerate(read_texts(data, most))]

    def build_and_use():
        Index.build(directory, documents)
        Index.open(directory).search("a dull western")

    return timed(build_and_use)[1], peak_gigabytes()


def run_peers(data, most, gensim_python):
    from search import Peer

    peer, indexing = timed(Peer, read_texts(data, most))
    memory = peak_gigabytes()
    stems, matrix, training = train_word2vec(gensim_python, peer.terms, available_cores())
    stem, vectors, judged = peer.stemmer.stemWord, dict(zip(stems, matrix, strict=True)), {}
    for file in sorted(data.glob("wordsim/*.tsv")):
        triples = [line.split("\t") for line in file.read_text().lower().splitlines()]
        judged[file.stem] = [
            (first, second, float(human), float(vectors[stem(first)] @ vectors[stem(second)]))
            for first, second, human in triples
            if stem(first) in vectors and stem(second) in vectors
        ]
    return indexing, training, memory, judged


def print_similarity(index, judged):
    """Spearman's correlation with people's judgements, on the pairs that word2vec knows."""
    from scipy.stats import spearmanr

    ours, theirs = [], []
    for name, pairs in judged.items():
        firsts, seconds, human, peer = zip(*pairs, strict=True)
        cosines = (index.searcher.vectors(firsts) * index.searcher.vectors(seconds)).sum(axis=1)
        ours.append(spearmanr(cosines, human).statistic)
        theirs.append(spearmanr(peer, human).statistic)
        print(f"word similarity, {name}: {ours[-1]:.3f}, word2vec {theirs[-1]:.3f}")
    print(f"word similarity against word2vec: {mean(ours) / mean(theirs):.2f}x")


def command_seconds(*words, typed=""):
    command = [sys.executable, "-c", "from citebrief.cli.main import main; main()", *map(str, words)]
    return timed(subprocess.run, command, input=typed.encode(), check=True, capture_output=True)[1]


def save_files(folder, texts):
    for number, text in enumerate(texts):
        path = folder / str(number // 100) / f"{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return folder


def print_cold_commands(scratch, texts):
    small = save_files(scratch / "small", texts[:20])
    first = median(command_seconds("index", small, "--index", scratch / f"small{n}") for n in range(3))
    print(f"first index of 20 files: {first:.2f} s")
    place = [save_files(scratch / "many", texts), "--index", scratch / "many-index"]
    print(f"first index of {len(texts):,} files: {command_seconds('index', *place):.2f} s")
    cold = median(command_seconds("search", "a dull western film", *place) for _ in range(5))
    print(f"cold search of {len(texts):,} unchanged files: {cold:.2f} s")


def main():
    parser = arguments(__doc__)
    parser.add_argument("--texts", type=int, default=sys.maxsize, help="use only the first so many")
    peers = parser.add_mutually_exclusive_group(required=True)
    add_gensim_option(peers, required=False)
    peers.add_argument("--no-peers", action="store_true", help="leave out bm25s and word2vec")
    args = parser.parse_args()
    print(machine())
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        seconds, memory = in_fresh_process(run_citebrief, args.data, args.texts, scratch / "index")
        print(f"citebrief: {seconds:.1f} s, {memory:.2f} GB at the peak", flush=True)
        if not args.no_peers:
            indexing, training, memory, judged = in_fresh_process(run_peers, args.data, args.texts, args.gensim_python)
            print(f"bm25s: {indexing:.1f} s, {memory:.2f} GB; citebrief is {indexing / seconds:.1f}x faster")
            print(f"with word2vec: {indexing + training:.1f} s; {(indexing + training) / seconds:.1f}x faster")
            print_similarity(Index.open(scratch / "index"), judged)
        print_cold_commands(scratch, read_texts(args.data, min(args.texts, 10_000)))


if __name__ == "__main__":
    main()
