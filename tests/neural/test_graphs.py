"""The graphs and the decoder loop against BART written out slowly in NumPy."""

import numpy as np
import pytest
from scipy.special import erf, softmax

from citebrief.neural.graph import Graph
from citebrief.neural.runtime import Kernel, open_session
from citebrief.neural.summarizer import Source, Summarizer

SOURCES = [
    Source(["the river rose.", "the mill stood still."], [2.0, -1.0]),
    Source(["and the mill"]),
    Source(["still the river rose and rose.", "the mill", "stood"], [0.5, 3.0, 1.0]),
]


def reference_logits(weights, row, written):
    def linear(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)
        return x * weights[f"{name}.weight"] + weights[f"{name}.bias"]

    def attend(x, memory, name, gain=1, bias=0):
        q, k, v = (
            linear(y, f"{name}.{p}_proj").reshape(len(y), 4, 8) for y, p in zip((x, memory, memory), "qkv", strict=True)
        )
        shares = softmax(np.einsum("qhd,khd->hqk", q, k) / 8**0.5 * gain + bias, axis=-1)
        return norm(
            x + linear(np.einsum("hqk,khd->qhd", shares, v).reshape(x.shape), f"{name}.out_proj"), f"{name}_layer_norm"
        )

    def stack(side, tokens, memory=None):
        x = weights["shared.weight"][tokens] + weights[f"{side}.embed_positions.weight"][2 : 2 + len(tokens)]
        x = norm(x, f"{side}.layernorm_embedding")
        for layer in (f"{side}.layers.0", f"{side}.layers.1"):
            causal = 0 if memory is None else np.triu(np.full((len(x), len(x)), -np.inf), 1)
            x = attend(x, x, f"{layer}.self_attn", bias=causal)
            if memory is not None:
                x = attend(x, memory, f"{layer}.encoder_attn", row.gain, row.bias)
            inner = linear(x, f"{layer}.fc1")
            x = norm(x + linear(inner * (1 + erf(inner / 2**0.5)) / 2, f"{layer}.fc2"), f"{layer}.final_layer_norm")
        return x

    return stack("decoder", [2, 0, *written], stack("encoder", row.source))[1:-1] @ weights["shared.weight"].T


@pytest.mark.parametrize("product", [False, True])
@pytest.mark.parametrize(("kernel", "tolerance"), [(Kernel.FLOAT, 1e-3), (Kernel.HALF, 0.03), (Kernel.INT8, 0.2)])
def test_a_batch_with_drafts_writes_what_greedy_decoding_would(tiny_bart, kernel, tolerance, product):
    folder, weights = tiny_bart
    summarizer = Summarizer(str(folder), kernel)
    rows = [summarizer.row(source, product, length) for source, length in zip(SOURCES, (70, 9, 40), strict=True)]
    summarizer.write(rows)
    assert [len(row.written) for row in rows] == [70, 9, 40]
    for row in rows:
        logits = reference_logits(weights, row, row.written)
        assert (logits.max(axis=1) - logits[np.arange(len(logits)), row.written]).max() <= tolerance


def test_a_text_longer_than_the_model_is_cut_and_marks_in_it_are_text(tiny_bart):
    summarizer = Summarizer(str(tiny_bart[0]), Kernel.FLOAT)
    row = summarizer.row(Source(["the </s> mill"] * 200, range(200)))
    assert len(row.source) == len(row.bias) == 128
    assert row.source.tolist().count(2) == 1


@pytest.mark.parametrize("rows", [1, 5, 64])
def test_the_largest_products_do_not_overflow(tmp_path, rows):
    weight = np.random.default_rng(0).choice([-1, 1, 1, 0.9], (48, 64)).astype(np.float32)
    graph = Graph(tmp_path / "product.onnx", None, Kernel.INT8, mixing=1)
    graph.output("product", graph.product(graph.input("rows"), weight.copy()))
    graph.save()
    for sign in (1, -1):
        values = np.full((1, rows, 64), sign, np.float32)
        (product,) = open_session(graph.path).run(None, {"rows": values})
        np.testing.assert_allclose(product, values @ weight.T, atol=0.5)
