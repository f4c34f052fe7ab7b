"""Running the prepared model: pictures and sentences in, unit vectors out."""

import string
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from photoorg.arrays import Floats, Pixels
from photoorg.errors import PhotoorgError
from photoorg.seals import is_intact
from photoorg.vision.shape import TEXT_LENGTH

# In order of preference. They are offered only by the builds of onnxruntime that a user installs on purpose.
_ACCELERATED = ("CUDAExecutionProvider", "MIGraphXExecutionProvider", "DmlExecutionProvider")
_NEEDED = ("image.onnx", "text.onnx", "tokens.npy", "spiece.model")
_END = 1  # the token that ends and pads a text
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


def accelerated_providers() -> list[str]:
    import onnxruntime

    return [name for name in _ACCELERATED if name in onnxruntime.get_available_providers()]


def open_session(model: Path | bytes, threads: int = 1, providers: Sequence[str] = ()) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = not providers  # DirectML cannot have it
    options.log_severity_level = 4
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(model, options, providers=[*providers, "CPUExecutionProvider"])


@dataclass(frozen=True)
class ModelFiles:
    """The prepared model's place in the cache."""

    cache: Path

    @property
    def folder(self) -> Path:
        return self.cache / "siglip-1"  # the number changes with the graphs

    @property
    def downloads(self) -> Path:
        return self.cache / "downloads"

    @property
    def seal(self) -> Path:
        return self.folder / "seal.json"

    @property
    def ready(self) -> bool:
        """Whether it is all there, and undamaged as far as can be told without loading it."""
        if self.seal.exists():
            return is_intact(self.seal)
        return all((self.folder / name).exists() for name in _NEEDED)

    @contextmanager
    def loading(self, name: str) -> Iterator[Path]:
        """Yields the path of one of its files. One that fails to load, with no seal to vouch for it, is discarded."""
        try:
            yield self.folder / name
        except Exception as error:  # onnxruntime's errors share no base class
            if isinstance(error, MemoryError) or is_intact(self.seal):
                raise PhotoorgError("The model could not be loaded, perhaps for lack of memory. Try again.") from error
            (self.folder / name).unlink(missing_ok=True)
            raise PhotoorgError("The model was damaged. It will be fetched again at the next indexing.") from error

    def session(self, name: str, threads: int = 1, providers: Sequence[str] = ()) -> Any:
        with self.loading(name) as path:
            return open_session(path, threads, providers)


class ImageEncoder:
    """One photo a call on one core; several threads may call it at once."""

    def __init__(self, files: ModelFiles) -> None:
        # int8 is for processors. A graphics card runs the fp32 graph, which is prepared only where there is one.
        providers = accelerated_providers() if (files.folder / "image-fp32.onnx").exists() else []
        session = files.session("image-fp32.onnx", 1, providers) if providers else None
        is_accelerated = session is not None and session.get_providers() != ["CPUExecutionProvider"]
        self._session: Any = session if is_accelerated else files.session("image.onnx")
        self._turn = threading.Lock() if is_accelerated else nullcontext()  # DirectML takes one call at a time

    def __call__(self, pixels: Pixels) -> Floats:
        with self._turn:
            embedding: Floats = self._session.run(None, {"pixels": pixels})[0][0]
        return embedding


class TextEncoder:
    def __init__(self, files: ModelFiles, threads: int = 2) -> None:
        from sentencepiece import SentencePieceProcessor

        with files.loading("spiece.model") as path:
            self._pieces = SentencePieceProcessor(model_proto=path.read_bytes())
        with files.loading("tokens.npy") as path:
            self._tokens = np.load(path, mmap_mode="r")
        self._session = files.session("text.onnx", threads)

    def __call__(self, text: str) -> Floats:
        ids = self._pieces.encode(" ".join(text.lower().translate(_NO_PUNCTUATION).split()))[: TEXT_LENGTH - 1]
        tokens = self._tokens[ids + [_END] * (TEXT_LENGTH - len(ids))].astype(np.float32)
        embedding: Floats = self._session.run(None, {"tokens": tokens[None]})[0][0]
        return embedding
