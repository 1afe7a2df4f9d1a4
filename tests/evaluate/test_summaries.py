import gzip
from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np
import pytest

from citebrief import CitebriefError, Document
from citebrief.cli.relevance import import_relevance
from citebrief.evaluate import cross_entropy, systems, tables
from citebrief.evaluate.case import Case
from citebrief.evaluate.relevance import RelevanceModels
from citebrief.evaluate.summaries import evaluate_summaries
from citebrief.evaluate.systems import Setup, fill_budget
from citebrief.evaluate.topics import Topic, TopicSet
from citebrief.evaluate.wording import Sources, WordingCounts, edit_distance
from citebrief.neural.converted import SMALL_INSTRUCTED
from citebrief.neural.summarizer import centred
from citebrief.vectors import write_word2vec
from citebrief.vectors.word2vec import read_word2vec

LONG = ["Ferries leave every hour.", "The bridge toll doubled.", "Gulls nest on the old pier.", "Lorries pay a toll."]
SHORT = ["Bridge tolls fund repairs.", "Cyclists cross free."]
DOCUMENTS = (Document("long", " ".join(LONG)), Document("short", " ".join(SHORT)), Document("empty", " "))
TOPIC = Topic("1", "bridge tolls", DOCUMENTS, ("Gulls nest on the pier.",), 12)
TOPICS = TopicSet("coast", (TOPIC,), DOCUMENTS)


class Recorder:
    """Stands in for the summarizer, to show what each system hands it. Writes the source's first sentence."""

    def __init__(self):
        self.calls = []
        self.fails_at = None

    def summarize(self, sources, product):
        if len(self.calls) == self.fails_at:
            raise KeyboardInterrupt
        self.calls += [(list(source.sentences), source.relevance, product) for source in sources]
        return [source.sentences[0] for source in sources]


@pytest.fixture
def recorder(monkeypatch):
    found = Recorder()
    monkeypatch.setattr(systems, "load_summarizer", lambda *_: found)
    return found


def by_length(question, sentences):
    return [len(sentence) / 100 for sentence in sentences]


@pytest.mark.parametrize(
    ("system", "expected"),
    [
        ("longest/blackbox", (LONG, None, False)),
        ("relevant/blackbox", (SHORT, None, False)),
        ("longest/filtered/count", ([LONG[1], LONG[3]], None, False)),
        ("longest/product/count", (LONG, [0, 2, 0, 1], True)),
        ("longest/additive/count", (LONG, pytest.approx(centred([0, 2, 0, 1]), abs=1e-4), False)),
        ("longest/product/oracle", (LONG, pytest.approx([0, 0, 10 * 3 / 12**0.5, 0], abs=1e-4), True)),
        ("longest/product/custom", (LONG, [2.5, 2.4, 2.7, 1.9], True)),
    ],
)
def test_what_each_system_hands_the_summarizer(system, expected, recorder):
    evaluate_summaries(TOPICS, [system], setup=Setup(relevance=by_length))
    assert recorder.calls == [expected]


def test_the_instructed_writer_reads_the_opening_with_and_without_steering(monkeypatch):
    monkeypatch.setattr(systems, "INSTRUCTED_WORDS", 15)
    rows = evaluate_summaries(TOPICS, ["longest/instructed", "longest/instructed/count"], setup=Setup(SMALL_INSTRUCTED))
    plain, on_tolls = (found[0].summary.lower() for found in rows.rows.values())
    assert plain != on_tolls and on_tolls.startswith("the bridge toll")
    assert "lorries" not in plain + on_tolls


def test_the_iterative_system_reads_documents_by_relevance_until_the_budget_is_passed(recorder):
    for words, summary, read in [(12, f"{SHORT[0]} {LONG[0]}", 2), (7, SHORT[0], 2), (3, "", 1)]:
        recorder.calls.clear()
        results = evaluate_summaries(replace(TOPICS, topics=(replace(TOPIC, words=words),)), ["iterative/blackbox"])
        assert (results.rows["iterative/blackbox"][0].summary, len(recorder.calls)) == (summary, read)


def test_citebrief_answers_within_the_budget_and_follows_a_users_relevance(monkeypatch):
    monkeypatch.setattr(systems, "ask", partial(systems.ask, extractive=True))  # needs no model
    topics = replace(TOPICS, topics=(replace(TOPIC, words=6),))
    setup = Setup(relevance=lambda _, sentences: ["Gulls" in sentence for sentence in sentences])
    rows = evaluate_summaries(topics, ["citebrief", "citebrief/custom"], setup=setup).rows
    assert rows["citebrief"][0].summary in (LONG[1], SHORT[0])
    assert rows["citebrief/custom"][0].summary == LONG[2]


def test_algorithm_1_is_as_printed():
    assert fill_budget(["a b c d", "a b c x", "a b y z"], 0) == ["a b c d", "a b y z"]  # half is still novel
    assert fill_budget(["a b c d", "a b c d", "e"], 5) == ["a b c d"]  # the budget is tested before novelty


@pytest.mark.parametrize("model", ["count", "tfidf", "vectors"])
def test_relevance_prefers_the_sentence_on_the_query(model):
    case = Case(TOPIC)
    assert np.argmax(RelevanceModels(TOPICS, None, None).scores(model, case, case.texts[0])) == 1


@pytest.mark.parametrize("name", ["vectors.txt", "vectors.bin"])
def test_relevance_from_a_word2vec_file_ignores_unknown_words(name, tmp_path):
    path = tmp_path / name
    write_word2vec(path, ["bridge", "ferries", "Gulls", "unused"], np.array([[1, 0], [3, 4], [0, 2], [1, 1]], "f4"))
    case = Case(TOPIC)
    assert RelevanceModels(TOPICS, path, None).scores("word2vec", case, case.texts[0]) == pytest.approx([0.6, 1, 0, 0])
    (tmp_path / f"{name}.gz").write_bytes(gzip.compress(path.read_bytes()))
    assert read_word2vec(tmp_path / f"{name}.gz", {"Gulls"})[1].tolist() == [[0, 2]]
    path.write_bytes(path.read_bytes()[:20])
    with pytest.raises(CitebriefError, match="cut short"):
        read_word2vec(path, {"Gulls"})


def test_an_interrupted_run_resumes_and_a_changed_function_is_run_afresh(recorder, tmp_path):
    names, setup = ["iterative/additive/custom"], Setup(relevance=by_length, journal=tmp_path / "journal.jsonl")
    recorder.fails_at = 1
    with pytest.raises(KeyboardInterrupt):
        evaluate_summaries(TOPICS, names, setup=setup)
    with setup.journal.open("a") as file:
        file.write('\n{"key": "cut sho')
    recorder.fails_at = None
    resumed = evaluate_summaries(TOPICS, names, setup=setup)
    assert resumed == evaluate_summaries(TOPICS, names, setup=setup)
    assert [call[0] for call in recorder.calls] == [SHORT, LONG]
    evaluate_summaries(TOPICS, names, setup=replace(setup, relevance=lambda _, sentences: range(len(sentences))))
    assert len(recorder.calls) == 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"systems": ["longest/product"]}, "Unknown system"),
        ({"systems": ["longest/product/word2vec"]}, "--word2vec"),
        ({"systems": ["longest/product/custom"], "setup": Setup(relevance=lambda *_: [1])}, "one finite number"),
        ({"systems": ["longest/product/custom"], "setup": Setup(relevance=lambda *_: 1 / 0)}, "raised ZeroDivision"),
        ({"predictions": {"theirs": {"2": "Text."}}}, "lack 1 of the topics"),
        ({"topics": replace(TOPICS, topics=(replace(TOPIC, references=("桥梁收费 2019 年上涨了",)),))}, "only a-z"),
    ],
)
def test_what_cannot_be_scored_is_refused(arguments, message):
    with pytest.raises(CitebriefError, match=message):
        evaluate_summaries(**{"topics": TOPICS, **arguments})


def test_a_relevance_function_is_imported_from_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "my_relevance.py").write_text("def flat(question, sentences):\n    return [1] * len(sentences)\n")
    monkeypatch.chdir(tmp_path)
    assert import_relevance("my_relevance:flat")("q", ["a", "b"]) == [1, 1]
    with pytest.raises(CitebriefError, match="Cannot load"):
        import_relevance("my_relevance:missing")


def test_cross_entropy_search_finds_what_trying_every_summary_finds():
    case = Case(TOPIC)
    candidates = cross_entropy._candidates(case, 12)
    lengths = np.array([len(candidate.text.split()) for candidate in candidates])
    every = [np.isin(range(6), chosen) for size in (1, 2, 3) for chosen in combinations(range(6), size)]
    fitting = np.array([chosen for chosen in every if chosen @ lengths <= 12], float)
    quality = np.prod([measure(fitting) for measure in cross_entropy._measures(case, candidates, lengths)], axis=0)
    best = [candidates[n].text for n in np.flatnonzero(fitting[quality.argmax()])]
    assert cross_entropy.extract(case, 12) == best
    assert LONG[1] in best
    assert cross_entropy.extract(case, 1) == []
    assert cross_entropy.extract(Case(replace(TOPIC, query="the")), 12)


def test_abstractiveness_and_dependence_on_context():
    summary = "Gulls nest on the old pier. However, lorries pay a toll. They cross free."
    assert Sources(Case(TOPIC)).wording(summary) == WordingCounts(
        14, new_words=2, sentences=3, copied=1, edits=2, dependent=2
    )
    assert edit_distance("kitten", "sitting") == 3


def test_the_nearest_sentence_is_found_without_trying_them_all():
    random = np.random.default_rng(0)
    drawn = [random.choice(["red", "cat", "dog", "ran", "far"], random.integers(1, 9)).tolist() for _ in range(60)]
    sources = Sources(Case(replace(TOPIC, documents=(Document("d", "\n\n".join(map(" ".join, drawn[:30]))),))))
    for words in drawn[30:]:
        assert sources.wording(" ".join(words)).edits == min(edit_distance(words, other) for other in drawn[:30])


def test_predictions_are_compared_topic_by_topic():
    topics = replace(TOPICS, topics=tuple(replace(TOPIC, id=str(n)) for n in range(8)))
    given = {name: dict.fromkeys("01234567", text) for name, text in [("bad", "=1+1"), ("good", TOPIC.references[0])]}
    results = evaluate_summaries(topics, predictions=given)
    estimate = results.estimates("good", "recall", baseline="bad")["2"]
    assert (estimate.low, estimate.mean, estimate.high) == (100, 100, 100)
    assert estimate.p == pytest.approx(2 / 2**8, abs=0.004)
    assert "100.0* (100.0-100.0)" in tables.report(results, "f1", "bad")
