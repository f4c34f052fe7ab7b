"""SigLIP's two towers as ONNX graphs, built from its published weights."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, TensorProto, helper, numpy_helper

from photoorg.arrays import Floats
from photoorg.vision.shape import PATCH, SIDE, TEXT_LENGTH, WIDTH

LAYERS, HEADS, EPSILON = 12, 12, 1e-6
TOKENS = (SIDE // PATCH) ** 2
# Layer -> how many of the image's tokens (sky, wall, blur) join their closest twin there. More costs recall.
MERGES = {6: 56}
_MICROSOFT = "com.microsoft"
_FUSED = {"DynamicQuantizeMatMul", "FastGelu", "MatMulNBits", "MultiHeadAttention"}

Weights = Callable[[str], Floats]


@dataclass(frozen=True)
class Int8:
    """How to quantize the image tower's matrix products.

    `peaks` holds the largest activation seen in each input channel of each product. Dividing a loud channel
    down and multiplying its weights up (SmoothQuant) keeps the quiet ones from being rounded away.
    """

    peaks: Mapping[str, Floats]
    limit: int = 127  # 63 where the processor's 16-bit sums would saturate
    share: float = 0.6


class _Graph:
    def __init__(self, weights: Weights, tower: str) -> None:
        self._weights, self._tower = weights, tower
        self._nodes: list[Any] = []
        self._constants: list[TensorProto] = []

    def weight(self, name: str) -> Floats:
        return self._weights(f"{self._tower}.{name}")

    def linear(self, *names: str) -> tuple[Floats, Floats]:
        """Matrix (inputs by outputs) and bias of some linear layers, side by side."""
        matrix = np.concatenate([self.weight(f"{name}.weight") for name in names]).T
        return matrix, np.concatenate([self.weight(f"{name}.bias") for name in names])

    def op(self, kind: str, *inputs: str | NDArray[Any], outputs: int | str = 1, **attributes: Any) -> Any:
        made = [outputs] if isinstance(outputs, str) else [f"n{len(self._nodes)}_{i}" for i in range(outputs)]
        names = [item if isinstance(item, str) else self._constant(item) for item in inputs]
        self._nodes.append(helper.make_node(kind, names, made, domain=_MICROSOFT * (kind in _FUSED), **attributes))
        return made[0] if len(made) == 1 else made

    def _constant(self, array: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(np.ascontiguousarray(array), f"c{len(self._constants)}"))
        return self._constants[-1].name

    def norm(self, x: str, name: str, divisor: Floats | float = 1.0) -> Any:
        gain = self.weight(f"{name}.weight") / divisor
        bias = self.weight(f"{name}.bias") / divisor
        return self.op("LayerNormalization", x, gain, bias, epsilon=EPSILON)

    def exact(self, x: str, matrix: Floats, bias: Floats) -> Any:
        return self.op("Add", self.op("MatMul", x, matrix), bias)

    def model(self, source: str, kind: int, shape: list[int], result: str, probes: list[str]) -> ModelProto:
        self.op("LpNormalization", self.op("Reshape", result, np.array([-1, WIDTH])), outputs="embedding")
        outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in ["embedding", *probes]]
        inputs = [helper.make_tensor_value_info(source, kind, shape)]
        graph = helper.make_graph(self._nodes, self._tower, inputs, outputs, self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_MICROSOFT, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9)


Product = Callable[[str, Floats, Floats], Any]


def _merge_tokens(graph: _Graph, x: str, sizes: str, count: int, merged: int) -> tuple[str, str]:
    """Token merging (Bolya et al.): the even tokens closest to some odd token are averaged into it.

    `sizes` (tokens, 1) counts the patches that each token stands for.
    """

    def halves(rows: str) -> list[str]:
        return [graph.op("Gather", rows, np.arange(first, count, 2)) for first in (0, 1)]

    # By distance rather than by the keys' angle, which would now and then merge a token that holds the whole scene.
    x = graph.op("Reshape", x, np.array([count, WIDTH]))
    even, odd = halves(x)
    even_squares, odd_squares = halves(graph.op("ReduceSumSquare", x, axes=[1]))
    squares = graph.op("Add", even_squares, graph.op("Transpose", odd_squares))
    likeness = graph.op("Gemm", even, odd, squares, transB=1, alpha=2.0, beta=-1.0)
    best = graph.op("ReduceMax", likeness, axes=[1], keepdims=0)
    _, order = graph.op("TopK", best, np.array([count // 2]), outputs=2)
    going, staying = graph.op("Split", order, np.array([merged, count // 2 - merged]), outputs=2)
    twins = graph.op("Gather", graph.op("ArgMax", likeness, axis=1), going)

    def summed(rows: str) -> Any:
        even, odd = halves(rows)
        joined = graph.op("ScatterND", odd, twins, graph.op("Gather", even, going), reduction="add")
        return graph.op("Concat", graph.op("Gather", even, staying), joined, axis=0)

    total, sizes = summed(graph.op("Mul", x, sizes)), summed(sizes)
    return graph.op("Unsqueeze", graph.op("Div", total, sizes), np.array([0])), sizes


def _encoder(graph: _Graph, x: str, product: Product, int8: Int8 | None, probes: list[str] | None) -> tuple[str, str]:
    """The twelve transformer layers, and the size of each token after them.

    With `probes`, each product's input becomes a named output.
    """
    count, sizes = TOKENS, graph.op("Identity", np.ones((TOKENS, 1), np.float32))
    by_size: list[str] = []  # the attention bias by which a merged token counts as all its patches

    def smoothed(name: str, matrix: Floats) -> tuple[Floats, Floats]:
        if int8 is None:
            return matrix, np.ones(len(matrix), np.float32)
        loudest = np.maximum(int8.peaks[name].astype(np.float32), 1e-2)
        divisor = loudest**int8.share / np.maximum(np.abs(matrix).max(1), 1e-4) ** (1 - int8.share)
        return matrix * divisor[:, None], divisor

    def probed(name: str, value: str) -> str:
        if probes is not None:
            probes.append(graph.op("Identity", value, outputs=name))
        return value

    for n in range(LAYERS):
        layer = f"encoder.layers.{n}"
        qkv, qkv_bias = graph.linear(*(f"{layer}.self_attn.{part}_proj" for part in "qkv"))
        out, out_bias = graph.linear(f"{layer}.self_attn.out_proj")
        up, up_bias = graph.linear(f"{layer}.mlp.fc1")
        down, down_bias = graph.linear(f"{layer}.mlp.fc2")

        out, out_divisor = smoothed(f"out{n}", out)
        fold_into_values = np.concatenate([np.ones(2 * WIDTH, np.float32), out_divisor])
        qkv, divisor = smoothed(f"qkv{n}", qkv / fold_into_values)
        h = probed(f"qkv{n}", graph.norm(x, f"{layer}.layer_norm1", divisor))
        parts = zip(np.split(qkv, 3, 1), np.split(qkv_bias / fold_into_values, 3), strict=True)
        h = graph.op("MultiHeadAttention", *(product(h, *part) for part in parts), *by_size, num_heads=HEADS)
        x = graph.op("Add", x, product(probed(f"out{n}", h), out, out_bias))
        if int8 and n in MERGES:
            x, sizes = _merge_tokens(graph, x, sizes, count, MERGES[n])
            count -= MERGES[n]
            row = graph.op("Transpose", graph.op("Log", sizes))
            by_size = ["", "", graph.op("Expand", row, np.array([1, 1, count, count]))]

        up, divisor = smoothed(f"up{n}", up)
        h = probed(f"up{n}", graph.norm(x, f"{layer}.layer_norm2", divisor))
        h = probed(f"down{n}", graph.op("FastGelu", product(h, up, up_bias)))
        down, divisor = smoothed(f"down{n}", down)
        x = graph.op("Add", x, product(graph.op("Mul", h, 1 / divisor) if int8 else h, down, down_bias))
    return x, sizes


def _attention_pool(graph: _Graph, x: str, sizes: str) -> Any:
    """The image tower's head. Its one query is a constant, so keys fold into it and values are pooled first."""
    size = WIDTH // HEADS
    to_q, to_k, to_v = np.split(graph.weight("head.attention.in_proj_weight"), 3)
    q_bias, _, v_bias = np.split(graph.weight("head.attention.in_proj_bias"), 3)
    query = (to_q @ graph.weight("head.probe").ravel() + q_bias).reshape(HEADS, size) / size**0.5
    scores = graph.op("MatMul", x, np.einsum("hs,hsw->wh", query, to_k.reshape(HEADS, size, WIDTH)))
    scores = graph.op("Add", scores, graph.op("Log", sizes))
    pooled = graph.op("MatMul", graph.op("Softmax", graph.op("Transpose", scores, perm=[0, 2, 1])), x)
    values = graph.op(
        "MatMul", graph.op("Unsqueeze", pooled, np.array([2])), to_v.reshape(HEADS, size, WIDTH).transpose(0, 2, 1)
    )
    h = graph.op("Add", graph.op("Reshape", values, np.array([-1, WIDTH])), v_bias)
    h = graph.exact(h, *graph.linear("head.attention.out_proj"))
    inner = graph.op("FastGelu", graph.exact(graph.norm(h, "head.layernorm"), *graph.linear("head.mlp.fc1")))
    return graph.op("Add", h, graph.exact(inner, *graph.linear("head.mlp.fc2")))


def image_graph(weights: Weights, int8: Int8 | None = None, *, probe: bool = False) -> ModelProto:
    """From `pixels` (224, 224, RGB bytes) to a unit `embedding`. Without `int8` it is the plain fp32 model."""
    graph, across = _Graph(weights, "vision_model"), SIDE // PATCH

    def quantized(x: str, matrix: Floats, bias: Floats) -> Any:
        assert int8
        scales = np.maximum(np.abs(matrix).max(0), 1e-8) / int8.limit
        return graph.op("DynamicQuantizeMatMul", x, np.round(matrix / scales).astype(np.int8), scales, "", bias)

    x = graph.op("Reshape", "pixels", np.array([1, across, PATCH, across, PATCH * 3]))
    x = graph.op("Reshape", graph.op("Transpose", x, perm=[0, 1, 3, 2, 4]), np.array([1, TOKENS, PATCH**2 * 3]))
    # Scaling bytes to -1..1 is folded into the patch embedding.
    patches = graph.weight("embeddings.patch_embedding.weight").transpose(2, 3, 1, 0).reshape(-1, WIDTH)
    bias = graph.weight("embeddings.patch_embedding.bias") + graph.weight("embeddings.position_embedding.weight")
    x = graph.exact(graph.op("Cast", x, to=TensorProto.FLOAT), patches / 127.5, bias - patches.sum(0))
    probes: list[str] = []
    x, sizes = _encoder(graph, x, quantized if int8 else graph.exact, int8, probes if probe else None)
    x = _attention_pool(graph, graph.norm(x, "post_layernorm"), sizes)
    return graph.model("pixels", TensorProto.UINT8, [SIDE, SIDE, 3], x, probes)


def text_graph(weights: Weights) -> ModelProto:
    """From `tokens` (1, 64 token embeddings) to a unit `embedding`."""
    graph, block = _Graph(weights, "text_model"), 64

    def quantized(x: str, matrix: Floats, bias: Floats) -> Any:
        """int8 with a scale for each short block: this tower's outliers defeat one scale for a whole tensor."""
        inputs, outputs = matrix.shape
        blocks = matrix.T.reshape(outputs, inputs // block, block)
        scales = np.maximum(np.abs(blocks).max(2), 1e-8) / 127
        packed = (np.round(blocks / scales[..., None]) + 128).astype(np.uint8)
        sizes = {"K": inputs, "N": outputs, "bits": 8, "block_size": block, "accuracy_level": 4}
        return graph.op("Add", graph.op("MatMulNBits", x, packed, scales, **sizes), bias)

    x = graph.op("Add", "tokens", graph.weight("embeddings.position_embedding.weight"))
    x, _ = _encoder(graph, x, quantized, None, None)
    x = graph.norm(graph.op("Gather", x, np.array([TEXT_LENGTH - 1]), axis=1), "final_layer_norm")
    x = graph.exact(x, *graph.linear("head"))
    return graph.model("tokens", TensorProto.FLOAT, [1, TEXT_LENGTH, WIDTH], x, [])
