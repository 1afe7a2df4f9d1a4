"""The summarizer beside CTranslate2 and transformers: time, and agreement with full precision."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean, median

import ctranslate2
from common import arguments, machine, rows, timed
from huggingface_hub import snapshot_download
from tokenizers import Tokenizer

import citebrief
from citebrief.api import ask_stream
from citebrief.evaluate.sets import find_sets
from citebrief.machine import available_cores
from citebrief.neural.converted import REVISIONS, SUMMARIZER, best_kernel
from citebrief.neural.runtime import Kernel
from citebrief.neural.summarizer import Source, Summarizer, load_summarizer
from citebrief.search import searcher_for

ARTICLE_WORDS, BATCH, BRIEF_WORDS = 400, 8, 250
REPORT_PEAK = (
    "import resource as r, subprocess as s, sys; s.run(sys.argv[1:]); print(r.getrusage(r.RUSAGE_CHILDREN)[2])"
)


class CTranslate2:
    def __init__(self, checkpoint, device):
        folder = Path(tempfile.gettempdir()) / "bart-large-cnn-ct2"
        if not folder.exists():
            ctranslate2.converters.TransformersConverter(checkpoint).convert(str(folder), quantization="int8")
        kind = "int8" if device == "cpu" else "float16"
        self.model = ctranslate2.Translator(str(folder), device, intra_threads=available_cores(), compute_type=kind)
        self.tokenizer = Tokenizer.from_file(f"{checkpoint}/tokenizer.json")
        self.tokenizer.enable_truncation(1024)

    def summarize(self, texts):
        sources = [self.tokenizer.encode(text).tokens for text in texts]
        results = self.model.translate_batch(sources, [["<s>"]] * len(texts), beam_size=1, max_decoding_length=142)
        return [self.tokenizer.decode(list(map(self.tokenizer.token_to_id, r.hypotheses[0]))) for r in results]

    def brief(self, topic):
        """The paper's loop, two documents a batch, from the best match down."""
        hits = searcher_for(list(topic.documents)).passages(topic.query, 200)
        texts = {document.id: document.text for document in topic.documents}
        ranked, words = [texts[i] for i in dict.fromkeys(hit.doc_id for hit in hits)], []
        for pair in zip(ranked[::2], ranked[1::2], strict=False):
            for sentence in map(str.split, re.split(r"(?<=[.!?]) ", " ".join(self.summarize(pair)))):
                if len(words) + len(sentence) > BRIEF_WORDS:
                    return words
                words += sentence if 2 * sum(word in words for word in sentence) <= len(sentence) else []
        return words


def afresh(summarizer, run, *args):
    summarizer.model.encoded.clear()
    return timed(run, *args)


def report(measure, ours, theirs):
    print(f"| {measure} | {ours:.2f} s | {theirs:.2f} s | {theirs / ours:.1f}x |", flush=True)


def against_ctranslate2(summarizer, peer, articles):
    def ours(texts):
        return summarizer.summarize([Source([text]) for text in texts])

    ours(articles[-1:]), peer.summarize(articles[-1:])
    for measure, size in (("One document", 1), (f"{BATCH} documents in a batch", BATCH)):
        groups = [articles[n : n + size] for n in range(0, BATCH if size == 1 else len(articles), size)]
        runs = [(afresh(summarizer, ours, group), timed(peer.summarize, group)) for group in groups]
        report(f"{measure}, against CTranslate2", *(mean(run[side][1] for run in runs) for side in (0, 1)))
        print("  words a summary:", *(mean(len(t.split()) for run in runs for t in run[side][0]) for side in (0, 1)))


def against_transformers(summarizer, checkpoint, articles, timed_articles):
    import torch
    from transformers import AutoModelForSeq2SeqLM

    torch.set_num_threads(available_cores())
    model = AutoModelForSeq2SeqLM.from_pretrained(checkpoint).eval()
    written = [summarizer.row(Source([text])) for text in articles]
    summarizer.write(written)
    agreed = []
    with torch.inference_mode():
        for row in written:
            source, target = torch.tensor([row.source.tolist()]), torch.tensor([[2, 0, *row.written]])
            agreed += (model(source, decoder_input_ids=target).logits[0, 1:-1].argmax(-1) == target[0, 2:]).tolist()
        print(f"Tokens that are full precision's first choice: {mean(agreed):.1%} of {len(agreed)}", flush=True)
        if timed_articles:
            runs = [
                (
                    afresh(summarizer, summarizer.summarize, [Source([text])])[1],
                    timed(model.generate, torch.tensor([row.source.tolist()]))[1],
                )
                for text, row in zip(articles[:timed_articles], written, strict=False)
            ]
            ours, theirs = map(mean, zip(*runs, strict=True))
            report("One document, against transformers", ours, theirs)


def briefs(summarizer, peer, topics, device):
    def ours(topic):
        stream, opening = timed(lambda: (s := ask_stream(topic.query, list(topic.documents), device=device), next(s)))
        return stream[0].result(), opening

    ours(topics[0])
    runs = [(afresh(summarizer, ours, topic), timed(peer.brief, topic)) for topic in topics[1:]]
    report("A 250-word brief, against the paper's loop", *(mean(run[side][1] for run in runs) for side in (0, 1)))
    print("  words:", mean(len(a[0][0].text.split()) for a, _ in runs), mean(len(b[0]) for _, b in runs))
    print(f"  first sentence after {mean(a[0][1] / a[1] for a, _ in runs):.0%} of the time")


def agreement_in_briefs(summarizer, topics):
    """Each token of each steered row, against the same graphs in full precision."""
    exact, jobs, write = Summarizer(SUMMARIZER, Kernel.FLOAT), [], summarizer.write
    summarizer.write = lambda batch: (jobs.extend((row, len(row.written)) for row in batch), write(batch))[1]
    for topic in topics:
        citebrief.ask(topic.query, list(topic.documents))
    summarizer.write = write
    tokens = misses = 0
    for row, known in jobs:
        ours = row.written
        tokens += len(ours) - known
        while known < len(ours):
            row.written, row.max_tokens = ours[:known], len(ours)
            exact.write([row])
            known = next((n for n in range(known, len(ours)) if row.written[n : n + 1] != ours[n : n + 1]), len(ours))
            misses += known < len(ours)
            known += 1
    print(f"Tokens of briefs that are full precision's first choice: {1 - misses / tokens:.1%} of {tokens}")


def command_line(summarizer, topic):
    program = str(Path(sys.executable).with_name("citebrief"))
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as directory:
        for n, document in enumerate(topic.documents):
            Path(folder, f"{n}.txt").write_text(document.text, encoding="utf-8")
        index = citebrief.Index.build(directory, [folder])
        warm = median(afresh(summarizer, index.ask, topic.query)[1] for _ in range(3))
        command = [program, "ask", topic.query, folder, "--index", directory]
        cold = median(timed(subprocess.run, command, capture_output=True, check=True)[1] for _ in range(3))
        peak = subprocess.run([sys.executable, "-c", REPORT_PEAK, *command], capture_output=True, text=True).stdout
    usage = median(timed(subprocess.run, [program, "--help"], capture_output=True)[1] for _ in range(7))
    print(f"Cold command {cold:.2f} s, warm call {warm:.2f} s: +{cold - warm:.2f} s")
    print(f"--help {usage:.3f} s; peak memory of ask {int(peak.split()[-1]) / 2**20:.2f} GB")


def main():
    parser = arguments(__doc__)
    parts = ["ctranslate2", "briefs", "command", "transformers", "steered"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--slow-articles", type=int, default=6, help="to time transformers on")
    args = parser.parse_args()
    texts = (row["text"].split() for row in rows(next(args.data.glob("qfs/newts/*.docs.jsonl.gz"))))
    articles = [" ".join(words[:ARTICLE_WORDS]) for words in texts if len(words) >= ARTICLE_WORDS][20 : 20 + 2 * BATCH]
    topics = list(find_sets(args.data / "qfs" / "tdqfs")[0].sample(7).topics)
    files = ["*.json", "model.safetensors", "merges.txt"]
    checkpoint = snapshot_download(SUMMARIZER, revision=REVISIONS[SUMMARIZER], allow_patterns=files)
    summarizer, peer = load_summarizer(device=args.device), CTranslate2(checkpoint, args.device)
    print(f"{machine()}; the {best_kernel(args.device)} kernel; CTranslate2 {ctranslate2.__version__}")
    runs = {
        "ctranslate2": lambda: against_ctranslate2(summarizer, peer, articles),
        "briefs": lambda: briefs(summarizer, peer, topics, args.device),
        "command": lambda: command_line(summarizer, topics[2]),
        "transformers": lambda: against_transformers(summarizer, checkpoint, articles, args.slow_articles),
        "steered": lambda: agreement_in_briefs(summarizer, topics[:3]),
    }
    for part in args.parts:
        runs[part]()


if __name__ == "__main__":
    main()
