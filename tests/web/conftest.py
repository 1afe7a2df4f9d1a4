import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest
from browser_fixtures import browser  # noqa: F401
from playwright.sync_api import expect
from web.office import write_office
from web.serving import serving, until, write_archive

expect.set_options(timeout=30_000)


@pytest.fixture
def page(browser):  # noqa: F811
    """A page that fails its test if a script fails, the policy is broken or anything leaves this machine."""
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"], reduced_motion="reduce")
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    page.on("request", lambda r: r.url.startswith(("http://127.0.0.1:", "data:", "blob:")) or faults.append(r.url))
    yield page
    context.close()
    assert faults == []


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    """For tests that leave the folder as it is."""
    base = tmp_path_factory.mktemp("site")
    with serving(write_archive(base / "eastmere"), base / "index") as running:
        until(lambda: running.live.edition and not running.live.step)
        yield running


@pytest.fixture(scope="package")
def office(tmp_path_factory):
    """Documents with structure, and many of them. Tests leave this folder as it is, too."""
    base = tmp_path_factory.mktemp("office")
    with serving(write_office(base / "office"), base / "index") as running:
        until(lambda: running.live.edition and not running.live.step)
        yield running


@pytest.fixture
def model_server():
    """A chat server on loopback that always gives its `reply`."""
    state = SimpleNamespace(reply="")

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"content": state.reply}}]}).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        state.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield state
        server.shutdown()
