"""The table of docs/evaluation.md, and a paired test of each claim of the RSA-QFS paper. Run it again to resume."""

import sys
from dataclasses import replace
from pathlib import Path

from common import arguments, machine

from citebrief.evaluate.markdown import table
from citebrief.evaluate.sets import find_sets
from citebrief.evaluate.summaries import evaluate_summaries
from citebrief.evaluate.systems import Setup
from citebrief.evaluate.tables import cell, style_of

BLACKBOX, FILTERED = "longest/blackbox", "longest/filtered/count"
PRODUCT, ADDITIVE = "longest/product/count", "longest/additive/count"
TFIDF, VECTORS, ORACLE = (f"longest/additive/{model}" for model in ("tfidf", "vectors", "oracle"))
INSTRUCTED, STEERED = "longest/instructed", "longest/instructed/vectors"
RELEVANT, ITERATIVE = "relevant/additive/count", "iterative/additive/count"
# For each set, or experiment on one: the topics to sample, the measure, and the pairs of systems to compare.
PLAN = {
    "newts": (
        36,
        "f1",
        [
            *((system, BLACKBOX) for system in (FILTERED, PRODUCT, ADDITIVE)),
            *((system, FILTERED) for system in (PRODUCT, ADDITIVE)),
            *((system, ADDITIVE) for system in (TFIDF, VECTORS, ORACLE)),
        ],
    ),
    "newts/steering": (20, "f1", [(VECTORS, BLACKBOX), (STEERED, INSTRUCTED), (STEERED, VECTORS)]),
    "mediqa": (20, "f1", [(RELEVANT, ADDITIVE), (ITERATIVE, "ces"), ("citebrief", "ces")]),
    "tdqfs": (
        8,
        "f1",
        [
            (system, "ces")
            for system in ("iterative/product/count", ITERATIVE, "iterative/additive/oracle", "citebrief")
        ],
    ),
    "debatepedia": (80, "recall", [(PRODUCT, BLACKBOX), (ADDITIVE, BLACKBOX)]),
}


def show(stage, done, total):
    print(f"{stage}: {done} of {total}", file=sys.stderr, flush=True)


def main():
    parser = arguments(__doc__)
    parser.add_argument("--journal", type=Path, default=Path("citebrief-evaluation/journal.jsonl"))
    parser.add_argument("--sets", nargs="+", choices=list(PLAN), default=list(PLAN))
    parser.add_argument("--most", type=int, help="topics per set, in place of the plan's")
    args = parser.parse_args()
    scores, tests, notes = [], [], []
    for name in args.sets:
        most, measure, pairs = PLAN[name]
        every = find_sets(args.data / "qfs" / name.partition("/")[0])[0]
        topics = replace(every.sample(args.most or most), split_sentences=True)
        systems = list(dict.fromkeys(system for pair in pairs for system in reversed(pair)))
        results = evaluate_summaries(topics, systems, setup=Setup(journal=args.journal), progress=show)
        label = f"{name}, {len(topics.topics)} of {len(every.topics)}, {measure.title()}"
        for system in systems:
            style = style_of(results, system)
            wording = [f"{style[key]:.0f}" for key in ("words", "copied", "edits", "new_words", "dependent")]
            rouge = map(cell, results.estimates(system, measure).values())
            scores.append([label * (system == systems[0]), f"`{system}`", *rouge, *wording])
        for system, baseline in pairs:
            own, other = (results.estimates(each, measure, baseline) for each in (system, baseline))
            gaps = [f"{own[metric].mean - other[metric].mean:+.1f}, p {own[metric].p:.3f}" for metric in own]
            tests.append([name, system, baseline, *gaps])
        notes.append(f"{name}: {results.dependent_sources:.0f}% of the documents' sentences depend on their context")
    metrics = ["ROUGE-1", "ROUGE-2", "ROUGE-L", "ROUGE-SU4"]
    header = ["Set, topics, measure", "System", *metrics, "Words", "Copied %", "Edits", "New words %", "Dependent %"]
    print(machine(), table(header, scores), table(["Set", "System", "Against", *metrics], tests), *notes, sep="\n\n")


if __name__ == "__main__":
    main()
