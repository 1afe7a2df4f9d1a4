"""One question, put to each of several documents."""

from dataclasses import replace

from citebrief.brief.evidence.finding import Finder, Finding
from citebrief.brief.evidence.scope import documents_called, reach_of_document
from citebrief.brief.evidence.selection import Selection, select
from citebrief.brief.evidence.versions import are_versions
from citebrief.brief.question import Question
from citebrief.documents import Document
from citebrief.text.context import file_name

PASSAGES, FINALISTS = 6, 3  # of one document
MOST_DOCUMENTS = 25


def find_in_document(finder: Finder, question: Question, number: int) -> Finding:
    reach = reach_of_document(finder.searcher, finder.where, number)
    return finder.find_within(question, reach, PASSAGES, FINALISTS)


def select_for_each(finder: Finder, question: Question) -> Selection | None:
    """Each document's answer under its name, if the question is about "each" of something that documents are."""
    noun, single = question.for_each() or ("", question)
    numbers = documents_called(noun, finder.searcher, finder.reach) if noun and single.terms else []
    if len(numbers) < 2:
        return None
    families: list[list[tuple[Document, Finding]]] = []  # a contract with its amendments
    for number in numbers[:MOST_DOCUMENTS]:
        document = finder.library.open(finder.searcher.snapshot.doc_id(number)).document
        family = next((f for f in families if any(are_versions(document, other) for other, _ in f)), None)
        if family is None:
            families.append(family := [])
        family.append((document, find_in_document(finder, single, number)))
    answers, silent = [], []
    for family in families:
        document, finding = max(family, key=lambda member: (member[1].is_answered, member[1].support))
        if finding.is_answered:
            first, *rest = select(finding.scores, finding.ranker, finder.library, finder.reach).answer
            answers.append([replace(first, label=name_of(document)), *rest])
        else:
            silent.append(name_of(document))
    notes = [f"These do not say: {'; '.join(silent)}."] * bool(silent)
    if len(numbers) > MOST_DOCUMENTS:
        notes.append(
            f"Only {MOST_DOCUMENTS} of {len(numbers):,} documents were read. `citebrief table` reads them all."
        )
    return Selection([quote for answer in answers for quote in answer], notes=tuple(notes)) if answers else None


def name_of(document: Document) -> str:
    return file_name(document.id) or document.title or document.id
