"""Giving a writer its excerpts, and putting what it wrote in place of the quotes that it stands for."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import mean

from citebrief.brief.evidence.antecedents import needs_antecedent
from citebrief.brief.evidence.finding import Finding
from citebrief.brief.evidence.overview import Candidate
from citebrief.brief.evidence.quotes import Quote
from citebrief.brief.evidence.selection import Selection
from citebrief.brief.evidence.sentences import SourceSentence, word_count
from citebrief.brief.evidence.wholes import whole
from citebrief.brief.plans import Plan
from citebrief.brief.verify.wording import Wording
from citebrief.brief.writers import Excerpt, Writer, Written, write_answer, write_overview, write_plainly
from citebrief.progress import Progress
from citebrief.read.wrapping import ends_sentence
from citebrief.text.context import file_name

WRITING = "Writing"  # the stage, as progress names it
NEARBY = 400  # characters between sentences that are written from together
SENTENCES_IN_AN_EXCERPT = 2  # of those that were chosen
SHORTEST, LONGEST = 6, 30  # words, of a sentence that is summarized
LONGEST_EXCERPT = 40
LEAST_RELEVANCE = 0.5  # of a sentence that was chosen at all, beside the 1 of the best
OWN_WORDS = 0.5  # what a written sentence is worth above its sources


def can_be_written(quotes: Sequence[Quote]) -> bool:
    """Lists, steps, code, rows and other languages stay quoted. So does speech: a writer loses its speaker."""
    is_prose = all(q.kind == "prose" and q.first.block.kind != "turn" for q in quotes)
    ends = [q.sources[-1].text for q in quotes]
    is_whole = all(ends_sentence(end) and not end.endswith(":") for end in ends)  # a writer would guess the rest
    return bool(quotes) and is_prose and is_whole and all(q.first.language == "en" and not q.label for q in quotes)


def gains_from_summary(quote: Quote) -> bool:
    """A short sentence has nothing to lose. A long one is seldom verified, and dialogue loses its speaker."""
    is_dialogue = any(source.quoted_share > 0.5 for source in quote.sources)
    return can_be_written([quote]) and SHORTEST <= quote.words <= LONGEST and not is_dialogue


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
    relevance = {source: 1.0 if source is best else LEAST_RELEVANCE for source in sources}
    # What leads up to the best sentence may hold the answer, and a paraphrase of that sentence alone would lose it.
    lead_in = {s for quote in selection.answer for s in quote.sources if s.start < best.start}
    tries = None if lead_in <= {best.antecedent} else 1
    written = write_answer(writer, finding.question.text, _excerpt(relevance), tries)
    if not written or (opening := _as_quote(written, sources)).words > room:
        return _with_plain_opening(writer, finding.question.text, selection)
    rest = selection.without({*opening.sources, *(lead_in if best in opening.sources else ())})
    return replace(rest, answer=[opening], besides=[*filter(None, [rest.answer]), *rest.besides])


def _with_plain_opening(writer: Writer, question: str, selection: Selection) -> Selection:
    first, *rest = selection.answer
    source = first.first
    written = write_plainly(writer, question, source.attributed, _heading(source)) if len(first.sources) == 1 else None
    return replace(selection, answer=[_as_quote(written, [source]), *rest]) if written else selection


def written_summaries(writer: Writer, plan: Plan, quoted: Sequence[Quote], progress: Progress) -> list[Quote]:
    """A short summary of each passage that the quotes come from, steered towards what is most relevant in it."""
    passages = [_with_relevance(group, plan.values) for group in _neighbours([s for q in quoted for s in q.sources])]
    excerpts = (replace(_excerpt(passage), context="") for passage in passages)  # it would write about the heading
    summaries = write_overview(writer, plan.finding.question.text or None, excerpts)
    found: list[Quote] = []
    for n, (passage, summary) in enumerate(zip(passages, summaries, strict=True), 1):
        progress(WRITING, n, len(passages))
        found += [_as_quote(written, list(passage)) for written in summary]
    return found


def in_their_place(quotes: Sequence[Quote], written: Sequence[Quote]) -> list[Quote]:
    """Each quote, or the written sentence that has the same sources."""
    return [
        next((own for own in written if list(own.sources) == list(quote.sources) and can_be_written([quote])), quote)
        for quote in quotes
    ]


def as_candidates(written: Sequence[Quote], values: Mapping[SourceSentence, float]) -> list[Candidate]:
    """One that still opens with its source's "She" comes after the sentence that says who."""
    least, found = min(values.values()), []
    for quote in written:
        around = whole(quote.first) if needs_antecedent(quote.text) else []
        before = [q for q in around if q.first.start < quote.first.start]
        worth = mean(values.get(source, least) for source in quote.sources) + OWN_WORDS
        found.append(Candidate([*in_their_place(before, written), quote], worth))
    return found


def _neighbours(sentences: Sequence[SourceSentence]) -> list[list[SourceSentence]]:
    groups: list[list[SourceSentence]] = []
    for sentence in sentences:
        last = groups[-1][-1] if groups and len(groups[-1]) < SENTENCES_IN_AN_EXCERPT else None
        is_short = last and word_count(last.text) + word_count(sentence.text) <= LONGEST_EXCERPT
        if last and is_short and last.start < sentence.start and _are_near(last, sentence):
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
    least, most = min(values.values()), max(values.values())
    shares = [(values.get(sentence, least) - least) / (most - least or 1) for sentence in chosen]
    return {s: LEAST_RELEVANCE + (1 - LEAST_RELEVANCE) * share for s, share in zip(chosen, shares, strict=True)}


def _excerpt(relevance: Mapping[SourceSentence, float]) -> Excerpt:
    return Excerpt(_heading(list(relevance)[-1]), tuple(s.attributed for s in relevance), tuple(relevance.values()))


def _heading(sentence: SourceSentence) -> str:
    """Without a file's name that only repeats the title: a writer takes the "2" of "Alder lease 2" for a fact."""
    name, title = file_name(sentence.document.id), sentence.document.title
    own, theirs = ({word for word in Wording(text).words if word.isalpha() and len(word) > 1} for text in (name, title))
    return (
        sentence.context.removeprefix(f"{name}. ")
        if own <= theirs and name.casefold() != title.casefold()
        else sentence.context
    )


def _as_quote(written: Written, shown: Sequence[SourceSentence]) -> Quote:
    return Quote([shown[n] for n in written.sources], written=written.text)
