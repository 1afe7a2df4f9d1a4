"""The writers beside llama.cpp, CTranslate2 and transformers: time, memory, and agreement with full precision."""

import compileall
import re
import subprocess
import sys
import tempfile
import zipfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import mean, median
from unittest.mock import patch

from common import arguments, machine, rows, timed
from huggingface_hub import snapshot_download
from tokenizers import Tokenizer

import citebrief
from citebrief import Document, Index, ask
from citebrief.evaluate.sets import find_sets
from citebrief.machine import available_cores
from citebrief.neural import chat
from citebrief.neural.converted import INSTRUCTED, REVISIONS, SUMMARIZER, best_kernel
from citebrief.neural.summarizer import Source, load_summarizer
from citebrief.search import searcher_for

ARTICLE_WORDS, BATCH, BRIEF_WORDS = 400, 8, 250
PASSAGES, PASSAGE_WORDS = 4, 150  # what the usual pipeline puts in its prompt
USUAL_INSTRUCTION = "Answer the question from the context. If the context does not hold the answer, say so."
REPORT_PEAK = (
    "import resource as r, subprocess as s, sys; s.run(sys.argv[1:]); print(r.getrusage(r.RUSAGE_CHILDREN)[2])"
)


def checkpoint_of(name):
    files = ["*.json", "model.safetensors", "merges.txt"]
    return snapshot_download(name, revision=REVISIONS[name], allow_patterns=files, ignore_patterns="*/*")


class CTranslate2:
    def __init__(self, device):
        import ctranslate2

        checkpoint = checkpoint_of(SUMMARIZER)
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


def report(measure, ours, theirs):
    print(f"| {measure} | {ours:.2f} s | {theirs:.2f} s | {theirs / ours:.1f}x |", flush=True)


@contextmanager
def wikipedia(data, most):
    """A folder, its index, and some questions that it answers."""
    source = data / "answers" / "wiki"
    questions = [key["question"] for key in rows(source / "questions.jsonl.gz") if key["answerable"]]
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(source / "files.zip") as archive:
        archive.extractall(folder := Path(scratch, "files"))
        yield folder, Index.build(Path(scratch, "index"), [folder]), questions[:: len(questions) // most][:most]


def topics(data, most):
    return find_sets(data / "qfs" / "tdqfs")[0].sample(most).topics


def articles(data, most):
    texts = (row["text"].split() for row in rows(next(data.glob("qfs/newts/*.docs.jsonl.gz"))))
    return [" ".join(words[:ARTICLE_WORDS]) for words in texts if len(words) >= ARTICLE_WORDS][20 : 20 + most]


def answers(args):
    """Against the usual local pipeline: the best passages in one prompt. Its retrieval is not timed."""
    if not args.gguf:
        print("An answer, against llama.cpp: pass --gguf FILE")
        return
    from llama_cpp import Llama

    cores = available_cores()
    peer = Llama(str(args.gguf), n_ctx=4096, n_threads=cores, n_threads_batch=cores, flash_attn=True, verbose=False)
    with wikipedia(args.data, args.questions + 1) as (folder, index, questions):
        texts = [file.read_text(encoding="utf-8").split() for file in sorted(folder.iterdir())]
        chunks = [" ".join(t[n : n + PASSAGE_WORDS]) for t in texts for n in range(0, len(t), PASSAGE_WORDS)]
        searcher, runs = searcher_for([Document(str(n), chunk) for n, chunk in enumerate(chunks)]), []
        for question in questions:
            best = list(dict.fromkeys(chunks[int(hit.doc_id)] for hit in searcher.passages(question, 20)))[:PASSAGES]
            asked = "\n\n".join([*best, f"Question: {question}"])
            text = f"<|im_start|>system\n{USUAL_INSTRUCTION}<|im_end|>\n<|im_start|>user\n{asked}<|im_end|>\n"
            theirs = timed(peer, f"{text}<|im_start|>assistant\n", max_tokens=100, temperature=0)[1]
            runs.append((timed(index.ask, question, device=args.device)[1], theirs))
    report("An answer, against llama.cpp", *map(mean, zip(*runs[1:], strict=True)))  # the first warms both up


def briefs(args):
    peer = CTranslate2(args.device)
    runs = [
        (timed(ask, topic.query, list(topic.documents), BRIEF_WORDS, device=args.device), timed(peer.brief, topic))
        for topic in topics(args.data, 7)
    ][1:]
    report("A 250-word brief, against the paper's loop", *(mean(run[side][1] for run in runs) for side in (0, 1)))
    print("  words:", mean(len(a[0].text.split()) for a, _ in runs), mean(len(b[0]) for _, b in runs))


def bart(args):
    summarizer, peer, texts = load_summarizer(device=args.device), CTranslate2(args.device), articles(args.data, 16)

    def ours(group):
        summarizer.model.encoded.clear()
        return summarizer.summarize([Source([text]) for text in group])

    ours(texts[-1:]), peer.summarize(texts[-1:])
    for measure, size in (("one article", 1), (f"{BATCH} articles in a batch", BATCH)):
        groups = [texts[start : start + size] for start in range(0, BATCH if size == 1 else len(texts), size)]
        runs = [(timed(ours, group), timed(peer.summarize, group)) for group in groups]
        report(f"BART, {measure}, against CTranslate2", *(mean(run[side][1] for run in runs) for side in (0, 1)))
        print("  words a summary:", *(mean(len(t.split()) for run in runs for t in run[side][0]) for side in (0, 1)))


def command_line(args):
    program = [sys.executable, "-m", "citebrief"]
    with wikipedia(args.data, args.questions) as (folder, index, questions):
        question = next(q for q in questions if any(s.rewritten for s in index.ask(q, device=args.device).sentences))
        command = [*program, "ask", question, folder, "--index", index.directory, "--device", args.device]
        compileall.compile_dir(Path(citebrief.__file__).parent, quiet=1)  # as an install does
        runs = (
            partial(subprocess.run, command, capture_output=True, check=True),
            partial(index.ask, question, device=args.device),
        )
        pairs = [[timed(run)[1] for run in runs] for _ in range(7)]  # in turn, so that both meet the same load
        cold, warm = map(median, zip(*pairs, strict=True))
        print(f"Cold command {cold:.2f} s, warm call {warm:.2f} s:", *sorted(round(a - b, 1) for a, b in pairs))
        for name, more in (("an answer", []), ("250 words", ["--words", "250"])):
            peak = subprocess.run([sys.executable, "-c", REPORT_PEAK, *command, *more], capture_output=True).stdout
            print(f"Peak memory of ask, {name}: {int(peak.split()[-1]) * 1024 / 1e9:.2f} GB")
    print(
        f"--help {median(timed(subprocess.run, [*program, '--help'], capture_output=True)[1] for _ in range(7)):.2f} s"
    )


def agreement(args):
    """Every token that the default writes for real briefs, against transformers under the same steering and penalty."""
    import torch
    from transformers import AutoModelForCausalLM

    with patch.object(chat, "decode", wraps=chat.decode) as decode:
        with wikipedia(args.data, args.questions) as (_, index, questions):
            for question in questions:
                index.ask(question, device=args.device)
        for topic in topics(args.data, 1):
            ask(topic.query, list(topic.documents), BRIEF_WORDS, device=args.device)
    torch.set_num_threads(available_cores())
    torch.set_grad_enabled(False)
    model, agreed = AutoModelForCausalLM.from_pretrained(checkpoint_of(INSTRUCTED), dtype="float32"), []
    for instruction in chat.load_chat(device=args.device).instructions.values():
        past = model(torch.tensor([instruction.tokens]), logits_to_keep=1).past_key_values
        for row in (row for call in decode.call_args_list if call.args[1] is instruction.read for row in call.args[2]):
            tokens, read = torch.tensor([[*row.source, *row.written[:-1]]]).long(), len(row.source)
            mask = torch.full((tokens.shape[1],) * 2, -torch.inf).triu(1)
            mask[read - 1 :, :read] += torch.from_numpy(row.bias)
            mask = torch.nn.functional.pad(mask, (len(instruction.tokens), 0))[None, None]
            logits = model(tokens, mask, past_key_values=past, logits_to_keep=len(row.written)).logits[0]
            for penalty in row.penalties:
                for n, scores in enumerate(logits.numpy()):
                    penalty.apply(scores, row.written[:n])
            agreed += (logits.argmax(-1) == torch.tensor(row.written)).tolist()
            past.crop(-tokens.shape[1])
    print(f"Tokens that are full precision's first choice: {mean(agreed):.1%} of {len(agreed)}")


def bart_agreement(args):
    import torch
    from transformers import AutoModelForSeq2SeqLM

    summarizer, agreed = load_summarizer(device=args.device), []
    model = AutoModelForSeq2SeqLM.from_pretrained(checkpoint_of(SUMMARIZER))
    written = [summarizer.row(Source([text])) for text in articles(args.data, 16)]
    summarizer.write(written)
    with torch.inference_mode():
        for row in written:
            source, target = torch.tensor([row.source.tolist()]), torch.tensor([[2, 0, *row.written]])
            agreed += (model(source, decoder_input_ids=target).logits[0, 1:-1].argmax(-1) == target[0, 2:]).tolist()
    print(f"BART's tokens that are full precision's first choice: {mean(agreed):.1%} of {len(agreed)}")


def main():
    parts = {part.__name__: part for part in (answers, briefs, bart, command_line, agreement, bart_agreement)}
    parser = arguments(__doc__)
    parser.add_argument("--parts", nargs="+", choices=list(parts), default=list(parts))
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--questions", type=int, default=12)
    parser.add_argument("--gguf", type=Path, help="the default model as Q4_0, for llama.cpp")
    args = parser.parse_args()
    print(f"{machine()}; the {best_kernel(args.device)} kernel")
    for part in args.parts:
        parts[part](args)


if __name__ == "__main__":
    main()
