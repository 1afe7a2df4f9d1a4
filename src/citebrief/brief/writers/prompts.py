"""What an instructed model is told, on this computer or behind a server."""

from collections.abc import Sequence

from citebrief.brief.writers.excerpts import Excerpt
from citebrief.neural.chat import Part
from citebrief.neural.chat_template import Message


def conversation(instruction: str, *examples: tuple[str, str]) -> list[Message]:
    turns = [(role, text) for pair in examples for role, text in zip(("user", "assistant"), pair, strict=True)]
    return [{"role": role, "content": text} for role, text in [("system", instruction), *turns]]


ANSWER_TOKENS, SUMMARY_TOKENS = 64, 64
SUMMARY_SENTENCES = 2
# A small model follows examples better than it follows rules.
ANSWERING = conversation(
    "Answer the question in one full sentence, using only the source. Give the whole answer, with the source's exact "
    "names, figures and conditions. Add nothing.",
    (
        "Source: Harwick Ferry. History\nAfter years of debate, sailings began in May 1987, with two boats.\n"
        "Question: when did the harwick ferry begin",
        "The Harwick Ferry began sailings in May 1987.",
    ),
    (
        "Source: Alder lease. Rent\nRent shall be paid quarterly, unless the Landlord agrees otherwise.\n"
        "Question: Is the Alder rent paid monthly?",
        "No, the Alder rent is paid quarterly, unless the Landlord agrees otherwise.",
    ),
    (
        "Source: Leaf rust\nWet springs, dense planting and poor drainage may all bring on the disease.\n"
        "Question: What causes leaf rust?",
        "Leaf rust may be brought on by wet springs, dense planting and poor drainage.",
    ),
)
SUMMARIZING = conversation(
    "Summarize the source in two short sentences. Use only its facts, and keep its names, figures and terms.",
    (
        "Source: Leaf rust\nGrowers have long known the disease. Wet springs and dense planting may bring it on, as "
        "many have found. It was in 2019 that the worst outbreak came, and it destroyed 40% of the crop.",
        "Wet springs and dense planting may bring on leaf rust. The worst outbreak destroyed 40% of the crop in 2019.",
    ),
)


def message(excerpt: Excerpt, biases: Sequence[float], question: str | None = None) -> list[Part]:
    spaced = [f"{' ' if n else ''}{sentence}" for n, sentence in enumerate(excerpt.sentences)]
    asked = [(f"\nQuestion: {question}", 0.0)] if question else []
    return [(f"Source: {excerpt.context}\n", 0.0), *zip(spaced, biases, strict=True), *asked]
