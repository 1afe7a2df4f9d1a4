import pytest
from firm_samples import write_firm

from citebrief import Index
from citebrief.api import Filter
from citebrief.brief.evidence.speech import fluent

MEETING = """Nell (chair): Good evening. The first item is the floor of the village hall.
Raj: I suggest oak boards for the whole floor, though they cost a great deal.
Nell (chair): Let us go with oak boards. The next item is the summer fair.
Gwen: Yeah.
Gwen: We agreed to hold the summer fair on the green.
Raj: Sorry, the grant that was to pay for the timber has just been refused.
Nell (chair): Then we drop the oak boards and lay linoleum. Gwen will phone the fitter by Friday.
"""


def test_minutes_tell_each_subject_with_its_outcome_and_no_dropped_proposal(index_of):
    told = [sentence.text for sentence in index_of(meeting=MEETING).summarize(model="none").sentences]
    assert told[:4] == [
        "Nell (chair): The first item is the floor of the village hall.",
        "Nell (chair): Then we drop the oak boards and lay linoleum.",
        "Nell (chair): The next item is the summer fair.",
        "Gwen: We agreed to hold the summer fair on the green.",
    ]
    assert told[-1] == "Nell (chair): Gwen will phone the fitter by Friday."
    assert sum("oak" in text for text in told) == 1


def talk(thing, other, outcome):
    """Free talk about two things, which ends with an outcome."""
    remarks = [
        f"People at the {{place}} kept asking me about the {thing} and the {other}.",
        f"Yeah, the {thing} at the {{place}} is older than the {other}.",
        f"At the {{place}} they had a {thing} with the same {other}.",
        "Mm-hmm.",
    ]
    places = ["market", "station", "school", "bakery", "library", "garage", "chapel", "quay", "mill"]
    lines = [remark.format(place=place) for place in places for remark in remarks]
    return [*lines, outcome]


def long_meeting():
    lines = [
        *talk("boiler", "radiator valve", "Looking at all this, we want a smaller boiler with a radiator valve."),
        *talk("marquee", "raffle stall", "We agreed to hire the marquee with a raffle stall for Saturday."),
        *talk("footpath", "stile", "Gwen will write to the farmer about the footpath and the stile by Friday."),
    ]
    return "\n".join(f"{('Nell', 'Raj', 'Gwen')[n % 3]}: {line}" for n, line in enumerate(lines))


def under_headings(brief):
    subjects = []
    for sentence in brief.sentences:
        if sentence.kind == "prose":
            subjects.append((sentence, []))
        else:
            subjects[-1][1].append(sentence.text)
    return subjects


def test_a_long_meeting_is_told_under_its_subjects_in_order(index_of):
    brief = index_of(meeting=long_meeting()).summarize(model="none", words=140)
    subjects = under_headings(brief)
    assert [set(heading.text.lower().rstrip(":").split(", ")) for heading, _ in subjects] == [
        {"boiler", "radiator valve"},
        {"marquee", "raffle stall"},
        {"footpath", "stile"},
    ]
    for heading, _ in subjects:
        quoted = " ".join(citation.quote for citation in heading.citations)
        assert not heading.rewritten and all(name in quoted for name in heading.text.lower().rstrip(":").split(", "))
    assert "We agreed to hire" in subjects[1][1][-1] and "Gwen will write" in subjects[2][1][-1]
    assert len(brief.text.split()) <= 140


def test_the_entailment_model_finds_a_decision_in_any_words(index_of):
    index = index_of(meeting=long_meeting())
    assert "smaller boiler" in index.summarize(words=140).text
    assert "smaller boiler" not in index.summarize(words=140, model="none").text


def test_a_question_about_the_outcome_gets_the_last_decision(index_of):
    brief = index_of(meeting=MEETING).ask("What was decided about the floor of the hall?", model="none")
    assert [sentence.text for sentence in brief.sentences][:2] == [
        "Raj: Sorry, the grant that was to pay for the timber has just been refused.",
        "Nell (chair): Then we drop the oak boards and lay linoleum.",
    ]
    assert "go with oak" not in brief.text
    assert not index_of(meeting=MEETING).ask("What was decided about the car park?", model="none").answered


def test_a_thread_is_told_with_its_senders(tmp_path):
    folder = write_firm(tmp_path / "firm")
    brief = Index.build(tmp_path / "index", [folder]).summarize(
        model="none", where=Filter(paths=[str(folder / "mail")])
    )
    assert [sentence.text for sentence in brief.sentences] == [
        "Omar Vale: We agreed on 650 pounds for the gate repair.",
        "Omar Vale: I will sign the order on Monday.",
    ]


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("So uh we we 'll buy the the pump .", "So we'll buy the pump."),
        ("Um , it is {vocalsound} very very late .", "It is very very late."),
        ("She had had enough.", "She had had enough."),
    ],
)
def test_speech_loses_its_stumbles(said, expected):
    assert fluent(said) == expected
