"""citebrief's ROUGE beside the official script's, topic by topic: the largest gap, and the time."""

import re
import subprocess
import tempfile
from pathlib import Path

from common import arguments, machine, timed
from rouge_metric import PerlRouge, perl_cmd

from citebrief.evaluate.case import Case
from citebrief.evaluate.rouge import rouge
from citebrief.evaluate.sets import find_sets

ROW = re.compile(r"ROUGE-(\S+) Eval (\d+)\.\S+ R:(\S+) P:(\S+) F:(\S+)")


def official(summaries, references, limit):
    """Recall, precision and F1 by metric and topic."""
    PerlRouge()  # builds the script's database
    with tempfile.TemporaryDirectory() as folder:
        lines = []
        for n, (summary, golds) in enumerate(zip(summaries, references, strict=True)):
            paths = [Path(folder, f"{n}.{m}") for m in range(len(golds) + 1)]
            for path, text in zip(paths, [summary, *golds], strict=True):
                path.write_text(text, encoding="utf-8")
            lines.append(" ".join(map(str, paths)))
        Path(folder, "list").write_text("\n".join(lines))
        flags = f"-n 2 -m -2 4 -u -f A -p 0.5 -r 10 -d -z SPL {f'-l {limit}' if limit else ''}".split()
        command = ["perl", perl_cmd.ROUGE_EXEC, "-e", perl_cmd.ROUGE_DATA_HOME, *flags, Path(folder, "list")]
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return {(metric, int(n) - 1): [100 * float(v) for v in values] for metric, n, *values in ROW.findall(output)}


def main():
    parser = arguments(__doc__)
    parser.add_argument("--most", type=int, default=20, help="topics per set")
    args = parser.parse_args()
    print(machine())
    for found in find_sets(args.data / "qfs"):
        topics = found.sample(args.most).topics
        summaries = ["\n".join(Case(topic).by_relevance()[0].sentences[:8]) for topic in topics]
        references = [topic.references for topic in topics]
        for limit in (None, 50):
            theirs, their_seconds = timed(official, summaries, references, limit)
            ours, seconds = timed(list, map(rouge, summaries, references, [limit] * len(topics), strict=False))
            gap = max(
                abs(mine - other)
                for n, scores in enumerate(ours)
                for metric, score in scores.items()
                for mine, other in zip((score.recall, score.precision, score.f1), theirs[metric, n], strict=True)
            )
            print(f"{found.name:18} limit {limit!s:4}  largest gap {gap:.4f}  {their_seconds / seconds:.1f}x faster")


if __name__ == "__main__":
    main()
