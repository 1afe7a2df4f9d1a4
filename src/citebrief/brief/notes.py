"""What a reader should know beside the sentences, or in place of them."""

from collections.abc import Iterator, Sequence

from citebrief.brief.evidence.finding import Finding
from citebrief.brief.evidence.quotes import Quote
from citebrief.brief.results import Citation
from citebrief.search import Filter, Searcher, undated_note
from citebrief.store.learning import main_languages
from citebrief.store.report import unread_note

NO_ANSWER = "The documents hold no answer to this question."
NEAREST = 3


def reading_notes(findings: Sequence[Finding], searcher: Searcher, where: Filter) -> Iterator[str]:
    """How the question was taken, and what the filter left out."""
    for typed, meant in dict(pair for finding in findings for pair in finding.question.corrections).items():
        yield f'"{typed}" was read as "{meant}".'
    if undated := searcher.count_undated(where):
        yield undated_note(undated)


def refusal_notes(finding: Finding, searcher: Searcher) -> Iterator[str]:
    """A refusal is often a matter of a word, of language, or of files that were not read."""
    if not finding.reach.documents.any():
        yield "No document passes the filter."
        return
    yield NO_ANSWER
    languages = main_languages(searcher.snapshot.languages)
    if languages and finding.ranker.matcher.language not in languages:
        yield (
            f"The documents are in another language ({', '.join(languages)}), so an answer may have been missed. "
            "Ask in theirs, or give tie words."
        )
    elif finding.missing:
        about = " or ".join(name.text for name in finding.reach.names)
        words = " or ".join(dict.fromkeys(f'"{word[0]}"' for word in finding.missing))
        yield f"None of those about {about} mentions {words}." if about else f"None of them mentions {words}."
    if unread := unread_note(searcher.snapshot):
        yield unread


def unanswered_note(finding: Finding) -> str:
    return f'The documents hold no answer to "{finding.question.asked}"'


def cut_note(lost: Sequence[Quote], budget: int) -> str:
    """Of an answer whose end did not fit."""
    if lost[0].kind in ("item", "row"):
        return f"The list is cut at {budget} words, and has {len(lost):,} more: allow more words, or see its source."
    return f"The answer is cut at {budget} words: allow more words, or see its source."


def sample_notes(finding: Finding, told: Sequence[Quote], searcher: Searcher, where: Filter) -> Iterator[str]:
    """A list or the rows of a table are whole. Sentences from here and there are not."""
    if finding.question.is_exhaustive and all(quote.kind == "prose" for quote in told):
        searched = searcher.count_documents(where)
        cited = len({quote.first.document.id for quote in told})
        matched = max(cited, searcher.count_documents(where, finding.question.subject))
        yield (
            f"This brief is drawn from a sample, and is not a count or a full list: it cites {cited:,} of the "
            f"{matched:,} documents that hold a word of the question, out of {searched:,} searched."
        )


def nearest(finding: Finding) -> tuple[Citation, ...]:
    """The passages that came closest, if any shares a word with the question."""
    matched = [entry.retrieved.body for entry in finding.ranked if entry.retrieved.passage.score > 0]
    return tuple(body[0].source.cite(body[0].start, body[-1].end) for body in matched[:NEAREST])
