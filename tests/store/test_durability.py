import errno
import itertools
import json
import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from citebrief import CitebriefError, Document, Index
from citebrief.store import batches, packing, segment, writer
from citebrief.store.directory import forget, writer_lock
from citebrief.store.learning import NO_VECTORS

# Dies with no clean-up at its nth step: a file made durable, a rename or a removal.
DYING_WRITER = """
import itertools, os, pathlib, sys
from citebrief import Index
from citebrief.store import batches
batches.SEGMENT_SIZE, steps = 300, itertools.count()
def dying(call):
    return lambda *args, **options: os._exit(9) if next(steps) == int(sys.argv[3]) else call(*args, **options)
os.fsync = dying(lambda descriptor: None)
pathlib.Path.replace, pathlib.Path.unlink = dying(pathlib.Path.replace), dying(pathlib.Path.unlink)
Index.build(sys.argv[1], [sys.argv[2]])
"""


def version(word, count=8):
    return [Document(f"docs/{n}.txt", f"{word} number {n}") for n in range(count)]


def contents(index):
    return sorted((document.id, document.text) for document in index.documents())


def expected(documents):
    return sorted((document.id, document.text) for document in documents)


def save(folder, documents):
    for document in documents:
        (folder.parent / document.id).write_text(document.text)


@pytest.fixture(autouse=True)
def small_segments(monkeypatch):
    monkeypatch.setattr(batches, "SEGMENT_SIZE", 300)


def test_a_killed_writer_leaves_the_old_index_or_the_new(tmp_path):
    folder, start = tmp_path / "docs", tmp_path / "start"
    folder.mkdir()
    old, new = version("before", 4), [*version("after", 3), version("before", 4)[3]]
    save(folder, old)
    Index.build(start, [folder])
    save(folder, new[:3])
    seen = []
    for step in itertools.count():
        directory = shutil.copytree(start, tmp_path / f"index{step}")
        code = subprocess.run(
            [sys.executable, "-c", DYING_WRITER, directory, folder, str(step)], check=False
        ).returncode
        assert code in (0, 9)
        seen.append(contents(Index.open(directory)))
        index = Index.build(directory, [folder])
        assert contents(index) == expected(new)
        assert not any(b"before number 0" in path.read_bytes() for path in directory.iterdir())
        if code == 0:
            break
    assert [state for state, _ in itertools.groupby(seen)] == [expected(old), expected(new)]
    assert len(seen) > 10


def test_a_full_disk_at_any_write_leaves_an_index_that_opens(tmp_path, monkeypatch):
    for failing in itertools.count():
        directory, calls = tmp_path / f"index{failing}", itertools.count()
        Index.build(directory, version("before"))

        def fsync(descriptor, calls=calls, failing=failing):
            if next(calls) >= failing:
                os.ftruncate(descriptor, 10)
                raise OSError(errno.ENOSPC, "No space left on device")

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", fsync)
            try:
                Index.build(directory, version("after"))
                break
            except CitebriefError as error:
                message = str(error)
        assert "No space left" in message
        assert contents(Index.open(directory)) == expected(version("before"))
        assert contents(Index.build(directory, version("after"))) == expected(version("after"))
    assert failing > 8


def test_an_interrupted_build_resumes(tmp_path):
    def interrupt(stage, done, total):
        if done == 30:
            raise KeyboardInterrupt

    documents, directory, stages = version("word", 40), tmp_path / "index", []
    with pytest.raises(KeyboardInterrupt):
        Index.build(directory, documents, progress=interrupt)
    with pytest.raises(CitebriefError, match="not finished"):
        Index.open(directory)
    documents[0] = Document(documents[0].id, "changed meanwhile")
    index = Index.build(directory, documents, progress=lambda stage, *_: stages.append(stage))
    assert contents(index) == expected(documents)
    assert 11 <= stages.count("Reading") <= 23  # the rest, the changed one, and at most the batches in flight


def test_readers_see_one_whole_version_during_writes(tmp_path):
    directory, finished = tmp_path / "index", threading.Event()
    first = Index.build(directory, version("round0"))

    def read():
        rounds = 0
        while not finished.wait(0.002):
            hits = Index.open(directory).search("number", k=20)
            assert (len(hits), len({hit.snippet.split()[0] for hit in hits})) == (8, 1)
            rounds += 1
        return rounds

    with ThreadPoolExecutor(2) as pool:
        readers = [pool.submit(read) for _ in range(2)]
        try:
            for number in range(1, 6):
                Index.build(directory, version(f"round{number}"))
        finally:
            finished.set()
    assert all(reader.result() for reader in readers)
    assert len(first.search("round0")) == 8


def test_a_second_writer_says_that_it_waits_and_then_writes(tmp_path):
    directory, waiting = tmp_path / "index", threading.Event()
    Index.build(directory, version("before"))
    with ThreadPoolExecutor(1) as pool:
        with writer_lock(directory):
            report = lambda stage, *_: stage.startswith("Waiting") and waiting.set()  # noqa: E731
            second = pool.submit(Index.build, directory, version("after"), progress=report)
            assert waiting.wait(20)
            assert contents(Index.open(directory)) == expected(version("before"))
        assert contents(second.result()) == expected(version("after"))


def overwrite(old, new):
    return lambda path: path.write_bytes(path.read_bytes().replace(old, new))


@pytest.mark.parametrize(
    ("pattern", "harm"),
    [
        ("manifest.json", lambda path: path.write_text("")),
        ("manifest.json", lambda path: path.write_text("[1]")),
        ("manifest.json", overwrite(b'"drift": 0', b'"drift": 7')),
        ("*.segment", Path.unlink),
        ("*.segment", lambda path: path.write_bytes(b"")),
        ("*.segment", lambda path: path.write_bytes(path.read_bytes()[:-200])),
        ("*.segment", overwrite(b"word number 0", b"ward number 0")),
        ("*.vectors", overwrite(b"matrix", b"mutrix")),
    ],
)
def test_damage_is_named_with_the_way_out(tmp_path, pattern, harm):
    directory = tmp_path / "index"
    Index.build(directory, version("word", 2))
    harm(next(directory.glob(pattern)))
    with pytest.raises(CitebriefError, match=r"damaged.*citebrief forget"):
        Index.open(directory).search("word")
    forget(directory)
    assert len(Index.build(directory, version("word", 2)).search("word")) == 2


def test_a_newer_index_is_refused_and_kept(tmp_path):
    directory = tmp_path / "index"
    Index.build(directory, version("word"))
    (directory / "manifest.json").write_text(json.dumps({"format": 99}))
    before = sorted(directory.iterdir())
    for action in (Index.open, Index.build):
        with pytest.raises(CitebriefError, match="Upgrade citebrief"):
            action(directory)
    assert sorted(directory.iterdir()) == before


def test_another_analyser_makes_its_terms_from_the_stored_text(tmp_path, monkeypatch):
    directory = tmp_path / "index"
    with monkeypatch.context() as patch:
        for module in (packing, segment):
            patch.setattr(module, "ANALYSER", "0")
        patch.setattr(packing, "_pack_derived", lambda documents, analysis: {})
        patch.setattr(writer, "learn_vectors", lambda segments, ties: dict(NO_VECTORS))
        Index.build(directory, version("word"))
    assert len(Index.open(directory).search("word")) == 8
    index = Index.build(directory)
    assert not any(stored.outdated for stored in index.searcher.snapshot.stored_segments)
    assert index.vector("word").any()


@pytest.mark.skipif(sys.platform != "linux", reason="reads the list of memory maps")
def test_deleted_text_leaves_a_disk_that_keeps_mapped_files(tmp_path, monkeypatch):
    def unlink_as_on_windows(path, real=Path.unlink, **options):
        if path.name in Path("/proc/self/maps").read_text():
            raise PermissionError
        real(path, **options)

    monkeypatch.setattr(Path, "unlink", unlink_as_on_windows)
    kept = Document("kept", "Gulls nest on the pier.")
    Index.build(tmp_path, [kept, Document("secret", "The combination is marzipan.")])
    Index.build(tmp_path, [kept])
    assert not any(b"marzipan" in path.read_bytes() for path in tmp_path.iterdir())
