"""The right source, the whole answer, or a refusal."""

from functools import partial

import pytest
from firm_samples import write_firm

from citebrief import Document, Index, api
from citebrief.brief.question import parse_question, split_question
from citebrief.brief.rendering import as_markdown


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    folder = write_firm(tmp_path_factory.mktemp("firm"))
    return partial(Index.build(tmp_path_factory.mktemp("index"), [folder]).ask, model="none")


def texts(brief):
    return [sentence.text for sentence in brief.sentences]


def files(brief):
    return {citation.doc_id.rpartition("/")[2] for sentence in brief.sentences for citation in sentence.citations}


@pytest.mark.parametrize("name", ["Tilbury", "tilbury", "tilbury.md"])
def test_a_named_party_or_file_is_answered_from_its_own_lease(ask, name):
    brief = ask(f"What is the yearly rent for {name}?")
    assert texts(brief) == ["1.1 The Tenant shall pay a yearly rent of 9,400 pounds."]
    assert brief.sentences[0].citations[0].headings[-1] == "1. Rent"


def test_a_lease_that_is_silent_borrows_no_clause(ask):
    assert "four cars" in ask("How many cars may Marlowe park?").text
    assert not ask("How many cars may Tilbury park?").answered


def test_an_amendment_comes_before_the_clause_that_it_replaces(ask):
    current, older = texts(ask("What is Marlowe's yearly rent?"))
    assert "21,500" in current
    assert older.startswith("Older version (2021-03-03): ") and "18,000" in older


def test_the_policy_in_force_comes_first_unless_the_older_is_asked_for(ask):
    assert texts(ask("How many days of holiday do staff have?")) == [
        "Staff have 27 days of paid holiday a year.",
        "Older version (2022): Staff have 22 days of paid holiday a year.",
    ]
    assert "22 days" in texts(ask("How many days of holiday did staff have in 2022?"))[0]


def test_a_threads_last_word_comes_first_with_its_sender(ask):
    opening = ask("What was agreed for the gate repair?").sentences[0]
    assert opening.text == "Omar Vale: We agreed on 650 pounds for the gate repair."
    assert opening.citations[0].author == "Omar Vale"


def test_each_lease_gives_its_own_answer_under_its_name(ask):
    answers = dict(text.split(": ", 1) for text in texts(ask("What is the notice period in each lease?")))
    assert {name: text.split()[-4] for name, text in answers.items()} == {
        "marlowe": "six",
        "tilbury": "three",
        "wendover": "twelve",
    }


def test_steps_come_whole_and_in_order_and_a_cut_is_told(ask):
    brief = ask("How do I restart the boiler?")
    assert [(sentence.kind, sentence.text[:8]) for sentence in brief.sentences] == [
        ("prose", "To resta"),
        ("item", "1. Close"),
        ("item", "2. Hold "),
        ("item", "3. Open "),
    ]
    assert "\n2. Hold the reset" in as_markdown(brief)
    cut = ask("How do I restart the boiler?", 10)
    assert len(cut.sentences) == 2 and "has 2 more" in cut.notes[0]


def test_a_command_keeps_its_line_breaks(ask):
    brief = ask("How do I print the boiler's log?")
    assert (brief.sentences[-1].kind, texts(brief)[-1]) == ("code", "boilerctl log \\\n    --since monday")
    assert "```\nboilerctl log \\\n    --since monday\n```" in as_markdown(brief)


def test_an_exception_follows_the_answer_and_then_it_stops(ask):
    assert texts(ask("What pressure does the boiler run at?")) == [
        "The boiler runs at 1.5 bar.",
        "However, it needs 2 bar when the annexe is heated.",
    ]


def test_a_reply_comes_with_its_own_question(ask):
    assert ask("Can I touch the flue?").text == "Is the flue safe to touch? No. The flue reaches 90 degrees."


@pytest.mark.parametrize(
    ("question", "bills"),
    [
        ("Which bills are overdue?", ["B-102", "B-103"]),
        ("Which bills have an amount over 1,000?", ["B-102", "B-104"]),
        ("What is the amount of B-103?", ["B-103"]),
    ],
)
def test_a_value_picks_its_rows_and_no_others(ask, question, bills):
    brief = ask(question)
    assert [(sentence.kind, sentence.text[:11]) for sentence in brief.sentences] == [
        ("row", f"Bill: {b}") for b in bills
    ]


@pytest.mark.parametrize("subject", ["Fernox", "fernox"])
def test_an_absent_subject_is_refused_in_any_case_and_is_not_respelt(ask, subject):
    assert ask(f"what is the dose of {subject}").notes[1] == f'None of them mentions "{subject}".'


def test_a_slip_is_corrected_and_the_brief_says_so(ask):
    brief = ask("What presure does the boiler run at?")
    assert "1.5 bar" in brief.text and brief.notes == ('"presure" was read as "pressure".',)


def test_a_lost_space_is_a_slip_but_not_in_a_name(ask):
    brief = ask("What pressure does the boiler run at everytime?")
    assert "1.5 bar" in brief.text and brief.notes == ('"everytime" was read as "every time".',)
    assert not ask("What pressure does the Everytime boiler run at?").answered


def test_a_follow_up_leans_on_the_question_before_until_the_subject_changes(ask):
    assert texts(ask("and its dose?", earlier=["What is Kalkex?"])) == ["The dose of Kalkex is 40 millilitres."]
    assert files(ask("and Wendover?", earlier=["What is the yearly rent for Tilbury?"])) == {"wendover.md"}
    question = "How do I restart the boiler?"
    assert ask(question, earlier=["What is the yearly rent for Tilbury?"]) == ask(question)


def test_an_overview_follows_its_subject_under_a_shorter_name():
    lines = [
        "After years of debate in the council, the Harwick ferry began its sailings in May 1987.",
        "The ferry is able to carry as many as 200 passengers on each crossing of the estuary.",
    ]
    documents = [Document("ferry", " ".join([*lines, "Parking in the town is free on Sundays and holidays."]))]
    assert texts(api.ask("Give me an overview of the Harwick ferry", documents, model="none")) == lines


def test_a_question_in_chinese_is_answered_from_chinese_text():
    documents = [Document("桥", "这座大桥于一九八二年建成。蜜蜂在六月采集三叶草的花蜜。")]
    assert api.ask("大桥是什么时候建成的？", documents).text == "这座大桥于一九八二年建成。"


@pytest.mark.parametrize(
    ("asked", "subject", "words"),
    [
        ("What do the documents say about flooding?", "flooding?", None),
        ("Write a 400-word overview of flooding", "flooding", 400),
        ("How do I sort a list? Show an example", "How do I sort a list?", None),
    ],
)
def test_words_about_the_request_are_not_its_subject(asked, subject, words):
    question = parse_question(asked)
    assert (question.text, question.words) == (subject, words)


@pytest.mark.parametrize(
    "parts",
    [
        ["When was the bridge built?", "Who designed the bridge?"],
        ["What are the risks and benefits of statins?"],
    ],
)
def test_the_parts_of_a_question(parts):
    assert split_question(" ".join(parts)) == parts


def test_a_follow_up_takes_the_subject_and_not_the_verb_of_what_was_asked():
    documents = [Document("minutes", "The dredger was sold because its licence had expired. The quay is new.")]
    brief = api.ask("Why was it sold?", documents, model="none", earlier=["What happened to the dredger?"])
    assert texts(brief)[0] == "The dredger was sold because its licence had expired."
