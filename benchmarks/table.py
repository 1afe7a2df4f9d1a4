"""A table's cells against people's keys, and its time beside a loop of `ask`.

Each question is put to the file that holds its evidence, and to three others of its set.
"""

import random
import tempfile
from pathlib import Path
from statistics import mean

from answer_keys import opens_right, question_sets, tokens
from common import arguments, machine, timed
from indexing import read_texts

from citebrief import Document, Index
from citebrief.api import Filter

SETS = ("papers", "tables", "wiki")
OTHERS = 3
LOOPED = 10  # documents on which the loop is timed
PAGES, WORDS_PER_PAGE = 10, 500
COLUMNS = ["Who directed the film?", "How long is the film?", "What is said of the music?"]


def home_of(key, texts):
    if "file" in key:
        return next(doc_id for doc_id in texts if doc_id.endswith(f"/{key['file']}"))
    wanted = " ".join(tokens(key["evidence"][0])[:10])
    holders = [doc_id for doc_id, text in texts.items() if wanted in text]
    return holders[0] if len(holders) == 1 else None


def cells(data, most):
    for name, _, index, keys in question_sets(data, most, SETS):
        texts = {document.id: " ".join(tokens(document.text)) for document in index.documents()}
        right, not_found, words = [], [], []
        for n, key in enumerate(keys):
            if key["answerable"] and (home := home_of(key, texts)):
                others = random.Random(n).sample(sorted(set(texts) - {home}), OTHERS)
                for row in index.table([key["question"]], Filter(doc_ids=[home, *others])).rows:
                    (cell,) = row.cells
                    if row.doc_id == home:
                        right.append(opens_right(cell, key))
                        words += [len(cell.text.split())] * cell.answered
                    else:
                        not_found.append(not cell.answered)
        print(
            f"{name}: right {mean(right):.0%} of {len(right)}, not found {mean(not_found):.0%} of {len(not_found)}, "
            f"under 30 words {mean(count < 30 for count in words):.0%}",
            flush=True,
        )


def long_documents(data, count, pages):
    reviews = iter(read_texts(data, 2 * count * pages * WORDS_PER_PAGE))
    for number in range(count):
        parts = []
        while sum(len(part.split()) for part in parts) < pages * WORDS_PER_PAGE:
            parts.append(next(reviews))
        yield Document(f"reviews {number}", "\n\n".join(parts))


def speed(data, count):
    for pages in (PAGES, 10 * PAGES):
        documents = list(long_documents(data, count * PAGES // pages, pages))
        with tempfile.TemporaryDirectory() as scratch:
            index = Index.build(Path(scratch), documents)
            index.ask("Is the story any good?", model="none")
            ours = timed(index.table, COLUMNS)[1]
            again = timed(index.table, COLUMNS)[1]
            sample = documents[:: max(1, len(documents) // LOOPED)]
            asks = [(question, Filter(doc_ids=[document.id])) for document in sample for question in COLUMNS]
            loop = sum(timed(index.ask, question, model="none", where=where)[1] for question, where in asks)
            loop *= len(documents) / len(sample)
        print(
            f"{len(documents)} documents of {pages} pages by {len(COLUMNS)} questions: {ours:.1f} s, "
            f"{loop / ours:.1f}x a loop of ask ({loop:.1f} s); a second run {again:.2f} s",
            flush=True,
        )


def main():
    parser = arguments(__doc__)
    parser.add_argument("--most", type=int, default=60, help="questions per set; 0 scores none")
    parser.add_argument("--documents", type=int, default=100, help="to time; 0 times nothing")
    args = parser.parse_args()
    print(machine())
    if args.most:
        cells(args.data, args.most)
    if args.documents:
        speed(args.data, args.documents)


if __name__ == "__main__":
    main()
