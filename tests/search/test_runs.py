import json

import ir_measures
import pytest

CORPUS = {"007": "Otters eat fish.", "<dbpedia:C#>": "A compiler reads code.", "Ünal_1.10": "Otters sleep afloat."}
QUERIES = {"q1": "what otters eat", "2": "compilers"}
QRELS = {"q1": {"007": 2, "Ünal_1.10": 1}, "2": {"<dbpedia:C#>": 1}}


def write_records(path, texts):
    records = ({"_id": name, "title": "", "text": text, "metadata": {}} for name, text in texts.items())
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(map(json.dumps, records)))
    return path


@pytest.mark.parametrize("shards", [1, 2])
def test_ir_measures_scores_a_run_on_a_beir_corpus_as_it_is(citebrief, tmp_path, shards):
    for n in range(shards):
        corpus = write_records(tmp_path / f"set/corpus{n}.jsonl", dict(list(CORPUS.items())[n::shards]))
    queries = write_records(tmp_path / "queries.jsonl", QUERIES)
    out = citebrief("search", "--queries", queries, corpus if shards == 1 else corpus.parent).out
    assert ir_measures.nDCG.calc_aggregate(QRELS, ir_measures.read_trec_run(out)) == 1


def test_records_that_share_an_id_keep_the_names_of_their_files(citebrief, tmp_path):
    write_records(tmp_path / "set/a.jsonl", {"1": "Otters eat fish.", "2": "Otters swim."})
    write_records(tmp_path / "set/b.jsonl", {"1": "Code compiles."})
    out = citebrief("search", "--queries", write_records(tmp_path / "queries.jsonl", QUERIES), tmp_path / "set").out
    assert [line.split()[2] for line in out.splitlines()] == ["set/a.jsonl#1", "set/a.jsonl#2", "set/b.jsonl#1"]
