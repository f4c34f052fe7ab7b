"""Building our graphs from SigLIP's published weights, once for each user."""

import math
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from onnx import ModelProto, external_data_helper

from photoorg.arrays import Pixels
from photoorg.atomic import replacing
from photoorg.shipped import RESOURCES
from photoorg.vision.encoders import TOKEN_RECORD, accelerated_providers, open_session, run_graph
from photoorg.vision.graph import Int8, image_graph, text_graph
from photoorg.vision.graph_builder import Weights
from photoorg.vision.shape import SIDE

_PAGE = 65_536  # each tensor starts at a multiple of this, so that any system can map it into memory
_LARGE_TENSOR = 100_000  # bytes; a smaller one stays in the graph's own file
_CLOSE_ENOUGH = 0.985  # int8 works if its embedding of the trial picture has this cosine with fp32's
_INT8_LIMIT = 127
_NARROW_LIMIT = 63  # half of int8's range
_TOKENS_AT_ONCE = 8192
_LEAST_PEAK = 1e-8  # keeps a divisor above zero


def trial_picture() -> Pixels:
    """A made-up landscape with smooth and rough parts, for checking a graph. Its fp32 embedding is in trial.npy."""
    y, x = np.mgrid[:SIDE, :SIDE] / SIDE
    ground = y > 0.55 + 0.15 * np.sin(9 * x)
    rough = 30 * np.sin(90 * x + 7 * np.sin(50 * y))
    grass = [70 + rough, 130 + rough, np.full_like(x, 50)]  # red, green, blue
    sky = [90 + 150 * y, 150 + 110 * y, np.full_like(x, 240)]
    colours = np.where(ground, grass, sky)
    sun = np.hypot(x - 0.75, y - 0.2) < 0.08
    colours[:, sun] = [[255], [235], [120]]
    return np.ascontiguousarray(colours.transpose(1, 2, 0)).astype(np.uint8)


def _quantized_image_graph(weights: Weights, peaks: dict[str, Any]) -> ModelProto:
    """The image graph in int8, with weights as wide as this processor can take.

    On x86 without VNNI, the 16-bit sums of full-range weights saturate. The trial picture shows whether they do.
    """
    expected = np.load(RESOURCES / "model" / "trial.npy")

    def closeness(graph: ModelProto) -> float:
        embedding = run_graph(open_session(graph.SerializeToString()), {"pixels": trial_picture()})
        return float(embedding @ expected)

    wide = image_graph(weights, Int8(peaks))
    wide_closeness = closeness(wide)
    if wide_closeness >= _CLOSE_ENOUGH:
        return wide
    narrow = image_graph(weights, Int8(peaks, limit=_NARROW_LIMIT))
    return narrow if closeness(narrow) > wide_closeness else wide


def _save(model: ModelProto, path: Path) -> None:
    """Save the graph, with its weights in a second file. onnxruntime maps that file, which halves its use of memory."""
    weights = path.with_suffix(".weights")
    with replacing(weights) as draft, draft.open("wb") as file:
        for tensor in model.graph.initializer:
            content = tensor.raw_data
            if len(content) > _LARGE_TENSOR:
                offset = file.seek(math.ceil(file.tell() / _PAGE) * _PAGE)
                file.write(content)
                external_data_helper.set_external_data(tensor, weights.name, offset, len(content))
                tensor.ClearField("raw_data")
    with replacing(path) as draft:
        draft.write_bytes(model.SerializeToString())


def prepare_image_tower(weights: Weights, folder: Path) -> None:
    """Fill the folder with what `ImageEncoder` loads. The fp32 graph is for a graphics card.

    peaks.npz and trial.npy come with the program, from training/calibrate_int8.py.
    """
    if accelerated_providers():
        _save(image_graph(weights), folder / "image-fp32.onnx")
    with np.load(RESOURCES / "model" / "peaks.npz") as peaks:
        _save(_quantized_image_graph(weights, dict(peaks)), folder / "image.onnx")


def _save_tokens(weights: Weights, path: Path) -> None:
    """Save the tokens' vectors as `TOKEN_RECORD`s. The 786 MB are mapped anew for each part, to keep memory low."""
    name = "text_model.embeddings.token_embedding.weight"
    with replacing(path) as draft, draft.open("wb") as file:
        for start in range(0, len(weights(name)), _TOKENS_AT_ONCE):
            vectors = weights(name)[start : start + _TOKENS_AT_ONCE]
            records = np.zeros(len(vectors), TOKEN_RECORD)
            records["scale"] = np.maximum(np.abs(vectors).max(axis=1), _LEAST_PEAK) / _INT8_LIMIT
            records["values"] = np.round(vectors / records["scale"][:, None])
            file.write(records.tobytes())


def prepare_text_tower(weights: Weights, tokenizer: Path, folder: Path) -> None:
    """Fill the folder with what `TextEncoder` loads."""
    with replacing(folder / "tokenizer.model") as draft:
        shutil.copyfile(tokenizer, draft)
    _save_tokens(weights, folder / "tokens.bin")
    _save(text_graph(weights), folder / "text.onnx")
