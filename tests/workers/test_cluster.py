"""A real Dask cluster of two worker processes on loopback gives what one process gives."""

import json
import random
import shutil
import socket
import sys
from dataclasses import replace

import numpy as np
import psutil
import pytest
from distributed import Client, LocalCluster
from read.samples import block, pdf
from read.test_pool import FAULTY_WORKER, pages

from citebrief import CitebriefError, Document, Index, workers
from citebrief.evaluate.summaries import evaluate_summaries
from citebrief.evaluate.systems import Setup
from citebrief.evaluate.topics import Topic, TopicSet
from citebrief.neural.converted import SMALL_INSTRUCTED
from citebrief.read import discover, read_files
from citebrief.store import batches
from citebrief.store.arrays import MappedArrays
from citebrief.vectors import windows

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
FACTS = {
    "When was the harbour bridge opened?": "The harbour bridge was opened in 1932 after eight years of work.",
    "Where do the gulls nest?": "The gulls nest on the old pier from April until the end of June.",
    "Who repaired the lighthouse?": "Marta Olsen repaired the lighthouse after the winter storm.",
}


@pytest.fixture(scope="module")
def running():
    with LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as cluster:
        yield cluster


@pytest.fixture
def client(running):
    with Client(running, set_as_default=False) as client:
        client.wait_for_workers(2)
        yield client


@pytest.fixture
def address(client):
    return client.scheduler.address


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Enough for several segments and several bands of words, inside the core and outside it."""
    monkeypatch.setattr(batches, "SEGMENT_SIZE", 20_000)
    monkeypatch.setattr(windows, "BAND", 2_000)
    monkeypatch.setattr(windows, "CORE", 200)
    draw = random.Random(0)
    words = ["".join(draw.choices("bcdfglmnprt", k=3)) + "ook" for _ in range(600)]
    root = tmp_path / "town"
    root.mkdir()
    for number in range(24):
        (root / f"{number}.{'html' if number % 3 else 'txt'}").write_text(" ".join(draw.choices(words, k=600)))
    for number, fact in enumerate(FACTS.values()):
        (root / f"fact{number}.pdf").write_bytes(pdf(block(fact)))
    (root / "broken.pdf").write_bytes(b"not a PDF")
    return root


def assert_same(one, other):
    assert one.report.skipped == other.report.skipped != ()
    names = [index.searcher.snapshot.manifest.files for index in (one, other)]
    assert len(names[0]) == len(names[1]) > 4

    def contents(index, name):
        arrays = MappedArrays(index.directory / name)
        assert not any(array.dtype == np.dtype(object) for array in arrays.values())
        return (index.directory / name).read_bytes()

    assert sorted(contents(one, name) for name in names[0]) == sorted(contents(other, name) for name in names[1])


def test_the_index_is_the_same_byte_for_byte(folder, tmp_path, address, monkeypatch):
    local = Index.build(tmp_path / "local", folder)
    # Only here: the workers have their own copies.
    monkeypatch.setattr("citebrief.read.workers.process_pool.read_file", None)
    monkeypatch.setattr("citebrief.store.packing.analyse", None)
    monkeypatch.setattr(windows.Windows, "desired", None)
    assert_same(local, Index.build(tmp_path / "spread", folder, scheduler=address))


@pytest.mark.parametrize("victim", ["_RemoteReader", "_counter"])
def test_a_killed_worker_changes_nothing(folder, tmp_path, client, address, monkeypatch, victim):
    local = Index.build(tmp_path / "local", folder)
    real, killed = workers.DaskCluster.map, []

    def map_and_kill(self, prepare, items, *rest):
        for result in real(self, prepare, items, *rest):
            if not killed and victim in repr(prepare):
                held = client.has_what()
                busiest = max(held, key=lambda worker: len(held[worker]))
                killed.append(psutil.Process(client.run(lambda: psutil.Process().pid, workers=[busiest])[busiest]))
                killed[0].kill()
            yield result

    monkeypatch.setattr(workers.DaskCluster, "map", map_and_kill)
    assert_same(local, Index.build(tmp_path / "spread", folder, scheduler=address))
    assert killed


def test_a_crash_or_a_hang_costs_one_file_and_no_worker(tmp_path, client, address):
    def configure(command, seconds):
        from citebrief.read import limits
        from citebrief.read.workers import process_pool as pool

        before = pool.WORKER_COMMAND, limits.STALL_SECONDS
        pool.WORKER_COMMAND, limits.STALL_SECONDS = command, seconds
        return before

    before = client.run(configure, (sys.executable, "-c", FAULTY_WORKER), 1.5)
    try:
        with workers.on_scheduler(address):
            one, crash, hang, two = read_files(pages(tmp_path, "One.", "crash", "hang", "Two."))
    finally:
        after = client.run(configure, *next(iter(before.values())))
    assert [reading.documents[0].text for reading in (one, two)] == ["One.", "Two."]
    assert "crashed" in crash.skipped[0].reason and "timed out" in hang.skipped[0].reason
    assert after.keys() == before.keys()


def test_a_file_that_only_this_computer_sees_is_an_error(tmp_path, address, monkeypatch):
    (file,) = pages(tmp_path, "One.")
    monkeypatch.chdir(tmp_path)
    with workers.on_scheduler(address), pytest.raises(CitebriefError, match="same path"):
        list(read_files([replace(file, path="0.html")]))


def test_a_file_that_changes_after_the_listing_is_still_read(tmp_path, address):
    pages(tmp_path, "One.")
    listed = discover(tmp_path).files
    pages(tmp_path, "Another.")
    with workers.on_scheduler(address):
        assert [reading.documents[0].text for reading in read_files(listed)] == ["Another."]


def test_a_file_of_questions_gets_the_same_briefs(folder, tmp_path, address, citebrief):
    questions = tmp_path / "questions.txt"
    questions.write_text("\r\n\r\n".join([*FACTS, "What is the boiling point of mercury?"]), "utf-16")
    command = ["ask", "--questions", questions, folder, "--extractive", "--json"]
    spread, local = citebrief(*command, "--scheduler", address), citebrief(*command)
    assert (spread.code, spread.out) == (0, local.out)
    briefs = [json.loads(line) for line in local.out.splitlines()]
    assert {brief["question"]: brief["text"] for brief in briefs if brief["answered"]} == FACTS
    assert "Answered 3 of 4 questions." in local.err
    assert all(text in citebrief(*command[:-1]).out for pair in FACTS.items() for text in pair)


@pytest.mark.parametrize(
    ("text", "cause"), [("\n \n", "holds no questions"), ("Why?\n" + "so " * 1000, "line 2: The question has")]
)
def test_a_bad_file_of_questions_is_refused_first(tmp_path, citebrief, text, cause):
    (tmp_path / "questions.txt").write_text(text)
    outcome = citebrief("ask", "--questions", tmp_path / "questions.txt", tmp_path / "missing")
    assert outcome.code == 2 and cause in outcome.err


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps mapped files")
def test_workers_never_answer_from_another_index(index_of, address):
    index = index_of(bridge=FACTS["When was the harbour bridge opened?"])
    shutil.rmtree(index.directory)
    Index.build(index.directory, Document("bridge", "The harbour bridge was opened in 1999."))
    with pytest.raises(CitebriefError, match="finds it changed"):
        list(index.ask_each(FACTS, extractive=True, scheduler=address))


def test_evaluation_gives_the_same_rows_and_journal(tmp_path, address):
    documents = tuple(Document(str(number), fact) for number, fact in enumerate(FACTS.values()))
    topics = TopicSet("town", tuple(Topic(q, q, documents, (fact,), 15) for q, fact in FACTS.items()), documents)
    journals = [tmp_path / "local.jsonl", tmp_path / "spread.jsonl"]
    local, spread = (
        evaluate_summaries(topics, ["ces", "citebrief"], {"echo": FACTS}, setup)
        for setup in (
            Setup(SMALL_INSTRUCTED, journal=journals[0]),
            Setup(SMALL_INSTRUCTED, journal=journals[1], scheduler=address),
        )
    )
    assert local == spread
    assert journals[0].read_text() == journals[1].read_text() != ""


def test_a_sweep_of_vectors_gives_the_same_costs(folder, address, citebrief):
    command = ["evaluate", "vectors", folder, "--dimension", "16", "--eta", "1", "--min-count", "1", "--json"]
    local, spread = (json.loads(citebrief(*command, *more).out)["trials"] for more in ([], ["--scheduler", address]))
    assert [trial["cost"] for trial in spread] == [trial["cost"] for trial in local] != []


def test_no_scheduler_and_no_workers_are_clear_errors(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "CONNECT_SECONDS", 0.3)
    document = Document("a", "Gulls nest on the pier.")
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{ours.getsockname()[1]}", "", "nonsense://"):
            with pytest.raises(CitebriefError, match="No Dask scheduler answers"):
                Index.build(tmp_path / "index", document, scheduler=address)
    monkeypatch.setattr(workers, "CONNECT_SECONDS", 120)  # a busy machine may be slow to answer
    monkeypatch.setattr(workers, "PATIENCE_SECONDS", 0)
    with (
        LocalCluster(n_workers=0, **LOOPBACK) as empty,
        pytest.raises(CitebriefError, match="has no workers"),
    ):
        Index.build(tmp_path / "index", document, scheduler=empty.scheduler_address)
