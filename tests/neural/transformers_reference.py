"""Writes transformers_reference.json: what transformers computes in full precision. It needs torch; tests do not."""

import json
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoModelForSequenceClassification, AutoTokenizer, LlamaConfig
from transformers.models.llama.modeling_llama import LlamaRotaryEmbedding

EARLIER = [{"role": "system", "content": "Summarize the text in one sentence."}]
FLOOD = "Heavy rain flooded the river at Harwick on Monday, and forced 200 families from their homes."
CUP = " On Saturday the town's football club won the national cup, after Maria Lopez scored twice."
MESSAGES = [
    [(FLOOD + CUP, 0.0)],
    [(FLOOD, -4.0), (CUP, 1.0)],
    [("Rent shall be paid quarterly, in advance, unless the Landlord agrees otherwise in writing.", 0.0)],
]
TOKENS = 32
PAIRS = [
    (FLOOD, "Families had to leave their homes in Harwick."),
    (FLOOD, "No family left its home."),
    (FLOOD, "The river at Harwick floods most years."),
    (FLOOD + CUP * 9, "The flood may have come on Monday."),  # distances that share their buckets
]
SIZES = {"hidden_size": 32, "num_attention_heads": 2, "num_hidden_layers": 1, "max_position_embeddings": 4096}
SCALED = {"rope_theta": 5e4, "factor": 4.0, "original_max_position_embeddings": 1024}
ROPES = [
    {"rope_type": "linear", "rope_theta": 1e4, "factor": 2.0},
    {"rope_type": "llama3", "low_freq_factor": 1.0, "high_freq_factor": 4.0} | SCALED,
    {"rope_type": "yarn"} | SCALED,
]


def replies(name):
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModelForCausalLM.from_pretrained(name, dtype="float32")
    for parts in MESSAGES:
        turns = [*EARLIER, {"role": "user", "content": "".join(text for text, _ in parts)}]
        prompt = tokenizer.apply_chat_template(turns, add_generation_prompt=True, tokenize=False)
        encoded = tokenizer(prompt, add_special_tokens=False)
        tokens, known = encoded.input_ids.copy(), len(encoded.input_ids)
        mask = torch.full((known + TOKENS,) * 2, -torch.inf).triu(1)
        for text, bias in parts:
            first, last = (encoded.char_to_token(prompt.index(text) + n) for n in (0, len(text) - 1))
            mask[known - 1 :, first : last + 1] = bias
        while len(tokens) < known + TOKENS:
            seen = mask[None, None, : len(tokens), : len(tokens)]
            token = model(torch.tensor([tokens]), attention_mask=seen, logits_to_keep=1).logits.argmax().item()
            if token == tokenizer.eos_token_id:
                break
            tokens.append(token)
        best = model(torch.tensor([tokens]), logits_to_keep=len(tokens) - known + 1).logits[0].max(-1)
        unsteered = {"choices": best.indices.tolist(), "logits": [round(value, 3) for value in best.values.tolist()]}
        yield {"message": parts, "tokens": tokens, "reply": tokenizer.decode(tokens[known:])} | unsteered


def classified(name, pairs):
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForSequenceClassification.from_pretrained(name, dtype="float32")
    return [(pair, model(**tokenizer(*pair, return_tensors="pt")).logits[0], model.config.id2label) for pair in pairs]


def inferences(name):
    for pair, logits, labels in classified(name, PAIRS):
        shares = logits.log_softmax(-1).tolist()
        yield {"pair": pair, "logs": {labels[n]: round(share, 4) for n, share in enumerate(shares)}}


def rankings(name):
    for pair, logits, _ in classified(name, [("Who had to leave home?", text) for text in (FLOOD, CUP.strip())]):
        yield {"pair": pair, "logit": round(logits.item(), 4)}


def rotations():
    for rope in ROPES:
        rotary = LlamaRotaryEmbedding(LlamaConfig(**SIZES, rope_parameters=dict(rope)))
        config = SIZES | {"rope_parameters": rope}
        yield {"config": config, "frequencies": rotary.inv_freq.tolist(), "amplitude": rotary.attention_scaling}


if __name__ == "__main__":
    with torch.inference_mode():
        reference = {
            "earlier": EARLIER,
            "max_tokens": TOKENS,
            "replies": list(replies("HuggingFaceTB/SmolLM2-135M-Instruct")),
            "inferences": list(inferences("MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli")),
            "rankings": list(rankings("mixedbread-ai/mxbai-rerank-xsmall-v1")),
            "rotations": list(rotations()),
        }
    lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in reference.items())
    Path(__file__).with_suffix(".json").write_text(f"{{\n{lines}\n}}\n")
