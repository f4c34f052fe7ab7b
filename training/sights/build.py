"""Embed the sights' names and their rivals, and write resources/model/sights.npz.

python -m training.sights.build DATA
"""

import sys
from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np

from photoorg.arrays import unit
from photoorg.places.recognition import SIGHTS_FILE
from photoorg.places.sight import Sight
from training.photos import embed, embed_text
from training.sights.listing import all_sights

RIVALS = Path(__file__).parent / "rivals.txt"  # model-written
_RIVAL_WEIGHT = 10
# A country with so many sights has rivals of its own, or any lake in Scotland would be Loch Ness.
_FEWEST_SIGHTS = 5
_IN_EACH_COUNTRY = (
    "the countryside", "mountains", "a lake", "the coast", "a street", "a small town", "an old building",
    "a place of worship",
)  # fmt: skip
_COUNTRY_RIVAL_WEIGHT = 3
_PARTS_OF_COUNTRY = {"United Kingdom": ["England", "Scotland", "Wales"]}
_CLOSEST_PHOTOS = 20
_HANDICAP_WEIGHT = 0.3


def ordinary_photos(data: Path) -> list[Path]:
    """Photos of all sorts, few of which show a known place. Every second one is for fitting, and the rest for tests."""
    return [path for folder in ("captions", "events", "scenes") for path in sorted((data / folder).rglob("*.jpg"))]


def embed_sight(sight: Sight) -> np.ndarray:
    whereabouts = sight.text.removeprefix(sight.name)  # ", Paris, France"
    texts = [f"a photo taken {sight.phrase}{whereabouts}.", f"this is a photo of {sight.spoken}{whereabouts}."]
    return unit(sum(map(embed_text, texts)))


def _rivals(sights: list[Sight]) -> dict[str, int]:
    """Each rival's text, with its weight."""
    things = RIVALS.read_text("utf-8").splitlines()
    rivals = {text: _RIVAL_WEIGHT for thing in things for text in (thing, f"this is a photo of {thing}.")}
    for country, count in Counter(sight.country for sight in sights if not sight.is_town).items():
        if count >= _FEWEST_SIGHTS:
            for part, thing in product(_PARTS_OF_COUNTRY.get(country, [country]), _IN_EACH_COUNTRY):
                rivals[f"this is a photo of {thing} in {part}."] = _COUNTRY_RIVAL_WEIGHT
    return rivals


def _handicaps(vectors: np.ndarray, photos: np.ndarray) -> np.ndarray:
    """How much closer than other places each is to the ordinary photos that suit it best."""
    closeness = np.sort(photos @ vectors.T, axis=0)[-_CLOSEST_PHOTOS:].mean(axis=0)
    return _HANDICAP_WEIGHT * (closeness - closeness.mean())


def _quantized(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The vectors as int8, and a scale for each."""
    scales = np.abs(vectors).max(axis=1, keepdims=True) / 127
    return np.round(vectors / scales).astype(np.int8), scales.astype(np.float32)


def main(data: Path) -> None:
    sights = all_sights()
    exact = np.stack([embed_sight(sight) for sight in sights])
    vectors, vector_scales = _quantized(exact)
    rival_weights = _rivals(sights)
    rivals, rival_scales = _quantized(np.stack([embed_text(text) for text in rival_weights]))
    np.savez_compressed(
        SIGHTS_FILE,
        records=np.frombuffer("\n".join(sight.to_json() for sight in sights).encode(), np.uint8),
        positions=np.array([(sight.lat, sight.lon) for sight in sights], np.float32),
        vectors=vectors,
        vector_scales=vector_scales,
        handicaps=_handicaps(exact, embed(ordinary_photos(data)[::2])).astype(np.float32),
        rivals=rivals,
        rival_scales=rival_scales,
        rival_weights=np.array(list(rival_weights.values()), np.float32),
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
