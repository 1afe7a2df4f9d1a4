"""Where an answer may leave one clause of its source for another."""

import pytest

from citebrief.brief.verify.links import keeps_the_links
from citebrief.brief.verify.wording import Wording

MILL = "The mill ground corn for the valley, but was closed when the river moved."
PIER = "Built by the council in 1904, the pier (a listed building) carries a tramway."
GENE = "Growth needs the protein Velin, which is rare in mice."


def keeps(written, *sources, heading="", before=None):
    return keeps_the_links(Wording(written), list(map(Wording, sources)), Wording(heading), before and Wording(before))


@pytest.mark.parametrize(
    ("source", "written"),
    [
        (MILL, "The mill was closed when the river moved."),
        (MILL, "The Orlin mill ground corn for the valley."),
        (PIER, "The pier was built by the council in 1904."),
        (PIER, "The pier carries a tramway."),
        ("The Scottish chemist Ines Varga built a small chamber.", "Ines Varga built a chamber."),
        ("The loans were sold in May to a bank.", "The loans were sold to a bank."),
        (GENE, "The protein Velin is rare in mice."),
        ("Leaf rust is the main cause of lost crops.", "The main cause of lost crops is leaf rust."),
        ("Alder, known as the old town, is a port on the north coast.", "Alder is on the north coast."),
        ("Tides are logged at fixed, though not equal, intervals.", "Tides are logged at fixed intervals."),
    ],
)
def test_a_cut_that_the_source_allows_is_kept(source, written):
    assert keeps(written, source, heading="Orlin mill")


@pytest.mark.parametrize(
    ("source", "written"),
    [
        ('The term "deckhand" is common in Leith, where pupils join a crew.', 'A "deckhand" is a pupil.'),
        ("The mayor chairs the council, with most bills from the mayor's office.", "The council is from the office."),
        (GENE, "Growth needs the protein Velin, and is rare in mice."),
        ("With the rise of the unions, Varga solved these problems by law.", "Varga solved the problems of unions."),
        (
            "The film got a new score that was first played in Leeds.",
            "The film got a new score and was played in Leeds.",
        ),
        ("Loans in the north are sold to a bank.", "Loans are sold to a bank."),
        ('It is a listed site, and known as "the Romantic Alder".', "The Alder is a listed site."),
        ("A paper reported in 2012 that the agency was checking bills.", "The agency was checking bills in 2012."),
        ("Free oxygen species cause lesions.", "Free oxygen causes lesions."),
        ("Brazil has 60% of the forest.", "Brazil has 60% in the forest."),
        ("Wells run dry in parts of the south.", "Wells run dry in the south."),
        ("In May it was announced that Varga had been cast.", "In May Varga was cast."),
        ("Oxygen is a cure for gas gangrene.", "Oxygen is a cure for gangrene."),
        ("Varga was the first recorded settler.", "Varga was the first settler."),
        ("Orlin (from the old word for eagle) is a town.", "Orlin is an eagle."),
    ],
)
def test_a_link_that_the_source_does_not_make_is_refused(source, written):
    assert not keeps(written, source)


def test_a_list_does_not_run_on_into_another_sentence():
    caught, others = "Anglers can catch bonito and albacore.", "Other fishes here include bass and perch."
    assert not keeps("Anglers can catch bonito, albacore, bass and perch.", caught, others)


@pytest.mark.parametrize(
    ("source", "before", "is_kept"),
    [
        ("The design represents peace.", None, True),
        ("It represents peace.", None, False),
        ("It represents peace.", "The flag has a blue field.", True),
        ("It represents peace.", "A dove stands at the centre.", False),
        ("It represents peace.", "The Flag Tower is white.", False),
        ("Blue represents peace.", None, False),
        ("The blue stripe represents peace.", None, False),
    ],
)
def test_a_heading_stands_only_for_what_refers_to_it(source, before, is_kept):
    assert keeps("The flag represents peace.", source, heading="Flag", before=before) == is_kept


def test_a_name_is_not_cut_short_to_make_it_the_headings():
    source = "Twelve Alder Trust Banks, found in all cities, oversee the member banks."
    assert not keeps("The Alder Trust System oversees the member banks.", source, heading="Alder Trust System")
