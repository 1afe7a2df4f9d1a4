import csv
import json

import pytest
from ticket_samples import SUBJECTS, subject_of, tickets, write

from citebrief import Document
from citebrief.cli import routing
from citebrief.organize import embedding


@pytest.fixture
def folder(tmp_path):
    return write(tmp_path / "tickets", tickets(15))


def table(outcome):
    assert outcome.code == 0, outcome.err
    return list(csv.DictReader(outcome.out.splitlines()))


def members(citebrief, folder, theme):
    return {row["doc_id"] for row in table(citebrief("tags", folder, "--cluster", theme, "--csv"))}


def shown(rows, theme):
    return {row["doc_id"] for row in rows if row["theme"] == theme}


def test_themes_are_listed_the_same_way_twice(citebrief, folder):
    first = citebrief("cluster", folder)
    assert first.out.count("(15 documents, 33.3%)") == 3
    assert citebrief("cluster", folder).out == first.out
    assert [theme["count"] for theme in json.loads(citebrief("cluster", folder, "--json").out)] == [15] * 3
    assert citebrief("cluster", folder, "--json", "--csv").code == 2
    assert citebrief("cluster", folder, "--language", "fr").code == 1


def test_numbers_mean_what_was_shown_and_cost_no_clustering(citebrief, folder, monkeypatch):
    assert "Run `citebrief cluster`" in citebrief("search", "problem", folder, "--cluster", 1).err
    wanted = shown(table(citebrief("cluster", folder, "-k", 6, "--csv")), "5")
    monkeypatch.setattr(embedding.DocumentEmbedding, "__init__", None)
    assert {
        row["doc_id"] for row in table(citebrief("search", "problem", folder, "--cluster", 5, "--csv", "-k", 50))
    } == wanted
    brief = json.loads(citebrief("summarize", folder, "--cluster", 5, "--extractive", "--json").out)
    cited = {citation["doc_id"] for sentence in brief["sentences"] for citation in sentence["citations"]}
    assert cited
    assert cited <= wanted
    for wrong in ("7", "0", "one", "5.1"):
        assert citebrief("search", "problem", folder, "--cluster", wrong).code == 2


def test_a_theme_divides_without_renumbering_the_others(citebrief, folder):
    whole = table(citebrief("cluster", folder, "--csv"))
    parts = table(citebrief("cluster", folder, "--cluster", 2, "-k", 2, "--csv"))
    assert members(citebrief, folder, "2.1") == shown(parts, "2.1") < shown(whole, "2")
    assert members(citebrief, folder, "1") == shown(whole, "1")
    citebrief("map", folder, "--cluster", 2, "-o", folder.parent / "map.html")
    assert '"number":"2.1"' in (folder.parent / "map.html").read_text("utf-8")


def test_numbers_outlast_changes_and_keep_nothing_of_a_deleted_document(citebrief, folder, tmp_path):
    flags = ("--index", tmp_path / "index")
    rows = table(citebrief("cluster", folder, *flags, "--csv"))
    number = next(row["theme"] for row in rows if subject_of(row["doc_id"]) == "login")
    (folder / "login-en-0-0.txt").unlink()
    citebrief("index", *flags)
    stored = json.loads((tmp_path / "index/themes.jsonl").read_text().splitlines()[1])
    assert len(stored[""]["themes"]) == 44
    write(folder, [Document("new", "My password and my token are lost.")])
    now = {row["doc_id"] for row in table(citebrief("tags", *flags, "--cluster", number, "--csv"))}
    assert now == shown(rows, number) - {"tickets/login-en-0-0.txt"} | {"tickets/new.txt"}
    citebrief("forget", *flags)
    assert not (tmp_path / "index").exists()


def test_the_map_says_what_it_holds_and_replaces_only_a_map(citebrief, folder, tmp_path):
    page, other = tmp_path / "map.html", tmp_path / "mine.html"
    citebrief("cluster", folder, "-k", 5)
    outcome = citebrief("map", folder, "-o", page)
    assert "45 documents in 5 themes" in outcome.out
    assert "--labels-only" in outcome.err
    assert "There is a problem" in page.read_text("utf-8")
    citebrief("map", folder, "-o", page, "--labels-only")
    assert not any(text in page.read_text("utf-8") for text in ("There is a problem", "tickets/"))
    other.write_text("mine")
    assert citebrief("map", folder, "-o", other).code == citebrief("map", folder, "-o", folder / "map.html").code == 2
    assert other.read_text() == "mine"


def test_routing_by_folders_moves_nothing(citebrief, folder, tmp_path):
    for subject in SUBJECTS:
        write(tmp_path / "known" / f"={subject}", [d for d in tickets(4, seed=1) if subject_of(d.id) == subject])
    before = sorted(tmp_path.rglob("*"))
    outcome = citebrief("route", folder, "--examples", tmp_path / "known", "--csv")
    assert [row["labels"] for row in table(outcome)] == [f"'={subject}" for subject in SUBJECTS for _ in range(15)]
    assert "Cross-validated on 12 examples: the best label was right for 100%" in outcome.err
    assert sorted(tmp_path.rglob("*")) == before


def test_routing_by_a_column_fills_the_blank_rows(citebrief, tmp_path):
    rows = [(d.id, d.text, subject_of(d.id) if n % 2 else "") for n, d in enumerate(tickets(10))]
    with (tmp_path / "all.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("id", "text", "Team"), *rows])
    result = json.loads(citebrief("route", tmp_path / "all.csv", "--label-column", "team", "--json").out)
    assert [entry["labels"] for entry in result["documents"]] == [[subject] for subject in SUBJECTS for _ in range(5)]
    assert result["accuracy"]["examples"] == 15
    assert "The fields are: Team" in citebrief("route", tmp_path / "all.csv", "--label-column", "queue").err
    assert "--label-column" in citebrief("route", tmp_path, "--examples", tmp_path / "all.csv").err


def test_watching_routes_each_arrival_once(citebrief, tmp_path, monkeypatch):
    inbox = write(tmp_path / "inbox", [])
    (tmp_path / "profiles.txt").write_text("money: invoice\naccess: password")
    events = [[Document("a", "Where is my invoice?")], [], [Document("b", "I forgot my password.")]]

    def rest(seconds):
        if not events:
            raise KeyboardInterrupt
        write(inbox, events.pop(0))

    monkeypatch.setattr(routing, "sleep", rest)
    outcome = citebrief("route", inbox, "--profiles", tmp_path / "profiles.txt", "--watch", "--json")
    assert outcome.code == 130, outcome.err
    records = [json.loads(line) for line in outcome.out.splitlines()]
    assert [(r["doc_id"], r["labels"]) for r in records] == [("inbox/a.txt", ["money"]), ("inbox/b.txt", ["access"])]
