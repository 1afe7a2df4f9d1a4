"""Having the summarizer shorten the chosen sentences, join them, and name what their pronouns stand for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from citebrief.brief.asides import Cuts, Needs
from citebrief.brief.joins import Join, joins
from citebrief.brief.lines import Line
from citebrief.brief.people import Naming, naming
from citebrief.brief.question import Question
from citebrief.brief.statements import Statement
from citebrief.brief.subjects import Clause, clause_of
from citebrief.brief.verifying import verified
from citebrief.neural.decoding import Row
from citebrief.neural.summarizer import Summarizer, plain

FOCUS, ASIDE = 1.0, -6.0  # added to the attention logits of the sentence to be told, and of what it can do without
ACRONYM = re.compile(r"(?<!\()\b([A-Z]{2,})s?\b(?! ?\))")


@dataclass(frozen=True)
class Job:
    statements: tuple[Statement, ...]
    antecedents: tuple[Statement, ...]
    context: str  # what the encoder reads before the sentence to be told
    opening: str  # the words that the summarizer has to begin with
    told: str  # the sentence to be told
    cuts: Cuts  # of the reading that the sources bear out: the opening, then the end of the told sentence


def jobs_for(offered: Sequence[Statement], question: Question) -> list[Job]:
    """The rewrites worth trying. A sentence that has nothing to lose and nothing to gain is left as it is."""
    statements = list({statement.key: statement for statement in offered if statement.language == "en"}.values())
    acronyms = [word for statement in statements for word in ACRONYM.findall(statement.body)]
    needed = Needs({*question.terms, *acronyms}, question.asks_for_examples)
    clauses = {s: clause for s in statements if (clause := clause_of(s))}
    singles = [single(statement, clauses.get(statement), needed) for statement in statements]
    return [*filter(None, singles), *(joined(join, needed) for join in joins(statements, clauses, set(question.terms)))]


def single(statement: Statement, clause: Clause | None, needed: Needs) -> Job | None:
    if clause and clause.antecedent:
        named: Naming | None = Naming(clause.subject, clause.predicate, clause.antecedent)
    else:
        named = None if statement.label else naming(statement)
    if named:
        return continued((statement,), (named.antecedent,), named.antecedent, named.opening, named.rest, needed)
    told = plain(statement.standalone)
    cuts = Cuts(told, needed)
    return Job((statement,), (), "", told.split()[0], told, cuts) if cuts else None


def joined(join: Join, needed: Needs) -> Job:
    return continued((join.first, join.second), join.antecedents, join.first, join.lead, join.rest, needed)


def continued(
    statements: tuple[Statement, ...],
    antecedents: tuple[Statement, ...],
    context: Statement,
    lead: str,
    rest: str,
    needed: Needs,
) -> Job:
    """A sentence that starts in the context, and is steered to go on with the last statement."""
    opening = plain(" ".join([lead, *rest.split()[:1]]))
    cuts = Cuts(plain(f"{lead} {rest}"), needed, len(opening))
    return Job(statements, antecedents, plain(context.standalone), opening, plain(statements[-1].standalone), cuts)


def write(jobs: Sequence[Job], summarizer: Summarizer) -> list[Line]:
    """The lines that came out differently from their sources, and are borne out by them."""
    written = summarizer.write([row_for(job, summarizer) for job in jobs])
    checked = [(job, verified(text, job.cuts)) for job, text in zip(jobs, written, strict=True)]
    return [Line(job.statements, text, job.antecedents) for job, text in checked if text and text != job.told]


def row_for(job: Job, summarizer: Summarizer) -> Row:
    window = f"{job.context} {job.told}".lstrip()
    relevance = np.zeros(len(window), np.float32)
    relevance[-len(job.told) :] = FOCUS
    # The reading and the window end alike, so the asides are counted from the end.
    shift = len(window) - len(job.cuts.text)
    for start, end in job.cuts.asides:
        relevance[max(0, start + shift) : max(0, end + shift)] = ASIDE
    return summarizer.sentence_row(window, relevance, job.opening)
