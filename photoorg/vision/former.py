"""The model that version 1.0 used, SigLIP 1, for as long as a library is moving on from it.

Two fitted linear maps, from training/fit_bridge.py, turn its embeddings of pictures and of texts into estimates of the
present model's. So an old library can be searched and taught at once, and improves as its photos are embedded again.
"""

import string
from functools import cache
from pathlib import Path

import numpy as np

from photoorg.arrays import Floats, unit
from photoorg.shipped import RESOURCES
from photoorg.vision.encoders import open_text_session, run_graph
from photoorg.vision.shape import TEXT_LENGTH

BRIDGE_FILE = RESOURCES / "model" / "bridge.npz"
FOLDER_NAME = "siglip-1"  # of the prepared model, in the user's cache

_END = 1  # the token that ends and pads a text
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


@cache
def _bridge(name: str) -> Floats:
    """The map for "pictures" or for "texts": width by width."""
    with np.load(BRIDGE_FILE) as file:
        return np.asarray(file[name], np.float32)


def converted_pictures(former: Floats) -> Floats:
    """Estimates of these photos' embeddings, from the former model's."""
    return unit(former @ _bridge("pictures"))


class FormerTextEncoder:
    """Estimates a text's embedding with the former text tower, in the folder in which version 1.0 prepared it."""

    def __init__(self, folder: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self._tokenizer = SentencePieceProcessor(model_proto=(folder / "spiece.model").read_bytes())
        self._token_vectors = np.load(folder / "tokens.npy", mmap_mode="r")
        self._session = open_text_session(folder)

    def former_embedding(self, text: str) -> Floats:
        plain = " ".join(f"a photo of {text}".lower().translate(_NO_PUNCTUATION).split())  # as that model likes it
        ids = self._tokenizer.encode(plain)[: TEXT_LENGTH - 1]
        tokens = self._token_vectors[ids + [_END] * (TEXT_LENGTH - len(ids))].astype(np.float32)
        return run_graph(self._session, {"tokens": tokens[None]})

    def __call__(self, text: str) -> Floats:
        return unit(self.former_embedding(text) @ _bridge("texts"))
