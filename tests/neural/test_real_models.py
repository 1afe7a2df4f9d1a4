import re

from citebrief.neural.reranker import load_reranker
from citebrief.neural.summarizer import Source, centred, load_summarizer

TOWN_NEWS = [
    "The town of Harwick had an eventful week.",
    "Heavy rain flooded the river on Monday and forced 200 families from their homes.",
    "The flood destroyed two bridges and closed the main road.",
    "Engineers said that repairs to the flood barriers will take six months.",
    "On Saturday the town's football club won the national cup for the first time.",
    "Striker Maria Lopez scored twice in the final.",
    "The club's coach said that the football team will parade the cup next week.",
]
FLOOD, FOOTBALL = r"flood|river|bridges|families", r"football|cup|Lopez|final"


def test_two_questions_steer_one_encoding_to_two_topics(monkeypatch):
    summarizer, reranker = load_summarizer(), load_reranker()
    summarizer.summarize([Source(TOWN_NEWS)], max_tokens=1)
    monkeypatch.setattr(summarizer.model, "encoder", None)  # only its cached output is left to use
    flood, football = summarizer.summarize(
        [
            Source(TOWN_NEWS, centred(reranker.score(question, TOWN_NEWS)))
            for question in ("What damage did the flood do?", "How did the football club win the cup final?")
        ],
        max_tokens=32,
    )
    assert re.search(FLOOD, flood) and not re.search(FOOTBALL, flood)
    assert re.search(FOOTBALL, football) and not re.search(FLOOD, football)


def test_a_summary_does_not_depend_on_its_batch():
    summarizer = load_summarizer()
    sources = [Source(TOWN_NEWS[:4]), Source(TOWN_NEWS[4:])]
    together = summarizer.summarize(sources, max_tokens=20)
    assert together == [summarizer.summarize([source], max_tokens=20)[0] for source in sources]
    assert "200 families" in together[0]


def test_the_reranker_gives_the_published_models_scores():
    texts = [
        "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.",
        "Berlin is well known for its museums.",
    ]
    scores = load_reranker().score("How many people live in Berlin?", [*texts, "word " * 5000])
    assert abs(scores[0] - 8.61) < 0.15 and abs(scores[1] + 4.32) < 0.15  # full precision, from the model's card
    assert scores[2] < -9
