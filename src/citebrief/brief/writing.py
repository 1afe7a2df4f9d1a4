"""Having the summarizer shorten the chosen sentences, join them, and name what their pronouns stand for."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from citebrief.brief.asides import Cuts
from citebrief.brief.conflicts import disagree
from citebrief.brief.lines import Line
from citebrief.brief.statements import Statement
from citebrief.brief.subjects import Clause, clause_of
from citebrief.brief.verifying import verified
from citebrief.neural.decoding import Row
from citebrief.neural.summarizer import Summarizer, plain
from citebrief.text import terms

FOCUS, ASIDE = 1.0, -6.0  # added to the attention logits of the sentence to be told, and of what it can do without
LONGEST_JOINED = 45  # words
NEAR = 1200  # characters within which "the study" is still the same study
OPENS_A_CLAUSE = re.compile(
    r"\b(?:that|which|who|when|where|if|because|but|while|whether|as|so|than|no|not|never)\b|[;:(]|n't"
)
ACRONYM = re.compile(r"(?<!\()\b[A-Z]{2,}s?\b(?!\))")


@dataclass(frozen=True)
class Job:
    statements: tuple[Statement, ...]
    antecedent: Statement | None
    context: str  # what the encoder reads before the sentence to be told
    opening: str  # the words that the summarizer has to begin with
    told: str  # the sentence to be told
    cuts: Cuts  # of the reading that the sources bear out: the opening, then the end of the told sentence


def jobs_for(lines: Sequence[Line], question_terms: Set[str]) -> list[Job]:
    """The rewrites worth trying. A sentence that has nothing to lose and nothing to gain is left as it is."""
    statements = [line.first for line in lines if line.first.language == "en"]
    acronyms = terms([" ".join(word for statement in statements for word in ACRONYM.findall(statement.body))])[0]
    needed = {*question_terms, *acronyms}
    clauses = {s: clause for s in statements if (clause := clause_of(s))}
    jobs = [job for statement in statements if (job := single(statement, clauses.get(statement), needed))]
    joined: set[Statement] = set()
    for first, second in pairs(clauses, question_terms):
        if not {first, second} & joined:
            joined |= {first, second}
            jobs.append(join(first, second, clauses, needed))
    return jobs


def single(statement: Statement, clause: Clause | None, needed: Set[str]) -> Job | None:
    told = plain(statement.standalone)
    if clause and clause.antecedent:
        subject = plain(clause.subject)
        cuts = Cuts(f"{subject} {plain(clause.predicate)}", needed)
        return Job((statement,), clause.antecedent, plain(clause.antecedent.standalone), subject, told, cuts)
    cuts = Cuts(told, needed)
    return Job((statement,), None, "", told.split()[0], told, cuts) if cuts else None


def pairs(clauses: dict[Statement, Clause], question_terms: Set[str]) -> Iterator[tuple[Statement, Statement]]:
    """Sentences with one subject, in an order in which "and" can join them without changing either."""
    for pair in combinations(clauses, 2):
        a, b = sorted(pair, key=lambda s: s.start) if pair[0].document.id == pair[1].document.id else pair
        subject = clauses[a].subject
        if (
            subject.lower() != clauses[b].subject.lower()
            or len(f"{a.body} {clauses[b].predicate}".split()) > LONGEST_JOINED
        ):
            continue
        is_near = a.document.id == b.document.id and b.start - a.start < NEAR and a.heading == b.heading
        # Far apart, only the question's own topic is sure to be the same thing in both.
        is_topic = 2 * len(question_terms & set(terms([subject])[0])) >= max(len(question_terms), 1)
        is_timeless = not any(re.match(r"(?:\w+ed|was|were|had)\b", clauses[s].predicate) for s in pair)
        if not (is_near or (is_topic and is_timeless and not re.match(r"(?:The|An?) ", subject))):
            continue
        said, added = (set(stems) for stems in terms([a.body, clauses[b].predicate]))
        if disagree(Line((a,)), Line((b,))) or 2 * len(said & added) > len(added):
            continue
        for first, second in [(a, b)] if is_near else [(a, b), (b, a)]:
            predicate = clauses[first].predicate
            is_closed = predicate.endswith(".") and not OPENS_A_CLAUSE.search(predicate)
            if is_closed and not re.search(r"\b(?:said|says|according|claim\w*)\b", f"{a.body} {b.body}"):
                yield first, second
                break


def join(first: Statement, second: Statement, clauses: dict[Statement, Clause], needed: Set[str]) -> Job:
    lead = clauses[first]
    start = plain(f"{lead.subject} {lead.predicate}" if lead.antecedent else first.standalone).removesuffix(".")
    opening = f"{start}{',' * bool(re.search(r',| and | or ', lead.predicate))} and"
    predicate = plain(clauses[second].predicate)
    reading = Cuts(f"{opening} {predicate}", needed)
    reading.keep_whole(len(opening))
    antecedent = lead.antecedent or clauses[second].antecedent
    opening = f"{opening} {predicate.split()[0]}"
    return Job(
        (first, second),
        antecedent if antecedent is not first else None,
        plain(first.standalone),
        opening,
        plain(second.standalone),
        reading,
    )


def write(jobs: Sequence[Job], summarizer: Summarizer) -> list[Line]:
    """The lines that came out differently from their sources, and are borne out by them."""
    written = summarizer.write([row_for(job, summarizer) for job in jobs])
    checked = [(job, verified(text, job.cuts)) for job, text in zip(jobs, written, strict=True)]
    return [Line(job.statements, text, job.antecedent) for job, text in checked if text and text != job.told]


def row_for(job: Job, summarizer: Summarizer) -> Row:
    window = f"{job.context} {job.told}".lstrip()
    relevance = np.zeros(len(window), np.float32)
    relevance[-len(job.told) :] = FOCUS
    # The reading and the window end alike, so the asides are counted from the end.
    shift = len(window) - len(job.cuts.text)
    for start, end in job.cuts.asides:
        relevance[max(0, start + shift) : max(0, end + shift)] = ASIDE
    return summarizer.sentence_row(window, relevance, job.opening)
