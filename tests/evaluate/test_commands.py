import csv
import json

import numpy as np
import pytest
from click.testing import CliRunner

from citebrief import CitebriefError
from citebrief.cli.evaluate import evaluate


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(evaluate, line.split(), catch_exceptions=False)


def write_lines(path, *records):
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(map(json.dumps, records)))


def test_summaries_scores_a_system_beside_predictions(run, tmp_path):
    write_lines(
        tmp_path / "town/dev.docs.jsonl", {"id": "a", "text": "The bridge toll doubled. Gulls nest on the pier."}
    )
    topic = {"id": "t", "query": "toll", "doc_ids": ["a"], "references": ["The bridge toll doubled."], "words": 5}
    write_lines(tmp_path / "town/dev.topics.jsonl", topic)
    write_lines(tmp_path / "theirs.jsonl", {"id": "t", "summary": "=toll doubled"})
    command = "summaries town -s ces --predictions theirs.jsonl"
    assert "| theirs | 66.7 (66.7-66.7) " in run(command).stdout
    rows = list(csv.DictReader((tmp_path / "citebrief-evaluation/town-dev.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["summary"], float(row["rouge_1_recall"])) for row in rows] == [
        ("The bridge toll doubled.", 100),
        ("'=toll doubled", 50),
    ]
    (report,) = json.loads(run(f"{command} --json --limit 3").stdout)
    assert report["systems"]["theirs"]["precision"]["1"] == {"mean": 50, "low": 50, "high": 50, "p": 1}
    assert run(f"{command} --baseline nobody").exit_code == 2


def test_vectors_sweeps_both_laws_and_draws_them(run, tmp_path):
    random = np.random.default_rng(0)
    subjects = [[f"{colour}{shape}x" for shape in "abcdefgh"] for colour in ("red", "blue", "green", "pink")]
    (tmp_path / "notes").mkdir()
    for n in range(12):
        (tmp_path / f"notes/{n}.txt").write_text(" ".join(random.choice(subjects[n % 4], 100)))
    pairs = [
        f"{a},{b},{int(one is other)}" for one in subjects for other in subjects for a in one[:2] for b in other[2:4]
    ]
    (tmp_path / "alike.csv").write_text("\n".join(["first,second,score", *pairs, "redax,unknown,0"]))
    command = "vectors notes --dimension 32 --dimension 128 --eta 0.3 --eta 1 --pairs alike.csv"
    found = json.loads(run(f"{command} --json --plot sweep.png").stdout)
    assert found["coverage"] == {"alike": [64, 65]}
    trials = {(trial["law"], trial["dimension"], trial["eta"]): trial for trial in found["trials"]}
    assert len(trials) == 12
    for key in [("one-step", 128, 0.3), ("iterative", 128, 0.3)]:
        assert trials[key]["cost"] < trials["random", 128, None]["cost"]
        assert trials[key]["similarity"]["alike"] > 0.6
    assert (tmp_path / "sweep.png").read_bytes().startswith(b"\x89PNG")
    assert "alike (64 of 65)" in run(command).stdout


@pytest.mark.parametrize(
    ("flags", "message"),
    [("", "Too little text"), ("--plot sweep.gif", "must end in"), ("--pairs note.txt", "no line with two words")],
)
def test_vectors_refuses_what_it_cannot_do(flags, message, run, tmp_path):
    (tmp_path / "note.txt").write_text("A short note.")
    with pytest.raises(CitebriefError, match=message):
        run(f"vectors note.txt {flags}")
