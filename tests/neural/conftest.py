import json

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

from citebrief.neural import converted

WIDTH, INNER, LAYERS, HEADS = 32, 48, 2, 4


def tiny_weights(vocabulary_size):
    random = np.random.default_rng(0)
    shapes = {"shared.weight": (vocabulary_size, WIDTH)}
    for side, attentions in (("encoder", ["self_attn"]), ("decoder", ["self_attn", "encoder_attn"])):
        shapes[f"{side}.embed_positions.weight"] = (130, WIDTH)
        modules = {f"{side}.layernorm_embedding": (WIDTH,)}
        for layer in (f"{side}.layers.{n}" for n in range(LAYERS)):
            modules |= {f"{layer}.{a}.{p}_proj": (WIDTH, WIDTH) for a in attentions for p in ("q", "k", "v", "out")}
            modules |= {f"{layer}.{name}_layer_norm": (WIDTH,) for name in [*attentions, "final"]}
            modules |= {f"{layer}.fc1": (INNER, WIDTH), f"{layer}.fc2": (WIDTH, INNER)}
        shapes |= {f"{name}.weight": shape for name, shape in modules.items()}
        shapes |= {f"{name}.bias": shape[:1] for name, shape in modules.items()}
    weights = {
        name: random.normal(0, 0.25, shape) + ("norm" in name and "weight" in name) for name, shape in shapes.items()
    }
    return {name: weight.astype(np.float16).astype(np.float32) for name, weight in weights.items()}


@pytest.fixture
def models_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(converted, "cache_directory", lambda: tmp_path / "cache")
    return tmp_path / "cache" / "models"


@pytest.fixture
def tiny_bart(tmp_path, models_cache):
    """The folder of a small BART with random weights, and those weights."""
    folder = tmp_path / "tiny"
    folder.mkdir()
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=280, special_tokens=["<s>", "<pad>", "</s>"], initial_alphabet=alphabet)
    tokenizer.train_from_iterator(["the river rose and the mill stood still"], trainer)
    tokenizer.save(str(folder / "tokenizer.json"))
    weights = tiny_weights(tokenizer.get_vocab_size())
    save_file({f"model.{name}": weight for name, weight in weights.items()}, folder / "model.safetensors")
    config = {"model_type": "bart", "d_model": WIDTH, "max_position_embeddings": 128, "decoder_start_token_id": 2}
    for side in ("encoder", "decoder"):
        config |= {f"{side}_layers": LAYERS, f"{side}_attention_heads": HEADS}
    (folder / "config.json").write_text(json.dumps(config))
    return folder, weights
