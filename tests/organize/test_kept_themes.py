import json

import pytest
from ticket_samples import subject_of, tickets, write

from citebrief import Document, Index
from citebrief.organize.kept import kept_themes
from citebrief.store.directory import forget, writer_lock

ARRIVAL = Document("login-new", "My password and my token are lost.")


@pytest.fixture
def folder(tmp_path):
    return write(tmp_path / "tickets", tickets(20))


def synced(folder):
    return Index.build(folder.parent / "index", folder)


def outline(themes, without=()):
    return [(theme.number, theme.label, set(theme.doc_ids) - set(without)) for theme in themes]


def key(index):
    return kept_themes(index.directory, index.searcher).key


def test_a_new_document_joins_the_nearest_theme_and_the_rest_stay(folder):
    before = synced(folder).cluster(7, fresh=True)
    after = synced(write(folder, [ARRIVAL])).cluster()
    assert outline(after, without=["tickets/login-new.txt"]) == outline(before)
    (home,) = (theme for theme in after if "tickets/login-new.txt" in theme.doc_ids)
    assert {subject_of(doc_id) for doc_id in home.doc_ids} == {"login"}
    assert Index.open(folder.parent / "index").cluster(7) == after


def test_a_stranger_swells_no_theme(folder):
    synced(folder).cluster()
    *_, last = synced(write(folder, [Document("odd", "Zebras gallop.")])).cluster()
    assert (last.number, last.doc_ids) == (4, ("tickets/odd.txt",))


def test_they_are_found_again_once_a_tenth_has_changed_as_a_new_index_would(folder, tmp_path):
    first = key(synced(folder))
    for edit in range(12):  # the same file again and again is one change
        assert key(synced(write(folder, [Document("draft", f"{tickets(1)[0].text} {edit}")]))) == first
    index = synced(write(folder, tickets(3, seed=1)))
    assert key(index) != first
    assert index.cluster() == Index.build(tmp_path / "other", folder).cluster()


def test_the_terminal_shows_the_same_until_new_ones_are_asked_for(citebrief, folder):
    def shown(*flags):
        listed = json.loads(citebrief("cluster", "--index", folder.parent / "index", "--json", *flags).out)
        return [(theme["number"], theme["label"], set(theme["doc_ids"])) for theme in listed]

    index = synced(folder)
    assert shown("-k", 5) == outline(index.cluster()) == shown()
    assert (len(index.cluster(2)), len(shown("--path", "login*", "-k", 2)), len(index.cluster())) == (2, 2, 5)
    assert len(shown("--fresh")) == len(index.cluster()) == 3


def test_nothing_of_a_deleted_file_is_kept(folder):
    write(folder, [Document(f"secret-{n}", f"The zeppelin merger is {word}.") for n, word in enumerate(["on", "near"])])
    old = synced(folder)
    record = old.directory / "themes.jsonl"
    old.cluster(4, fresh=True)
    assert "zeppelin" in record.read_text()
    for file in folder.glob("secret*"):
        file.unlink()
    synced(folder)
    old.cluster(fresh=True)  # it still holds them, and must not write them back
    assert "zeppelin" not in record.read_text()
    assert len(json.loads(record.read_text().splitlines()[1])[""]["themes"]) == 60
    forget(old.directory)
    old.cluster(fresh=True)
    assert not old.directory.exists()


def test_themes_do_not_wait_for_a_writer(folder):
    index = synced(folder)
    with writer_lock(index.directory):
        themes = index.cluster()
    assert Index.open(index.directory).cluster() == themes
