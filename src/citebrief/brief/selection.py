"""Filling the budget for relevance, coverage and novelty."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from citebrief.brief.conflicts import disagree
from citebrief.brief.lines import Line
from citebrief.brief.statements import Statement

Key = tuple[str, int]
MOST_REPEATED = 0.7  # share of a line's terms that the brief has used already
REPETITION = 0.5
CROWDING = 0.2  # for a document that has filled the whole budget
SUMMARY_CROWDING = 2.0
DANGLING = 0.5
CONTINUITY = 0.12  # for a line that continues one already chosen
CONCISION = 0.4  # for a written line, which says the same in fewer words
NEW_LANGUAGE = 0.6
SHORTEST_ADDITION = 16  # words
LONGEST_CHAIN = 3
MOST_RIVALS = 2


@dataclass(frozen=True)
class Candidates:
    """The lines that answer one part of the question."""

    lines: Sequence[Line]
    values: Mapping[Key, float]  # of every statement of the evidence, also those that only give context
    is_summary: bool = False  # which should range widely

    def value(self, line: Line) -> float:
        known = [self.values.get(statement.key, self.floor) for statement in line.statements]
        return sum(known) / len(known) + CONCISION * line.is_condensed

    def with_rewrites(self, written: Sequence[Line]) -> "Candidates":
        keys = {line.first.key for line in self.lines}
        return replace(self, lines=[*self.lines, *(line for line in written if line.statements[-1].key in keys)])

    @cached_property
    def floor(self) -> float:
        return min(self.values.values())


@dataclass
class Selection:
    budget: int
    settled: int = 0  # lines already shown, of which only the last can still be continued
    lines: list[Line] = field(default_factory=list)
    part_of: dict[Line, int] = field(default_factory=dict)
    said: dict[Key, Line] = field(default_factory=dict)
    terms: set[str] = field(default_factory=set)
    words_from: Counter[str] = field(default_factory=Counter)
    quotes: dict[Key, Line] = field(default_factory=dict)

    @property
    def room(self) -> int:
        return self.budget - self.words_from.total()

    def has_any(self, statements: Sequence[Statement]) -> bool:
        return any(statement.key in self.said for statement in statements)

    def settle(self, opening: Sequence[Line]) -> None:
        self.add(opening, 0)
        self.settled = len(opening)

    def add(self, lines: Sequence[Line], part: int) -> None:
        for line in lines:
            self.lines.append(line)
            self.part_of[line] = part
            self.said |= {statement.key: line for statement in line.statements}
            self.terms.update(line.terms)
            self.words_from[line.first.document.id] += line.words

    def fill(self, parts: Sequence[Candidates]) -> None:
        """The part that has had the fewest words takes the next turn."""
        open_parts = list(range(len(parts)))
        while open_parts:
            part = min(open_parts, key=lambda n: sum(line.words for line in self.lines if self.part_of[line] == n))
            waiting = len(set(open_parts) - set(self.part_of.values()))
            room = self.room
            if not waiting and room < min(SHORTEST_ADDITION, self.budget // 10):
                return  # what would still fit is whatever happens to be short
            if chosen := self.best(parts[part], room // max(waiting, 1)) or self.best(parts[part], room):
                self.add(chosen, part)
            else:
                open_parts.remove(part)

    def best(self, candidates: Candidates, room: int) -> list[Line]:
        """The next line, with the lines that it leans on and those that dispute it."""
        chains = [chain for line in candidates.lines if (chain := self.chain(line, room))]
        before_chosen = {line.first.previous.key for line in self.lines if line.first.previous}
        chains.sort(key=lambda chain: -self.gain(chain, candidates, before_chosen))
        for chain in chains:
            both_sides = chain + self.rivals(chain[-1], candidates)
            if sum(line.words for line in both_sides) <= room:
                return both_sides
        return chains[0] if chains and not self.lines else []

    def chain(self, line: Line, room: int) -> list[Line]:
        """The line, after as many sentences before it as it needs to be understood. Empty if they do not fit."""
        chain = [line]
        # Speech is full of "it" and "that": one sentence of context has to do.
        while chain[0].leans and not (line.first.label and len(chain) == 2):
            before = chain[0].first.previous
            if before is None:
                if self.lines:  # it would seem to refer to the line before it; opening the brief, it cannot
                    return []
                break
            if before.key in self.said:
                if (
                    not chain[0].follows(self.said[before.key])
                    or self.said[before.key] in self.lines[: self.settled][:-1]
                ):
                    return []
                break
            if len(chain) == LONGEST_CHAIN:
                return []
            chain.insert(0, self.quote(before))
        fits = sum(link.words for link in chain) <= room
        return chain if fits and all(self.is_new(link) for link in chain) else []

    def quote(self, statement: Statement) -> Line:
        return self.quotes.setdefault(statement.key, Line((statement,)))

    def is_new(self, line: Line) -> bool:
        return self.repeated(line) <= MOST_REPEATED and not self.has_any(line.statements)

    def repeated(self, line: Line) -> float:
        return sum(term in self.terms for term in line.terms) / len(line.terms) if line.terms else 1

    def gain(self, chain: list[Line], candidates: Candidates, before_chosen: set[Key]) -> float:
        worth = [
            candidates.value(line) - (1 + candidates.is_summary) * REPETITION * self.repeated(line) for line in chain
        ]
        mean = sum(value * line.words for value, line in zip(worth, chain, strict=True)) / sum(x.words for x in chain)
        before = chain[0].first.previous
        continues = (before is not None and before.key in self.said) or chain[-1].statements[-1].key in before_chosen
        first = chain[0].first
        is_new_language = all(line.first.language != first.language for line in self.lines) and bool(self.lines)
        return (
            mean
            + CONTINUITY * (continues and not candidates.is_summary)
            + NEW_LANGUAGE * is_new_language
            - (SUMMARY_CROWDING if candidates.is_summary else CROWDING)
            * self.words_from[first.document.id]
            / self.budget
            - DANGLING * (chain[0].leans and not continues)
        )

    def is_unheard(self, line: Line) -> bool:
        """No line of the brief makes the same claim."""
        return all(disagree(line, said) for said in self.lines if set(line.terms) <= set(said.terms))

    def rivals(self, line: Line, candidates: Candidates) -> list[Line]:
        """Sentences from other documents that dispute the line, and each other."""
        sides = [self.quote(statement) for statement in line.statements]
        found: list[Line] = []
        for other in candidates.lines:
            is_free = (
                not other.written and not other.leans and other.first.key not in self.said and self.is_unheard(other)
            )
            elsewhere = all(other.first.document.id != side.first.document.id for side in (*sides, *found))
            if (
                is_free
                and elsewhere
                and any(disagree(other, s) for s in sides)
                and all(disagree(other, f) for f in found)
            ):
                found.append(other)
        return found[:MOST_RIVALS]
