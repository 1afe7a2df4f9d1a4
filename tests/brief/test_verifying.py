import pytest
from hypothesis import given
from hypothesis import strategies as st

from citebrief.brief.asides import Cuts, Needs
from citebrief.brief.verifying import verified

TRIAL = "Dr. Okafor (a cardiologist) told Reyes that 40 mg may not reduce the pain in older patients."


def check(written, source):
    return verified(written, Cuts(source, Needs()))


@pytest.mark.parametrize(
    "written",
    [
        "Dr. Okonkwo told Reyes that 40 mg may not reduce the pain in older patients.",
        "Dr. Okafor told Reyes that 400 mg may not reduce the pain in older patients.",
        "Dr. Okafor told Reyes that 40 g may not reduce the pain in older patients.",
        "Dr. Okafor told Reyes that 40 mg may reduce the pain in older patients.",
        "Dr. Okafor told Reyes that 40 mg does not reduce the pain in older patients.",
        "Reyes told Dr. Okafor that 40 mg may not reduce the pain in older patients.",
        "40 mg may not reduce the pain in older patients.",
        "Dr. Okafor told Reyes that 40 mg may not reduce the pain in older patients, says CNN.",
        "",
    ],
)
def test_a_changed_name_number_unit_negation_hedge_or_speaker_fails(written):
    assert check(written, TRIAL) is None


def test_an_aside_may_go_and_a_lost_ending_comes_back():
    shorter = TRIAL.replace(" (a cardiologist)", "")
    assert check(shorter, TRIAL) == shorter
    assert check("Dr. Okafor told Reyes that 40 mg may not reduce the pain.", TRIAL) == shorter


@pytest.mark.parametrize(
    ("source", "written"),
    [
        ("Central obesity, in which fat gathers at the waist, is a major risk.", "Central obesity is a major risk."),
        ("The harbour—a busy place in summer—was closed all week.", "The harbour was closed all week."),
        ("The rate rose sharply in cities (Zhang & Wang, 2004).", "The rate rose sharply in cities."),
        ("The new pump moves twice the water, which pleased the farmers.", "The new pump moves twice the water."),
    ],
)
def test_safe_cuts_pass(source, written):
    assert check(written, source) == written


@pytest.mark.parametrize(
    ("source", "written"),
    [
        ("The drug is safe (except in pregnancy) for most people.", "The drug is safe for most people."),
        ("The drug is safe (in adults) at the usual dose.", "The drug is safe at the usual dose."),
        ("Revenue was 40 (in millions of dollars) last year.", "Revenue was 40 last year."),
        ("The report, which was later retracted, has named the mayor.", "The report has named the mayor."),
        (
            "Many medicines are used to relieve tinnitus, but none works for all.",
            "Many medicines are used to relieve tinnitus.",
        ),
        (
            "A transplant may be needed if the tear is so severe that it locks.",
            "A transplant may be needed if the tear is so severe.",
        ),
        ("The bridge is not really safe for lorries.", "The bridge is not safe for lorries."),
        ("The temperature fell to -5 degrees.", "The temperature fell to 5 degrees."),
        ("The margin was <5% in May.", "The margin was 5% in May."),
    ],
)
def test_a_cut_that_changes_the_claim_never_reaches_the_reader(source, written):
    assert check(written, source) in (None, source)


def test_the_questions_words_and_acronyms_in_use_are_kept():
    source = "The Harbour Board (HB) sold the dredger (an old barge) in spring."
    assert [source[a:b] for a, b in Cuts(source, Needs({"HB"})).asides] == [" (an old barge)"]
    assert [source[a:b] for a, b in Cuts(source, Needs({"barg"})).asides] == [" (HB)"]


def test_examples_are_kept_where_they_are_the_answer():
    source = "Infections, such as colds and the flu, are the commonest cause."
    assert Cuts(source, Needs()) and not Cuts(source, Needs(examples=True))


@given(
    st.lists(st.sampled_from(TRIAL.split()), max_size=20)
    | st.sets(st.integers(0, 16)).map(
        lambda dropped: [word for n, word in enumerate(TRIAL.split()) if n not in dropped]
    )
)
def test_whatever_is_written_the_claim_survives(words):
    assert check(" ".join(words), TRIAL) in (None, TRIAL, TRIAL.replace(" (a cardiologist)", ""))
