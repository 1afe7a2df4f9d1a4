import csv

from ticket_samples import SUBJECTS, subject_of, tickets, write

from citebrief import Document, Index

SITES = {"billing": "Moneywise Online", "login": "Gatekeeper Central", "shipping": "Freightline Weekly"}


def words_of(index):
    labels = [theme.label for theme in index.cluster(3)]
    tags = [tag for document in index.documents() for tag in index.tags(document.id, 8)]
    return {word.lower().strip(",") for text in labels + tags for word in text.split()}


def test_site_names_menus_and_footers_are_neither_labels_nor_tags(index_of):
    def page(number, ticket):
        site = SITES[subject_of(ticket.id)]
        lines = [
            f"{site} Homepage | Newsletter | Careers",
            "Skip navigation",
            f"{ticket.text} Reviewed by {site}, see https://{site.split()[0]}.test/{number}",
            f"Copyright {site}. Reproduction without written permission from the {site} publishers is prohibited.",
        ]
        return Document(ticket.id, "\n".join(lines), f"{ticket.text.split()[6]} {number} - {site}")

    found = words_of(index_of(*(page(number, ticket) for number, ticket in enumerate(tickets(12)))))
    assert {"invoice", "password", "parcel"} <= found
    assert found <= {word for words in SUBJECTS.values() for word in words["en"]} | {"problem", "reviewed"}


def test_columns_names_are_neither(tmp_path):
    folder = write(tmp_path / "tables", [])
    for subject, site in SITES.items():
        with (folder / f"{subject}.csv").open("w", newline="") as file:
            rows = [ticket.text.split(". ") for ticket in tickets(10) if subject_of(ticket.id) == subject]
            csv.writer(file).writerows([site.split(), *rows])
    found = words_of(Index.build(tmp_path / "index", folder))
    assert "invoice" in found
    assert not found & set(" ".join(SITES.values()).lower().split())


def test_code_is_neither_where_there_is_prose(tmp_path):
    folder = write(tmp_path / "guides", [])
    for n, ticket in enumerate(tickets(10)):
        name = f"xq{subject_of(ticket.id)[::-1]}"
        (folder / f"{n}.md").write_text(f"{ticket.text}\n\n```\n{name} {name} {n} {name} {name}\n```\n")
    found = words_of(Index.build(tmp_path / "index", folder))
    assert "invoice" in found
    assert not [word for word in found if word.startswith("xq")]


def test_neighbours_are_told_apart_by_their_own_words(index_of):
    kinds = [["smoke", "smokers", "radon", "tar"], ["surgery", "nurse", "scalpel", "ward"]]
    texts = [
        f"Melanoma and the {words[n % 4]}, melanoma and the {words[(n + 1) % 4]} or the {words[(n + 2) % 4]}, x{n}."
        for words in kinds
        for n in range(12)
    ]
    index = index_of(*tickets(12), *(Document(f"m{n}", text) for n, text in enumerate(texts)))
    labels = [set(t.label.lower().split(", ")) for t in index.cluster(5) if t.doc_ids[0].startswith("m")]
    assert len(labels) == 2
    assert all(sum(bool(label & set(words)) for label in labels) == 1 for words in kinds)
    assert not any({"smoke", "smokers"} <= label for label in labels)
