"""Embeddings of sample photos, made the way the product makes them, and kept between runs."""

import hashlib
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from photoorg.media.pictures.renditions import make_thumbnail, square_rgb
from photoorg.media.signature import signature_of
from photoorg.models.published import obtain
from photoorg.models.store import ModelStore
from photoorg.models.table import SIGLIP
from photoorg.vision.encoders import ImageEncoder, TextEncoder
from photoorg.vision.graph_builder import Weights
from photoorg.vision.prepare import read_weights
from photoorg.vision.shape import SIDE


@cache
def model() -> Path:
    """The folder of the prepared model, which is fetched if need be."""
    store = ModelStore(user_cache_path("photoorg"))
    store.fetch(SIGLIP)
    return store.folder(SIGLIP)


def published_weights() -> Weights:
    return read_weights(obtain(SIGLIP, user_cache_path("photoorg") / "downloads")["model.safetensors"])


@cache
def _text_encoder() -> TextEncoder:
    return TextEncoder(model())


@cache
def _image_encoder() -> ImageEncoder:
    return ImageEncoder(model())


def _kept(content: bytes, make: Callable[[], np.ndarray]) -> np.ndarray:
    path = model() / "samples" / f"{hashlib.sha256(content).hexdigest()}.npy"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        np.save(path, make())
    return np.load(path)


def _embed(path: Path) -> np.ndarray:
    with tempfile.TemporaryDirectory() as scratch:
        make_thumbnail((str(path), signature_of(str(path)), Path(scratch, "thumbnail.jpg")))
        pixels = np.frombuffer(square_rgb(Path(scratch, "thumbnail.jpg"), SIDE), np.uint8)
    return _image_encoder()(pixels.reshape(SIDE, SIDE, 3))


@cache
def embed_text(text: str) -> np.ndarray:
    return _kept(text.encode(), lambda: _text_encoder()(text))


def embed(paths: list[Path]) -> np.ndarray:
    with ThreadPoolExecutor(2) as pool:
        return np.stack(list(pool.map(lambda path: _kept(path.read_bytes(), lambda: _embed(path)), paths)))


def labelled(folder: Path) -> tuple[list[Path], np.ndarray, np.ndarray]:
    """The photos under a folder, their embeddings, and the names of the folders they are in."""
    paths = sorted(folder.glob("*/*.jpg"))
    return paths, embed(paths), np.array([path.parent.name for path in paths])
