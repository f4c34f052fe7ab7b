"""Running the prepared model: pictures and sentences in, unit vectors out."""

import threading
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import numpy as np

from photoorg.arrays import Floats, Pixels
from photoorg.vision.shape import TEXT_LENGTH, WIDTH
from photoorg.workers import cores

# In order of preference. They are offered only by the builds of onnxruntime that a user installs on purpose.
_ACCELERATED = ("CUDAExecutionProvider", "MIGraphXExecutionProvider", "DmlExecutionProvider")
_LOG_ONLY_FATAL_ERRORS = 4
_MOST_TEXT_THREADS = 4
_END = 1  # the token that ends a text
_PADDING = 0

TOKEN_RECORD = np.dtype([("scale", "<f4"), ("values", "i1", WIDTH)])  # a token's vector is their product

# What the library needs of the towers, or of stand-ins for them. Both give unit vectors.
EmbedImage = Callable[[Pixels], Floats]
EmbedText = Callable[[str], Floats]


def accelerated_providers() -> list[str]:
    """The names of onnxruntime's providers for graphics cards that are installed, the best first."""
    import onnxruntime

    return [name for name in _ACCELERATED if name in onnxruntime.get_available_providers()]


def open_session(model: Path | bytes, threads: int = 1, providers: Sequence[str] = ()) -> Any:
    """An onnxruntime session of the graph, on these providers or else on the processor."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = not providers  # DirectML cannot have it
    options.log_severity_level = _LOG_ONLY_FATAL_ERRORS
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # idle threads sleep
    return onnxruntime.InferenceSession(model, options, providers=[*providers, "CPUExecutionProvider"])


def open_text_session(folder: Path) -> Any:
    """A session of the text tower in this folder. Somebody is waiting for each query, so it has several threads."""
    return open_session(folder / "text.onnx", min(cores(), _MOST_TEXT_THREADS))


def run_graph(session: Any, inputs: dict[str, Any]) -> Floats:
    """The embedding that a session of one of our graphs gives for these inputs."""
    batch = session.run(["embedding"], inputs)[0]  # 1 by WIDTH
    embedding: Floats = batch[0]
    return embedding


def _open_accelerated(graph: Path) -> Any | None:
    """A session of the fp32 graph on a graphics card. None if no card takes it, or if that graph was not prepared."""
    if not graph.exists() or not (providers := accelerated_providers()):
        return None
    session = open_session(graph, providers=providers)
    return None if session.get_providers() == ["CPUExecutionProvider"] else session


class ImageEncoder:
    """Embeds one picture in each call, on one core. Several threads may call it at once."""

    def __init__(self, folder: Path) -> None:
        accelerated = _open_accelerated(folder / "image-fp32.onnx")
        self._session: Any = accelerated or open_session(folder / "image.onnx")
        self._lock = threading.Lock() if accelerated else nullcontext()  # DirectML takes one call at a time

    def __call__(self, pixels: Pixels) -> Floats:
        with self._lock:
            return run_graph(self._session, {"pixels": pixels})


class TextEncoder:
    """Embeds one text in each call. Its tokens' vectors are looked up here, in a mapped file, and not in the graph."""

    def __init__(self, folder: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self._tokenizer = SentencePieceProcessor(model_proto=(folder / "tokenizer.model").read_bytes())
        self._token_vectors = np.memmap(folder / "tokens.bin", TOKEN_RECORD, mode="r")
        self._session = open_text_session(folder)

    def __call__(self, text: str) -> Floats:
        plain = " ".join(text.lower().split())  # the model was trained on lower case
        ids = [*self._tokenizer.encode(plain)[: TEXT_LENGTH - 1], _END]
        records = self._token_vectors[ids + [_PADDING] * (TEXT_LENGTH - len(ids))]
        tokens = records["values"] * records["scale"][:, None]
        return run_graph(self._session, {"tokens": tokens[None]})
