"""The server writer against a real llama.cpp server on loopback: an answer, an overview, and a wrong key."""

import argparse
import os
import secrets
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

from common import timed

from citebrief import CitebriefError, Document, ask
from citebrief.brief.writers.server import KEY_VARIABLE

LOADING_SECONDS = 120
FERRY = Document(
    "ferry",
    "After years of debate in the council, the Harwick ferry began its sailings in May 1987. "
    "The ferry is able to carry as many as 200 passengers on each crossing of the estuary. "
    "It was in 2019 that the ferry was fitted with a new electric engine.",
)
QUESTIONS = ("When did the Harwick ferry begin sailing?", "Give me an overview of the Harwick ferry")


@contextmanager
def served(program, gguf, key):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = {"model": gguf, "host": "127.0.0.1", "port": port, "api-key": key, "chat-template": "chatml"}
    command = [program, *(part for name, value in options.items() for part in (f"--{name}", str(value)))]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            wait_for(url := f"http://127.0.0.1:{port}")
            yield url
        finally:
            process.terminate()


def wait_for(url):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(LOADING_SECONDS):
        with suppress(OSError), direct.open(f"{url}/health"):
            return
        time.sleep(1)
    raise SystemExit("The server did not start.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gguf", type=Path, help="a model that takes the ChatML template, such as the default")
    parser.add_argument("--program", default="llama-server")
    args, key = parser.parse_args(), secrets.token_hex()
    with served(args.program, args.gguf, key) as url:
        os.environ[KEY_VARIABLE] = key
        for question in QUESTIONS:
            brief, seconds = timed(ask, question, [FERRY], model=url)
            written = sum(sentence.rewritten for sentence in brief.sentences)
            print(f"{seconds:.1f} s, {written} of {len(brief.sentences)} sentences written: {brief.text}")
        os.environ[KEY_VARIABLE] = "wrong"
        try:
            ask(QUESTIONS[0], [FERRY], model=url)
        except CitebriefError as error:
            print(f"With a wrong key: {error}")
        else:
            raise SystemExit("A wrong key was accepted.")


if __name__ == "__main__":
    main()
