"""The Llama and DeBERTa graphs, against what transformers_reference.py recorded."""

import json
from pathlib import Path

import numpy as np
import pytest

from citebrief.neural.chat import Chat, load_chat
from citebrief.neural.converted import ENTAILMENT, SMALL_INSTRUCTED, best_kernel, converted
from citebrief.neural.llama_shape import LlamaShape
from citebrief.neural.nli import EntailmentModel, load_entailment_model
from citebrief.neural.runtime import HIDDEN, Kernel
from citebrief.neural.sentence_reranker import load_sentence_reranker
from citebrief.progress import silent

REFERENCE = json.loads(Path(__file__).with_name("transformers_reference.json").read_text(encoding="utf-8"))
REPLIES = REFERENCE["replies"]


def forced(chat, reply):
    """The logits before each token of the reference's reply, and after its last."""
    count, nothing = len(reply["tokens"]), chat.model.nothing
    mask, scored = np.triu(np.full((count, count), HIDDEN), 1), np.arange(count - len(reply["choices"]), count)
    return chat.model.step(reply["tokens"], np.arange(count), nothing, nothing, mask, scored)[0]


def test_in_full_precision_a_steered_batch_with_drafts_writes_what_transformers_does(models_cache):
    chat = Chat(SMALL_INSTRUCTED, Kernel.FLOAT)
    written = chat.reply(REFERENCE["earlier"], [reply["message"] for reply in REPLIES], REFERENCE["max_tokens"])
    assert written == [reply["reply"] for reply in REPLIES]
    assert written[0] != written[1]  # one text, with and without steering
    for reply in REPLIES:
        assert forced(chat, reply).max(axis=1) == pytest.approx(reply["logits"], abs=0.01)


def test_in_eight_bits_nearly_every_token_is_full_precisions_first_choice():
    chat = load_chat(SMALL_INSTRUCTED)
    assert np.concatenate([forced(chat, reply).argmax(axis=1) == reply["choices"] for reply in REPLIES]).mean() > 0.9


def test_an_instruction_is_read_once_for_all_processes(monkeypatch):
    asked = (REFERENCE["earlier"], [REPLIES[0]["message"]], 8)
    first, later = load_chat(SMALL_INSTRUCTED).reply(*asked), Chat(SMALL_INSTRUCTED, best_kernel())
    with monkeypatch.context() as patch:
        patch.setattr(later.model, "session", None)
        later.instruction(REFERENCE["earlier"])
    assert later.reply(*asked) == first


def test_the_chat_template_gives_transformers_tokens():
    chat = load_chat(SMALL_INSTRUCTED)
    instruction = chat.instruction(REFERENCE["earlier"])
    for reply in REPLIES:
        prompt = [*instruction.tokens, *chat.row(instruction, reply["message"], 1).source]
        assert prompt == reply["tokens"][: 1 - len(reply["choices"])]


@pytest.mark.parametrize("case", REFERENCE["rotations"], ids=lambda c: c["config"]["rope_parameters"]["rope_type"])
def test_scaled_positions(case):
    shape = LlamaShape.of("scaled", case["config"])
    assert [*shape.frequencies, shape.amplitude] == pytest.approx([*case["frequencies"], case["amplitude"]], rel=1e-5)


def test_the_entailment_model_in_full_precision(models_cache):
    model = EntailmentModel(converted(ENTAILMENT, "deberta-v2", Kernel.FLOAT, silent))
    for case in REFERENCE["inferences"]:
        found = {label: np.log(share) for label, share in model.infer(*case["pair"])._asdict().items()}
        assert found == pytest.approx(case["logs"], abs=0.02)


def test_the_entailment_model_in_eight_bits():
    for case in REFERENCE["inferences"]:
        expected = {label: np.exp(log) for label, log in case["logs"].items()}
        assert load_entailment_model().infer(*case["pair"])._asdict() == pytest.approx(
            expected, abs=0.06 if max(expected.values()) < 0.9 else 0.01
        )


def test_the_second_reranker_in_eight_bits():
    for case in REFERENCE["rankings"]:
        question, text = case["pair"]
        assert load_sentence_reranker().score(question, [text])[0] == pytest.approx(case["logit"], abs=0.25)


def test_a_pair_too_long_to_read_whole_is_never_entailed():
    assert load_entailment_model().infer("The mill stood still. " * 200, "The mill stood still.").entailment == 0
