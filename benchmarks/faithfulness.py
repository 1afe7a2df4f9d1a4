"""Written sentences from `ask`, judged against their quotes and context by a model that had no part in writing them."""

import json
import tempfile
import zipfile
from pathlib import Path
from statistics import mean

from common import arguments, machine, rows

from citebrief import Index
from citebrief.api import Filter
from citebrief.brief.verify.yes_or_no import split_verdict
from citebrief.evaluate.markdown import table
from citebrief.evaluate.sets import find_sets

JUDGE = "facebook/bart-large-mnli"


def answers(source, most, model):
    """A brief for each of some questions, evenly spaced, that the folder answers."""
    keys = [key for key in rows(source / "questions.jsonl.gz") if key["answerable"]]
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(source / "files.zip") as archive:
        archive.extractall(folder := Path(scratch, "files"))
        index = Index.build(Path(scratch, "index"), [folder])
        for key in keys[:: max(1, len(keys) // most)][:most]:
            where = Filter(paths=[str(folder / key["file"])] if "file" in key else ())
            yield key["question"], index.ask(key["question"], earlier=key.get("earlier", ()), where=where, model=model)


def overviews(source, most, model):
    for topic in find_sets(source)[0].sample(most).topics:
        with tempfile.TemporaryDirectory() as directory:
            index = Index.build(directory, list(topic.documents))
            yield topic.query, index.ask(topic.query, topic.words, model=model)


def record(name, question, sentence):
    above = [(Path(c.doc_id).stem, c.title, *c.headings, c.author) for c in sentence.citations]
    context = ". ".join(dict.fromkeys(part for parts in above for part in parts if part))
    quotes = [citation.quote for citation in sentence.citations]
    return {"set": name, "question": question, "text": sentence.text, "context": context, "quotes": quotes}


def judge(written):
    """An opening "Yes" or "No" answers the question, which the judge does not see."""
    from transformers import pipeline

    classify = pipeline("text-classification", JUDGE, truncation="only_first")
    for found in written:
        premise = " ".join([f"{found['context']}.", *found["quotes"]])
        found["verdict"] = classify({"text": premise, "text_pair": split_verdict(found["text"])[1]})["label"]


def percent(flags):
    return f"{mean(flags):.1%} of {len(flags)}" if flags else ""


def main():
    parser = arguments(__doc__)
    parser.add_argument("--most", type=int, default=40, help="questions per set")
    parser.add_argument("--overviews", type=int, default=4, help="topics of TD-QFS")
    parser.add_argument("--model", help="another writer")
    parser.add_argument("--save", type=Path, default=Path("written.jsonl"), help="the sentences, to read")
    args = parser.parse_args()
    sources = sorted(archive.parent for archive in args.data.glob("answers/*/files.zip"))
    sets = {source.name: answers(source, args.most, args.model) for source in sources}
    if args.overviews:
        sets["overviews"] = overviews(args.data / "qfs" / "tdqfs", args.overviews, args.model)
    written, openings = [], {}
    for name, briefs in sets.items():
        answered = [(question, brief.sentences) for question, brief in briefs if brief.answered]
        openings[name] = [sentences[0].rewritten for _, sentences in answered]
        written += [record(name, question, s) for question, sentences in answered for s in sentences if s.rewritten]
    judge(written)
    args.save.write_text("".join(f"{json.dumps(found, ensure_ascii=False)}\n" for found in written), encoding="utf-8")
    openings["all"] = [flag for flags in openings.values() for flag in flags]
    lines = [
        [name, percent(flags), percent([f["verdict"] == "entailment" for f in written if name in (f["set"], "all")])]
        for name, flags in openings.items()
    ]
    header = ["Set", "Briefs that open with a written sentence", "Written sentences that are entailed"]
    print(machine(), table(header, lines), sep="\n\n")


if __name__ == "__main__":
    main()
