"""Every feature through the library, a cold command and HTTP, on a small and a large folder.

Needs DATA/large/imdb.txt.xz, whose last reviews become the files, and the `server` extra. The library and the server
have their models loaded. Each figure is one run, in the order of the table.
"""

import json
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from common import arguments, machine, timed
from indexing import command_seconds, read_texts, save_files

from citebrief import Document, Index, ask

QUESTION, QUERY = "Is the movie worth watching?", "slow plot"
WARM_UP = "Is the story any good?"
PROFILES = {"horror": "horror gore monster", "comedy": "comedy funny laugh"}


def route(index):
    return index.router(profiles=PROFILES).route(list(index.documents()))


def tag(index):
    return list(index.tagger.tags([document.id for document in index.documents()], 5, None))


def features(scratch):
    """For each: a call on an index, a command's words, and a path with the body to post."""
    (scratch / "profiles.txt").write_text("\n".join(f"{label}: {query}" for label, query in PROFILES.items()))
    quoted = {"question": QUESTION, "extractive": True}
    return {
        "Status": (lambda index: index.report, ["status"], ["status"]),
        "Search": (lambda index: index.search(QUERY), ["search", QUERY], ["search?q=slow+plot"]),
        "Search, reranked": (lambda index: index.search(QUERY, rerank=True), ["search", QUERY, "--rerank"], None),
        "Related words": (lambda index: index.related("plot"), ["related", "plot"], ["related?word=plot"]),
        "Ask, quotes only": (lambda index: index.ask(**quoted), ["ask", QUESTION, "--extractive"], ["ask", quoted]),
        "Ask": (lambda index: index.ask(QUESTION), ["ask", QUESTION], ["ask", {"question": QUESTION}]),
        "Summarize": (Index.summarize, ["summarize"], ["summarize", {}]),
        "Route every file": (route, ["route", "--profiles", scratch / "profiles.txt"], None),
        "Tag every file": (tag, ["tags"], None),
        "Themes": (Index.cluster, ["cluster"], ["themes"]),
        "Map": (Index.map, ["map", "--output", scratch / "map.html"], ["map"]),
    }


@contextmanager
def server(place):
    words = ["-c", "from citebrief.cli.main import main; main()", "serve", *place, "--port", "0", "--no-browser"]
    with subprocess.Popen([sys.executable, *words], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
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


def measure(scratch, texts):
    """For each feature, the seconds through the library, the command and HTTP."""
    folder = save_files(scratch / "files", texts)
    directory, place = scratch / "library", [folder, "--index", scratch / "command"]
    times = {"First index": [timed(Index.build, directory, folder)[1], command_seconds("index", *place), None]}
    (folder / "0/0.txt").write_text(texts[0] + " Seen again.", encoding="utf-8")
    for name in ("One changed file", "Nothing changed"):
        times[name] = [timed(Index.build, directory, folder)[1], command_seconds("index", *place), None]
    index, chosen = Index.open(directory), features(scratch)
    for name, (call, words, _) in chosen.items():
        times[name] = [timed(call, index)[1], command_seconds(*words, *place), None]
    with server(place) as fetch:
        fetch("ask", {"question": WARM_UP})
        for name, (*_, request) in chosen.items():
            times[name][2] = request and timed(fetch, *request)[1]
    return times


def main():
    parser = arguments(__doc__)
    parser.add_argument("--files", type=int, nargs=2, default=(20, 10_000), metavar=("SMALL", "LARGE"))
    args = parser.parse_args()
    texts = read_texts(args.data, sys.maxsize)[-max(args.files) :]
    ask(WARM_UP, [Document(str(number), text) for number, text in enumerate(texts[:20])])
    with tempfile.TemporaryDirectory() as name:
        small, large = (measure(Path(name) / str(n), texts[-count:]) for n, count in enumerate(args.files))
    columns = [f"{way}, {count:,} files" for count in args.files for way in ("Library", "Command", "HTTP")]
    print(f"{machine()}. Seconds.\n\n| Feature | {' | '.join(columns)} |\n|{' --- |' * 7}")
    for feature in small:
        cells = ("" if seconds is None else f"{seconds:.3f}" for seconds in small[feature] + large[feature])
        print(f"| {feature} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
