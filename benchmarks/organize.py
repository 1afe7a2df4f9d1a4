"""Routing, themes and tags beside scikit-learn's baselines, and the time to labelled themes beside BERTopic's."""

import gzip
import lzma
import tempfile
from collections import Counter
from itertools import count, islice
from pathlib import Path

import numpy as np
from common import arguments, machine, rows, timed
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score, normalized_mutual_info_score
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from citebrief import Document, Index

SCRATCH, NAMES = tempfile.TemporaryDirectory(ignore_cleanup_errors=True), count()


def build(documents, ties=None):
    return Index.build(Path(SCRATCH.name, str(next(NAMES))), documents, ties)


def documents_of(stories):
    return [Document(str(n), story["text"], story["title"]) for n, story in enumerate(stories)]


def texts_of(stories):
    return [f"{story['title']} {story['text']}" for story in stories]


def labels_of(stories):
    return np.array([story["labels"][0] for story in stories])


def splits(stories):
    return [[story for story in stories if story["split"] == split] for split in ("train", "test")]


def labelled_sets(data):
    """The stories that have one label, of a hundred stories or more: whole, and cut to the length of a ticket."""
    for path in sorted(data.glob("topics/*.jsonl.gz")):
        stories = [story for story in rows(path) if len(story["labels"]) == 1]
        sizes, name = Counter(labels_of(stories)), path.name.split(".")[0]
        stories = [story for story in stories if sizes[story["labels"][0]] >= 100]
        yield name, *splits(stories)
        yield (
            f"{name}, 25 words",
            *splits(
                [
                    s | {"title": "", "text": " ".join(t.split()[:25])}
                    for s, t in zip(stories, texts_of(stories), strict=True)
                ]
            ),
        )


def agreement(labels, themes):
    numbers = {int(doc_id): theme.number for theme in themes for doc_id in theme.doc_ids}
    return normalized_mutual_info_score(labels, [numbers[n] for n in range(len(labels))])


def calibration_error(scores, right):
    """The mean gap between score and share right, over ten bands of score."""
    return np.abs(np.bincount((scores * 9.999).astype(int), scores - right)).sum() / len(scores)


def beside(ours, theirs):
    return f"{ours:.3f} against {theirs:.3f} ({ours / theirs:.3f}x)"


def quality(args):
    for name, train, test in labelled_sets(args.data):
        labels, truth, index = labels_of(train), labels_of(test), build(documents_of(train))
        weigher = TfidfVectorizer(stop_words="english", sublinear_tf=True, min_df=2)
        known, new = weigher.fit_transform(texts_of(train)), weigher.transform(texts_of(test))
        everyone = {label: np.flatnonzero(labels == label) for label in sorted(set(labels.tolist()))}
        random = np.random.default_rng(0)
        few = [{label: random.choice(ns, 5, replace=False) for label, ns in everyone.items()} for _ in range(5)]
        for task, draws in (("5 examples", few), ("all examples", [everyone])):
            results = []
            for examples in draws:
                router = index.router({label: map(str, ns) for label, ns in examples.items()})
                best = [routes[0] for routes in router.route(documents_of(test))]
                ours, chosen = np.array([route.label for route in best]), np.concatenate(list(examples.values()))
                theirs = LinearSVC(random_state=0).fit(known[chosen], labels[chosen]).predict(new)
                error = calibration_error(np.array([route.score for route in best]), ours == truth)
                results.append([*(f1_score(truth, guesses, average="macro") for guesses in (ours, theirs)), error])
            *scores, error = np.mean(results, axis=0)
            print(f"{name}: routing, {task}, macro F1 {beside(*scores)}; calibration error {error:.3f}")
        latent = normalize(TruncatedSVD(100, random_state=0).fit_transform(known))
        theirs = normalized_mutual_info_score(
            labels, KMeans(len(everyone), n_init=10, random_state=0).fit_predict(latent)
        )
        print(f"{name}: themes, NMI {beside(agreement(labels, index.cluster(len(everyone))), theirs)}", flush=True)


def tags(args):
    """Reuters' topic names as a controlled vocabulary, and as what a story's own tags should mention."""
    stories = splits(rows(args.data / "topics/reuters.jsonl.gz"))[1]
    topics, index = sorted({label for story in stories for label in story["labels"]}), build(documents_of(stories))
    ids = [str(n) for n in range(len(stories))]
    weigher = TfidfVectorizer(stop_words="english", sublinear_tf=True, token_pattern=r"\b[^\W\d]{2,}\b")
    weights = weigher.fit_transform(texts_of(stories))
    cosines, words = (weights @ weigher.transform(topics).T).toarray(), weigher.get_feature_names_out()

    def f1(tagged):
        right = sum(len(set(found) & set(story["labels"])) for found, story in zip(tagged, stories, strict=True))
        return 2 * right / (sum(map(len, tagged)) + sum(len(story["labels"]) for story in stories))

    def mentioned(tagged):
        pairs = zip(tagged, stories, strict=True)
        return np.mean([not set(story["labels"]).isdisjoint(" ".join(found).lower().split()) for found, story in pairs])

    cuts = (
        [[topics[n] for n in np.argsort(-row)[:5] if row[n] > cut] for row in cosines] for cut in np.arange(15) / 50
    )
    ours = list(index.tagger.tags(ids, 5, topics))
    print(f"controlled terms, micro F1 {beside(f1(ours), max(map(f1, cuts)))}, TF-IDF at its best threshold")
    theirs = [words[row.indices[np.argsort(-row.data)[:5]]] for row in weights]
    print(f"five own tags name a topic: {beside(mentioned(list(index.tagger.tags(ids, 5))), mentioned(theirs))}")


def languages(args):
    """Help pages, each in just one of two languages. A page's label is the program that it is about."""
    folder = args.data / "multi/libreoffice-help"
    english = rows(folder / "en.jsonl.gz")
    for code in ("es", "de"):
        foreign = {page["id"]: page for page in rows(folder / f"{code}.jsonl.gz")}
        pages = [foreign[page["id"]] if n % 2 else page for n, page in enumerate(english)]
        labels = np.array([page["id"].removeprefix("text/").split("/")[0] for page in pages])
        with gzip.open(args.data / f"multi/dictionaries/en-{code}.tsv.gz", "rt", encoding="utf-8") as lines:
            ties = [dict(zip(("en", code), line.split(), strict=True)) for line in islice(lines, 5000)]
        for given in ([], ties):
            index, documents = build(documents_of(pages), given), documents_of(pages)
            themes, examples = index.cluster(10), {}
            for document, label in zip(documents[::2], labels[::2].tolist(), strict=True):
                examples.setdefault(label, []).append(document.id)
            routed = [routes[0].label for routes in index.router(examples).route(documents[1::2])]
            print(
                f"en and {code}, {len(given)} ties: NMI of themes with the program {agreement(labels, themes):.3f}, "
                f"with the language {agreement(np.arange(len(pages)) % 2, themes):.3f}; "
                f"routed right from English examples {np.mean(routed == labels[1::2]):.3f}",
                flush=True,
            )


def speed(args):
    """Both are warm: BERTopic has loaded its embedding model and compiled UMAP, on other stories."""
    from bertopic import BERTopic
    from sentence_transformers import SentenceTransformer

    _, stories, others = next(labelled_sets(args.data))
    embedder = SentenceTransformer("all-MiniLM-L6-v2")  # BERTopic's default
    BERTopic(embedding_model=embedder).fit_transform(texts_of(others[:300]))
    build(documents_of(others[:300])).cluster()
    stories = [stories[n] for n in np.random.default_rng(0).permutation(len(stories))[: args.documents]]
    labels, documents = labels_of(stories), documents_of(stories)
    themes, ours = timed(lambda: build(documents).cluster())
    (topics, _), theirs = timed(lambda: BERTopic(embedding_model=embedder).fit_transform(texts_of(stories)))
    print(f"{len(stories)} stories to labelled themes: {theirs / ours:.1f}x faster")
    print(f"citebrief {ours:.2f} s, {len(themes)} themes, NMI {agreement(labels, themes):.3f}")
    print(f"BERTopic {theirs:.2f} s, {max(topics) + 1} topics, NMI {normalized_mutual_info_score(labels, topics):.3f}")


def scale(args):
    with lzma.open(args.data / "large/imdb.txt.xz", "rt", encoding="utf-8") as lines:
        reviews = [Document(str(n), line) for n, line in enumerate(islice(lines, args.largest))]
    build(reviews[:100]).cluster()  # or the smaller run would pay for the imports
    small, large = (
        timed(lambda part=part: build(part).cluster())[1] for part in (reviews[: len(reviews) // 10], reviews)
    )
    print(f"{len(reviews) // 10} reviews {small:.2f} s, {len(reviews)} reviews {large:.2f} s: {large / small:.1f}x")


def main():
    parts = {part.__name__: part for part in (speed, scale, quality, tags, languages)}
    parser = arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--documents", type=int, default=1500, help="how many stories BERTopic is timed on")
    parser.add_argument("--largest", type=int, default=50_000, help="the larger size at which themes are timed")
    args = parser.parse_args()
    print(machine())
    for name in args.only:
        parts[name](args)


if __name__ == "__main__":
    main()
