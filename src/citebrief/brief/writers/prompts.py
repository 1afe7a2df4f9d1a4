"""What an instructed model is told, on this computer or behind a server."""

from collections.abc import Sequence

from citebrief.brief.writers.excerpts import Excerpt
from citebrief.neural.chat import Part
from citebrief.neural.chat_template import Message


def conversation(instruction: str, *examples: tuple[str, str]) -> list[Message]:
    turns = [(role, text) for pair in examples for role, text in zip(("user", "assistant"), pair, strict=True)]
    return [{"role": role, "content": text} for role, text in [("system", instruction), *turns]]


ANSWER_TOKENS, SUMMARY_TOKENS = 64, 80
SUMMARY_SENTENCES = 2
# A small model follows examples better than it follows rules.
ANSWERING = conversation(
    "Answer in one short sentence that names its subject. State only what the source states, with the source's own "
    "verbs, names, figures and conditions. Leave out what the question does not need. Add nothing that you know.",
    (
        "Source: Harwick Ferry\nAfter years of debate, sailings began on 4 May, with two boats.\n"
        "Question: when did the harwick ferry get going",
        "The Harwick Ferry began sailings on 4 May.",
    ),
    (
        "Source: Alder lease. Rent\nRent shall be paid quarterly, unless the Landlord agrees otherwise.\n"
        "Question: Is the Alder rent paid monthly?",
        "No, the Alder rent is paid quarterly, unless the Landlord agrees otherwise.",
    ),
    (
        "Source: Orlin Bakery\nIn 1962 Varga, who had left Hungary as a child, founded it in a disused chapel.\n"
        "Question: how did orlin bakery get its name",
        "Orlin Bakery was founded by Varga in 1962.",
    ),
    (
        "Source: Leaf rust\nWet springs and dense planting may bring on the disease, as growers have long known. "
        "It is rare in the south.\nQuestion: What causes leaf rust?",
        "Leaf rust may be brought on by wet springs and dense planting.",
    ),
    (
        "Source: Tern Bridge\nThe longer a deck, the more it sways, and so dampers (first tried in Japan) were "
        "fitted under this one.\nQuestion: what keeps tern bridge steady",
        "Dampers were fitted under Tern Bridge, because a longer deck sways more.",
    ),
)
SUMMARIZING = conversation(
    "Edit each text for plain style. Keep its exact meaning, its order, and every name, figure, hedge and condition.",
    (
        "Dampers can be used to reduce the sway of a long deck, especially if they are fitted near its ends (as "
        "engineers in Japan first showed).",
        "Dampers can reduce the sway of a long deck, especially if fitted near its ends.",
    ),
    (
        "For a long moment Varga stood there at the rail of the ferry, saying nothing at all, and Orlin made no "
        "attempt to break the silence.",
        "For a long moment Varga stood silently at the ferry's rail, and Orlin did not try to break the silence.",
    ),
    (
        "Wet springs may bring on leaf rust, which is, as is well known, a disease of wheat. In 2019 it was "
        "responsible for the loss of approximately 40% of the crop.",
        "Wet springs may cause leaf rust, a disease of wheat. In 2019 it caused the loss of about 40% of the crop.",
    ),
    (
        "He had come to believe that the harbour was the only place in which the old boat might possibly be safe.",
        "He believed that the harbour was the only place where the old boat might be safe.",
    ),
    (
        "Signs that the rust is present usually include the appearance of orange spots, as well as curling of the "
        "leaves.",
        "Signs of the rust usually include orange spots and curled leaves.",
    ),
)


def message(excerpt: Excerpt, biases: Sequence[float], question: str | None = None, heed: float = 0.0) -> list[Part]:
    """`biases` are those of the sentences, and `heed` is the question's."""
    spaced = [f"{' ' if n else ''}{sentence}" for n, sentence in enumerate(excerpt.sentences)]
    asked = [(f"\nQuestion: {question}", heed)] if question else []
    heading = f"Source: {excerpt.context}\n" if excerpt.context or question else ""
    return [(heading, 0.0), *zip(spaced, biases, strict=True), *asked]
