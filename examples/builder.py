"""Writes a network as an ONNX file, a node at a time."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Floats = NDArray[np.float32]

OPSET = helper.make_opsetid("", 17)


class Builder:
    """A graph under construction. A value has the name of the node that makes it."""

    def __init__(self, weights: dict[str, Floats]) -> None:
        self.weights = weights
        self.nodes: list[onnx.NodeProto] = []

    def add(self, operator: str, name: str, *inputs: str, **attributes: Any) -> str:
        """Adds a node, whose inputs are values or weights."""
        self.nodes.append(helper.make_node(operator, inputs, [name], name, **attributes))
        return name

    def conv(self, name: str, x: str, stride: int = 1, groups: int = 1) -> str:
        """A convolution that keeps the image's size but for its stride, with a bias if the weights have one."""
        operands = [it for it in (f"{name}.weight", f"{name}.bias") if it in self.weights]
        padding = self.weights[operands[0]].shape[-1] // 2
        return self.add("Conv", name, x, *operands, strides=[stride] * 2, pads=[padding] * 4, group=groups)

    def linear(self, name: str, x: str) -> str:
        """A fully connected layer on all of each sample's values."""
        rows = self.add("Flatten", f"{name}.flatten", x)
        return self.add("Gemm", name, rows, f"{name}.weight", f"{name}.bias", transB=1)

    def save(self, path: Path, image: tuple[int, int, int], classes: int, about: str) -> None:
        """Writes a classifier, from any number of `images` to the last node's `logits`."""
        self.nodes[-1].output[0] = "logits"
        used = {name for node in self.nodes for name in node.input}
        graph = helper.make_graph(
            self.nodes,
            path.stem,
            [helper.make_tensor_value_info("images", TensorProto.FLOAT, ["batch", *image])],
            [helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["batch", classes])],
            [numpy_helper.from_array(array, name) for name, array in self.weights.items() if name in used],
        )
        version = helper.find_min_ir_version_for([OPSET])
        model = helper.make_model(graph, opset_imports=[OPSET], ir_version=version, doc_string=about)
        onnx.checker.check_model(model)
        onnx.save(model, path)
