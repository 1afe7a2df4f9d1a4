"""Briefs beside quoted BM25 passages: ROUGE, wording, refusal, and entailment by facebook/bart-large-mnli."""

import json
from collections import Counter
from pathlib import Path
from statistics import mean

import bm25s
import Stemmer
from bm25s.stopwords import STOPWORDS_EN_PLUS
from common import arguments, rows

from citebrief import Document
from citebrief.brief import BriefOptions, compose
from citebrief.evaluate.rouge import rouge
from citebrief.evaluate.sets import find_sets
from citebrief.evaluate.wording import words_of
from citebrief.search import searcher_for
from citebrief.text.sentences import split_sentences

SETS = ("tdqfs", "squality", "qmsum", "mediqa")
PASSAGE_SIZES = (1, 40, 160)
OTHER_SUBJECTS = (
    "Who won the 1998 World Cup?",
    "What is the boiling point of ethanol?",
    "How do I renew a passport?",
    "Explain the rules of chess.",
    "What are the main exports of Brazil?",
    "Why do cats purr?",
    "How does a nuclear reactor work?",
    "best time to plant tomatoes",
    "How much does a used car cost?",
)


def stems(texts):
    stemmer = Stemmer.Stemmer("english")
    return [stemmer.stemWords([w for w in words_of(text) if w not in STOPWORDS_EN_PLUS]) for text in texts]


def quoted_passages(topic, size):
    """Sentences from the best passages of at least `size` words, less those that are mostly repeats."""
    passages = []
    for document in topic.documents:
        passages.append([])
        for start, end in split_sentences(document.text):
            if len(" ".join(passages[-1]).split()) >= size:
                passages.append([])
            passages[-1].append(document.text[start:end])
    ranker = bm25s.BM25()
    ranker.index(stems(map(" ".join, passages)), show_progress=False)
    words, used = [], set()
    for n in (-ranker.get_scores(stems([topic.query])[0] or ["-"])).argsort(kind="stable")[: topic.words]:
        for sentence, found in zip(passages[n], stems(passages[n]), strict=True):
            if found and 2 * sum(map(used.__contains__, found)) <= len(found):
                words += sentence.split()
                used.update(found)
    return " ".join(words[: topic.words])


def rouge_2_and_su4(summaries, topics):
    scores = [rouge(summary, topic.references) for summary, topic in zip(summaries, topics, strict=True)]
    return [mean(score[name].f1 for score in scores) for name in ("2", "SU4")]


def measure_set(topics, extractive, tally, rewritten):
    texts = []
    for n, topic in enumerate(topics):
        searcher, options = searcher_for(list(topic.documents)), BriefOptions(topic.words, extractive)
        brief = compose(topic.query, searcher, options).result()
        texts.append(brief.text)
        source = f" {' '.join(words_of(' '.join(document.text for document in topic.documents)))} "
        tally.update(asked=1, refused=not brief.answered, sentences=len(brief.sentences))
        tally.update(copied=sum(f" {' '.join(words_of(s.text))} " in source for s in brief.sentences))
        rewritten += [
            (" ".join(" ".join(c.quote.split()) for c in s.citations), s.text) for s in brief.sentences if s.rewritten
        ]
        if n % 3 == 0:
            stray = compose(OTHER_SUBJECTS[n // 3 % len(OTHER_SUBJECTS)], searcher, options).result()
            tally.update(stray=1, stray_refused=not stray.answered)
    return rouge_2_and_su4(texts, topics)


def near_misses(data, extractive, most):
    """Every other XQuAD paragraph is left out, so that half the questions lose their answer and keep their subject."""
    kept = [Document(row["id"], row["text"]) for row in rows(data / "multi/xquad/en.paragraphs.jsonl.gz")[1::2]]
    searcher, ids = searcher_for(kept), {document.id for document in kept}
    questions = rows(data / "multi/xquad/en.questions.jsonl.gz")
    refused = {True: [], False: []}
    for question in questions[3 :: len(questions) // most]:
        stream = compose(question["text"], searcher, BriefOptions(60, extractive))
        refused[question["paragraph_id"] in ids].append(next(stream, None) is None)
    for has_answer, name in ((True, "with an answer"), (False, "near misses")):
        print(f"XQuAD {name}: {mean(refused[has_answer]):.1%} of {len(refused[has_answer])} refused")


def entailment(pairs, save):
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    name = "facebook/bart-large-mnli"
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModelForSequenceClassification.from_pretrained(name)
    with torch.inference_mode():
        labels = [
            model.config.id2label[int(model(**tokenizer(*p, return_tensors="pt")).logits.argmax())] for p in pairs
        ]
    print(
        f"Rewritten sentences entailed by their quotes: {labels.count('entailment') / len(labels):.1%} of {len(labels)}"
    )
    if save:
        save.write_text("\n".join(json.dumps([label, *pair]) for label, pair in zip(labels, pairs, strict=True)))


def main():
    parser = arguments(__doc__)
    parser.add_argument("--most", type=int, default=40, help="topics per set")
    parser.add_argument("--extractive", action="store_true")
    parser.add_argument("--save", type=Path, help="write the rewritten sentences here, with their quotes and labels")
    args = parser.parse_args()
    tally, rewritten, ratios = Counter(), [], []
    for name in SETS:
        topics = find_sets(args.data / "qfs" / name)[0].sample(args.most).topics
        baselines = [rouge_2_and_su4([quoted_passages(t, size) for t in topics], topics) for size in PASSAGE_SIZES]
        ours, theirs = measure_set(topics, args.extractive, tally, rewritten), max(baselines, key=sum)
        ratios.append(sum(ours) / sum(theirs))
        print(
            f"| {name} | {ours[0]:.1f} / {ours[1]:.1f} | {theirs[0]:.1f} / {theirs[1]:.1f} | {ratios[-1]:.2f}x |",
            flush=True,
        )
    print(f"Mean {mean(ratios):.2f}x; {dict(tally)}; {len(rewritten)} rewritten", flush=True)
    near_misses(args.data, args.extractive, 4 * args.most)
    if rewritten:
        entailment(rewritten, args.save)


if __name__ == "__main__":
    main()
