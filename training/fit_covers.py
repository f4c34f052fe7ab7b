"""Fitting what makes a good cover: charm from prompts, and each flaw from photos that are spoiled on purpose."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter, ImageOps
from sklearn.linear_model import LogisticRegression

from photoorg.arrays import even_sample
from photoorg.labels.covers import Flaw
from training.photos import embed_picture, embed_texts

GOOD = ["a beautiful photo", "a stunning, sharp, well-composed photograph", "happy people smiling at the camera"]
DULL = ["a bad photo", "a blurry, dark, badly framed snapshot", "an accidental photo of the ground"]
SIDE = 400  # the photos are first brought to the size of a thumbnail
MOST_PHOTOS = 300  # of each source
RARITY = 4  # a sound photo weighs so many spoiled ones


def charm() -> np.ndarray:
    return embed_texts(GOOD).mean(0) - embed_texts(DULL).mean(0)


def spoiled(picture: Image.Image, flaw: Flaw | None, number: int) -> Image.Image:
    """The picture with this flaw, in a way that varies with the number."""
    match flaw:
        case Flaw.NOT_UPRIGHT:
            return picture.rotate((90, 270, 90, 270, 180)[number % 5], expand=True)
        case Flaw.BLURRED:
            radius = 2 + number % 3
            shaken = ImageFilter.BoxBlur((2 * radius, 0.5))
            return picture.filter(shaken if number % 2 else ImageFilter.GaussianBlur(radius))
        case Flaw.HEADS_CUT_OFF:
            return picture.crop((0.15 * picture.width, 0.45 * picture.height, 0.85 * picture.width, picture.height))
    return picture


def embed_spoiled(paths: list[Path], flaw: Flaw | None) -> np.ndarray:
    def embed_one(number: int, path: Path) -> np.ndarray:
        with Image.open(path) as image:
            image.thumbnail((SIDE, SIDE))
            return embed_picture(spoiled(ImageOps.exif_transpose(image).convert("RGB"), flaw, number))

    with ThreadPoolExecutor(2) as pool:
        return np.stack(list(pool.map(embed_one, range(len(paths)), paths)))


def flaw_weights(snapshots: list[Path], of_people: list[Path]) -> np.ndarray:
    """(width + 1) by flaws. Heads are cut off only the photos `of_people`."""
    snapshots = even_sample(snapshots, MOST_PHOTOS)
    of_people = even_sample(of_people, MOST_PHOTOS)
    sound = np.vstack([embed_spoiled(snapshots, None), embed_spoiled(of_people, None)])
    columns = []
    for flaw in Flaw:
        flawed = embed_spoiled(of_people if flaw is Flaw.HEADS_CUT_OFF else snapshots, flaw)
        answers = [False] * len(sound) + [True] * len(flawed)
        model = LogisticRegression(C=100, class_weight={False: RARITY, True: 1}, max_iter=1000)
        model.fit(np.vstack([sound, flawed]), answers)
        columns.append(np.append(model.coef_[0], model.intercept_))
    return np.column_stack(columns)
