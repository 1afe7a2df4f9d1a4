"""Search quality and speed beside bm25s, on every BEIR-style set under DATA/ir."""

import tempfile
from statistics import geometric_mean, mean

import bm25s
import ir_measures
import Stemmer
from common import arguments, machine, rows, timed

from citebrief import Document, Index


class Peer:
    """bm25s with its long stop list and the Snowball stemmer."""

    def __init__(self, texts):
        self.stemmer = Stemmer.Stemmer("english")
        self.terms = self.tokenize(texts)
        self.ranker = bm25s.BM25()
        self.ranker.index(self.terms, show_progress=False)

    def tokenize(self, texts):
        return bm25s.tokenize(texts, stopwords="en_plus", stemmer=self.stemmer, return_ids=False, show_progress=False)

    def search(self, query):
        numbers, scores = self.ranker.retrieve(self.tokenize([query]), k=10, show_progress=False)
        return zip(numbers[0].tolist(), scores[0].tolist(), strict=True)


def judgements(folder):
    grades = {}
    for line in (folder / "qrels" / "test.tsv").read_text().splitlines()[1:]:
        query, document, grade = line.split("\t")
        grades.setdefault(query, {})[document] = int(grade)
    return grades


def measure(search, queries, grades, repeats):
    """nDCG@10, and queries a second in the best of some passes."""
    passes = [timed(lambda: {name: search(text) for name, text in queries.items()}) for _ in range(repeats)]
    judged = {name: grades[name] for name in queries}
    (quality,) = ir_measures.calc_aggregate([ir_measures.nDCG @ 10], judged, passes[0][0]).values()
    return quality, len(queries) / min(seconds for _, seconds in passes)


def compare(folder, most_reranked):
    """For each of our modes, its figures and the peer's on the same queries."""
    documents = [Document(row["_id"], row["text"], row["title"]) for row in rows(folder / "corpus.jsonl.gz")]
    grades = judgements(folder)
    queries = {row["_id"]: row["text"] for row in rows(folder / "queries.jsonl.gz") if row["_id"] in grades}
    peer = Peer([f"{document.title} {document.text}" for document in documents])
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        index = Index.build(directory, documents)

        def both(chosen, repeats, rerank):
            searches = (
                lambda query: {hit.doc_id: hit.score for hit in index.search(query, rerank=rerank)},
                lambda query: {documents[number].id: score for number, score in peer.search(query)},
            )
            return [measure(search, chosen, grades, repeats) for search in searches]

        results = {"plain": both(queries, 3, rerank=False)}
        if size := min(most_reranked, len(queries)):
            pairs = list(queries.items())
            results["reranked"] = both(dict(pairs[n * len(pairs) // size] for n in range(size)), 1, rerank=True)
    return results


def main():
    parser = arguments(__doc__)
    parser.add_argument("--reranked", type=int, default=100, help="queries a set, evenly spaced, to rerank too")
    args = parser.parse_args()
    print(f"{machine()}; bm25s {bm25s.__version__}")
    ratios = {}
    for corpus in sorted(args.data.glob("ir/*/corpus.jsonl.gz")):
        for name, ((quality, speed), (peer_quality, peer_speed)) in compare(corpus.parent, args.reranked).items():
            print(
                f"{corpus.parent.name:10} {name:8} nDCG@10 {quality:.3f}, bm25s {peer_quality:.3f} "
                f"({quality / peer_quality:.3f}x); {speed:.0f} queries/s, bm25s {peer_speed:.0f}",
                flush=True,
            )
            ratios.setdefault(name, []).append((quality / peer_quality, speed / peer_speed))
    for name, pairs in ratios.items():
        qualities, speeds = zip(*pairs, strict=True)
        print(
            f"{name} against bm25s: nDCG@10 {mean(qualities):.3f}x (worst set {min(qualities):.3f}x), "
            f"speed {geometric_mean(speeds):.3f}x"
        )


if __name__ == "__main__":
    main()
