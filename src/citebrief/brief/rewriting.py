"""Giving a writer its excerpts, and putting what it wrote in place of the quotes that it stands for."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import mean

from citebrief.brief.evidence.finding import Finding
from citebrief.brief.evidence.overview import Candidate
from citebrief.brief.evidence.quotes import Quote
from citebrief.brief.evidence.selection import Selection
from citebrief.brief.evidence.sentences import SourceSentence
from citebrief.brief.plans import Plan
from citebrief.brief.writers import Excerpt, Writer, Written, write_answer, write_overview
from citebrief.progress import Progress

WRITING = "Writing"  # the stage, as progress names it
NEARBY = 400  # characters between sentences that are written from together
SENTENCES_IN_AN_EXCERPT = 3  # of those that were chosen
BESIDE = 0.2  # the relevance of a sentence that is shown only for its context
OWN_WORDS = 0.5  # what a written sentence is worth above its sources


def can_be_written(quotes: Sequence[Quote]) -> bool:
    """Lists, steps, code, rows and other languages stay quoted."""
    return bool(quotes) and all(q.kind == "prose" and q.first.language == "en" and not q.label for q in quotes)


def with_written_opening(writer: Writer, finding: Finding, selection: Selection, room: int) -> Selection:
    """The answer in the writer's words, and then the quotes that those do not cover."""
    best = next(iter(finding.scores))
    sources = [source for quote in selection.answer for source in quote.sources]
    sources = sorted(
        {
            *sources,
            *(s for quote in selection.quotes for s in quote.sources if _are_near(s, best) and quote.kind == "prose"),
        },
        key=lambda s: s.start,
    )
    written = write_answer(writer, finding.question.text, _excerpt(dict.fromkeys(sources, 1.0)))
    if not written or best not in (opening := _as_quote(written, sources)).sources or opening.words > room:
        return selection
    rest = selection.without(
        {*opening.sources, *(s for quote in selection.answer for s in quote.sources if s.start < best.start)}
    )
    return replace(rest, answer=[opening], besides=[*filter(None, [rest.answer]), *rest.besides])


def written_candidates(writer: Writer, plan: Plan, quoted: Sequence[Quote], progress: Progress) -> list[Candidate]:
    """A short summary of each passage that the quotes come from, steered towards them."""
    passages = [_with_relevance(group, plan.values) for group in _neighbours([s for q in quoted for s in q.sources])]
    least, found = min(plan.values.values()), []
    summaries = write_overview(writer, plan.finding.question.text or None, map(_excerpt, passages))
    for n, (passage, summary) in enumerate(zip(passages, summaries, strict=True), 1):
        progress(WRITING, n, len(passages))
        for quote in (_as_quote(written, list(passage)) for written in summary):
            found.append(Candidate([quote], mean(plan.values.get(s, least) for s in quote.sources) + OWN_WORDS))
    return found


def _neighbours(sentences: Sequence[SourceSentence]) -> list[list[SourceSentence]]:
    groups: list[list[SourceSentence]] = []
    for sentence in sentences:
        if groups and len(groups[-1]) < SENTENCES_IN_AN_EXCERPT and _are_near(groups[-1][-1], sentence):
            groups[-1].append(sentence)
        else:
            groups.append([sentence])
    return groups


def _are_near(one: SourceSentence, other: SourceSentence) -> bool:
    is_same_section = one.source is other.source and one.block.headings == other.block.headings
    return is_same_section and max(one.start - other.end, other.start - one.end) <= NEARBY


def _with_relevance(
    chosen: Sequence[SourceSentence], values: Mapping[SourceSentence, float]
) -> dict[SourceSentence, float]:
    """The chosen sentences, those between them, and the next if there is only one and that is relevant too."""
    first, last = chosen[0], chosen[-1]
    following = last.following if len(chosen) == 1 and last.following in values else None
    following = following if following and following.number == last.number else last
    around = [s for s in first.source.between(first.start, following.end, first.indexed_as) if s.is_prose] or chosen
    least, most = min(values.values()), max(values.values())
    return {
        s: 1.0 if s in chosen else BESIDE + (1 - 2 * BESIDE) * (values.get(s, least) - least) / (most - least or 1)
        for s in around
    }


def _excerpt(relevance: Mapping[SourceSentence, float]) -> Excerpt:
    return Excerpt(list(relevance)[-1].context, tuple(s.attributed for s in relevance), tuple(relevance.values()))


def _as_quote(written: Written, shown: Sequence[SourceSentence]) -> Quote:
    return Quote([shown[n] for n in written.sources], written=written.text)
