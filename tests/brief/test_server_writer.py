"""The writer on the user's own server, against a mock on loopback. benchmarks/llama_server.py runs a real one."""

import json
import socket
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest

from citebrief import CitebriefError
from citebrief.brief.writers import Excerpt, Written, load_writer, server, write_answer, write_overview

FERRY = Excerpt("History", ("After years of debate, the Harwick ferry began its sailings in May 1987.",), (1.0,))
QUESTION, BEGAN = "When did the Harwick ferry begin?", "The Harwick ferry began sailing in May 1987."
KEY = "not-a-real-key"


class Mock(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], request))
        if self.server.reply is None:
            self.server.closing.wait()
            return
        status, body = self.server.reply
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


def completion(content):
    return 200, json.dumps({"choices": [{"message": {"content": content}}]})


@pytest.fixture
def mock(monkeypatch):
    monkeypatch.delenv(server.KEY_VARIABLE, raising=False)
    with ThreadingHTTPServer(("127.0.0.1", 0), Mock) as found:
        found.requests, found.reply, found.closing = [], completion(BEGAN), Event()
        found.url = f"http://127.0.0.1:{found.server_port}"
        Thread(target=found.serve_forever, args=[0.01]).start()
        yield found
        found.closing.set()
        found.shutdown()


@pytest.mark.parametrize("path", ["", "/v1", "/v1/", "/v1/chat/completions"])
def test_the_server_is_sent_the_question_and_the_passage(mock, path):
    writer = load_writer(mock.url + path)
    assert writer.destination == mock.url and mock.requests == []
    assert write_answer(writer, QUESTION, FERRY) == Written(BEGAN, (0,))
    ((asked, key, request),) = mock.requests
    assert (asked, key, "model" in request) == ("/v1/chat/completions", None, False)
    assert request["messages"][-1]["content"] == f"Source: History\n{FERRY.sentences[0]}\nQuestion: {QUESTION}"


def test_the_key_comes_from_the_environment_and_is_never_shown(mock, monkeypatch):
    monkeypatch.setenv(server.KEY_VARIABLE, KEY)
    mock.reply = 401, f"Wrong key: {KEY}"
    with pytest.raises(CitebriefError, match=server.KEY_VARIABLE) as raised:
        write_answer(load_writer(mock.url, "llama3"), QUESTION, FERRY)
    assert KEY not in str(raised.value)
    assert [(key, request["model"]) for _, key, request in mock.requests] == [(f"Bearer {KEY}", "llama3")]


def test_a_servers_sentences_are_verified_like_any_others(mock):
    mock.reply = completion(f"<think>The Harwick ferry began in May 1987.</think>The ferry sank in 1990. {BEGAN}")
    assert list(write_overview(load_writer(mock.url), QUESTION, [FERRY])) == [[Written(BEGAN, (0,))]]
    assert write_answer(load_writer(mock.url), QUESTION, FERRY) is None


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (None, "did not answer in 0.5 seconds"),
        ((500, "out of\x1b[2J memory"), r"status 500 \(out of[^\x1b]*memory\)"),
        ((404, "no such model"), "name a model with --server-model"),
        ((307, ""), "redirect is never followed"),
        ((200, "<html>"), "no chat completion"),
        ((200, '{"choices": []}'), "no chat completion"),
        (completion(" \n"), "empty reply"),
        (completion(None), "empty reply"),
    ],
)
def test_a_failure_is_a_clear_error(mock, monkeypatch, reply, message):
    mock.reply = reply
    if reply is None:
        monkeypatch.setattr(server, "TIMEOUT", 0.5)
    with pytest.raises(CitebriefError, match=f"The server at {mock.url} .*{message}"):
        write_answer(load_writer(mock.url), QUESTION, FERRY)
    assert len(mock.requests) <= 1


def test_a_server_that_is_not_running():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))  # holds the port, and does not listen
        with pytest.raises(CitebriefError, match="could not be reached"):
            write_answer(load_writer(f"http://127.0.0.1:{unheard.getsockname()[1]}"), QUESTION, FERRY)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda url: url.replace("http", "ftp"), "http or https"),
        (lambda url: f"{url}x", "not valid"),
        (lambda url: url.replace("//", "//me:secret@"), "Leave the user and password out"),
    ],
)
def test_a_wrong_url_is_refused_before_anything_is_sent(mock, spoil, message):
    with pytest.raises(CitebriefError, match=message) as raised:
        load_writer(spoil(mock.url))
    assert "secret" not in str(raised.value) and mock.requests == []
