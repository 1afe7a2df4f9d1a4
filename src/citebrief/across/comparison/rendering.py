"""Changes for people: in Markdown, and in the pieces that any other display needs."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby, pairwise

from citebrief.across.comparison.changes import Change
from citebrief.brief.rendering import escaped
from citebrief.brief.results import Citation
from citebrief.documents import heading_path
from citebrief.text.sentences import Span


def summary(changes: Sequence[Change]) -> str:
    """Such as "2 changed, 1 added."."""
    counts = Counter(change.kind for change in changes)
    parts = [f"{counts[kind]:,} {kind}" for kind in ("changed", "added", "removed") if counts[kind]]
    return f"{', '.join(parts)}." if parts else "No changes."


def by_heading(changes: Sequence[Change]) -> Iterator[tuple[str, list[Change]]]:
    """Runs of changes under one heading, which is "" where there is none."""

    def heading(change: Change) -> str:
        cited = change.new or change.old
        return heading_path(cited.headings, "", None) if cited else ""

    return ((name, list(run)) for name, run in groupby(changes, heading))


def sides(change: Change) -> list[tuple[bool, Citation, tuple[Span, ...]]]:
    """The old side and the new, where there is one: whether it is the new, its citation, and the words to mark."""
    both = (False, change.old, change.old_words), (True, change.new, change.new_words)
    return [(is_new, cited, words if change.kind == "changed" else ()) for is_new, cited, words in both if cited]


def marked(citation: Citation, words: Sequence[Span], plain: Callable[[str], str], mark: Callable[[str], str]) -> str:
    """The quote, with `mark` applied to the words and `plain` to the rest."""
    edges = [0, *(edge - citation.start for span in words for edge in span), len(citation.quote)]
    return "".join((mark if n % 2 else plain)(citation.quote[a:b]) for n, (a, b) in enumerate(pairwise(edges)))


def where(citation: Citation) -> str:
    return ", ".join(filter(None, [citation.doc_id, citation.place]))


def as_markdown(changes: Sequence[Change]) -> str:
    blocks = [summary(changes)]
    for heading, run in by_heading(changes):
        blocks += [f"## {escaped(heading)}"] if heading else []
        blocks.append("\n".join(line for change in run for line in _markdown_lines(change)))
    return "\n\n".join(blocks) + "\n"


def _markdown_lines(change: Change) -> Iterator[str]:
    yield f"- **{change.kind.capitalize()}**"
    for is_new, citation, words in sides(change):
        quote = marked(citation, words, _spaced, partial(_tagged, "ins" if is_new else "del"))
        yield f"  - {'New' if is_new else 'Old'} ({escaped(where(citation))}): {quote}"


def _spaced(text: str) -> str:
    return " " * text[:1].isspace() + escaped(text) + " " * text.lstrip()[-1:].isspace()


def _tagged(tag: str, text: str) -> str:
    """Markdown's own marks do not work inside a word or around a sign."""
    return f"<{tag}>{escaped(text)}</{tag}>"
