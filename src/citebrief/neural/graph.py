"""A small builder of ONNX graphs whose weights come from a checkpoint."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from citebrief.neural.checkpoint import Checkpoint
from citebrief.neural.runtime import Kernel

MICROSOFT = {"BiasGelu", "MatMulIntegerToFloat", "MatMulNBits", "MultiHeadAttention", "SkipLayerNormalization"}
BLOCK = 128
PAGE = 4096
Value = str | NDArray[Any]


class Graph:
    """Weights go to disk as they are added, so that a conversion holds one tensor at a time."""

    def __init__(self, path: Path, checkpoint: Checkpoint, kernel: Kernel) -> None:
        self.path, self.checkpoint, self.kernel = path, checkpoint, kernel
        self.nodes: list[Any] = []
        self.inputs: list[Any] = []
        self.outputs: list[Any] = []
        self.constants: list[Any] = []
        self.quantized: dict[str, tuple[str, str]] = {}

    def input(self, name: str, kind: int = TensorProto.FLOAT) -> str:
        self.inputs.append(helper.make_tensor_value_info(name, kind, None))
        return name

    def output(self, name: str, value: str) -> None:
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

    def parameters(self, name: str) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        return self.checkpoint.tensor(f"{name}.weight"), self.checkpoint.tensor(f"{name}.bias")

    def linear(self, value: str, name: str, scale: float = 1) -> str:
        weight, bias = self.parameters(name)
        return self.product(value, weight * np.float32(scale), bias * np.float32(scale))

    def product(self, value: str, weight: NDArray[np.float32], bias: NDArray[np.float32] | None = None) -> str:
        """`value @ weight.T + bias`. Each row is quantized alone, so its result does not depend on its batch."""
        biases = [] if bias is None else [bias]
        if self.kernel is Kernel.BLOCKS:
            outputs, inputs = weight.shape
            levels, scales = quantize(np.pad(weight, [(0, 0), (0, -inputs % BLOCK)]).reshape(outputs, -1, BLOCK))
            shape = {"K": inputs, "N": outputs, "bits": 8, "block_size": BLOCK, "accuracy_level": 4}
            return self.op("MatMulNBits", value, levels, scales, "", "", *biases, **shape)
        if self.kernel is Kernel.ROWS:
            levels, scales = quantize(weight)
            rows, row_scales = self.quantize_rows(value)
            unit, zero = np.array(1 / 127, np.float32), np.array(128, np.uint8)
            result = self.op("MatMulIntegerToFloat", rows, levels.T, unit, scales, zero, zero)
            result = self.op("Mul", result, row_scales)
        else:
            result = self.op("MatMul", value, weight.T)
        return self.op("Add", result, *biases) if biases else result

    def quantize_rows(self, value: str) -> tuple[str, str]:
        if value not in self.quantized:
            largest = self.op("ReduceMax", self.op("Abs", value), np.array([-1]))
            largest = self.op("Max", largest, np.array(1e-12, np.float32))
            scaled = self.op("Div", value, largest)
            rows = self.op("QuantizeLinear", scaled, np.array(1 / 127, np.float32), np.array(128, np.uint8))
            self.quantized[value] = rows, largest
        return self.quantized[value]

    def norm(self, value: str, residual: str, name: str) -> str:
        epsilon = self.checkpoint.config.get("layer_norm_eps", 1e-5)
        return self.op("SkipLayerNormalization", value, residual, *self.parameters(name), epsilon=epsilon)

    def feed_forward(self, value: str, names: Sequence[str]) -> str:
        expand, contract, norm = names
        weight, bias = self.parameters(expand)
        hidden = self.op("BiasGelu", self.product(value, weight), bias)
        return self.norm(self.linear(hidden, contract), value, norm)

    def save(self) -> None:
        graph = helper.make_graph(self.nodes, self.path.stem, self.inputs, self.outputs, self.constants)
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
        self.path.write_bytes(helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString())


def quantize(weight: NDArray[np.float32]) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    """Unsigned levels around 128, with one scale for each run along the last axis."""
    scales = np.maximum(np.abs(weight).max(axis=-1, keepdims=True), np.float32(1e-12)) / np.float32(127)
    levels = weight / scales
    np.rint(levels, out=levels)
    levels += 128
    return levels.astype(np.uint8), scales[..., 0]
