"""Results as Markdown tables, rows per topic and JSON."""

from dataclasses import asdict, astuple, fields
from typing import Any

from citebrief.evaluate.markdown import table
from citebrief.evaluate.rouge import METRICS, Score
from citebrief.evaluate.summaries import Estimate, Results
from citebrief.evaluate.wording import WordingCounts
from citebrief.strings import printable

MEASURES = [field.name for field in fields(Score)]
SIGNIFICANT = 0.05


def report(results: Results, measure: str, baseline: str) -> str:
    count = len(results.rows[baseline])
    scores = [[name, *map(cell, results.estimates(name, measure, baseline).values())] for name in results.rows]
    styles = []
    for name in results.rows:
        style = style_of(results, name)
        shares = [f"{style[key]:.0f}%" for key in ("copied", "dependent")]
        numbers = [f"{style['words']:.0f}", style["empty"], style["over_budget"], f"{style['edits']:.1f}"]
        styles.append([name, *numbers, f"{style['new_words']:.1f}%", *shares])
    starred = f" * differs from {baseline} at p < {SIGNIFICANT}." if len(scores) > 1 else ""
    parts = [
        printable(f"{results.name}, {count} topic{'s' * (count != 1)}: {measure.title()} (95% interval).{starred}"),
        table(["System", *(f"ROUGE-{metric}" for metric in METRICS)], scores),
        table(["System", "Words", "Empty", "Over budget", "Edits", "New words", "Copied", "Dependent"], styles),
        f"Of the documents' own sentences, {results.dependent_sources:.0f}% depend on their context.",
    ]
    return "\n\n".join(parts)


def as_json(results: Results, baseline: str) -> dict[str, Any]:
    systems = {
        name: {
            **{
                measure: {metric: asdict(found) for metric, found in results.estimates(name, measure, baseline).items()}
                for measure in MEASURES
            },
            "wording": style_of(results, name),
            "topics": [asdict(row) for row in rows],
        }
        for name, rows in results.rows.items()
    }
    return {
        "set": results.name,
        "baseline": baseline,
        "dependent_sources": results.dependent_sources,
        "systems": systems,
    }


def topic_rows(results: Results) -> tuple[list[str], list[list[object]]]:
    """A header, and one row for each system and topic."""
    scores = [f"rouge_{metric.lower()}_{measure}" for metric in METRICS for measure in MEASURES]
    header = ["system", "topic", *scores, *(field.name for field in fields(WordingCounts)), "summary"]
    return header, [
        [
            *(name, row.topic),
            *(round(value, 3) for metric in METRICS for value in astuple(row.rouge[metric])),
            *(*astuple(row.wording), row.summary),
        ]
        for name, rows in results.rows.items()
        for row in rows
    ]


def cell(estimate: Estimate) -> str:
    star = "*" if estimate.p is not None and estimate.p < SIGNIFICANT else ""
    return f"{estimate.mean:.1f}{star} ({estimate.low:.1f}-{estimate.high:.1f})"


def style_of(results: Results, system: str) -> dict[str, float]:
    rows, total = results.rows[system], results.wording(system)
    sentences = max(total.sentences, 1)
    return {
        "words": total.words / len(rows),
        "empty": sum(not row.wording.words for row in rows),
        "over_budget": sum(row.over_budget for row in rows),
        "edits": total.edits / sentences,
        "new_words": 100 * total.new_words / max(total.words, 1),
        "copied": 100 * total.copied / sentences,
        "dependent": 100 * total.dependent / sentences,
    }
