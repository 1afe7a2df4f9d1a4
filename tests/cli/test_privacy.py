import json
import os
from pathlib import Path

import pytest

from citebrief import Index
from citebrief.read import readers, secrets
from citebrief.store.directory import default_directory
from citebrief.store.report import unread_note

FILES = {
    "docs/notes.txt": "The harbour flooded.",
    "docs/hr/pay.txt": "The zebrafish salary.",
    "docs/team/hr/rota.txt": "The walrus rota.",
    "docs/team/plan.md": "The otter plan.",
    "docs/cafe\u0301 [1]/menu.txt": "The quince menu.",
    "docs/deploy/login": "user = ann\npassword = tulipwood\n",
    "docs/node_modules/pad/README.md": "The leftpad manual.",
    "docs/node_modules/pad/login": "user = bo\npassword = marigold\n",
    "other/boats.txt": "The heron boat.",
}
WORDS = {"harbour", "zebrafish", "walrus", "otter", "quince", "tulipwood", "leftpad", "marigold", "heron"}
USUAL = {"harbour", "zebrafish", "walrus", "otter", "quince"}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)


def on_disk():
    """The words that any byte of any index gives away."""
    stored = b"".join(path.read_bytes() for path in Path(os.environ["CITEBRIEF_INDEXES"]).glob("*/*"))
    return {word for word in WORDS if word.encode() in stored}


def test_private_things_are_listed_and_not_counted_as_skipped(citebrief):
    assert "skipped" not in citebrief("index", "docs", "--include", "*").err
    assert on_disk() == USUAL
    shown = citebrief("status", "docs").out
    assert "Skipped    0 files" in shown
    assert "docs/deploy/login: a file of credentials" in shown
    assert "docs/node_modules: a folder of installed packages" in shown


@pytest.mark.parametrize(
    ("path", "word"),
    [
        ("docs/deploy/login", "tulipwood"),
        ("deploy/", "tulipwood"),
        ("docs/node_modules", "leftpad"),
        ("docs/node_modules/pad/login", "marigold"),
    ],
)
def test_allow_is_remembered_until_it_is_taken_back(citebrief, path, word):
    citebrief("index", "docs", "--allow", path)
    citebrief("index", "docs")
    assert on_disk() == USUAL | {word}
    citebrief("index", "docs", "--disallow", path)
    assert on_disk() == USUAL


def test_a_slip_in_allow_is_an_error(citebrief):
    for flag in ("--allow", "--disallow"):
        assert citebrief("index", "docs", flag, "other/boats.txt").code == 2


def test_secrets_that_an_older_reader_stored_leave_at_the_next_sync(citebrief, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(readers, "VERSION", 2)
        older.setattr(secrets, "secret_kind", lambda content: None)
        older.setattr("citebrief.read.workers.process_pool.needs_worker", lambda file: False)
        citebrief("index", "docs")
    assert "tulipwood" in on_disk()
    citebrief("index", "docs")
    assert on_disk() == USUAL


@pytest.mark.parametrize(
    ("where", "given", "gone"),
    [
        (".", "{top}/docs/hr/", {"zebrafish"}),
        (".", "./docs/hr", {"zebrafish"}),
        (".", "docs/hr/pay.txt", {"zebrafish"}),
        ("other", "../docs/team/hr", {"walrus"}),
        ("docs", "hr", {"zebrafish", "walrus"}),
        ("docs", "./hr/", {"zebrafish"}),
        ("..", "{name}/docs/hr", {"zebrafish"}),
        (".", "/hr", {"zebrafish"}),
        (".", "{top}/docs/team/*.md", {"otter"}),
        (".", "{top}/docs/cafe\u0301 [1]/", {"quince"}),
        (".", "{top}/docs/caf\xe9 [1]", {"quince"}),
    ],
)
def test_exclude_takes_a_path_as_a_shell_gives_it(citebrief, tmp_path, monkeypatch, where, given, gone):
    monkeypatch.chdir(where)
    outcome = citebrief("index", tmp_path / "docs", "--exclude", given.format(top=tmp_path, name=tmp_path.name))
    assert "matches nothing" not in outcome.err
    monkeypatch.chdir(tmp_path)
    citebrief("index", "docs")
    assert on_disk() == USUAL - gone


def test_one_of_several_paths_can_be_excluded(citebrief):
    citebrief("index", "docs", "other", "--exclude", "other/")
    assert on_disk() == USUAL


def test_an_exclusion_that_matches_nothing_says_so(citebrief):
    assert "--exclude hrr matches nothing" in citebrief("search", "otter", "docs", "--exclude", "hrr").err
    assert "hrr (matches nothing)" in citebrief("status", "docs").out


@pytest.mark.parametrize("paths", [["docs", "other"], ["."], ["docs/team"], ["docs/team/hr"]])
@pytest.mark.parametrize("exclusion", ["/team/hr", "./docs/team/hr"])
def test_an_exclusion_holds_however_its_folder_is_reached(citebrief, paths, exclusion):
    citebrief("index", *paths)
    citebrief("index", "docs", "--exclude", exclusion)
    assert "walrus" not in on_disk()
    assert citebrief("search", "walrus", *paths).code == 1
    assert "walrus" not in on_disk()
    assert "set for" in citebrief("status", *paths).out
    citebrief("index", "docs", "--reset")
    assert citebrief("search", "walrus", *paths).code == 0


def test_an_exclusion_stays_with_its_folder_and_yields_to_allow(citebrief):
    citebrief("index", "docs", "--exclude", "*.txt")
    assert citebrief("search", "heron", "docs", "other").code == 0
    assert citebrief("search", "zebrafish", "docs/hr", "--allow", "docs/hr/pay.txt").code == 0


def test_forget_reaches_every_index_that_holds_the_folder(citebrief):
    for paths in (["docs/team"], ["docs", "other"], ["."], ["other"]):
        citebrief("index", *paths)
    assert len(json.loads(citebrief("forget", "docs", "--json").out)) == 3
    assert on_disk() == {"heron"}
    assert not default_directory(["docs/team"]).exists()
    assert [hit.doc_id for hit in Index.open(default_directory(["docs", "other"])).search("heron")] == [
        "other/boats.txt"
    ]
    assert citebrief("forget", "docs").code == 2
    assert citebrief("search", "otter", "docs", "other").code == 0


def test_a_remembered_include_is_noted_for_refusals(citebrief):
    def note():
        return unread_note(Index.open(default_directory(["other"])).searcher.snapshot)

    citebrief("index", "other", "--include", "*.txt")
    assert note() == ""
    Path("other/sails.md").write_text("The sails are red.")
    citebrief("index", "other")
    assert note().startswith("1 file was not read, because the index remembers --include *.txt.")
    citebrief("index", "other", "--include", "*")
    assert note() == ""
