"""Search across languages, beside word-by-word translation with BM25 and beside a pretrained multilingual model."""

import gzip
import re
import tempfile
from collections import Counter
from contextlib import contextmanager, nullcontext
from functools import cache, partial
from statistics import mean
from unittest.mock import patch

import bm25s
import numpy as np
import Stemmer
from bm25s.stopwords import STOPWORDS_EN_PLUS
from common import arguments, machine, rows, timed

from citebrief import Document, Index
from citebrief.search.crosslingual.translation import QueryTranslator

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LANGUAGES = ("es", "de", "zh")
PARTS = ("ties", "text", "fairness", "model", "cost")
STOP = frozenset(STOPWORDS_EN_PLUS)
WORD = re.compile(r"(?=([\u4e00-\u9fff]{2}))|([\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+)")


def words(text):
    return [pair or word for pair, word in WORD.findall(text.lower())]


def sample(items, size):
    return [items[i * len(items) // size] for i in range(size)] if size and size < len(items) else items


def mrr(questions, search):
    return mean(next((1 / n for n, hit in enumerate(search(text), 1) if hit == goal), 0) for goal, text in questions)


def opening(text):
    return " ".join(text.split()[:40])


class Task:
    """Texts in English and other texts in another language, with English questions about the latter."""

    def __init__(self, data, language, english, foreign, questions):
        self.language, self.english, self.foreign, self.questions = language, english, foreign, questions
        ours, theirs = (Counter(words(" ".join(side.values()))) for side in (english, foreign))
        with gzip.open(data / f"multi/dictionaries/en-{language}.tsv.gz", "rt", encoding="utf-8") as lines:
            entries = [line.rstrip("\n").split("\t") for line in lines]
        choices = {}
        for word, translation in entries:
            if theirs[translation] and word != translation and word not in STOP:
                choices.setdefault(word, []).append(translation)
        self.ties = [(word, max(choices[word], key=theirs.get)) for word in sorted(choices, key=lambda w: -ours[w])]

    def index(self, count, scratch):
        documents = [Document(*page) for page in (self.english | self.foreign).items()]
        ties = [{"en": word, self.language: translation} for word, translation in self.ties[:count]]
        return Index.build(tempfile.mkdtemp(dir=scratch), documents, ties)

    def ours(self, index):
        return mrr(self.questions, partial(found_by, index, language=self.language))

    def translated(self, count):
        english = Stemmer.Stemmer("en")
        stemmer = english if self.language == "zh" else Stemmer.Stemmer(self.language)
        table, names, ranker = {}, list(self.foreign), bm25s.BM25()
        for word, translation in self.ties[:count]:
            table.setdefault(english.stemWord(word), translation)
        ranker.index([stemmer.stemWords(words(text)) for text in self.foreign.values()], show_progress=False)

        def search(text):
            asked = [word for word in words(text) if word not in STOP]
            asked += filter(None, map(table.get, english.stemWords(asked)))
            return [names[i] for i in np.argsort(-ranker.get_scores(stemmer.stemWords(asked or ["-"])))[:10]]

        return mrr(self.questions, search)


def found_by(index, text, language=None):
    return [hit.doc_id for hit in index.search(text, language=language)]


@cache
def texts(path):
    return {row["id"]: row["text"] for row in rows(path)}


def halves(english, foreign, size=None):
    """No text is there in both languages."""
    taken = sorted(english)[::2]
    others = [name for name in foreign if name not in set(taken)]
    return {name: english[name] for name in sample(taken, size)}, {name: foreign[name] for name in sample(others, size)}


@cache
def libreoffice(data, language, size=None):
    originals, translations = (texts(data / f"multi/libreoffice-help/{code}.jsonl.gz") for code in ("en", language))
    english, foreign = halves(originals, translations, size)
    questions = [(name, opening(originals[name])) for name in sample(list(foreign), 300)]
    return Task(data, language, english, foreign, questions)


def xquad(data, language):
    english, foreign = halves(*(texts(data / f"multi/xquad/{code}.paragraphs.jsonl.gz") for code in ("en", language)))
    asked = [(row["paragraph_id"], row["text"]) for row in rows(data / "multi/xquad/en.questions.jsonl.gz")]
    return Task(data, language, english, foreign, sample([pair for pair in asked if pair[0] in foreign], 200))


def ties(data, scratch):
    for count in (0, 50, 500):
        tasks = [libreoffice(data, language) for language in LANGUAGES]
        scores = [(task.ours(task.index(count, scratch)), task.translated(count)) for task in tasks]
        cells = " | ".join(f"{ours:.2f} ({theirs:.2f})" for ours, theirs in scores)
        print(f"| {count} ties | {cells} | {mean((1 - ours) / (1 - theirs) for ours, theirs in scores):.2f}x |")


def text(data, scratch):
    for size in (50, 150, 400):
        tasks = [libreoffice(data, language, size) for language in LANGUAGES]
        cells = " | ".join(f"{task.ours(task.index(50, scratch)):.2f} ({task.translated(50):.2f})" for task in tasks)
        print(f"| {size} pages, {len(' '.join(tasks[0].english.values()).split()):,} words | {cells} |")


def twins(data, language, english, foreign, scratch):
    return Task(data, language, {f"en/{name}": english[name] for name in foreign}, foreign, []).index(500, scratch)


def share(index, queries, language, k):
    return f"{mean(hit.language == language for query in queries for hit in index.search(query, k)):.0%}"


def fairness(data, scratch):
    """Every text is there twice, so a fair list is half in the language that the query is not in."""
    for language in LANGUAGES:
        pair = ("en", language)
        english, foreign = (texts(data / f"multi/libreoffice-help/{code}.jsonl.gz") for code in pair)
        whole = sorted(name for name in foreign if foreign[name].count("\n") >= 0.9 * english[name].count("\n"))
        indexed, asked = sample([name for n, name in enumerate(whole) if n % 4], 400), sample(whole[::4], 100)
        index = twins(data, language, english, {name: foreign[name] for name in indexed}, scratch)
        cells = [share(index, [opening(english[name]) for name in asked], language, 10)]
        cells.append(
            share(index, [opening(foreign[name])[: 70 if language == "zh" else None] for name in asked], "en", 10)
        )
        index = twins(
            data, language, *(texts(data / f"multi/xquad/{code}.paragraphs.jsonl.gz") for code in pair), scratch
        )
        for code, other in (pair, pair[::-1]):
            questions = texts(data / f"multi/xquad/{code}.questions.jsonl.gz")
            cells.append(share(index, sample(list(questions.values()), 200), other, 4))
        print(f"| {language} | {' | '.join(cells)} |")


def model(data, scratch):
    """The model reads 128 tokens at most, so it is given passages of 100 words, and a page scores as its best."""
    from sentence_transformers import SentenceTransformer

    encoder = SentenceTransformer(MODEL, device="cpu")
    encode = partial(encoder.encode, normalize_embeddings=True)
    for name, make in (("XQuAD", xquad), ("LibreOffice", partial(libreoffice, size=100))):
        for language in LANGUAGES:
            task = make(data, language)
            index = task.index(500, scratch)
            passages = [passage for passage in index.searcher.all_passages() if passage.doc_id in task.foreign]
            vectors = encode([task.foreign[p.doc_id][p.start : p.end] for p in passages])
            asked = [question for _, question in task.questions]
            orders = np.argsort(-encode(asked) @ vectors.T)
            ranked = [list(dict.fromkeys(passages[i].doc_id for i in order))[:10] for order in orders]
            theirs = mrr(task.questions, dict(zip(asked, ranked, strict=True)).get)
            whole = task.ours(task.index(None, scratch))
            print(f"| {name}, {language} | {task.ours(index):.2f} | {whole:.2f} | {theirs:.2f} |")
    index, ours = timed(libreoffice(data, "es").index, 500, scratch)
    passages = index.searcher.all_passages()
    chosen = [index.document(p.doc_id).text[p.start : p.end] for p in sample(passages, 192)]
    theirs = timed(encode, chosen)[1] * len(passages) / len(chosen)
    print(f"Indexing: {ours:.2f} s; the model, from {len(chosen)} passages, {theirs:.0f} s; {theirs / ours:.0f}x")


@contextmanager
def english_only():
    """citebrief with no detection, and no thought of translation."""

    def all_english(characters, tokens, passage_tokens, *_):
        return np.full(len(passage_tokens) - 1, "en")

    with (
        patch("citebrief.text.analysis.detect_languages", all_english),
        patch.object(QueryTranslator, "language_of", lambda *_: "en"),
    ):
        yield


def cost(data, scratch):
    """What English pages pay for the support of other languages: the best of 15 runs, taken in turn."""
    pages = [Document(*page) for page in texts(data / "multi/libreoffice-help/en.jsonl.gz").items()]
    queries = [row["text"] for row in sample(rows(data / "multi/xquad/en.questions.jsonl.gz"), 300)]

    def run(documents, setting):
        with setting():
            index, building = timed(Index.build, tempfile.mkdtemp(dir=scratch), documents)
            return building, timed(lambda: [index.search(query) for query in queries])[1]

    english = [page for page in pages if not re.search("[\u3040-\ud7af]", page.text)]
    for name, documents in (("English alone", english), ("With its few passages in Asian scripts", pages)):
        ours, bare = np.min([[run(documents, nullcontext), run(documents, english_only)] for _ in range(15)], axis=0)
        print("{}: indexing {:+.1%}, queries {:+.1%}".format(name, *(ours / bare - 1)))


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    args = parser.parse_args()
    print(machine())
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for part in (ties, text, fairness, model, cost):
            if part.__name__ in args.parts:
                print(f"\n{part.__name__}", flush=True)
                part(args.data, folder)
