import random

import numpy as np
import pytest
from ticket_samples import SUBJECTS, examples_from, subject_of, tickets

from citebrief import CitebriefError, Document
from citebrief.organize.inputs import read_labels

STRANGERS = [Document("soup", "The soup needs garlic, thyme and a box of salt, and has to simmer."), Document("no", "")]


def accepted(router, documents):
    return [sorted(route.label for route in routes if route.accepted) for routes in router.route(documents)]


@pytest.mark.parametrize("each", [1, 5, 40])
def test_new_documents_get_their_label_and_strangers_none(index_of, each):
    router, new = index_of(*tickets(40)).router(examples_from(tickets(40), each)), tickets(10, seed=1)
    assert accepted(router, new) == [[subject_of(document.id)] for document in new]
    assert accepted(router, STRANGERS) == [[], []]
    assert router.accuracy is None if each == 1 else router.accuracy.best_label == 1


@pytest.mark.parametrize("labels", [["billing"], ["billing", "login"]])
def test_a_subject_without_examples_gets_no_label(index_of, labels):
    examples = examples_from(tickets(40), 5)
    router, new = index_of(*tickets(40)).router({label: examples[label] for label in labels}), tickets(10, seed=1)
    assert accepted(router, new) == [[subject_of(d.id)] if subject_of(d.id) in labels else [] for d in new]


def test_an_example_may_have_several_labels_and_be_outside_the_index(index_of):
    known = tickets(10)
    router = index_of().router({"billing": known[:10], "accounts": known[:20], "shipping": known[20:]})
    assert accepted(router, tickets(1, seed=1)) == [["accounts", "billing"], ["accounts"], ["shipping"]]


def test_scores_and_accuracy_are_honest_about_noisy_labels(index_of):
    chance, examples = random.Random(0), {subject: [] for subject in SUBJECTS}
    for document in tickets(150):
        examples[subject_of(document.id) if chance.random() < 0.55 else chance.choice(list(SUBJECTS))].append(
            document.id
        )
    router = index_of(*tickets(150)).router(examples)
    assert router.accuracy.best_label == pytest.approx(0.7, abs=0.08)
    assert np.mean([routes[0].score for routes in router.route(tickets(30, seed=1))]) == pytest.approx(0.7, abs=0.1)


def test_copies_do_not_vouch_for_one_another(index_of):
    chance, examples = random.Random(0), {"heads": [], "tails": []}
    for document in tickets(30):
        examples[chance.choice(list(examples))] += [Document(f"{document.id}{n}", document.text) for n in range(5)]
    assert index_of().router(examples).accuracy.best_label < 0.7


def test_profiles_reach_documents_without_their_words(index_of):
    router = index_of(*tickets(40)).router(profiles={"billing": "invoices and refunds", "shipping": "parcel courier"})
    other_words = Document("a", "There is a problem with the tax and the price of my subscription at the bank.")
    both = Document("b", "The courier lost the parcel with my invoice, so I want a refund.")
    assert accepted(router, [other_words, both, tickets(1)[1], *STRANGERS]) == [
        ["billing"],
        ["billing", "shipping"],
        [],
        [],
        [],
    ]


def test_profiles_need_no_collection(index_of):
    router = index_of().router(profiles={"billing": "invoice refund", "login": "password"})
    assert accepted(router, [Document("a", "I forgot my passwords."), *STRANGERS]) == [["login"], [], []]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "either"),
        ({"examples": {}}, "at least one"),
        ({"examples": {"a": []}}, "no example"),
        ({"examples": {"a": ["gone"]}}, "no document 'gone'"),
        ({"examples": {"a": [Document("b", "the")]}}, "no word"),
        ({"profiles": {"a": "?"}}, "no word"),
        ({"profiles": {"a": "b"}, "threshold": 50}, "probability"),
    ],
)
def test_mistakes_are_named(index_of, arguments, message):
    with pytest.raises(CitebriefError, match=message):
        index_of(a="text").router(**arguments)


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.txt", "# ours\r\ncafé: invoice\r\n\r\nlogin\r\ncafé: refund", "utf-16"),
        ("a.csv", 'Label;Words\ncafé;"invoice";refund\nlogin;\n', "utf-8-sig"),
        ("a.csv", "sep=,\nOur teams,,\n,,\nKeywords,Owner,Team\ninvoice refund,Ann,café\n,Bob,login\n", "utf-8"),
        ("a.csv", "# Exported: 2024-12-18\ncafé,invoice,refund\nlogin\n", "utf-8"),
        ("a.csv", "café;invoice;refund\nlogin\nlogin;\nlogin;;;\n", "utf-8"),
        ("a.json", '{"café": ["invoice", "refund"], "login": ""}', "utf-8"),
    ],
)
def test_lists_of_labels_as_people_save_them(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert read_labels(tmp_path / name) == {"café": "invoice refund", "login": ""}


def test_tags_are_whole_words_and_phrases_as_written(index_of):
    text = "Hello, my credit card was declined in New York 4711. Please check the credit card, as I love New York."
    index = index_of(*tickets(5), card=text, empty="", chinese="数据库很慢。请检查数据库。")
    assert set(index.tags("card", 2)) == {"credit card", "New York"}
    assert not {"Hello", "Please", "4711", "card"} & set(index.tags("card", 20))
    assert index.tags("chinese", 1) == ["数据库"]
    assert index.tags("empty") == []


def test_tags_from_a_vocabulary(index_of):
    index = index_of(*tickets(30), mine="The tax and the price of my subscription at the bank, and the invoice.")
    assert index.tags("mine", vocabulary=["Parcels", "Invoices", "Astronomy"]) == ["Invoices"]
    assert index.tags("mine", vocabulary={"Finance": "refund payment", "Access": "password"}) == ["Finance"]
