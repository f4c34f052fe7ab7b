"""What training/fit_search.py works out for search."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from photoorg.arrays import Floats
from photoorg.shipped import RESOURCES

SEARCH_WEIGHTS_FILE = RESOURCES / "model" / "search.npz"


@dataclass(frozen=True)
class SearchWeights:
    things: Floats  # the embeddings of the English words for some hundreds of things
    names: Floats  # the embeddings of some people's names, and of gibberish
    wordy: Floats  # the direction from photos without text to those with it


@cache
def search_weights() -> SearchWeights:
    with np.load(SEARCH_WEIGHTS_FILE) as file:
        return SearchWeights(
            things=file["things"].astype(np.float32),
            names=file["names"].astype(np.float32),
            wordy=file["wordy"].astype(np.float32),
        )
