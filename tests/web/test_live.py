import os
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from web.serving import serving, until

from citebrief import CitebriefError, Index
from citebrief.api import IndexOptions
from citebrief.store.directory import writer_lock
from citebrief.web.subprocess_call import call_in_subprocess


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "a.txt").write_text("The walrus sleeps on the ice.")
    (tmp_path / "notes" / "private.txt").write_text("The salaries are listed here.")
    return tmp_path / "notes"


def found(site, query):
    return [
        hit["doc_id"] for hit in site.http.get("/api/search", params={"q": query}).raise_for_status().json()["hits"]
    ]


def test_it_follows_the_folder_and_answers_meanwhile(folder):
    directory = folder / "index"  # its own files must not count as changes
    with serving(folder, directory) as site:
        assert found(site, "walrus") == ["notes/a.txt"]
        with writer_lock(directory):
            (folder / "a.txt").unlink()
            (folder / "b.txt").write_text("The narwhal dives under the ice.")
            until(lambda: site.http.get("/api/status").json()["indexing"])
            assert found(site, "ice") == ["notes/a.txt"]
        until(lambda: found(site, "ice") == ["notes/b.txt"])
        assert site.http.get("/api/documents/notes/a.txt").status_code == 404

        Index.build(directory, options=IndexOptions(exclude=["private.txt"]))  # as another command would
        until(lambda: not found(site, "salaries"))

        moved = folder.rename(folder.with_name("unplugged")) if os.name == "posix" else None
        if moved:
            assert "missing" in until(lambda: site.http.get("/api/status").json()["error"])
            assert found(site, "ice") == ["notes/b.txt"]
            moved.rename(folder)
            until(lambda: not site.http.get("/api/status").json()["error"])


def test_a_stored_index_serves_at_once_unless_it_holds_what_is_now_excluded(folder, tmp_path):
    Index.build(tmp_path / "index", folder)
    with serving(folder, tmp_path / "index", watch=False) as site:
        assert found(site, "salaries") == ["notes/private.txt"]
    options = IndexOptions(exclude=["private.txt"])
    with serving(folder, tmp_path / "index", options, watch=False) as site, ThreadPoolExecutor() as client:
        early = client.submit(found, site, "salaries")
        site.live.start()
        assert early.result() == []


def crash(_):
    os._exit(70)


def test_a_crash_in_a_subprocess_is_one_line():
    with pytest.raises(CitebriefError, match="Drawing crashed"):
        call_in_subprocess(crash, "Drawing")


def test_the_command_prints_a_link_takes_ties_and_stops_cleanly(folder, tmp_path_factory, model_server):
    url = model_server.url
    ties = tmp_path_factory.mktemp("ties") / "ties.csv"
    ties.write_text("en,es\nwalrus,morsa\n")
    command = [sys.executable, "-c", "from citebrief.cli.main import main; main()", "serve", folder, "--ties", ties]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "--no-browser", "--port", "0", "--model", url], **options) as server:
        try:
            origin, token = re.fullmatch(
                r"(http://127\.0\.0\.1:\d+)/\?token=(\S+)\n", server.stdout.readline()
            ).groups()
            headers = {"Authorization": f"Bearer {token}"}
            response = httpx2.get(f"{origin}/api/search?q=morsa", headers=headers, timeout=60, trust_env=False)
            assert response.json()["hits"][0]["doc_id"] == "notes/a.txt"
        finally:
            server.send_signal(signal.SIGINT if os.name == "posix" else signal.SIGTERM)
        said = server.communicate(timeout=30)[1]
    assert "Traceback" not in said
    assert f"are sent to {url}." in said


def test_the_command_refuses_a_missing_folder_and_a_busy_port(citebrief, folder):
    missing = citebrief("serve", folder / "nowhere", "--no-browser", "--model", "none")
    assert (missing.code, missing.out, "nowhere" in missing.err) == (2, "", True)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = citebrief("serve", folder, "--no-browser", "--model", "none", "--port", taken.getsockname()[1])
    assert (busy.code, "is in use" in busy.err) == (2, True)
