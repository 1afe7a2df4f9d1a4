"""Downloads, from a hub on loopback that holds the tiny BART."""

import hashlib
import json
import shutil
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace

import pytest
from huggingface_hub import constants, hf_api

from citebrief import CitebriefError
from citebrief.neural import download
from citebrief.neural.runtime import Kernel
from citebrief.neural.summarizer import Summarizer

NAME, COMMIT, WEIGHTS = "mill/tiny", "a" * 40, "model.safetensors"


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, name = self.server, self.path.rpartition("/")[2]
        hub.requests.append((self.command, name, dict(self.headers)))
        if NAME not in self.path:
            return self.send(404, b"", {"X-Error-Code": "RepoNotFound"})
        if self.path.startswith("/api/"):
            return self.send(200, json.dumps(self.listing()).encode(), {})
        body, start = hub.files[name], int(self.headers.get("Range", "bytes=0-")[6:].partition("-")[0])
        headers = {"ETag": hashlib.sha1(body).hexdigest(), "X-Repo-Commit": COMMIT}
        if name == WEIGHTS and hub.is_damaged:
            body = body[:-1] + bytes([body[-1] ^ 1])
        if start:
            headers["Content-Range"] = f"bytes {start}-{len(body) - 1}/{len(body)}"
        return self.send(206 if start else 200, body[start:], headers)

    do_HEAD = do_GET  # noqa: N815

    def listing(self):
        files = [
            {"rfilename": name, "path": name, "type": "file", "oid": "0", "size": len(body)}
            | {"lfs": {"size": len(body), "sha256": (sha := hashlib.sha256(body).hexdigest()), "oid": sha}}
            for name, body in self.server.files.items()
        ]
        for file in files:
            file["lfs"]["pointerSize"] = 130
        return files if "/tree/" in self.path else {"id": NAME, "sha": COMMIT, "siblings": files}

    def send(self, status, body, headers):
        self.send_response(status)
        for header in (headers | {"Content-Length": len(body)}).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body if self.command == "GET" else b"")

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tiny_bart, tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files = {path.name: path.read_bytes() for path in tiny_bart[0].iterdir()}
        server.requests, server.is_damaged = [], False
        server.fetched = lambda: [
            headers for verb, name, headers in server.requests if (verb, name) == ("GET", WEIGHTS)
        ]
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(hf_api.api, "endpoint", address)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 4096)
        monkeypatch.setattr(download, "cache_directory", lambda: tmp_path / "cache")
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_the_size_is_said_first_nothing_is_reported_and_the_hub_is_never_asked_again(hub, monkeypatch):
    monkeypatch.setattr("huggingface_hub.utils._headers.is_torch_available", lambda: True)  # telemetry would say so
    said = []
    Summarizer(NAME, Kernel.FLOAT, lambda stage, done, total: said.append((stage, len(hub.fetched()))))
    assert said[0] == (f"Downloading {NAME}, once ({download.size_of(len(hub.files[WEIGHTS]))})", 0)
    assert not [headers for *_, headers in hub.requests if "torch" in str(headers)]
    assert all(name in hub.files or "?" in name or name in (COMMIT, "main", "tiny") for _, name, _ in hub.requests)
    hub.requests.clear()
    Summarizer(NAME, Kernel.FLOAT)
    assert hub.requests == []


def test_an_interrupted_download_goes_on_where_it_stopped(hub, tmp_path, monkeypatch):
    def interrupt(*_):
        if any(path.stat().st_size for path in tmp_path.glob("hub/**/*.partial")):
            raise KeyboardInterrupt

    monkeypatch.setattr(download.tqdm, "update", lambda bar, _: bar.display())  # at every chunk, however soon
    with pytest.raises(KeyboardInterrupt):
        Summarizer(NAME, Kernel.FLOAT, interrupt)
    held = next(tmp_path.glob("hub/**/*.partial")).stat().st_size
    assert 0 < held < len(hub.files[WEIGHTS])
    Summarizer(NAME, Kernel.FLOAT)
    assert [headers.get("Range") for headers in hub.fetched()] == [None, f"bytes={held}-"]
    assert next(tmp_path.glob(f"hub/**/{WEIGHTS}")).read_bytes() == hub.files[WEIGHTS]


def test_a_damaged_download_is_refused_and_fetched_afresh(hub):
    hub.is_damaged = True
    with pytest.raises(CitebriefError, match="damaged on its way"):
        Summarizer(NAME, Kernel.FLOAT)
    hub.is_damaged = False
    Summarizer(NAME, Kernel.FLOAT)
    assert [headers.get("Range") for headers in hub.fetched()] == [None, None]


@pytest.mark.parametrize("scarce", ["memory", "disk"])
def test_too_little_room_is_said_before_the_download(hub, tmp_path, monkeypatch, scarce):
    if scarce == "memory":
        (tmp_path / "memory.max").write_text("500000000\n")
        monkeypatch.setattr(download, "CGROUP", tmp_path)
    else:
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=len(hub.files[WEIGHTS])))
    with pytest.raises(CitebriefError, match=f"needs .* of {scarce}.* --model none"):
        Summarizer(NAME, Kernel.FLOAT)
    assert hub.fetched() == []


def test_a_wrong_model_is_refused_before_its_weights_come(hub):
    hub.files["config.json"] = b'{"model_type": "t5"}'
    with pytest.raises(CitebriefError, match="type 't5'"):
        Summarizer(NAME, Kernel.FLOAT)
    with pytest.raises(CitebriefError, match="neither a folder nor a public model"):
        Summarizer("mill/absent", Kernel.FLOAT)
    assert hub.fetched() == []


def test_a_timeout_of_years_is_no_timeout(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 10**10)
    monkeypatch.setattr(constants, "HF_HUB_DOWNLOAD_TIMEOUT", 10**10)
    Summarizer(NAME, Kernel.FLOAT)
    assert len(hub.fetched()) == 1
