import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from citebrief.read import discover, limits, read_file, read_files
from citebrief.read.workers import process_pool as pool

# A real worker whose HTML parser misbehaves as the file tells it to.
FAULTY_WORKER = """
import os, time
from citebrief.read.formats import html
from citebrief.read.workers import worker

def parse(markup, real=html.parse):
    os.write(1, b"noise")
    if markup == "crash": os._exit(139)
    if markup == "hang": time.sleep(60)
    while markup == "spin": pass
    if markup == "greedy": bytearray(2 ** 30)
    return real(markup)

html.parse = parse
worker.serve()
"""


def pages(folder, *contents):
    for number, content in enumerate(contents):
        (folder / f"{number}.html").write_text(content)
    return discover(folder).files


@pytest.fixture
def faulty(monkeypatch):
    monkeypatch.setattr(pool, "WORKER_COMMAND", (sys.executable, "-c", FAULTY_WORKER))


def test_workers_give_what_one_process_gives_in_order_from_a_thread(tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "AHEAD_FILES", 3)
    for number in range(12):
        (tmp_path / f"{number}.{['txt', 'html', 'dwg'][number % 3]}").write_text(f"Entry {number}.")
    files = discover(tmp_path).files
    with ThreadPoolExecutor() as threads:
        assert threads.submit(lambda: list(read_files(files))).result() == [read_file(file) for file in files]


def test_a_crash_or_a_hang_costs_one_file(tmp_path, faulty, monkeypatch, capfd):
    monkeypatch.setattr(limits, "STALL_SECONDS", 1.5)
    one, crash, hang, spin, two = read_files(pages(tmp_path, "One.", "crash", "hang", "spin", "Two."))
    assert [reading.documents[0].text for reading in (one, two)] == ["One.", "Two."]
    assert "crashed" in crash.skipped[0].reason and not crash.retry
    assert "timed out" in hang.skipped[0].reason and hang.retry
    assert "seconds" in spin.skipped[0].reason
    assert capfd.readouterr() == ("", "")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps memory")
def test_memory_is_capped(tmp_path, faulty, monkeypatch):
    monkeypatch.setattr(limits, "MEMORY_BYTES", 500 * limits.MEGABYTE)
    greedy, modest = read_files(pages(tmp_path, "greedy", "Modest."))
    assert "memory" in greedy.skipped[0].reason and modest.documents


def test_an_interrupt_ends_the_workers(tmp_path, faulty, monkeypatch):
    started = []

    def popen(*args, real=subprocess.Popen, **options):
        started.append(real(*args, **options))
        return started[-1]

    monkeypatch.setattr(subprocess, "Popen", popen)
    readings = read_files(pages(tmp_path, "One.", "hang", "hang", "hang"))
    next(readings)
    with pytest.raises(KeyboardInterrupt):
        readings.throw(KeyboardInterrupt)
    assert started and all(worker.returncode not in (None, 0) for worker in started)


def test_a_script_needs_no_main_guard_and_loads_no_parser(tmp_path):
    (file,) = pages(tmp_path, "One.")
    script = tmp_path / "script.py"
    script.write_text(
        "import pathlib, sys\nfrom citebrief.read import discover, read_files\n"
        "print(next(read_files(discover(pathlib.Path(sys.argv[1])).files)).documents[0].text)\n"
        "print({'chardet', 'lxml', 'numpy', 'pypdfium2'} & set(sys.modules))"
    )
    output = subprocess.run([sys.executable, script, file.path], capture_output=True, text=True, check=True)
    assert output.stdout.split() == ["One.", "set()"]
