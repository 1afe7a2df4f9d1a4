import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from citebrief import Document, Index
from citebrief.cli import searching


@pytest.fixture
def folder(tmp_path):
    root = tmp_path / "my docs"
    root.mkdir()
    (root / "otter.txt").write_text("The otter swims in the river.")
    (root / "heron.txt").write_text("The heron waits by the river.")
    (root / "log.csv").write_text(
        "id,date,team,text\n1,2020-01-05,north,Flood on the river\n2,2023-02-01,south,Dry river\n"
    )
    (root / "empty.txt").touch()
    return root


def found(outcome):
    return sorted(hit["snippet"] for hit in json.loads(outcome.out))


def test_search_marks_matches_and_counts_skipped_files(citebrief, folder):
    code, out, err = citebrief("search", "otters", folder)
    assert (code, out) == (0, "1. my docs/otter.txt\n   The **otter** swims in the river.\n")
    assert f'1 file was skipped, wholly or in part: see `citebrief status "{folder}"`' in err


def test_exit_codes(citebrief, folder):
    assert citebrief("search", "walrus", folder)[:2] == (1, "")
    assert citebrief("search", "walrus", folder, "--json")[:2] == (1, "[]\n")
    assert citebrief("related", "walrus", folder).code == 1
    assert citebrief("search", "--help").code == 0
    for arguments in (["x", folder / "typo"], ["x"], ["x", folder, "--since", "May"], ["x", folder, "--where", "a"]):
        code, out, err = citebrief("search", *arguments)
        assert (code, out, err.count("Error: ")) == (2, "", 1)


def test_ctrl_c(citebrief, folder, monkeypatch):
    def interrupt(flags):
        raise KeyboardInterrupt

    monkeypatch.setattr(searching, "current_index", interrupt)
    assert citebrief("search", "otter", folder) == (130, "", "Interrupted.\n")


def test_filter_flags(citebrief, folder):
    (late,) = found(citebrief("search", "river", folder, "--json", "--since", "2021", "--path", "*.csv"))
    (north,) = found(citebrief("search", "river", folder, "--json", "--where", "team=north"))
    assert late.endswith("Dry river")
    assert north.endswith("Flood on the river")
    assert len(found(citebrief("search", "river", folder, "--json", "--path", folder / "otter.txt"))) == 1


def test_search_syncs_and_status_does_not(citebrief, folder):
    assert citebrief("status", folder).code == 2
    citebrief("index", folder, "--exclude", "*.csv")
    (folder / "otter.txt").unlink()
    status = citebrief("status", folder).out
    assert "2 documents" in status
    assert "my docs/empty.txt: the file is empty" in status
    assert found(citebrief("search", "river", folder, "--json")) == ["The heron waits by the river."]


def test_status_and_forget_all(citebrief, folder):
    citebrief("index", folder)
    citebrief("index", folder / "otter.txt")
    reports = json.loads(citebrief("status", "--all", "--json").out)
    assert sorted(report["documents"] for report in reports) == [1, 4]
    Path(reports[0]["directory"], "manifest.json").write_text("")
    assert "damaged" in citebrief("status", "--all").out
    assert citebrief("forget", "--all").out.count("Removed") == 2
    assert citebrief("status", "--all").out == "No index is stored.\n"
    assert len(list(folder.iterdir())) == 4


def test_like_takes_an_id_or_a_file(citebrief, folder, tmp_path):
    (tmp_path / "outside.txt").write_text("An otter.")
    assert len(found(citebrief("search", "--like", folder / "otter.txt", folder, "--json"))) == 3
    assert len(found(citebrief("search", "--like", "my docs/otter.txt", folder, "--json"))) == 3
    assert len(found(citebrief("search", "--like", tmp_path / "outside.txt", folder, "--json"))) == 1


@pytest.mark.parametrize(
    ("content", "name"),
    [(b"id\ttext\r\nq7\totter\r\n", "q7"), (b'{"_id": "q7", "text": "otter"}', "q7"), ("otter".encode("utf-16"), "1")],
)
def test_a_file_of_queries_gives_a_trec_run(citebrief, folder, tmp_path, content, name):
    (tmp_path / "queries").write_bytes(content)
    fields = citebrief("search", "--queries", tmp_path / "queries", folder).out.split()
    assert fields[:4] + fields[5:] == [name, "Q0", "my%20docs/otter.txt", "1", "citebrief"]


def test_text_stays_text(citebrief, tmp_path):
    Index.build(tmp_path / "index", [Document("@a\x1b[2J", "=otter(1) \x1b]0;x\x07 [red]\x9b", "\r+cmd")])
    for flags in ([], ["--json"], ["--csv"]):
        out = citebrief("search", "otter", "--index", tmp_path / "index", *flags).out
        assert "[red]" in out
        assert not set(out) & set("\x1b\x07\x9b\r")
    (row,) = csv.DictReader(out.splitlines())
    assert [row[name][0] for name in ("doc_id", "title", "snippet")] == ["'"] * 3


def test_index_exports_vectors(citebrief, folder, tmp_path):
    assert citebrief("index", folder, "--export-vectors", tmp_path / "v.txt").code == 0
    assert "\nriver " in (tmp_path / "v.txt").read_text()


def test_a_search_of_an_unchanged_folder_loads_nothing_heavy(citebrief, folder):
    citebrief("index", folder)
    script = "import sys; from citebrief.cli.main import run; run(sys.argv[1:]); print(*sys.modules)"
    heavy = {"scipy", "polars", "onnxruntime", "rich", "py3langid", "filelock"}
    for arguments, absent in ((["search", "river", folder], heavy), (["--help"], heavy | {"numpy"})):
        out = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True)
        assert not absent & set(out.stdout.split())


@pytest.mark.skipif(os.name == "nt", reason="Windows reports a closed pipe as another error")
def test_a_closed_pipe_ends_quietly(folder):
    (folder / "empty.txt").unlink()
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-c", "from citebrief.cli.main import main; main()", "search", "river", folder]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert done.returncode == 141
    assert b"Error" not in done.stderr
