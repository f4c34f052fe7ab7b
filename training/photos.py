"""Embeddings of sample photos, made the way the product makes them, and kept between runs."""

import hashlib
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image
from platformdirs import user_cache_path

from photoorg.atomic import replacing
from photoorg.media.pictures.renditions import make_thumbnail, square_rgb
from photoorg.media.signature import signature_of
from photoorg.models.model import Model
from photoorg.models.published import obtain
from photoorg.models.store import ModelStore
from photoorg.models.table import IMAGE_TOWER, TEXT_TOWER
from photoorg.models.tensors import read_tensors
from photoorg.vision.encoders import EmbedImage
from photoorg.vision.graph_builder import Weights
from photoorg.vision.shape import SIDE

_STORE = ModelStore(user_cache_path("photoorg"))
CACHE = _STORE.cache / "training"


@cache
def loaded(model: Model):
    """The model, which is fetched if need be."""
    _STORE.fetch(model)
    return _STORE.load(model)


def published_image_weights() -> Weights:
    header, tower = obtain(IMAGE_TOWER, CACHE)
    return read_tensors(header, tower, IMAGE_TOWER.files[1])


def kept(content: bytes, make: Callable[[], np.ndarray]) -> np.ndarray:
    path = CACHE / IMAGE_TOWER.name / f"{hashlib.sha256(content).hexdigest()}.npy"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft, draft.open("wb") as file:
            np.save(file, make())
    return np.load(path)


def embed_file(path: Path, encode: EmbedImage) -> np.ndarray:
    with tempfile.TemporaryDirectory() as scratch:
        make_thumbnail((str(path), signature_of(str(path)), Path(scratch, "thumbnail.jpg")))
        pixels = np.frombuffer(square_rgb(Path(scratch, "thumbnail.jpg"), SIDE), np.uint8)
    return encode(pixels.reshape(SIDE, SIDE, 3))


@cache
def embed_text(text: str) -> np.ndarray:
    return kept(text.encode(), lambda: loaded(TEXT_TOWER)(text))


def embed_texts(texts: list[str]) -> np.ndarray:
    return np.stack([embed_text(text) for text in texts])


def embed_picture(picture: Image.Image) -> np.ndarray:
    pixels = np.asarray(picture.convert("RGB").resize((SIDE, SIDE), Image.Resampling.BICUBIC))
    return kept(pixels.tobytes(), lambda: loaded(IMAGE_TOWER)(pixels))


def embed(paths: list[Path]) -> np.ndarray:
    encode = loaded(IMAGE_TOWER)
    with ThreadPoolExecutor(2) as pool:
        return np.stack(list(pool.map(lambda path: kept(path.read_bytes(), lambda: embed_file(path, encode)), paths)))


def labelled(folder: Path) -> tuple[list[Path], np.ndarray, np.ndarray]:
    """The photos under a folder, their embeddings, and the names of the folders they are in."""
    paths = sorted(folder.glob("*/*.jpg"))
    return paths, embed(paths), np.array([path.parent.name for path in paths])
