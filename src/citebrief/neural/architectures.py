"""BART and the BERT cross-encoder, written out as graphs."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from onnx import TensorProto

from citebrief.errors import CitebriefError
from citebrief.neural.checkpoint import Checkpoint
from citebrief.neural.graph import Graph
from citebrief.neural.runtime import Kernel

# Query, key, value, output and norm of the attention; then the two products and the norm of the feed-forward part.
BART_ATTENTION = (".q_proj", ".k_proj", ".v_proj", ".out_proj", "_layer_norm")
BART_LAYER = (*(f"self_attn{part}" for part in BART_ATTENTION), "fc1", "fc2", "final_layer_norm")
BERT_LAYER = (
    *(f"attention.{part}" for part in ("self.query", "self.key", "self.value", "output.dense", "output.LayerNorm")),
    *("intermediate.dense", "output.dense", "output.LayerNorm"),
)
BART_POSITION_OFFSET = 2


def encoder_layer(graph: Graph, hidden: str, kept: str, names: Sequence[str], heads: int, mask: str = "") -> str:
    """One layer, computed for the positions `kept` of `hidden`."""
    query, key, value = graph.linear(kept, names[0]), graph.linear(hidden, names[1]), graph.linear(hidden, names[2])
    attended = graph.op("MultiHeadAttention", query, key, value, "", mask, num_heads=heads)
    return graph.feed_forward(graph.norm(graph.linear(attended, names[3]), kept, names[4]), names[5:])


def write_bert(checkpoint: Checkpoint, folder: Path, kernel: Kernel) -> None:
    config, tensor = checkpoint.config, checkpoint.tensor
    np.save(folder / "embeddings.npy", tensor("embeddings.word_embeddings.weight").astype(np.float16))
    graph = Graph(folder / "scorer.onnx", checkpoint, kernel, mixing=32)
    positions, segments, mask = (graph.input(name, TensorProto.INT32) for name in ("positions", "segments", "mask"))
    placed = graph.op(
        "Add",
        graph.op("Gather", tensor("embeddings.position_embeddings.weight"), positions),
        graph.op("Gather", tensor("embeddings.token_type_embeddings.weight"), segments),
    )
    hidden = graph.norm(graph.input("embedded"), placed, "embeddings.LayerNorm")
    for layer in range(config["num_hidden_layers"]):
        # The classifier reads the first position alone, so the last layer need not compute the others.
        kept = graph.op("Gather", hidden, np.array([0]), axis=1) if layer == config["num_hidden_layers"] - 1 else hidden
        names = [f"encoder.layer.{layer}.{part}" for part in BERT_LAYER]
        hidden = encoder_layer(graph, hidden, kept, names, config["num_attention_heads"], mask)
    graph.output("logits", graph.linear(graph.op("Tanh", graph.linear(hidden, "pooler.dense")), "classifier"))
    graph.save()


def write_bart(checkpoint: Checkpoint, folder: Path, kernel: Kernel) -> None:
    if (activation := checkpoint.config.get("activation_function", "gelu")) != "gelu":
        raise CitebriefError(f"{checkpoint.name} uses the activation {activation!r}, and citebrief supports 'gelu'.")
    table = checkpoint.tensor(
        "shared.weight", "decoder.embed_tokens.weight", "encoder.embed_tokens.weight", "lm_head.weight"
    )
    bias = np.zeros(len(table), np.float32)
    if "final_logits_bias" in checkpoint.files:
        bias = checkpoint.tensor("final_logits_bias")[0]
    np.save(folder / "embeddings.npy", table.astype(np.float16))
    head = Graph(folder / "head.onnx", checkpoint, kernel)
    head.output("logits", head.product(head.input("hidden"), table, bias))
    head.save()
    for name, build in (("encoder", bart_encoder), ("memory", bart_memory), ("decoder", bart_decoder)):
        graph = Graph(folder / f"{name}.onnx", checkpoint, kernel)
        build(graph)
        graph.save()


def bart_embedding(graph: Graph, side: str) -> str:
    config, embedded = graph.checkpoint.config, graph.input("embedded")
    if config.get("scale_embedding"):
        embedded = graph.op("Mul", embedded, np.array(config["d_model"] ** 0.5, np.float32))
    table = graph.checkpoint.tensor(f"{side}.embed_positions.weight")[BART_POSITION_OFFSET:]
    placed = graph.op("Gather", table, graph.input("positions", TensorProto.INT32))
    return graph.norm(embedded, placed, f"{side}.layernorm_embedding")


def bart_encoder(graph: Graph) -> None:
    config, hidden = graph.checkpoint.config, bart_embedding(graph, "encoder")
    for layer in range(config["encoder_layers"]):
        names = [f"encoder.layers.{layer}.{part}" for part in BART_LAYER]
        hidden = encoder_layer(graph, hidden, hidden, names, config["encoder_attention_heads"])
    graph.output("encoded", hidden)


def by_head(graph: Graph, packed: str, slots: str, order: Sequence[int] = (0, 2, 1, 3), parts: int = 1) -> str:
    """From tokens packed end to end, (1, tokens, width), to padded rows, (rows, heads, slots, head width)."""
    heads = graph.checkpoint.config["decoder_attention_heads"]
    tokens = graph.reshape(packed, -1, parts * heads, graph.checkpoint.config["d_model"] // heads)
    return graph.op("Transpose", graph.op("Gather", tokens, slots), perm=order)


def bart_memory(graph: Graph) -> None:
    """Cross-attention keys and values: computed once for a batch, and read at every step."""
    encoded, slots = graph.input("encoded"), graph.input("slots", TensorProto.INT32)
    for layer in range(graph.checkpoint.config["decoder_layers"]):
        for kind, part, order in (("keys", "k_proj", (0, 2, 1, 3)), ("values", "v_proj", (0, 2, 3, 1))):
            projected = graph.linear(encoded, f"decoder.layers.{layer}.encoder_attn.{part}")
            graph.output(f"source_{kind}{layer}", by_head(graph, projected, slots, order))


def bart_decoder(graph: Graph) -> None:
    """One step for several rows, each with any number of new tokens.

    The products see the tokens packed end to end. Only attention sees padded rows: `slots` spreads the tokens
    out, and `filled` gathers them again.
    """
    config, op = graph.checkpoint.config, graph.op
    width, layers, heads = config["d_model"], config["decoder_layers"], config["decoder_attention_heads"]
    scale = (width // heads) ** -0.5
    slots, filled = graph.input("slots", TensorProto.INT32), graph.input("filled", TensorProto.INT32)
    past_mask, new_mask, gain, bias = map(graph.input, ("past_mask", "new_mask", "gain", "bias"))

    def flipped(matrices: str) -> str:
        return op("Transpose", matrices, perm=[0, 1, 3, 2])

    def scores(query: str, keys: str) -> str:
        return op("MatMul", query, flipped(keys))

    def finish(attended: str, residual: str, name: str) -> str:
        packed = op("Gather", graph.reshape(op("Transpose", attended, perm=[0, 2, 1, 3]), -1, width), filled)
        return graph.norm(graph.linear(packed, f"{name}.out_proj"), residual, f"{name}_layer_norm")

    hidden = bart_embedding(graph, "decoder")
    past_length = op("Shape", past_mask, start=3)
    for layer in range(layers):
        name = f"decoder.layers.{layer}.self_attn"
        # One product for all three: a step is short, and each node costs time of its own.
        projections = [graph.parameters(f"{name}.{part}_proj", scale if part == "q" else 1) for part in "qkv"]
        projected = graph.product(hidden, *map(np.concatenate, zip(*projections, strict=True)))
        query, keys, values = graph.split(by_head(graph, projected, slots, parts=3), np.full(3, heads), 3, axis=1)
        graph.output(f"new_keys{layer}", keys)
        graph.output(f"new_values{layer}", values)
        # The scores are joined, not the keys: the cache is never copied.
        earlier = op("Add", scores(query, graph.input(f"past_keys{layer}")), past_mask)
        weights = op("Softmax", op("Concat", earlier, op("Add", scores(query, keys), new_mask), axis=-1))
        on_past = op("Slice", weights, np.array([0]), past_length, np.array([3]))
        on_new = op("Slice", weights, past_length, np.array([2**31]), np.array([3]))
        attended = op("Add", op("MatMul", on_past, graph.input(f"past_values{layer}")), op("MatMul", on_new, values))
        hidden = finish(attended, hidden, name)

        name = f"decoder.layers.{layer}.encoder_attn"
        query = by_head(graph, graph.linear(hidden, f"{name}.q_proj", scale), slots)
        # The long keys and values go on the left of their products, where the kernel reads them without a copy.
        raw = flipped(op("MatMul", graph.input(f"source_keys{layer}"), flipped(query)))
        # Relevance-sensitive attention: each source token's score is scaled and shifted before the softmax.
        weights = op("Softmax", op("Add", op("Mul", raw, gain), bias))
        if layer == max(0, layers - 2):  # a late layer looks at the token that is being copied
            graph.output("attention", op("ReduceMean", weights, np.array([1]), keepdims=0))
        hidden = finish(flipped(op("MatMul", graph.input(f"source_values{layer}"), flipped(weights))), hidden, name)
        hidden = graph.feed_forward(hidden, [f"decoder.layers.{layer}.{part}" for part in BART_LAYER[5:]])
    graph.output("hidden", hidden)
