"""Running the prepared model: pictures and sentences in, unit vectors out."""

import string
import threading
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from photoorg.arrays import Floats, Pixels
from photoorg.errors import PhotoorgError
from photoorg.vision.shape import TEXT_LENGTH

# In order of preference. They are offered only by the builds of onnxruntime that a user installs on purpose.
_ACCELERATED = ("CUDAExecutionProvider", "MIGraphXExecutionProvider", "DmlExecutionProvider")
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
    def ready(self) -> bool:
        return all((self.folder / name).exists() for name in ("image.onnx", "text.onnx", "tokens.npy", "spiece.model"))

    def session(self, name: str, threads: int = 1, providers: Sequence[str] = ()) -> Any:
        try:
            return open_session(self.folder / name, threads, providers)
        except Exception as error:  # onnxruntime's errors share no base class
            raise PhotoorgError(f"The model could not be loaded. Delete {self.folder} to get it again.") from error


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

        self._pieces = SentencePieceProcessor(model_proto=(files.folder / "spiece.model").read_bytes())
        self._tokens = np.load(files.folder / "tokens.npy", mmap_mode="r")
        self._session = files.session("text.onnx", threads)

    def __call__(self, text: str) -> Floats:
        ids = self._pieces.encode(" ".join(text.lower().translate(_NO_PUNCTUATION).split()))[: TEXT_LENGTH - 1]
        tokens = self._tokens[ids + [_END] * (TEXT_LENGTH - len(ids))].astype(np.float32)
        embedding: Floats = self._session.run(None, {"tokens": tokens[None]})[0][0]
        return embedding
