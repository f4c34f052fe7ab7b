"""Downloading SigLIP and building our graphs from it, once for each user."""

import logging
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from onnx import ModelProto, external_data_helper
from tqdm import tqdm

from photoorg.arrays import Pixels
from photoorg.atomic import replacing
from photoorg.errors import PhotoorgError
from photoorg.shipped import RESOURCES
from photoorg.vision.encoders import ModelFiles, accelerated_providers, open_session
from photoorg.vision.graph import Int8, Weights, image_graph, text_graph
from photoorg.vision.shape import MODEL, SIDE

_PAGE = 65_536  # the coarsest alignment that any system wants of a mapping

Progress = Callable[[int, int], None]  # bytes so far, bytes in all


def download(name: str, progress: Progress = lambda done, total: None) -> Path:
    """One file of the model, from Hugging Face's cache if it is there: then nothing is asked of the network."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    class Bar(tqdm):  # type: ignore[type-arg]
        def __init__(self, *_: Any, total: int | None = None, initial: int = 0, **__: Any) -> None:
            super().__init__(total=total, initial=initial, disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(int(self.n), int(self.total or 0))

    if isinstance(cached := try_to_load_from_cache(MODEL, name), str):
        return Path(cached)
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        return Path(hf_hub_download(MODEL, name, token=False, tqdm_class=Bar))
    except Exception as error:  # the errors of whichever transport huggingface_hub is using
        cause = error.strerror if isinstance(error, OSError) and error.strerror else "huggingface.co did not answer"
        raise PhotoorgError(
            f"The model that labels photos could not be downloaded ({cause}). "
            "Everything else works; labels will follow once it can be."
        ) from error


def published_weights(progress: Progress = lambda done, total: None) -> Weights:
    from safetensors import safe_open

    path = download("model.safetensors", progress)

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
    pieces, weights = download("spiece.model"), published_weights(progress)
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
