"""Every feature through the library, a cold command and HTTP, on a small and a large folder.

Needs DATA/large/imdb.txt.xz, whose last reviews become the files, a meeting of DATA/qfs/qmsum, and the `server` extra.
The library and the server have their models loaded. Each way has an index of its own, so that none finds the cells or
themes that another kept. Each figure is one run, in the order of the table.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

from common import arguments, machine, rows, timed
from indexing import command_seconds, read_texts, save_files

from citebrief import Index
from citebrief.api import Filter
from citebrief.brief.options import NO_WRITER
from citebrief.brief.writers import load_writer

WAYS = LIBRARY, COMMAND, HTTP = "Library", "Command", "HTTP"
# One invented review holds the answers, so that no time is that of a refusal.
REVIEW = (
    "The Harbour Light is a film with a slow plot about a lighthouse keeper. "
    "The Harbour Light was directed by Ines Marlowe. "
    "The premiere of The Harbour Light was delayed by a year, as the studio later admitted to the press, because a "
    "fire in the cutting room destroyed the last two reels and the storm had to be shot again."
)
QUESTION, FOLLOW_UP = "Why was the premiere of The Harbour Light delayed?", "Who directed it?"
WARM_UP, QUERY = "What is The Harbour Light about?", "slow plot"
COLUMNS = ["Who directed the film?", "How is the acting?", "Is it worth watching?"]
PROFILES = {"horror": "horror gore monster", "comedy": "comedy funny laugh"}
REVIEWS, TEN_FILES = "files/*/*.txt", "files/0/?.txt"
OLD, NEW, MEETING, INVENTED = "files/old.md", "files/new.md", "files/meeting.txt", "files/harbour.txt"
MOST_IN_A_VERSION = 500  # reviews
SUMMARY_WORDS = 60


class Feature(NamedTuple):
    call: Callable[[Index], object]
    command: Sequence[object]
    request: Sequence[object] | None = None  # a path, and any body to post
    uses_writer: bool = False
    typed: str = ""  # into the command


def get(path, **query):
    return [f"{path}?{urlencode(query)}"]


def finding():
    return {
        "Status": Feature(lambda index: index.report, ["status"], ["status"]),
        "Search": Feature(lambda index: index.search(QUERY), ["search", QUERY], get("search", q=QUERY)),
        "Search, reranked": Feature(lambda index: index.search(QUERY, rerank=True), ["search", QUERY, "--rerank"]),
        "Every match in a file": Feature(
            lambda index: index.matches("film", OLD),
            ["search", "film", "--all", "--path", OLD],
            get("matches", q="film", doc_id=OLD, limit=10_000),
        ),
        "Related words": Feature(lambda index: index.related("plot"), ["related", "plot"], get("related", word="plot")),
        "Compare": Feature(
            lambda index: index.compare(OLD, NEW), ["compare", OLD, NEW], get("compare", old=OLD, new=NEW)
        ),
    }


def answering(model):
    quoted, asked = {"question": QUESTION, "extractive": True}, {"question": QUESTION}
    following = {"question": FOLLOW_UP, "earlier": [QUESTION]}
    no_writer, writer = ["--model", NO_WRITER], ["--model", model] if model else []
    return {
        "Ask, quotes only": Feature(
            lambda index: index.ask(**quoted), ["ask", QUESTION, "--extractive"], ["ask", quoted]
        ),
        "Ask, no writer": Feature(
            lambda index: index.ask(QUESTION, model=NO_WRITER), ["ask", QUESTION, *no_writer], ["ask", asked]
        ),
        "Ask": Feature(
            lambda index: index.ask(QUESTION, model=model), ["ask", QUESTION, *writer], ["ask", asked], True
        ),
        "A follow-up, no writer": Feature(
            lambda index: index.ask(**following, model=NO_WRITER),
            ["chat", *no_writer],
            ["ask", following],
            typed=f"{QUESTION}\n{FOLLOW_UP}\n",
        ),
        f"Summarize in {SUMMARY_WORDS} words": Feature(
            lambda index: index.summarize(SUMMARY_WORDS, model=model, where=Filter(REVIEWS)),
            ["summarize", "--words", SUMMARY_WORDS, "--path", REVIEWS, *writer],
            ["summarize", {"words": SUMMARY_WORDS, "path": [REVIEWS]}],
            True,
        ),
        "Minutes of a meeting": Feature(
            lambda index: index.summarize(model=model, where=Filter(MEETING)),
            ["summarize", "--path", MEETING, *writer],
            ["summarize", {"path": [MEETING]}],
            True,
        ),
        "Table, 10 files by 3": Feature(
            lambda index: index.table(COLUMNS, Filter(TEN_FILES), model=NO_WRITER),
            ["table", *COLUMNS, "--path", TEN_FILES, *no_writer],
            ["table", {"questions": COLUMNS, "path": [TEN_FILES]}],
        ),
    }


def organizing(scratch):
    def route(index):
        return index.router(profiles=PROFILES).route(list(index.documents()))

    def tag(index):
        return list(index.tagger.tags([document.id for document in index.documents()], 5, None))

    (scratch / "profiles.txt").write_text("\n".join(f"{label}: {query}" for label, query in PROFILES.items()))
    return {
        "Route every file": Feature(route, ["route", "--profiles", scratch / "profiles.txt"]),
        "Tag every file": Feature(tag, ["tags"]),
        "Themes": Feature(Index.cluster, ["cluster"], ["themes"]),
        "Map": Feature(Index.map, ["map", "--output", scratch / "map.html"], ["map"]),
    }


def write_folder(folder, reviews, meeting):
    """The reviews, a meeting, and two versions of a long file in which every tenth paragraph is edited."""
    save_files(folder, reviews)
    old = reviews[:MOST_IN_A_VERSION]
    new = [text if number % 10 else text.replace(" is ", " is not ", 1) for number, text in enumerate(old)]
    files = {OLD: "\n\n".join(old), NEW: "\n\n".join(new), MEETING: meeting, INVENTED: REVIEW}
    for name, text in files.items():
        (folder.parent / name).write_text(text, encoding="utf-8")


@contextmanager
def server(place, model):
    words = ["serve", *place, "--port", "0", "--no-browser", *(["--model", model] if model else [])]
    command = [sys.executable, "-m", "citebrief", *words]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            origin, _, token = process.stdout.readline().decode().strip().partition("/?token=")
            headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
            opener = build_opener(ProxyHandler({}))

            def fetch(path, body=None):
                data = None if body is None else json.dumps(body).encode()
                with opener.open(Request(f"{origin}/api/{path}", data, headers)) as reply:
                    return reply.read()

            yield fetch
        finally:
            process.terminate()


def measure(scratch, reviews, meeting, model):
    """Yields each feature with a way to it and the seconds."""
    write_folder(folder := scratch / "files", reviews, meeting)
    place = {way: [folder, "--index", scratch / way] for way in (COMMAND, HTTP)}
    for name in ("First index", "One changed file", "Nothing changed"):
        if name == "One changed file":
            (folder / "0/0.txt").write_text(reviews[0] + " Seen again.", encoding="utf-8")
        yield name, LIBRARY, timed(Index.build, scratch / LIBRARY, folder)[1]
        yield name, COMMAND, command_seconds("index", *place[COMMAND])
    shutil.copytree(scratch / COMMAND, scratch / HTTP)
    features = finding() | answering(model) | organizing(scratch)
    Index.open(scratch / LIBRARY).ask(WARM_UP, model=model)
    load_writer(model)
    index = Index.open(scratch / LIBRARY)
    for name, feature in features.items():
        yield name, LIBRARY, timed(feature.call, index)[1]
        yield name, COMMAND, command_seconds(*feature.command, *place[COMMAND], typed=feature.typed)
    for uses_writer in (False, True):  # a server has one writer
        with server(place[HTTP], model if uses_writer else NO_WRITER) as fetch:
            fetch("ask", {"question": WARM_UP})
            fetch("summarize", {"words": 30, "path": [INVENTED]})  # an answer may not have needed the writer
            for name, feature in features.items():
                if feature.request and feature.uses_writer == uses_writer:
                    yield name, HTTP, timed(fetch, *feature.request)[1]


def print_table(times, counts):
    def cell(seconds):
        return "" if seconds is None else "<0.01" if seconds < 0.01 else f"{seconds:.2f}"

    columns = [(way, count) for count in counts for way in WAYS]
    lines = [["Feature", *(f"{way}, {count:,}" for way, count in columns)], ["---"] * (1 + len(columns))]
    lines += [[name, *(cell(own.get(column)) for column in columns)] for name, own in times.items()]
    print(f"{machine()}. Seconds.\n", *(f"| {' | '.join(line)} |" for line in lines), sep="\n")
    print("\nThe command's follow-up is a whole `chat` of two questions.")


def main():
    parser = arguments(__doc__)
    parser.add_argument("--files", type=int, nargs=2, default=(20, 10_000), metavar=("SMALL", "LARGE"))
    parser.add_argument("--model", help="a writer in place of the default")
    args = parser.parse_args()
    reviews = read_texts(args.data, sys.maxsize)[-max(args.files) :]
    meeting = rows(args.data / "qfs/qmsum/dev.docs.jsonl.gz")[0]["text"]
    times = {}
    for count in args.files:
        with tempfile.TemporaryDirectory() as scratch:
            for name, way, seconds in measure(Path(scratch), reviews[-count:], meeting, args.model):
                print(f"{count:,} reviews, {name}, {way}: {seconds:.2f} s", file=sys.stderr)
                times.setdefault(name, {})[way, count] = seconds
    print_table(times, args.files)


if __name__ == "__main__":
    main()
