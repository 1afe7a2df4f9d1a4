"""A Llama-type decoder, written out as a graph."""

from pathlib import Path

import numpy as np
from onnx import TensorProto

from citebrief.neural.checkpoint import Checkpoint
from citebrief.neural.graph import Graph
from citebrief.neural.llama_shape import LlamaShape
from citebrief.neural.runtime import Kernel

STORES = ("instruction", "past")


def write_llama(checkpoint: Checkpoint, folder: Path, kernel: Kernel) -> None:
    """One step over any tokens, packed end to end. `mask` says which keys each one sees, and carries the relevance."""
    shape = LlamaShape.of(checkpoint.name, checkpoint.config)
    np.save(folder / "embeddings.npy", checkpoint.tensor("embed_tokens.weight").astype(np.float16))
    graph = Graph(folder / "decoder.onnx", checkpoint, kernel)
    hidden, scored = graph.input("embedded"), graph.input("scored", TensorProto.INT32)
    rotary = (np.zeros(1, np.int64), graph.input("cosines"), graph.input("sines"))
    mask, sizes = graph.input("mask"), graph.input("sizes", TensorProto.INT64)
    for layer in range(shape.layers):
        name = f"layers.{layer}"
        weights = [f"{name}.self_attn.{part}_proj" for part in "qkv"]
        projected = linear(graph, normalized(graph, hidden), *weights, norm=f"{name}.input_layernorm")
        by_head = graph.op(
            "Transpose", graph.reshape(projected, 1, -1, shape.all_heads, shape.head_width), perm=[0, 2, 1, 3]
        )
        turned, values = graph.split(by_head, np.array([shape.heads + shape.key_heads, shape.key_heads]), 2, axis=1)
        turned = graph.op("RotaryEmbedding", turned, *rotary)
        query, keys = graph.split(turned, np.array([shape.heads, shape.key_heads]), 2, axis=1)
        attended = attention(graph, shape, layer, (query, keys, values), mask, sizes)
        if layer == shape.layers - 1:  # from here on, only the positions whose logits are wanted
            hidden, attended = (graph.op("Gather", value, scored, axis=1) for value in (hidden, attended))
        hidden = graph.op("Add", hidden, linear(graph, attended, f"{name}.self_attn.o_proj"))
        normed, norm = normalized(graph, hidden), f"{name}.post_attention_layernorm"
        gate, up = (linear(graph, normed, f"{name}.mlp.{part}_proj", norm=norm) for part in ("gate", "up"))
        inner = graph.op("Mul", graph.op("QuickGelu", gate, alpha=1.0), up)  # with this alpha it is SiLU
        hidden = graph.op("Add", hidden, linear(graph, inner, f"{name}.mlp.down_proj"))
    head = "embed_tokens" if checkpoint.config.get("tie_word_embeddings") else "lm_head"
    graph.output("logits", linear(graph, normalized(graph, hidden), head, norm="norm"))
    graph.save()


def attention(graph: Graph, shape: LlamaShape, layer: int, new: tuple[str, str, str], mask: str, sizes: str) -> str:
    """Over the instruction, the past and the new tokens. Their scores are joined, so their keys are never copied."""
    op, (query, keys, values) = graph.op, new
    keys = op("Transpose", keys, perm=[0, 1, 3, 2])
    graph.output(f"new_keys{layer}", keys)
    graph.output(f"new_values{layer}", values)
    all_keys = [*(graph.input(f"{store}_keys{layer}") for store in STORES), keys]
    all_values = [*(graph.input(f"{store}_values{layer}") for store in STORES), values]
    # The heads that share their keys are read as more rows of one head.
    query = graph.reshape(query, 1, shape.key_heads, -1, shape.head_width)
    query = op("Mul", query, np.array(shape.head_width**-0.5, np.float32))
    scores = op("Concat", *(op("MatMul", query, some) for some in all_keys), axis=-1)
    shares = graph.split(op("Softmax", op("Add", scores, mask)), sizes, len(all_values), axis=-1)
    attended = op("Sum", *(op("MatMul", share, some) for share, some in zip(shares, all_values, strict=True)))
    by_token = op("Transpose", graph.reshape(attended, 1, shape.heads, -1, shape.head_width), perm=[0, 2, 1, 3])
    return graph.reshape(by_token, 1, -1, shape.heads * shape.head_width)


def normalized(graph: Graph, value: str) -> str:
    """RMS normalization without its gains, which go into the weights that follow."""
    config = graph.checkpoint.config
    ones = np.ones(config["hidden_size"], np.float32)
    return graph.op("SimplifiedLayerNormalization", value, ones, epsilon=config.get("rms_norm_eps", 1e-6))


def linear(graph: Graph, value: str, *names: str, norm: str = "") -> str:
    """Several products on one input, as one."""
    checkpoint = graph.checkpoint
    weight = np.concatenate([checkpoint.tensor(f"{name}.weight") for name in names])
    if norm:
        weight *= checkpoint.tensor(f"{norm}.weight")
    biases = [checkpoint.tensor(f"{name}.bias") for name in names if f"{name}.bias" in checkpoint.files]
    return graph.product(value, weight, np.concatenate(biases) if biases else None)
