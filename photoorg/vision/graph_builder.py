"""Writing an ONNX graph one operator at a time, from the published weights of one tower."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from photoorg.arrays import Floats
from photoorg.vision.shape import WIDTH

Weights = Callable[[str], Floats]  # from a published tensor's name to its values
Value = str  # the name of a tensor in the graph
OMITTED: Value = ""  # in the place of an optional input that is not given

_NORM_EPSILON = 1e-6
_FILE_FORMAT_VERSION = 9
# A domain is a set of operators: ONNX's own, or those that onnxruntime adds.
_STANDARD_DOMAIN = ""
_MICROSOFT_DOMAIN = "com.microsoft"
_DOMAIN_VERSIONS = {_STANDARD_DOMAIN: 17, _MICROSOFT_DOMAIN: 1}
_MICROSOFT_OPERATORS = {"DynamicQuantizeMatMul", "FastGelu", "MatMulNBits", "MultiHeadAttention"}


class Linear(NamedTuple):
    matrix: Floats  # inputs by outputs
    bias: Floats


class GraphBuilder:
    """The methods that add operators return the names of their outputs. An array as an input becomes a constant."""

    def __init__(self, weights: Weights, tower: str) -> None:
        self._weights = weights
        self._tower = tower  # "vision_model" or "text_model", with which its weights' names begin
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._exposed: list[Value] = []

    def weight(self, name: str) -> Floats:
        return self._weights(f"{self._tower}.{name}")

    def linear(self, *names: str) -> Linear:
        """The weights of these linear layers, side by side as one."""
        matrix = np.concatenate([self.weight(f"{name}.weight") for name in names]).T
        bias = np.concatenate([self.weight(f"{name}.bias") for name in names])
        return Linear(matrix, bias)

    def _constant(self, array: NDArray[Any]) -> Value:
        name = f"c{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.ascontiguousarray(array), name))
        return name

    def _add(
        self, operator: str, inputs: Sequence[Value | NDArray[Any]], outputs: list[Value], **attributes: Any
    ) -> None:
        names = [item if isinstance(item, str) else self._constant(item) for item in inputs]
        domain = _MICROSOFT_DOMAIN if operator in _MICROSOFT_OPERATORS else _STANDARD_DOMAIN
        self._nodes.append(helper.make_node(operator, names, outputs, domain=domain, **attributes))

    def op(self, operator: str, *inputs: Value | NDArray[Any], **attributes: Any) -> Value:
        output = f"n{len(self._nodes)}_0"
        self._add(operator, inputs, [output], **attributes)
        return output

    def op_with_two_outputs(self, operator: str, *inputs: Value | NDArray[Any]) -> tuple[Value, Value]:
        first, second = f"n{len(self._nodes)}_0", f"n{len(self._nodes)}_1"
        self._add(operator, inputs, [first, second])
        return first, second

    def reshape(self, x: Value, *shape: int) -> Value:
        return self.op("Reshape", x, np.array(shape))

    def layer_norm(self, x: Value, name: str, divisor: Floats | float = 1.0) -> Value:
        """The named layer normalization, with each channel of its output divided by `divisor`."""
        gain = self.weight(f"{name}.weight") / divisor
        bias = self.weight(f"{name}.bias") / divisor
        return self.op("LayerNormalization", x, gain, bias, epsilon=_NORM_EPSILON)

    def float_product(self, x: Value, layer: Linear) -> Value:
        """A linear layer in fp32."""
        return self.op("Add", self.op("MatMul", x, layer.matrix), layer.bias)

    def expose(self, x: Value, name: str) -> None:
        """Make a tensor a further output of the model, under this name."""
        self._add("Identity", [x], [name])
        self._exposed.append(name)

    def finish(self, input_name: Value, input_type: int, input_shape: list[int], result: Value) -> ModelProto:
        """The model with this one input, whose output `embedding` is the result scaled to length one."""
        self._add("LpNormalization", [self.reshape(result, -1, WIDTH)], ["embedding"])
        inputs = [helper.make_tensor_value_info(input_name, input_type, input_shape)]
        outputs = [
            helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in ["embedding", *self._exposed]
        ]
        graph = helper.make_graph(self._nodes, self._tower, inputs, outputs, self._constants)
        opsets = [helper.make_opsetid(domain, version) for domain, version in _DOMAIN_VERSIONS.items()]
        return helper.make_model(graph, opset_imports=opsets, ir_version=_FILE_FORMAT_VERSION)
