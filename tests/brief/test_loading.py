import threading

import pytest

from citebrief.brief import BriefOptions
from citebrief.brief.writers import load_ahead
from citebrief.neural import chat
from citebrief.neural.converted import SMALL_INSTRUCTED
from citebrief.neural.runtime import Resident


def threads_started(options):
    before = set(threading.enumerate())
    load_ahead(options)
    return set(threading.enumerate()) - before


def test_a_writer_on_disk_is_loaded_ahead(monkeypatch):
    monkeypatch.setattr(chat, "_resident", Resident())
    chat.load_chat(SMALL_INSTRUCTED)
    monkeypatch.setattr(chat, "_resident", resident := Resident())
    (thread,) = threads_started(BriefOptions(model=SMALL_INSTRUCTED))
    thread.join()
    assert resident.get((SMALL_INSTRUCTED, "cpu"), lambda: None).name == SMALL_INSTRUCTED


@pytest.mark.parametrize("options", [{"model": "none"}, {"extractive": True}, {"model": "nobody/not-on-disk"}])
def test_no_other_is(options):
    assert not threads_started(BriefOptions(**options))
