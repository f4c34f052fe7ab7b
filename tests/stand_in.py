"""A stand-in for the model, for tests that are not about seeing. Worker processes import it from here."""

import itertools
import zlib

import numpy as np

from photoorg.arrays import unit
from photoorg.labels.detectors import shipped_weights
from photoorg.models.table import IMAGE_TOWER, TEXT_TOWER
from photoorg.places.recognition import LEAST_LEAD, best_candidate, shipped_sights
from photoorg.vision.shape import WIDTH


def _noise(content):
    return unit(np.random.default_rng(zlib.crc32(content)).standard_normal(WIDTH, np.float32))


def _coast():
    scenes = shipped_weights().scenes
    column = scenes.ids.index("coast")
    prompts = scenes.prompts[scenes.speaks_for[:, column]].mean(0)
    return unit(unit(prompts) + unit(scenes.svm[:, column]))


class SeesOnlyTheSea:
    """It takes any picture with a blue top for a coast."""

    def __call__(self, pixels):
        red, _, blue = pixels[:20].mean((0, 1))
        subject = 0.3 * _coast() if blue > red + 60 else 0
        return unit(shipped_weights().centre + subject + 0.4 * _noise(pixels.tobytes()))


def picture_of(name, seed=0, strength=0.5):
    """An embedding like that of a photo of the sight or town with this name."""
    sights = shipped_sights()
    row = next(row for row, record in enumerate(sights.records) if name in record and sights[row].name == name)
    distinctive = unit(sights.vectors[row] - sights.vectors.mean(0))
    return unit(strength * distinctive + _noise(f"{name} {seed}".encode()))


def faint_picture_of(name):
    """An embedding that is more like this place than any other, but not enough so for a guess."""
    for seed, hundredths in itertools.product(range(10), range(10, 30)):
        vector = picture_of(name, seed, hundredths / 100)
        best = best_candidate(vector[None], shipped_sights(), LEAST_LEAD / 3)
        if best and best.sight.name == name and best.lead < 0.8 * LEAST_LEAD:
            return vector
    raise AssertionError(name)


class SeesTwoSights:
    """It takes a red circle for Angkor Wat, the sea for a hint of it, and a chequerboard for the Eiffel Tower."""

    def __call__(self, pixels):
        red, _, blue = pixels.mean((0, 1))
        seed = zlib.crc32(pixels.tobytes())
        if red > blue + 15:
            return picture_of("Angkor Wat", seed)
        if blue > red + 15:
            return faint_picture_of("Angkor Wat")
        if pixels.std() > 110:
            return picture_of("Eiffel Tower", seed)
        return SeesNothing()(pixels)


class SeesNothing:
    def __call__(self, pixels):
        return unit(shipped_weights().centre + 0.4 * _noise(pixels.tobytes()))


class ReadsOnlyOcean:
    """It takes the word "ocean" for a coast."""

    def __call__(self, text):
        return _coast() if "ocean" in text else _noise(text.encode())


STAND_INS = {IMAGE_TOWER: SeesOnlyTheSea(), TEXT_TOWER: ReadsOnlyOcean()}
