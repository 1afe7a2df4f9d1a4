"""A real `citebrief serve` on loopback, over abstracts from DATA/ir written out as files."""

import contextlib
import http.client
import itertools
import json
import random
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import urlencode

import psutil
from common import arguments, machine, rows, timed

from citebrief import Index

CLIENTS = 16
DEPOTS = ["Zorvath", "Quillmere", "Brandlewick", "Ostrevane"]


class Site:
    def __init__(self, base, texts, questions, model):
        self.folder, self.directory = base / "files", base / "index"
        self.texts, self.questions, self.unasked = texts, questions, itertools.cycle(questions)
        self.folder.mkdir()
        for name, text in texts.items():
            (self.folder / name).write_text(text, encoding="utf-8")
        self.index = Index.build(self.directory, self.folder)
        command = [sys.executable, "-c", "from citebrief.cli.main import main; main()", "serve", self.folder]
        options = ["--index", self.directory, "--port", "0", "--no-browser", *(["--model", model] if model else [])]
        self.process = subprocess.Popen([*command, *options], stdout=subprocess.PIPE, text=True)
        self.port, self.token = re.search(r":(\d+)/\?token=(\S+)", self.process.stdout.readline()).groups()
        self.local = threading.local()

    def close(self):
        self.process.terminate()
        self.process.communicate()

    def send(self, path, body=None):
        """Each thread keeps its connection, unless the server may have closed it as idle."""
        if time.monotonic() > getattr(self.local, "fresh_until", 0):
            self.local.connection = http.client.HTTPConnection("127.0.0.1", int(self.port), timeout=600)
        self.local.fresh_until = time.monotonic() + 3
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        self.local.connection.request("POST" if body else "GET", f"/api/{path}", body and json.dumps(body), headers)
        return self.local.connection.getresponse()

    def call(self, path, body=None):
        response = self.send(path, body)
        content = response.read()
        if response.status != 200:
            raise StatusError(response.status)
        return json.loads(content)

    def search(self, query):
        return self.call(f"search?{urlencode({'q': query})}")["hits"]

    def ask(self, question=None, **options):
        return self.call("ask", {"question": question or next(self.unasked), **options})

    def write(self, name, text):
        (self.folder / ".partial").write_text(text, encoding="utf-8")
        (self.folder / ".partial").replace(self.folder / name)

    def settle(self):
        """Wait until the last change is noticed and indexed."""
        quiet_since = time.monotonic()
        while time.monotonic() < quiet_since + 5:
            time.sleep(0.1)
            if self.call("status")["indexing"]:
                quiet_since = time.monotonic()


class StatusError(Exception):
    pass


@contextlib.contextmanager
def meanwhile(step):
    stop = threading.Event()

    def repeat():
        while not stop.is_set():
            step()

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(repeat)
        try:
            yield
        finally:
            stop.set()
        running.result()


def for_seconds(seconds, items):
    deadline = time.monotonic() + seconds
    return itertools.takewhile(lambda _: time.monotonic() < deadline, items)


def overhead(site, scale):
    queries = site.questions[: int(300 * scale)]
    for query in queries:
        site.search(query), site.index.search(query, operators=True)
    pairs = [(timed(site.search, q)[1], timed(site.index.search, q, operators=True)[1]) for q in queries]
    costs = [1000 * (served - direct) for served, direct in pairs]
    print(f"HTTP's cost over the library call: median {median(costs):.2f} ms, p95 {p95(costs):.2f} ms")


def first_sentence(site, scale):
    shares, wholes = [], []
    for _ in for_seconds(40, range(max(3, int(20 * scale)))):
        start, body = time.perf_counter(), {"question": next(site.unasked), "stream": True}
        times = [(json.loads(line)["event"], time.perf_counter() - start) for line in site.send("ask", body)]
        if sentences := [seconds for event, seconds in times if event == "sentence"]:
            shares.append(sentences[0] / times[-1][1])
            wholes.append(times[-1][1])
    print(f"First sentence: at a median {median(shares):.0%} of {median(wholes):.2f} s, over {len(shares)} briefs")


def memory(site, scale):
    for _ in for_seconds(60, range(int(50 * scale))):  # the first questions fill caches
        site.ask(words=60)
    process = psutil.Process(site.process.pid)
    before = process.memory_info().rss
    answered = [site.ask(words=60)["answered"] for _ in for_seconds(150, range(int(200 * scale)))]
    after = process.memory_info().rss
    print(
        f"Memory: {after / before - 1:+.1%} ({before / 1e6:,.0f} to {after / 1e6:,.0f} MB) "
        f"over {len(answered)} questions of 60 words, {sum(answered)} of them answered"
    )


def search(site, scale):
    def report(state, is_busy):
        times = []
        for query in for_seconds(15, itertools.cycle(site.questions)):
            if is_busy(site.call("status")):
                times.append(1000 * timed(site.search, query)[1])
            time.sleep(0.02)
            if len(times) >= 300 * scale:
                break
        print(f"Search while {state}: median {median(times):.1f} ms, p95 {p95(times):.1f} ms, {len(times)} searches")

    with meanwhile(site.ask):
        report("a brief is written", lambda status: status["briefs"])

    def touch():
        for name in random.sample(list(site.texts), len(site.texts) // 5):
            (site.folder / name).touch()
        time.sleep(1)

    with meanwhile(touch):
        report("the folder is indexed", lambda status: status["indexing"])
    site.settle()


def table(site, scale):
    """Each question is put twice: to an idle server, and while a table is filled."""
    questions = list(itertools.islice(site.unasked, max(3, int(20 * scale))))
    alone = [timed(site.ask, question)[1] for question in questions]
    with ThreadPoolExecutor(1) as other:  # with a connection of its own
        body = {"questions": site.questions[-2:], "stream": True}
        response, stop = other.submit(site.send, "table", body).result(), threading.Event()
        filling = other.submit(lambda: any(stop.is_set() for _ in response))
        beside = [timed(site.ask, question)[1] for question in questions]
        stop.set()
        assert filling.result(), "the table was done before the questions: give it more --documents"
        other.submit(lambda: site.local.connection.close()).result()
    print(f"A question: median {median(alone):.2f} s alone, {median(beside):.2f} s while a table is filled")


def stress(site, scale):
    """Each depot's count only rises, so an answer must lie between the last one seen and the last one written."""
    written, passing = dict.fromkeys(DEPOTS, 1000), itertools.count()

    def change():
        for depot in DEPOTS:
            written[depot] += 1
            site.write(f"{depot}.txt", f"The {depot} depot holds {written[depot]} crates of lanterns.")
        number = next(passing)
        site.write(f"passing-{number}.txt", f"Passing note number {number}.")
        (site.folder / f"passing-{number - 3}.txt").unlink(missing_ok=True)
        time.sleep(1)

    def stock(depot, text):
        return int(match[1]) if (match := re.search(rf"{depot} depot holds (\d+) crates", text)) else -1

    def is_true(doc_id, start, end, quote):
        name = doc_id.removeprefix("files/")
        return name not in site.texts or site.index.document(doc_id).text[start:end] == quote

    def is_right(kind, rng, seen):
        depot = rng.choice(DEPOTS)
        if kind == "search":
            return all(
                is_true(h["doc_id"], h["start"], h["end"], h["snippet"])
                for h in site.search(rng.choice(site.questions))
            )
        if kind == "ask":
            cited = [c for s in site.ask(rng.choice(site.questions))["sentences"] for c in s["citations"]]
            return all(is_true(c["doc_id"], c["start"], c["end"], c["quote"]) for c in cited)
        if kind == "search stock":
            text = " ".join(hit["snippet"] for hit in site.search(depot))
        else:
            sentences = site.ask(f"How many crates does the {depot} depot hold?")["sentences"]
            text = " ".join(c["quote"] for s in sentences for c in s["citations"])  # a writer may reword the rest
        last, seen[depot] = seen.get(depot, 1000), stock(depot, text)
        return last <= seen[depot] <= written[depot]

    def client(number):
        rng, seen, outcomes = random.Random(number), {}, Counter()
        for _ in for_seconds(120 * scale, itertools.count()):
            (kind,) = rng.choices(["search", "search stock", "ask", "ask stock"], [10, 10, 1, 1])
            try:
                outcomes[f"{kind.split()[0]} right" if is_right(kind, rng, seen) else "wrong"] += 1
            except StatusError as error:
                outcomes[f"status {error}"] += 1
            time.sleep(0.1)
        return outcomes

    def catches_up():
        for _ in for_seconds(60, itertools.count()):
            if all(stock(depot, str(site.search(depot))) == written[depot] for depot in DEPOTS):
                return True
            time.sleep(0.2)
        return False

    change()
    assert catches_up()
    first = site.call("status")["edition"]
    with meanwhile(change), ThreadPoolExecutor(CLIENTS) as clients:
        counts = sum(clients.map(client, range(CLIENTS)), Counter())
    counts["wrong"] += not catches_up()
    faults = counts["wrong"] + sum(count for name, count in counts.items() if name.startswith("status 5"))
    updates = site.call("status")["edition"] - first
    print(f"{CLIENTS} clients, {updates} updates: {faults} wrong or 5xx; {dict(sorted(counts.items()))}")


def p95(values):
    return quantiles(values, n=20, method="inclusive")[-1]


ROWS = {
    "overhead": overhead,
    "first": first_sentence,
    "search": search,
    "table": table,
    "memory": memory,
    "stress": stress,
}


def main():
    parser = arguments(__doc__)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--model", help="as for `citebrief serve`")
    parser.add_argument("--documents", type=int, default=10_000)
    parser.add_argument("--scale", type=float, default=1.0, help="the share of each row's requests or time to run")
    args = parser.parse_args()
    # The sets with the longest documents come first.
    sets = [(rows(path), path.parent) for path in args.data.glob("ir/*/corpus.jsonl.gz")]
    sets.sort(key=lambda pair: -median(len(row["text"]) for row in pair[0]))
    texts, questions = {}, []
    for corpus, folder in sets:
        if chosen := corpus[: args.documents - len(texts)]:
            texts |= {f"{folder.name}-{row['_id']}.txt": f"{row['title']}\n\n{row['text']}" for row in chosen}
            questions += [row["text"] for row in rows(folder / "queries.jsonl.gz") if len(row["text"]) < 300][:300]
    random.Random(0).shuffle(questions)
    print(f"{machine()}; {len(texts):,} documents", flush=True)
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as base,
        contextlib.closing(Site(Path(base), texts, questions, args.model)) as site,
    ):
        if args.rows != ["overhead"]:
            next(brief for brief in map(site.ask, questions[::-1]) if brief["answered"])  # loads the models
        site.settle()
        for name in args.rows:
            ROWS[name](site, args.scale)
            sys.stdout.flush()


if __name__ == "__main__":
    main()
