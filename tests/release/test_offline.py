"""With the models cached, no command opens a network connection.

An audit hook watches every Python process, and strace, where there is one, watches native code. Both also refuse the
connection, so that even a failing run sends nothing.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from urllib.request import ProxyHandler, Request, build_opener

import psutil
import pytest
from read.samples import block, pdf, picture

from citebrief import Document, ask
from citebrief.cli.main import cli
from citebrief.neural.converted import SMALL_INSTRUCTED

HOOK = """
import os, sys

def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        if sys.platform == "win32" and "127.0.0.1" in repr(arguments):  # asyncio's pair of sockets
            return
    elif not (event == "import" and arguments[0] == "onnxruntime" and not os.environ.get("ORT_DISABLE_TELEMETRY")):
        return
    with open(os.environ["SIGHTINGS"], "a") as log:
        print(event, repr(arguments)[:200], file=log)
    raise OSError("no network in this test")

sys.addaudithook(watch)
"""
RUN_EACH = """
import json, sys
from citebrief.cli.main import run
for command in json.loads(sys.argv[1]):
    assert run(command) == 0, command
"""
MAIN = "from citebrief.cli.main import main; main()"
QUESTION = "Why did the harbour flood?"
FLOOD = "The harbour flooded on Monday because the old tide gate jammed during a spring tide. Nobody was hurt."
WRITER = ["--model", SMALL_INSTRUCTED]  # loaded as the default is, and far quicker
COMMANDS = [
    ["index", "town", "--export-vectors", "vectors.txt"],
    ["status", "town"],
    ["ask", QUESTION, "town", *WRITER],
    ["ask", "--questions", "questions.txt", "town", *WRITER],
    ["summarize", "town", *WRITER],
    ["chat", "town", *WRITER],  # its question comes on stdin
    ["table", QUESTION, "town"],
    ["compare", "town/flood.pdf", "town/ferry.txt"],
    ["search", "walrus", "town", "--rerank"],  # only the picture has this word
    ["related", "harbour", "town"],
    ["ties", "clear", "town"],
    ["tags", "town"],
    ["cluster", "town"],
    ["map", "town"],
    ["route", "town", "--profiles", "profiles.txt"],
    ["evaluate", "summaries", "set", "-s", "longest/instructed", *WRITER],
    ["evaluate", "vectors", "town/ferry.txt", "--min-count", "1", "--dimension", "8", "--eta", "1"],
    ["forget", "town"],
]


class Watcher:
    def __init__(self, folder):
        self.folder, self.logs = folder, [folder / "python.log", folder / "native.log"]
        (folder / "hook").mkdir()
        (folder / "hook/sitecustomize.py").write_text(HOOK)
        calls = ["-e", "trace=connect,sendto,sendmsg,sendmmsg", "-e", "inject=connect:error=ENETUNREACH"]
        self.strace = ["strace", "-f", "--seccomp-bpf", *calls, "-o", self.logs[1]]
        if not shutil.which("strace") or subprocess.run([*self.strace, "true"], capture_output=True).returncode:
            self.strace = []

    def start(self, *arguments):
        # Without whatever the surroundings do to keep libraries quiet.
        kept = {name: value for name, value in os.environ.items() if "OFFLINE" not in name and "TELEMETRY" not in name}
        path = os.pathsep.join(filter(None, [str(self.folder / "hook"), os.environ.get("PYTHONPATH")]))
        environment = kept | {"PYTHONPATH": path, "SIGHTINGS": str(self.logs[0])}
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        command = [*self.strace, sys.executable, "-c", *arguments]
        return subprocess.Popen(command, cwd=self.folder, env=environment, encoding="utf-8", **pipes)

    def sightings(self):
        python, native = (log.read_text().splitlines() if log.exists() else [] for log in self.logs)
        return python + [line for line in native if "sa_family=AF_INET" in line]


@pytest.fixture
def watcher(tmp_path):
    ask(QUESTION, [Document("flood", FLOOD)], model=SMALL_INSTRUCTED)  # caches the models
    town = tmp_path / "town"
    town.mkdir()
    (town / "flood.pdf").write_bytes(pdf(block(*FLOOD.partition("gate "))))
    (town / "ferry.txt").write_text("The ferry leaves the harbour every hour. " * 5)
    return Watcher(tmp_path)


@pytest.mark.skipif(sys.platform == "win32", reason="loopback is let through there")
def test_the_watcher_sees_a_connection(watcher):
    with socket.create_server(("127.0.0.1", 0)) as ours:
        watcher.start(f"import socket; socket.socket().connect({ours.getsockname()})").communicate()
        assert "socket.connect" in watcher.sightings()[0]
        if watcher.strace:
            address = socket.AF_INET.to_bytes(2, sys.byteorder) + ours.getsockname()[1].to_bytes(2) + b"\x7f\0\0\1"
            native = f"s = socket.socket(); ctypes.CDLL(None).connect(s.fileno(), {address + bytes(8)}, 16)"
            watcher.start(f"import ctypes, socket; {native}").communicate()
            assert "AF_INET" in watcher.sightings()[-1] and "INJECTED" in watcher.sightings()[-1]


def test_no_command_connects(watcher, tmp_path):
    assert {command[0] for command in COMMANDS} | {"serve", "mcp"} == set(cli.commands)
    picture("A walrus lay by the harbour.").save(tmp_path / "town/sign.png")
    (tmp_path / "set").mkdir()
    topic = {"id": "t", "query": QUESTION, "doc_ids": ["a"], "references": [FLOOD]}
    for name, text in {
        "questions.txt": QUESTION,
        "profiles.txt": "boats: ferry",
        "set/dev.docs.jsonl": json.dumps({"id": "a", "text": FLOOD}),
        "set/dev.topics.jsonl": json.dumps(topic),
    }.items():
        (tmp_path / name).write_text(text)
    process = watcher.start(RUN_EACH, json.dumps(COMMANDS))
    out, err = process.communicate(f"{QUESTION}\n")
    assert watcher.sightings() == []
    assert process.returncode == 0, err
    assert "sign.png" in out and "skipped" not in err


def test_the_server_connects_to_nothing(watcher):
    process = watcher.start(MAIN, "serve", "town", "--port", "0", "--no-browser", *WRITER)
    try:
        origin, _, token = process.stdout.readline().strip().partition("/?token=")
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        request = Request(f"{origin}/api/ask", json.dumps({"question": QUESTION}).encode(), headers)
        with build_opener(ProxyHandler({})).open(request, timeout=120) as reply:
            assert json.load(reply)["answered"]
    finally:
        started = psutil.Process(process.pid)
        (started.children()[0] if watcher.strace else started).send_signal(signal.SIGTERM)
        process.communicate()
    assert watcher.sightings() == []


def test_the_assistants_server_connects_to_nothing(watcher):
    process = watcher.start(MAIN, "mcp", "town", *WRITER)

    def send(method, **fields):
        print(json.dumps({"jsonrpc": "2.0", "method": method, **fields}), file=process.stdin, flush=True)
        return json.loads(process.stdout.readline()) if "id" in fields else None

    try:
        client = {"name": "test", "version": "1"}
        send("initialize", id=1, params={"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        send("notifications/initialized")
        reply = send("tools/call", id=2, params={"name": "ask", "arguments": {"question": QUESTION}})
    finally:
        process.communicate()
    assert reply["result"]["structuredContent"]["answered"]
    assert watcher.sightings() == []
