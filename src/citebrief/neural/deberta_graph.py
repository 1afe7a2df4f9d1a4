"""A DeBERTa-v3 classifier, written out as a graph that reads one text."""

from pathlib import Path

import numpy as np
from onnx import TensorProto

from citebrief.neural.checkpoint import Checkpoint
from citebrief.neural.graph import Graph
from citebrief.neural.runtime import Kernel


def write_deberta(checkpoint: Checkpoint, folder: Path, kernel: Kernel) -> None:
    """A score has three terms: content with content, query with distance, and key with distance.

    `window` is the range of distances that the text has. `from_query` and `from_key` pick each pair's own.
    """
    config, tensor = checkpoint.config, checkpoint.tensor
    heads, width, epsilon = config["num_attention_heads"], config["hidden_size"], config["layer_norm_eps"]
    scale = (3 * width // heads) ** -0.5
    np.save(folder / "embeddings.npy", tensor("embeddings.word_embeddings.weight").astype(np.float16))
    graph = Graph(folder / "classifier.onnx", checkpoint, kernel)
    op = graph.op
    window = graph.split(graph.input("window", TensorProto.INT64), np.array([1, 1]), 2, axis=0)
    picks = [graph.input(name, TensorProto.INT32) for name in ("from_query", "from_key")]
    distances = tensor("encoder.rel_embeddings.weight")
    distances = (distances - distances.mean(1, keepdims=True)) / np.sqrt(distances.var(1, keepdims=True) + epsilon)
    gain, shift = graph.parameters("encoder.LayerNorm")
    distances = distances * gain + shift

    def by_head(value: str, name: str, scale: float = 1) -> str:
        return op(
            "Transpose", graph.reshape(graph.linear(value, name, scale), -1, heads, width // heads), perm=[1, 0, 2]
        )

    def with_distances(content: str, name: str, scale: float, pick: str) -> str:
        weight, bias = graph.parameters(name, scale)
        table = (distances @ weight.T + bias).T.reshape(heads, width // heads, -1)
        scores = op("MatMul", content, op("Slice", table, *window, np.array([2])))
        return op("GatherElements", graph.reshape(scores, heads, -1), pick, axis=1)

    hidden = op(
        "LayerNormalization", graph.input("embedded"), *graph.parameters("embeddings.LayerNorm"), epsilon=epsilon
    )
    for layer in range(config["num_hidden_layers"]):
        name = f"encoder.layer.{layer}"
        queries, keys, values = (f"{name}.attention.self.{part}_proj" for part in ("query", "key", "value"))
        query, key = by_head(hidden, queries, scale), by_head(hidden, keys)
        scores = op("MatMul", query, op("Transpose", key, perm=[0, 2, 1]))
        relative = op("Add", with_distances(query, keys, 1, picks[0]), with_distances(key, queries, scale, picks[1]))
        shares = op("Softmax", op("Add", scores, op("Reshape", relative, op("Shape", scores))))
        attended = op("Transpose", op("MatMul", shares, by_head(hidden, values)), perm=[1, 0, 2])
        attended = graph.reshape(attended, 1, -1, width)
        if layer == config["num_hidden_layers"] - 1:  # the classifier reads the first position alone
            hidden, attended = (op("Gather", value, np.array([0]), axis=1) for value in (hidden, attended))
        output = f"{name}.attention.output"
        hidden = graph.norm(graph.linear(attended, f"{output}.dense"), hidden, f"{output}.LayerNorm")
        parts = ("intermediate.dense", "output.dense", "output.LayerNorm")
        hidden = graph.feed_forward(hidden, [f"{name}.{part}" for part in parts])
    weight, bias = graph.parameters("pooler.dense")
    graph.output("logits", graph.linear(op("BiasGelu", graph.product(hidden, weight), bias), "classifier"))
    graph.save()
