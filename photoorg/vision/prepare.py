"""Downloading SigLIP and building our graphs from it, once for each user."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
from onnx import ModelProto, external_data_helper

from photoorg.arrays import Pixels
from photoorg.atomic import replacing
from photoorg.download import Progress
from photoorg.seals import write_seal
from photoorg.shipped import RESOURCES
from photoorg.vision.encoders import ModelFiles, accelerated_providers, open_session
from photoorg.vision.graph import Int8, Weights, image_graph, text_graph
from photoorg.vision.published import TOKENIZER, WEIGHTS, obtain
from photoorg.vision.shape import SIDE

_PAGE = 65_536  # the coarsest alignment that any system wants of a mapping


def published_weights(files: ModelFiles, progress: Progress = lambda done, total: None) -> Weights:
    from safetensors import safe_open

    path = obtain(WEIGHTS, files.downloads, progress)

    def weight(name: str) -> Any:
        with safe_open(path, "np") as file:
            return file.get_tensor(name)  # opened each time, so that the 813 MB are never all in memory

    return weight


def trial_picture() -> Pixels:
    """A made-up landscape with smooth and rough parts, the same everywhere."""
    y, x = np.mgrid[:SIDE, :SIDE] / SIDE
    ground = y > 0.55 + 0.15 * np.sin(9 * x)
    rough = 30 * np.sin(90 * x + 7 * np.sin(50 * y))
    colours = np.where(ground, [70 + rough, 130 + rough, 50 + 0 * x], [90 + 150 * y, 150 + 110 * y, 240 + 0 * x])
    colours[:, np.hypot(x - 0.75, y - 0.2) < 0.08] = [[255], [235], [120]]
    return np.ascontiguousarray(colours.transpose(1, 2, 0)).astype(np.uint8)


def _quantized_image_graph(weights: Weights, peaks: dict[str, Any]) -> ModelProto:
    """Full-range int8, unless this processor's sums saturate (x86 without VNNI), which narrow weights cannot."""
    expected = np.load(RESOURCES / "model" / "trial.npy")

    def attempt(limit: int) -> tuple[float, ModelProto]:
        graph = image_graph(weights, Int8(peaks, limit))
        (embedding,) = open_session(graph.SerializeToString()).run(None, {"pixels": trial_picture()})[0]
        return float(embedding @ expected), graph

    wide = attempt(127)
    return wide[1] if wide[0] >= 0.985 else max(wide, attempt(63), key=lambda tried: tried[0])[1]


def _save(model: ModelProto, path: Path) -> None:
    """With the weights in a file of their own, which onnxruntime maps rather than copies: half the memory."""
    with replacing(weights := path.with_suffix(".weights")) as draft, draft.open("wb") as file:
        for tensor in model.graph.initializer:
            if len(content := tensor.raw_data) > 100_000:
                offset = file.seek(-(-file.tell() // _PAGE) * _PAGE)
                external_data_helper.set_external_data(tensor, weights.name, offset, file.write(content))
                tensor.ClearField("raw_data")
    with replacing(path) as draft:
        draft.write_bytes(model.SerializeToString())


def prepare_model(files: ModelFiles, progress: Progress) -> None:
    pieces = obtain(TOKENIZER, files.downloads)
    weights = published_weights(files, progress)
    shutil.rmtree(files.folder, ignore_errors=True)
    files.folder.mkdir(parents=True, exist_ok=True)
    with replacing(files.folder / "spiece.model") as draft:
        shutil.copyfile(pieces, draft)
    with replacing(files.folder / "tokens.npy") as draft, draft.open("wb") as file:
        np.save(file, weights("text_model.embeddings.token_embedding.weight").astype(np.float16))
    _save(text_graph(weights), files.folder / "text.onnx")
    if accelerated_providers():
        _save(image_graph(weights), files.folder / "image-fp32.onnx")
    with np.load(RESOURCES / "model" / "peaks.npz") as peaks:
        _save(_quantized_image_graph(weights, dict(peaks)), files.folder / "image.onnx")
    write_seal(files.seal, files.folder.glob("[!.]*"))
    shutil.rmtree(files.downloads, ignore_errors=True)
