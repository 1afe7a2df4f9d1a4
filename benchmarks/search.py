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
    (quality,) = ir_measures.calc_aggregate([ir_measures.nDCG @ 10], grades, passes[0][0]).values()
    return quality, len(queries) / min(seconds for _, seconds in passes)


def compare(folder, rerank):
    documents = [Document(row["_id"], row["text"], row["title"]) for row in rows(folder / "corpus.jsonl.gz")]
    grades = judgements(folder)
    queries = {row["_id"]: row["text"] for row in rows(folder / "queries.jsonl.gz") if row["_id"] in grades}
    peer = Peer([f"{document.title} {document.text}" for document in documents])
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        index = Index.build(directory, documents)

        def ours(**options):
            return lambda query: {hit.doc_id: hit.score for hit in index.search(query, **options)}

        results = {
            "bm25s": measure(lambda query: {documents[n].id: s for n, s in peer.search(query)}, queries, grades, 3),
            "citebrief": measure(ours(), queries, grades, 3),
        }
        if rerank:
            results["reranked"] = measure(ours(rerank=True), queries, grades, 1)
    return results


def main():
    parser = arguments(__doc__)
    parser.add_argument("--rerank", action="store_true", help="measure the neural stage too, which takes minutes")
    args = parser.parse_args()
    print(f"{machine()}; bm25s {bm25s.__version__}")
    ratios = {}
    for corpus in sorted(args.data.glob("ir/*/corpus.jsonl.gz")):
        results = compare(corpus.parent, args.rerank)
        for name, (quality, speed) in results.items():
            print(f"{corpus.parent.name:10} {name:10} nDCG@10 {quality:.3f} {speed:7.0f} queries/s", flush=True)
            ratios.setdefault(name, []).append((quality / results["bm25s"][0], speed / results["bm25s"][1]))
    for name, pairs in list(ratios.items())[1:]:
        qualities, speeds = zip(*pairs, strict=True)
        print(
            f"{name} against bm25s: nDCG@10 {mean(qualities):.3f}x (worst set {min(qualities):.3f}x), "
            f"speed {geometric_mean(speeds):.3f}x"
        )


if __name__ == "__main__":
    main()
