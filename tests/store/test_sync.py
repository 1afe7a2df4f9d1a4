import gc
import os
import shutil
import stat
import subprocess
import sys
from email.message import EmailMessage
from pathlib import Path

import numpy as np
import pytest

from citebrief import CitebriefError, Document, Index
from citebrief.api import IndexOptions
from citebrief.documents import Block, Place, Skipped, count_files
from citebrief.read import Columns
from citebrief.store import batches, packing, sources, writer
from citebrief.store.deletion import cut_segment
from citebrief.store.directory import forget
from citebrief.store.manifest import SourceRecord
from citebrief.store.packing import Entry, pack_segment
from citebrief.store.segment import Segment


@pytest.fixture
def folder(tmp_path):
    root = tmp_path / "docs"
    (root / "private").mkdir(parents=True)
    (root / "otter.txt").write_text("The otter swims in the river.")
    (root / "heron.txt").write_text("The heron waits by the river.")
    (root / "private" / "pay.txt").write_text("Salaries are zyxwvut secret.")
    return root


@pytest.fixture
def directory(tmp_path):
    return tmp_path / "index"


@pytest.fixture
def files_read(monkeypatch):
    names, read = [], sources.read_files
    monkeypatch.setattr(
        sources, "read_files", lambda files, columns: names.extend(f.id for f in files) or read(files, columns)
    )
    return names


def ids(index):
    return sorted(document.id for document in index.documents())


def stored_bytes(directory):
    return b"".join(path.read_bytes() for path in directory.iterdir())


def test_only_what_changed_is_read(folder, directory, files_read):
    (folder / "empty.txt").touch()
    Index.build(directory, [folder])
    files_read.clear()
    before = {path.name: path.stat().st_mtime_ns for path in directory.iterdir()}
    Index.build(directory, [folder])
    assert (files_read, before) == ([], {path.name: path.stat().st_mtime_ns for path in directory.iterdir()})
    (folder / "otter.txt").write_text("The beaver builds a dam.")
    (folder / "new.txt").write_text("A kingfisher dives.")
    (folder / "heron.txt").unlink()
    index = Index.build(directory, [folder])
    assert files_read == ["docs/new.txt", "docs/otter.txt"]
    assert (index.report.added, index.report.updated, index.report.removed) == (1, 1, 1)
    assert [entry.path for entry in index.report.skipped] == ["docs/empty.txt"]
    assert index.search("river") == []
    assert [hit.doc_id for hit in index.search("beaver")] == ["docs/otter.txt"]


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps no time of change")
def test_an_edit_that_keeps_size_and_date_is_seen(folder, directory):
    file = folder / "otter.txt"
    Index.build(directory, [folder])
    before = file.stat()
    file.write_text(file.read_text().replace("otter", "stoat"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert Index.build(directory, [folder]).search("stoat")


@pytest.mark.parametrize("relearn", [True, False])
def test_a_deleted_file_leaves_the_disk(folder, directory, monkeypatch, relearn):
    if not relearn:
        monkeypatch.setattr(writer, "ALWAYS_RELEARN", 0)
        monkeypatch.setattr(writer, "RELEARN_SHARE", 100)
    known = len(Index.build(directory, [folder]).searcher.snapshot.vectors["keys"])
    assert b"zyxwvut" in stored_bytes(directory)
    shutil.rmtree(folder / "private")
    index = Index.build(directory, [folder])
    assert b"zyxwvut" not in stored_bytes(directory)
    assert b"pay.txt" not in stored_bytes(directory)
    assert len(index.searcher.snapshot.vectors["keys"]) == known - 3


def test_a_given_document_is_stored_again_when_only_its_blocks_change(directory):
    for kind in ("paragraph", "code"):
        index = Index.build(directory, [Document("memo", "make test", blocks=(Block(kind, 0, 9),))])
        assert [block.kind for block in index.document("memo").blocks] == [kind]
    assert Index.build(directory, list(index.documents())).report.updated == 0


def test_a_mailbox_counts_as_one_file_however_many_attachments_are_skipped(folder, directory):
    message = EmailMessage()
    message["From"] = "ann@example.org"
    message.set_content("Both plans are attached.")
    for name in ("a.dwg", "b.dwg"):
        message.add_attachment(b"\0\1", "application", "octet-stream", filename=name)
    (folder / "Inbox").write_bytes(2 * (b"From ann Mon Jan  1 00:00:00 2024\n" + message.as_bytes()))
    for name in ("plan #1.dwg", "plan #2.dwg"):
        (folder / name).write_bytes(b"\0\1")
    Index.build(directory, [folder])
    skipped = Index.open(directory).report.skipped
    assert (len(skipped), count_files(skipped)) == (6, 3)


def test_open_never_looks_at_the_sources(folder, directory):
    Index.build(directory, [folder])
    shutil.rmtree(folder)
    assert Index.open(directory).search("otter")[0].doc_id == "docs/otter.txt"


@pytest.mark.parametrize("mount_point_stays", [False, True])
def test_an_unplugged_folder_is_an_error_that_loses_nothing(folder, directory, mount_point_stays):
    before = ids(Index.build(directory, [folder]))
    folder.rename(folder.with_name("elsewhere"))
    if mount_point_stays:
        folder.mkdir()
    with pytest.raises(CitebriefError, match="index is unchanged"):
        Index.build(directory, [folder])
    assert ids(Index.open(directory)) == before


def test_deleting_every_file_empties_the_index(folder, directory):
    Index.build(directory, [folder])
    shutil.rmtree(folder / "private")
    for file in folder.iterdir():
        file.unlink()
    index = Index.build(directory, [folder])
    assert (ids(index), index.search("otter"), index.related("otter")) == ([], [], [])


def test_a_subfolder_that_cannot_be_opened_keeps_its_documents(folder, directory, monkeypatch):
    before, scandir = ids(Index.build(directory, [folder])), os.scandir

    def refuse(path):
        if str(path).endswith("private"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refuse)
    index = Index.build(directory, [folder])
    assert (ids(index), [entry.path for entry in index.report.skipped]) == (before, ["docs/private"])


def test_a_mistyped_path_creates_nothing(tmp_path, directory):
    with pytest.raises(CitebriefError, match="no such file"):
        Index.build(directory, [tmp_path / "typo"])
    assert not directory.exists()


def test_roots_exclusions_and_ties_are_remembered(folder, directory, tmp_path):
    ties = [{"en": "river", "es": "río"}]
    Index.build(directory, [folder], ties, options=IndexOptions(exclude=["private"]))
    other = tmp_path / "more" / "docs"
    other.mkdir(parents=True)
    (other / "otter.txt").write_text("Another otter.")
    index = Index.build(directory, [other], options=IndexOptions(exclude=["heron*"]))
    assert ids(index) == ["docs (2)/otter.txt", "docs/otter.txt"]
    assert list(index.searcher.snapshot.manifest.settings.ties) == ties
    assert ids(Index.build(directory, options=IndexOptions(drop=[folder]))) == ["docs (2)/otter.txt"]
    assert len(ids(Index.build(directory, [folder], options=IndexOptions(reset=True)))) == 4


def test_column_roles_are_remembered_and_a_new_one_reads_again(folder, directory):
    (folder / "t.csv").write_text("a,b\nred fox,a grey wolf that howls at night\nred deer,a brown bear that sleeps\n")
    assert Index.build(directory, [folder]).search("wolf")
    Index.build(directory, options=IndexOptions(columns=Columns(text=("a",))))
    index = Index.build(directory, [folder])
    assert (len(index.search("red")), index.search("wolf")) == (2, [])


def test_overlapping_roots_and_an_index_inside_the_folder_add_nothing(folder):
    for _ in range(2):
        index = Index.build(folder / "index", [folder, folder / "private", folder / "otter.txt"])
    assert (len(ids(index)), index.report.skipped) == (3, ())


def test_given_documents_replace_given_documents(folder, directory):
    Index.build(directory, [Document("a", "apple"), Document("b", "birch")])
    assert "b" in ids(Index.build(directory, [folder]))
    index = Index.build(directory, [Document("a", "apple", metadata={"year": 2020})])
    assert "b" not in ids(index)
    assert "docs/otter.txt" in ids(index)
    assert index.document("a").metadata == {"year": "2020"}
    assert "a" not in ids(Index.build(directory, []))


def test_a_document_comes_back_as_it_was_given(directory):
    places = (Place(0, "p. i", 1), Place(4, "12:31"))
    document = Document("é\ud800", " a\r\n\x00\udfff 😀 ﬁ ", "T\n", {"k": "v", "date": "2020-01-02"}, places)
    Index.build(directory, [document])
    assert Index.open(directory).document(document.id) == document


@pytest.mark.parametrize("given", [[Document("a", "x"), Document("a", "y")], [Document(1, "x")], [None], [""]])
def test_bad_sources_are_refused(directory, given):
    with pytest.raises(CitebriefError):
        Index.build(directory, given)


def test_any_history_gives_the_index_of_a_fresh_build(tmp_path, directory, monkeypatch):
    monkeypatch.setattr(batches, "SEGMENT_SIZE", 2500)
    random, texts = np.random.default_rng(0), {}
    for _ in range(14):
        for name in random.integers(0, 40, 4).tolist():
            texts[str(name)] = " ".join(f"w{n}" for n in random.zipf(1.3, random.integers(0, 200)) % 150)
        del texts[random.choice(list(texts))]
        documents = [Document(name, text) for name, text in texts.items()]
        index = Index.build(directory, documents)
        assert ids(index) == sorted(texts)
    monkeypatch.undo()
    fresh = Index.build(tmp_path / "fresh", documents[::-1])
    assert len(index.searcher.snapshot.segments) > 3
    for query in ("w1 w7", "w30", "w2 w3 w90"):
        ours, theirs = index.search(query), fresh.search(query)
        assert [(hit.doc_id, hit.snippet) for hit in ours] == [(hit.doc_id, hit.snippet) for hit in theirs]
        assert [hit.score for hit in ours] == pytest.approx([hit.score for hit in theirs], abs=1e-3)


@pytest.mark.parametrize("seed", range(4))
def test_a_cut_segment_is_what_packing_its_other_sources_gives(seed):
    random = np.random.default_rng(seed)
    openings = ["The report is on the", "Der Bericht ist nicht von dem", "这是我们的数据库报告。", ""]

    def document(name):
        text = " ".join(f"{openings[len(name) % 4]} w{n}é." for n in random.zipf(1.3, random.integers(0, 90)) % 99)
        return Document(name, text, f"Title {name}", {"date": "2024"}, (Place(0, name, 1),) * random.integers(3))

    entries = [
        Entry(
            SourceRecord(str(n), "stamp", (Skipped(str(n), "why"),) * (n % 2)), [document(f"{n}#" * k) for k in (1, 2)]
        )
        for n in range(14)
    ]
    kept = [entry for entry in entries if random.random() < 0.7]
    cut, packed = cut_segment(Segment(pack_segment(entries)), {e.source.id for e in kept}), pack_segment(kept)
    assert cut.keys() == packed.keys()
    for name, array in packed.items():
        assert (cut[name].dtype, cut[name].tolist()) == (array.dtype, array.tolist()), name


def test_a_change_analyses_only_its_file_and_leaves_no_spelling_behind(folder, directory, monkeypatch):
    monkeypatch.setattr(batches, "SEGMENT_SIZE", 440)
    (folder / "otter.txt").write_text("The otter is zyxwvuting, and zyxwvuting again in the river.")
    assert len(Index.build(directory, [folder]).searcher.snapshot.segments) == 1
    analysed, analyse = [], packing.analyse
    monkeypatch.setattr(packing, "analyse", lambda found: analysed.extend(d.id for d in found) or analyse(found))
    (folder / "otter.txt").write_text("The otter sleeps.")
    index = Index.build(directory)
    assert analysed == ["docs/otter.txt"]
    assert b"zyxwvuting" not in stored_bytes(directory)
    assert [hit.doc_id for hit in index.search("zyxwvut")] == ["docs/private/pay.txt"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such limit")
def test_an_index_may_have_more_segments_than_the_usual_limit_on_open_files(directory, monkeypatch):
    monkeypatch.setattr(batches, "SEGMENT_SIZE", 100)
    Index.build(directory, [Document(str(n), f"note {n}") for n in range(60)])
    script = (
        "import resource as r, sys, citebrief; r.setrlimit(r.RLIMIT_NOFILE, (30, r.getrlimit(r.RLIMIT_NOFILE)[1]));"
        "print(len(citebrief.Index.open(sys.argv[1]).search('note', k=99)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, directory], text=True).strip() == "60"


def test_forget_says_so_when_a_file_is_in_use_and_can_be_repeated(folder, directory, monkeypatch):
    def unlink_as_on_windows(path, missing_ok=False, unlink=Path.unlink):
        if path.suffix == ".segment":
            raise PermissionError(path)
        unlink(path, missing_ok)

    Index.build(directory, [folder])
    with monkeypatch.context() as patched, pytest.raises(CitebriefError, match="has the index open"):
        patched.setattr(Path, "unlink", unlink_as_on_windows)
        forget(directory)
    forget(directory)
    assert not directory.exists()


def test_the_garbage_collector_is_left_as_it_was_found(folder, directory):
    frozen = gc.get_freeze_count()
    Index.build(directory, [folder])
    assert gc.get_freeze_count() == frozen


def test_a_file_larger_than_a_segment_is_replaced_whole(folder, directory, monkeypatch):
    monkeypatch.setattr(batches, "SEGMENT_SIZE", 1000)
    for word, rows in (("alpha", 50), ("omega", 30)):
        (folder / "rows.jsonl").write_text("".join(f'{{"text": "{word} row {n}"}}\n' for n in range(rows)))
        index = Index.build(directory, [folder])
        assert len(index.search("alpha omega", k=100)) == rows


def test_many_small_syncs_leave_few_segments(directory):
    for count in range(1, 14):
        index = Index.build(directory, [Document(str(n), f"note {n}") for n in range(count)])
    assert len(index.searcher.snapshot.segments) <= 5


@pytest.mark.skipif(os.name == "nt", reason="modes are POSIX")
def test_the_index_is_private(folder, directory):
    directory.mkdir(0o755)
    Index.build(directory, [folder])
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in [directory, *directory.iterdir()]} == {0}


@pytest.mark.parametrize("name", ["thesis.txt", "manifest.json"])
def test_a_directory_that_holds_something_else_is_left_alone(folder, directory, name):
    directory.mkdir()
    (directory / name).write_text("mine")
    for action in (lambda: Index.build(directory, [folder]), lambda: Index.open(directory), lambda: forget(directory)):
        with pytest.raises(CitebriefError):
            action()
    assert [(path.name, path.read_text()) for path in directory.iterdir()] == [(name, "mine")]


def test_forget_removes_only_its_own_files(folder, directory):
    Index.build(directory, [folder])
    (directory / "notes.txt").write_text("mine")
    assert forget(directory) > 0
    assert [path.name for path in directory.iterdir()] == ["notes.txt"]
