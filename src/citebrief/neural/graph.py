"""A small builder of ONNX graphs whose weights come from a checkpoint."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from citebrief.neural.checkpoint import Checkpoint
from citebrief.neural.runtime import Kernel

MICROSOFT = {"BiasGelu", "MatMulIntegerToFloat", "MultiHeadAttention", "QuickGelu", "RotaryEmbedding"}
STEP = np.array(1 / 127, np.float32)
MIDDLE = np.array(128, np.uint8)
PAGE = 4096
Value = str | NDArray[Any]


class Graph:
    """Weights go to disk as they are added, so that a conversion holds one tensor at a time."""

    def __init__(self, path: Path, checkpoint: Checkpoint, kernel: Kernel, mixing: int = 128) -> None:
        self.path, self.checkpoint, self.kernel, self.mixing = path, checkpoint, kernel, mixing
        self.nodes: list[Any] = []
        self.inputs: list[Any] = []
        self.outputs: list[Any] = []
        self.constants: list[Any] = []
        self.quantized: dict[str, tuple[str, str]] = {}

    def input(self, name: str, kind: int = TensorProto.FLOAT) -> str:
        self.inputs.append(helper.make_tensor_value_info(name, kind, None))
        is_halved = self.kernel is Kernel.HALF and kind == TensorProto.FLOAT
        return self.op("Cast", name, to=TensorProto.FLOAT16) if is_halved else name

    def output(self, name: str, value: str) -> None:
        if self.kernel is Kernel.HALF:
            value = self.op("Cast", value, to=TensorProto.FLOAT)
        self.nodes.append(helper.make_node("Identity", [value], [name]))
        self.outputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))

    def op(self, kind: str, *values: Value, **attributes: Any) -> str:
        name = f"{kind}{len(self.nodes)}"
        inputs = [value if isinstance(value, str) else self.constant(value) for value in values]
        domain = "com.microsoft" if kind in MICROSOFT else ""
        self.nodes.append(helper.make_node(kind, inputs, [name], domain=domain, **attributes))
        return name

    def constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self.constants)}"
        if self.kernel is Kernel.HALF and array.dtype == np.float32:
            array = array.astype(np.float16)
        if array.nbytes <= 16 * PAGE:
            self.constants.append(numpy_helper.from_array(array, name))
            return name
        weights = self.path.with_suffix(".weights")
        with weights.open("ab") as file:
            file.write(bytes(-file.tell() % PAGE))
            place = {"location": weights.name, "offset": file.tell(), "length": file.write(array.tobytes())}
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(name=name, dims=array.shape, data_type=kind, data_location=TensorProto.EXTERNAL)
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self.constants.append(tensor)
        return name

    def reshape(self, value: str, *shape: int) -> str:
        return self.op("Reshape", value, np.array(shape, dtype=np.int64))

    def split(self, value: str, sizes: Value, parts: int, axis: int) -> list[str]:
        names = [f"Split{len(self.nodes)}.{n}" for n in range(parts)]
        inputs = [value, sizes if isinstance(sizes, str) else self.constant(sizes)]
        self.nodes.append(helper.make_node("Split", inputs, names, axis=axis))
        return names

    def parameters(self, name: str, scale: float = 1) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        weight, bias = (self.checkpoint.tensor(f"{name}.{part}") * np.float32(scale) for part in ("weight", "bias"))
        return weight, bias

    def linear(self, value: str, name: str, scale: float = 1) -> str:
        return self.product(value, *self.parameters(name, scale))

    def product(self, value: str, weight: NDArray[np.float32], bias: NDArray[np.float32] | None = None) -> str:
        """`value @ weight.T + bias`. Each row is quantized alone, so its result does not depend on its batch."""
        if self.kernel in (Kernel.FLOAT, Kernel.HALF):
            result = self.op("MatMul", value, weight.T)
        else:
            turn = rotation(weight.shape[1], self.mixing)
            levels, scales = quantize((weight.reshape(-1, len(turn)) @ turn).reshape(weight.shape))
            rows, row_scales = self.quantize_rows(value, turn, weight.shape[1])
            result = self.op("MatMulIntegerToFloat", rows, levels.T, STEP, scales, MIDDLE)
            result = self.op("Mul", result, row_scales)
        return result if bias is None else self.op("Add", result, bias)

    def quantize_rows(self, value: str, turn: NDArray[np.float32], width: int) -> tuple[str, str]:
        if value not in self.quantized:
            runs = self.op("MatMul", self.reshape(value, 0, -1, len(turn)), turn)
            turned = self.reshape(runs, 0, -1, width)
            largest = self.op("ReduceMax", self.op("Abs", turned), np.array([-1]))
            self.quantized[value] = self.op("QuantizeLinear", self.op("Div", turned, largest), STEP, MIDDLE), largest
        return self.quantized[value]

    def norm(self, value: str, residual: str, name: str) -> str:
        epsilon = self.checkpoint.config.get("layer_norm_eps", 1e-5)
        return self.op("LayerNormalization", self.op("Add", value, residual), *self.parameters(name), epsilon=epsilon)

    def feed_forward(self, value: str, names: Sequence[str]) -> str:
        expand, contract, norm = names
        weight, bias = self.parameters(expand)
        hidden = self.op("BiasGelu", self.product(value, weight), bias)
        return self.norm(self.linear(hidden, contract), value, norm)

    def save(self) -> None:
        graph = helper.make_graph(self.nodes, self.path.stem, self.inputs, self.outputs, self.constants)
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
        self.path.write_bytes(helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString())


def rotation(width: int, mixing: int) -> NDArray[np.float32]:
    """An orthogonal matrix that mixes each run of channels: a Hadamard matrix with random signs.

    A few channels of a transformer are far larger than the rest, and would use up the 8 bits. Turning activations
    and weights alike spreads them out, and leaves their product as it was.
    """
    size = math.gcd(width, mixing if width <= 1024 else mixing // 2)  # wide layers cost more to turn, and gain less
    matrix = np.ones((1, 1))
    while len(matrix) < size:
        matrix = np.block([[matrix, matrix], [matrix, -matrix]])
    signs = np.random.RandomState(0).choice([-1, 1], (size, 1))
    return np.asarray(signs * matrix / size**0.5, np.float32)


def quantize(weight: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Levels from -127 to 127, and a scale for each output channel. Overwrites `weight`.

    A CPU without dot-product instructions adds each two neighbouring products in 16 bits. That cannot overflow if
    the two levels add up to at most 128, which costs half a bit.
    """
    pairs = weight[:, :-1:2] + weight[:, 1::2]
    largest = np.max([bound for some in (weight, pairs) for bound in (some.max(axis=1), -some.min(axis=1))], axis=0)
    scales = np.maximum(largest, np.float32(1e-12)) / np.float32(127)
    weight /= scales[:, None]
    return np.rint(weight, out=weight).astype(np.int8), scales
