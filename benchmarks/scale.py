"""A million passages on one machine, and PDFs on two Dask workers against one.

Needs DATA/large/imdb.txt.xz, and for the row `workers` a folder of PDFs. Each passage is a document of its own, made
of two random runs of 50 words from the reviews, and a file holds 100 of them. So the vocabulary stays that of the
reviews. Memory is measured on Linux and macOS.
"""

import json
import random
import tempfile
from functools import cache
from pathlib import Path
from statistics import median, quantiles

from common import arguments, machine, timed
from indexing import in_fresh_process, peak_gigabytes, read_texts

from citebrief import Index
from citebrief.read import discover, read_files
from citebrief.workers import on_scheduler

PER_FILE = 100
QUESTIONS = [
    "What do viewers think of the special effects?",
    "Why was the sequel worse than the original?",
    "Which actors are praised for playing villains?",
    "How does the film differ from the novel?",
    "What makes a horror film frightening?",
]


def write_collection(folder, data, passages):
    reviews = (text.split() for text in read_texts(data, passages))
    runs = [" ".join(words[start : start + 50]) for words in reviews for start in range(0, len(words) - 49, 50)]
    chance = random.Random(0)
    for number in range(max(1, passages // PER_FILE)):
        path = folder / str(number // 100) / f"{number}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        rows = (json.dumps({"text": " ".join(chance.choices(runs, k=2))}) for _ in range(PER_FILE))
        path.write_text("\n".join(rows), encoding="utf-8")


def build(directory, folder):
    index, seconds = timed(Index.build, directory, folder)
    memory = peak_gigabytes()
    return seconds, memory, index.report.passages


class Bench:
    def __init__(self, scratch, args):
        self.scratch, self.args, self.size = scratch, args, args.passages
        self.built = cache(self._build)

    def _build(self, size):
        in_fresh_process(write_collection, self.scratch / f"texts{size}", self.args.data, size)
        return in_fresh_process(build, self.scratch / f"index{size}", self.scratch / f"texts{size}")

    def index(self, size):
        self.built(size)
        return Index.open(self.scratch / f"index{size}")

    def memory(self):
        _, gigabytes, passages = self.built(self.size)
        return f"Peak memory to index {passages:,} passages", f"{gigabytes:.2f} GB"

    def growth(self):
        large, small = (self.built(size)[0] for size in (self.size, self.size // 10))
        return "Time for ten times the text", f"{large / small:.1f}x ({large:.1f} s, {small:.1f} s)"

    def search(self):
        """Queries are runs of 2 to 8 words from the reviews."""
        index, chance = self.index(self.size), random.Random(1)
        queries = [" ".join(text.split()[10:][: chance.randint(2, 8)]) for text in read_texts(self.args.data, 320)]
        first, *times = (1000 * timed(index.search, query)[1] for query in queries if query)
        p95 = quantiles(times, n=20)[-1]
        return "Search p95", f"{p95:.0f} ms (median {median(times):.0f} ms, the first search {first:.0f} ms)"

    def ask(self):
        indexes = [self.index(size) for size in (self.size, self.size // 100)]
        for index in indexes:
            index.ask("Is the music any good?")  # loads the models
        rounds = [[timed(index.ask, question)[1] for index in indexes] for question in QUESTIONS]
        large, small = (sum(times) / len(times) for times in zip(*rounds, strict=True))
        return "`ask`, against a hundredth of the passages", f"{large / small:.2f}x ({large:.2f} s, {small:.2f} s)"

    def change(self):
        directory, times = self.index(self.size).directory, []
        files = sorted((self.scratch / f"texts{self.size}").rglob("*.jsonl"))
        for number, path in enumerate(files[:: len(files) // 3][:3]):
            with path.open("a", encoding="utf-8") as file:
                file.write("\n" + json.dumps({"text": f"A late review, which names the marker zq{number}."}))
            index, seconds = timed(Index.build, directory)
            assert path.name in index.search(f"zq{number}")[0].doc_id
            times.append(seconds)
        return "Taking in one changed file", f"{median(times):.2f} s"

    def workers(self):
        from distributed import LocalCluster

        files = discover(self.args.pdfs, ["*.pdf"]).files * self.args.rounds
        times = []
        for count in (1, 2):
            options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
            with LocalCluster(n_workers=count, **options) as cluster, on_scheduler(cluster.scheduler_address):
                times.append(min(timed(lambda: sum(1 for _ in read_files(files)))[1] for _ in range(2)))
        one, two = times
        return f"Reading {len(files)} PDFs on two workers, against one", f"{one / two:.2f}x ({two:.1f} s, {one:.1f} s)"


def main():
    rows = ["memory", "growth", "search", "ask", "change", "workers"]
    parser = arguments(__doc__)
    parser.add_argument("--rows", nargs="+", choices=rows, default=rows)
    parser.add_argument("--passages", type=int, default=1_000_000)
    parser.add_argument("--pdfs", type=Path, default=Path("/usr/share/debian-reference"), help="a folder of PDFs")
    parser.add_argument("--rounds", type=int, default=12, help="how often each PDF is read")
    args = parser.parse_args()
    print(f"{machine()}\n\n| Measure | Result |\n| --- | --- |", flush=True)
    with tempfile.TemporaryDirectory() as name:
        bench = Bench(Path(name), args)
        for row in args.rows:
            print("| {} | {} |".format(*getattr(bench, row)()), flush=True)


if __name__ == "__main__":
    main()
