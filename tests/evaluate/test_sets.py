import gzip
import json

import pytest

from citebrief import CitebriefError
from citebrief.evaluate.sets import find_sets
from citebrief.evaluate.topics import read_predictions

TOPIC = {"id": 1, "query": "Why?", "doc_ids": ["a"], "references": ["Because."], "words": 20}


def write_set(folder, *topics):
    (folder / "dev.docs.jsonl.gz").write_bytes(gzip.compress(b'{"id": "a", "text": "Some text."}\n'))
    (folder / "dev.topics.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, topics)).encode()))


def test_a_set_is_found_by_its_folder_or_its_file_and_sampled_evenly(tmp_path):
    write_set(tmp_path, *({**TOPIC, "id": n} for n in range(10)))
    (found,) = find_sets(tmp_path)
    assert [found] == find_sets(tmp_path / "dev.topics.jsonl.gz")
    assert found.name == f"{tmp_path.name}-dev"
    assert found.topics[0].documents[0].text == "Some text."
    assert [topic.id for topic in found.sample(3).topics] == ["0", "3", "6"]
    assert found.sample(99) == found


@pytest.mark.parametrize(
    ("topics", "message"),
    [
        ([], "no topics"),
        ([TOPIC, TOPIC], "line 2: the id 1 is used twice"),
        ([{**TOPIC, "doc_ids": ["b"]}], "names the document 'b'"),
        ([{**TOPIC, "references": "Because."}], "line 1: the field 'references'"),
        ([{**TOPIC, "references": []}], "reference texts"),
        ([{**TOPIC, "words": "many"}], "whole number"),
        ([[TOPIC]], "line 1"),
    ],
)
def test_a_faulty_set_is_refused_with_the_cause(topics, message, tmp_path):
    write_set(tmp_path, *topics)
    with pytest.raises(CitebriefError, match=message):
        find_sets(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_predictions_read_as_they_are_saved(encoding, tmp_path):
    (tmp_path / "p.jsonl").write_bytes('{"id": 7, "summary": "The café’s open."}\r\n\r\n'.encode(encoding))
    assert read_predictions(tmp_path / "p.jsonl") == {"7": "The café’s open."}


@pytest.mark.parametrize(
    ("year", "folder", "number", "model"),
    [
        (2005, "duc2005_docs", "d301i", "D301.M.250.I"),
        (2006, "duc2006_docs", "D0601A", "D0601.M.250.A"),
        (2007, "duc2007_testdocs/main", "D0701A", "D0701.M.250.A"),
    ],
)
def test_duc_is_read_as_nist_lays_it_out(year, folder, number, model, tmp_path):
    files = {
        f"duc{year}_topics.sgml": f"<topic>\n<num> {number} </num>\n<title> Tolls </title>\n\n<narr>\nWho pays\n"
        "them?\n</narr>\n<granularity> specific </granularity>\n</topic>",
        f"{folder}/{number}/APW1.0001": "<DOC><DOCNO> APW1 </DOCNO><HEADLINE>\nToll up\n</HEADLINE>\n<TEXT>\n<P>\n"
        "Smith &AMP; Sons pay\nthe toll.\n</P>\n<P>Bikes are free.</P></TEXT></DOC>",
        f"{folder}/{number}/.DS_Store": "\0\1",
        f"ROUGE/models/{model}.B": "Firms pay.\n",
        f"ROUGE/peers/{model}.B": "Firms pay.\n",
        f"ROUGE/peers/{model}.12": "A system wrote this.",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    (found,) = find_sets(tmp_path)
    (topic,) = found.topics
    assert (found.name, found.limit, topic.words) == (f"duc{year}", 250, 250)
    assert (topic.query, topic.references) == ("Tolls. Who pays them?", ("Firms pay.\n",))
    assert [(d.title, d.text) for d in topic.documents] == [
        ("Toll up", "Smith & Sons pay the toll.\n\nBikes are free.")
    ]
    for copy in tmp_path.glob("ROUGE/*/*.B"):
        copy.unlink()
    with pytest.raises(CitebriefError, match="No reference"):
        find_sets(tmp_path)
