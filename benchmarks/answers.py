"""Whether `ask` opens with the right answer, stays on it, and refuses near misses; and how long it takes."""

from collections import defaultdict
from statistics import mean, median

from answer_keys import opens_right, question_sets, share_on_point
from common import arguments, machine, timed

from citebrief.api import Filter
from citebrief.evaluate.markdown import table

MEASURES = ("Right", "On point", "Near misses refused", "Real questions refused", "Written")


def marks(brief, key):
    if not key["answerable"]:
        return {"Near misses refused": not brief.answered}
    found = {"Right": opens_right(brief, key), "Real questions refused": not brief.answered}
    if brief.answered:
        found["Written"] = brief.sentences[0].rewritten
        if "evidence" in key:
            found["On point"] = share_on_point(brief, key)
    return found


def main():
    parser = arguments(__doc__)
    parser.add_argument("--most", type=int, default=60, help="questions per set, and as many near misses")
    parser.add_argument("--model", help='another writer, or "none"')
    parser.add_argument("--extractive", action="store_true")
    args = parser.parse_args()
    means, seconds = defaultdict(dict), []
    for name, folder, index, keys in question_sets(args.data, args.most):
        marked = []
        for key in keys:
            where = Filter(paths=[str(folder / key["file"])] if "file" in key else ())
            options = {"earlier": key.get("earlier", ()), "where": where, "model": args.model}
            brief, taken = timed(index.ask, key["question"], extractive=args.extractive, **options)
            marked.append(marks(brief, key))
            seconds += [taken] * brief.answered
        for measure in MEASURES:
            if values := [found[measure] for found in marked if measure in found]:
                means[name][measure] = mean(values)
    means["Mean"] = {m: mean(own[m] for own in means.values() if m in own) for m in MEASURES}
    lines = [[name, *(f"{own[m]:.0%}" if m in own else "" for m in MEASURES)] for name, own in means.items()]
    print(machine(), table(["Set", *MEASURES], lines), f"Median answer: {median(seconds):.2f} s", sep="\n\n")


if __name__ == "__main__":
    main()
