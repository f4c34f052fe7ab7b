"""Fit resources/model/bridge.npz: linear maps from the former model's embeddings to the present one's.

python -m training.fit_bridge DATA ROLLS FORMER      FORMER is the folder siglip-1, as version 1.0.0 prepares it

It leaves out DATA/captions/images, and the captions of the photos that search is judged by.
"""

import csv
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from sklearn.linear_model import Ridge

from photoorg.labels import vocabulary
from photoorg.labels.subjects import subjects
from photoorg.shipped import RESOURCES
from photoorg.vision.encoders import ImageEncoder
from photoorg.vision.former import BRIDGE_FILE, FormerTextEncoder
from training.evaluate_search import SENTENCES
from training.photos import embed, embed_file, embed_texts, kept

SOURCES = ("albums", "events", "faces/albums", "faces/wider", "holiday", "scenes", "text")


def linear_map(former: list[np.ndarray], present: np.ndarray, alpha: float) -> np.ndarray:
    return Ridge(alpha, fit_intercept=False).fit(np.stack(former), present).coef_.T.astype(np.float16)


def picture_map(paths: list[Path], folder: Path) -> np.ndarray:
    encode = ImageEncoder(folder)

    def former_embedding(path: Path) -> np.ndarray:
        return kept(b"former " + path.read_bytes(), lambda: embed_file(path, encode))

    with ThreadPoolExecutor(2) as pool:
        return linear_map(list(pool.map(former_embedding, paths)), embed(paths), alpha=0.3)


def queries(data: Path) -> list[str]:
    """Words and sentences such as people search for."""
    with (data / "captions/captions.tsv").open(encoding="utf-8", newline="") as file:
        one_each = {row["file"]: row["caption"] for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)}
    texts = list(one_each.values())[SENTENCES:] + (RESOURCES / "everyday.txt").read_text().splitlines()
    for label in [*subjects().values(), *vocabulary.scenes().values(), *vocabulary.event_labels().values()]:
        texts += label.prompts
    return sorted({*texts, *subjects()})


def text_map(texts: list[str], folder: Path) -> np.ndarray:
    encoder = FormerTextEncoder(folder)
    former = [kept(f"former {text}".encode(), lambda text=text: encoder.former_embedding(text)) for text in texts]
    return linear_map(former, embed_texts(texts), alpha=0.03)


def main(data: Path, rolls: Path, former: Path) -> None:
    paths = sorted(rolls.glob("*/*.JPG")) + sorted(path for name in SOURCES for path in (data / name).rglob("*.jpg"))
    np.savez_compressed(BRIDGE_FILE, pictures=picture_map(paths, former), texts=text_map(queries(data), former))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
