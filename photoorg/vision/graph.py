"""SigLIP's two towers (the transformer for pictures, and that for texts) as ONNX graphs, from its published weights.

Nothing is run here: each `graph.op` adds an operator, and returns the name of its output. Throughout, `x` names the
tokens as they pass through the transformer: 1 by tokens by WIDTH. A "product" is a matrix product with a linear layer.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from onnx import ModelProto, TensorProto

from photoorg.arrays import Floats
from photoorg.vision.graph_builder import OMITTED, GraphBuilder, Linear, Value, Weights
from photoorg.vision.shape import PATCH, SIDE, TEXT_LENGTH, WIDTH

LAYERS = 12
HEADS = 12
TOKENS = (SIDE // PATCH) ** 2
# By layer, how many of the image's tokens are merged into the token most like them, as in sky or a wall. Fewer tokens
# are quicker, but merging more makes search miss photos.
MERGES = {6: 56}

_CHANNELS = 3
_HALF_BYTE_RANGE = 127.5
_INT8_LIMIT = 127
_UINT8_ZERO = 128
_TEXT_BLOCK = 64  # weights that share a scale
_COMPUTE_IN_INT8 = 4  # MatMulNBits' accuracy level
# Floors that keep divisors above zero
_LEAST_ACTIVATION = 1e-2
_LEAST_ROW_WEIGHT = 1e-4
_LEAST_SCALED_WEIGHT = 1e-8


@dataclass(frozen=True)
class Int8:
    """How to quantize the image tower's matrix products.

    `peaks` holds the largest activation seen in each input channel of each product. A channel with large values is
    divided down and its weights are multiplied up (SmoothQuant), so that the small channels are not rounded away.
    """

    peaks: Mapping[str, Floats]
    limit: int = _INT8_LIMIT  # the largest size of a quantized weight; `prepare.py` lowers it on some processors
    alpha: float = 0.6  # SmoothQuant's: how much of a channel's range moves into the weights


def _merge_tokens(graph: GraphBuilder, x: Value, sizes: Value, count: int, merged: int) -> tuple[Value, Value]:
    """`x` and `sizes` after `merged` of their `count` tokens have been merged into others (Bolya et al.).

    Each even token's twin is the odd token closest to it. The even tokens that are closest to their twins are averaged
    into them. `sizes` (tokens by 1) says how many patches each token is the average of.
    """
    half = count // 2

    def even_and_odd(rows: Value) -> tuple[Value, Value]:
        even = graph.op("Gather", rows, np.arange(0, count, 2))
        odd = graph.op("Gather", rows, np.arange(1, count, 2))
        return even, odd

    # Bolya et al. compare the tokens' attention keys by their cosine. That would now and then merge a token that holds
    # the whole scene, so here the tokens themselves are compared, by distance.
    tokens = graph.reshape(x, count, WIDTH)
    even, odd = even_and_odd(tokens)
    even_squares, odd_squares = even_and_odd(graph.op("ReduceSumSquare", tokens, axes=[1]))
    squares = graph.op("Add", even_squares, graph.op("Transpose", odd_squares))
    # Even by odd tokens: 2ab - (aa + bb), which is the squared distance negated
    likeness = graph.op("Gemm", even, odd, squares, transB=1, alpha=2.0, beta=-1.0)
    best_likeness = graph.op("ReduceMax", likeness, axes=[1], keepdims=0)
    _, closest_first = graph.op_with_two_outputs("TopK", best_likeness, np.array([half]))
    going, staying = graph.op_with_two_outputs("Split", closest_first, np.array([merged, half - merged]))
    twins = graph.op("Gather", graph.op("ArgMax", likeness, axis=1), going)

    def added_to_twins(rows: Value) -> Value:
        even, odd = even_and_odd(rows)
        joined = graph.op("ScatterND", odd, twins, graph.op("Gather", even, going), reduction="add")
        return graph.op("Concat", graph.op("Gather", even, staying), joined, axis=0)

    totals = added_to_twins(graph.op("Mul", tokens, sizes))
    new_sizes = added_to_twins(sizes)
    means = graph.op("Div", totals, new_sizes)
    return graph.op("Unsqueeze", means, np.array([0])), new_sizes


class _Encoder:
    """The twelve transformer layers, in fp32. Subclasses quantize their matrix products.

    The products of layer 0 are called qkv0 and out0 (in attention), and up0 and down0 (in the feed-forward part).
    With `probe`, their inputs become outputs of the graph, under those names.
    """

    def __init__(self, graph: GraphBuilder, *, probe: bool = False) -> None:
        self._graph = graph
        self._probe = probe
        self._attention_bias: Value | None = None
        self.sizes = graph.op("Identity", np.ones((TOKENS, 1), np.float32))  # how many patches each token has

    def encode(self, x: Value) -> Value:
        for layer in range(LAYERS):
            x = self._attention(x, layer)
            x = self._merge(x, layer)
            x = self._feed_forward(x, layer)
        return x

    def _product(self, x: Value, linear: Linear) -> Value:
        return self._graph.float_product(x, linear)

    def _smoothed(self, name: str, linear: Linear) -> tuple[Linear, Floats]:
        """The weights to use for the named product, and what each of its input channels must then be divided by."""
        return linear, np.ones(len(linear.matrix), np.float32)

    def _divided(self, x: Value, divisor: Floats) -> Value:
        """A product's input divided as `_smoothed` asks, where the division cannot be folded into earlier weights."""
        return x

    def _merge(self, x: Value, layer: int) -> Value:
        """The tokens after any merging in this layer. Only `_Int8ImageEncoder` merges."""
        return x

    def _note_input(self, name: str, x: Value) -> None:
        if self._probe:
            self._graph.expose(x, name)

    def _attention(self, x: Value, layer: int) -> Value:
        graph = self._graph
        name = f"encoder.layers.{layer}"
        out, out_divisor = self._smoothed(f"out{layer}", graph.linear(f"{name}.self_attn.out_proj"))
        qkv = graph.linear(f"{name}.self_attn.q_proj", f"{name}.self_attn.k_proj", f"{name}.self_attn.v_proj")
        # Attention only averages the values, so dividing them divides the input of the product after it.
        values_divisor = np.concatenate([np.ones(2 * WIDTH, np.float32), out_divisor])
        qkv = Linear(qkv.matrix / values_divisor, qkv.bias / values_divisor)
        qkv, qkv_divisor = self._smoothed(f"qkv{layer}", qkv)

        normed = graph.layer_norm(x, f"{name}.layer_norm1", qkv_divisor)
        self._note_input(f"qkv{layer}", normed)
        thirds = zip(np.split(qkv.matrix, 3, axis=1), np.split(qkv.bias, 3), strict=True)
        inputs = [self._product(normed, Linear(matrix, bias)) for matrix, bias in thirds]  # queries, keys, values
        if self._attention_bias:
            inputs += [OMITTED, OMITTED, self._attention_bias]  # the projections' bias and the padding mask come first
        attended = graph.op("MultiHeadAttention", *inputs, num_heads=HEADS)
        self._note_input(f"out{layer}", attended)
        return graph.op("Add", x, self._product(attended, out))

    def _feed_forward(self, x: Value, layer: int) -> Value:
        graph = self._graph
        name = f"encoder.layers.{layer}"
        up, up_divisor = self._smoothed(f"up{layer}", graph.linear(f"{name}.mlp.fc1"))
        down, down_divisor = self._smoothed(f"down{layer}", graph.linear(f"{name}.mlp.fc2"))

        normed = graph.layer_norm(x, f"{name}.layer_norm2", up_divisor)
        self._note_input(f"up{layer}", normed)
        hidden = graph.op("FastGelu", self._product(normed, up))
        self._note_input(f"down{layer}", hidden)
        return graph.op("Add", x, self._product(self._divided(hidden, down_divisor), down))


class _Int8ImageEncoder(_Encoder):
    """The image tower's layers made fast: smoothed int8 products, and merged tokens."""

    def __init__(self, graph: GraphBuilder, int8: Int8, *, probe: bool) -> None:
        super().__init__(graph, probe=probe)
        self._int8 = int8
        self._token_count = TOKENS

    def _product(self, x: Value, linear: Linear) -> Value:
        scales = np.maximum(np.abs(linear.matrix).max(axis=0), _LEAST_SCALED_WEIGHT) / self._int8.limit  # by output
        quantized = np.round(linear.matrix / scales).astype(np.int8)
        zero_point = OMITTED
        return self._graph.op("DynamicQuantizeMatMul", x, quantized, scales, zero_point, linear.bias)

    def _smoothed(self, name: str, linear: Linear) -> tuple[Linear, Floats]:
        activations = np.maximum(self._int8.peaks[name].astype(np.float32), _LEAST_ACTIVATION)
        weights = np.maximum(np.abs(linear.matrix).max(axis=1), _LEAST_ROW_WEIGHT)
        divisor = activations**self._int8.alpha / weights ** (1 - self._int8.alpha)
        return Linear(linear.matrix * divisor[:, None], linear.bias), divisor

    def _divided(self, x: Value, divisor: Floats) -> Value:
        return self._graph.op("Mul", x, 1 / divisor)

    def _merge(self, x: Value, layer: int) -> Value:
        if layer not in MERGES:
            return x
        graph = self._graph
        x, self.sizes = _merge_tokens(graph, x, self.sizes, self._token_count, MERGES[layer])
        self._token_count -= MERGES[layer]
        # With this bias, a merged token draws as much attention as all its patches would.
        log_sizes = graph.op("Transpose", graph.op("Log", self.sizes))
        self._attention_bias = graph.op("Expand", log_sizes, np.array([1, 1, self._token_count, self._token_count]))
        return x


class _TextEncoder(_Encoder):
    """The text tower's layers in int8, with a scale for each short block: its outliers are too large for one scale."""

    def _product(self, x: Value, linear: Linear) -> Value:
        inputs, outputs = linear.matrix.shape
        blocks = linear.matrix.T.reshape(outputs, inputs // _TEXT_BLOCK, _TEXT_BLOCK)
        scales = np.maximum(np.abs(blocks).max(axis=2), _LEAST_SCALED_WEIGHT) / _INT8_LIMIT
        quantized = (np.round(blocks / scales[..., None]) + _UINT8_ZERO).astype(np.uint8)
        product = self._graph.op(
            "MatMulNBits",
            x,
            quantized,
            scales,
            K=inputs,
            N=outputs,
            bits=8,
            block_size=_TEXT_BLOCK,
            accuracy_level=_COMPUTE_IN_INT8,
        )
        return self._graph.op("Add", product, linear.bias)


def _embed_patches(graph: GraphBuilder, pixels: Value) -> Value:
    """A token for each patch of the picture, whose bytes are SIDE by SIDE by 3."""
    across = SIDE // PATCH
    grid = graph.reshape(pixels, 1, across, PATCH, across, PATCH * _CHANNELS)
    by_patch = graph.op("Transpose", grid, perm=[0, 1, 3, 2, 4])
    patches = graph.reshape(by_patch, 1, TOKENS, PATCH**2 * _CHANNELS)

    kernel = graph.weight("embeddings.patch_embedding.weight")  # WIDTH by channels by rows by columns
    matrix = kernel.transpose(2, 3, 1, 0).reshape(-1, WIDTH)
    bias = graph.weight("embeddings.patch_embedding.bias") + graph.weight("embeddings.position_embedding.weight")
    # Scaling bytes to -1..1 is folded into the patch embedding.
    for_bytes = Linear(matrix / _HALF_BYTE_RANGE, bias - matrix.sum(axis=0))
    return graph.float_product(graph.op("Cast", patches, to=TensorProto.FLOAT), for_bytes)


def _attention_pool(graph: GraphBuilder, x: Value, sizes: Value) -> Value:
    """The image tower's head, which pools the tokens into one vector.

    Its one query is a constant, so the keys' weights fold into it, and tokens are pooled before they become values.
    """
    head_width = WIDTH // HEADS
    to_query, to_key, to_value = np.split(graph.weight("head.attention.in_proj_weight"), 3)
    # The keys' bias would add the same to every token's score, which the softmax ignores.
    query_bias, _, value_bias = np.split(graph.weight("head.attention.in_proj_bias"), 3)
    query = (to_query @ graph.weight("head.probe").ravel() + query_bias).reshape(HEADS, head_width) / head_width**0.5
    to_scores = np.einsum("hs,hsw->wh", query, to_key.reshape(HEADS, head_width, WIDTH))  # WIDTH by heads
    to_values = to_value.reshape(HEADS, head_width, WIDTH).transpose(0, 2, 1)  # heads by WIDTH by head width

    scores = graph.op("MatMul", x, to_scores)  # 1 by tokens by heads
    scores = graph.op("Add", scores, graph.op("Log", sizes))
    attention = graph.op("Softmax", graph.op("Transpose", scores, perm=[0, 2, 1]))  # 1 by heads by tokens
    pooled = graph.op("MatMul", attention, x)  # 1 by heads by WIDTH
    values = graph.op("MatMul", graph.op("Unsqueeze", pooled, np.array([2])), to_values)
    attended = graph.op("Add", graph.reshape(values, -1, WIDTH), value_bias)  # 1 by WIDTH
    attended = graph.float_product(attended, graph.linear("head.attention.out_proj"))

    normed = graph.layer_norm(attended, "head.layernorm")
    hidden = graph.op("FastGelu", graph.float_product(normed, graph.linear("head.mlp.fc1")))
    return graph.op("Add", attended, graph.float_product(hidden, graph.linear("head.mlp.fc2")))


def image_graph(weights: Weights, int8: Int8 | None = None, *, probe: bool = False) -> ModelProto:
    """The model from `pixels` (224, 224, RGB bytes) to a unit `embedding`. Without `int8` it is plain fp32.

    With `probe`, each matrix product's input is an output too, for measuring `Int8.peaks`.
    """
    graph = GraphBuilder(weights, "vision_model")
    x = _embed_patches(graph, "pixels")
    encoder = _Int8ImageEncoder(graph, int8, probe=probe) if int8 else _Encoder(graph, probe=probe)
    x = graph.layer_norm(encoder.encode(x), "post_layernorm")
    pooled = _attention_pool(graph, x, encoder.sizes)
    return graph.finish("pixels", TensorProto.UINT8, [SIDE, SIDE, _CHANNELS], pooled)


def text_graph(weights: Weights) -> ModelProto:
    """The model from `tokens` (1, 64 token embeddings) to a unit `embedding`."""
    graph = GraphBuilder(weights, "text_model")
    x = graph.op("Add", "tokens", graph.weight("embeddings.position_embedding.weight"))
    x = _TextEncoder(graph).encode(x)
    last_token = graph.op("Gather", x, np.array([TEXT_LENGTH - 1]), axis=1)
    pooled = graph.float_product(graph.layer_norm(last_token, "final_layer_norm"), graph.linear("head"))
    return graph.finish("tokens", TensorProto.FLOAT, [1, TEXT_LENGTH, WIDTH], pooled)
