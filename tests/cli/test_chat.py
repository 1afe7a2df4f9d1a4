import io

from firm_samples import write_firm


def test_a_question_follows_the_earlier_ones_until_it_starts_afresh(citebrief, tmp_path, monkeypatch):
    lines = [
        "What is the yearly rent for Tilbury?",
        "and Wendover?",
        "?" * 2001,
        "/new",
        "and Wendover?",
        "/quit",
        "rent",
    ]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines)))
    code, out, err = citebrief("chat", write_firm(tmp_path / "firm"), "--model", "none")
    assert code == 0 and "the limit is 2,000" in err
    assert out.index("9,400") < out.index("30,000")
    assert (out.count("9,400"), out.count("30,000")) == (1, 1)
