"""A stand-in for the model, for tests that are not about seeing. Worker processes import it from here."""

import itertools
import zlib

import numpy as np
from PIL import Image

from photoorg.arrays import unit
from photoorg.labels.subjects import subjects
from photoorg.labels.weights import shipped_weights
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


def _prompted(thing):
    """The direction of the prompts of the label, scene or subject with this id or these words."""
    weights = shipped_weights()
    for detector in (weights.events, weights.scenes):
        if thing in detector.ids:
            return detector.prompts[detector.speaks_for[:, detector.ids.index(thing)]][0]
    return weights.subject_prompts[weights.subject_starts[list(subjects()).index(thing)]]


class SeesWhatIsWritten:
    """It sees the thing that `picture` wrote into a picture, as the grey of its upper half."""

    THINGS = ("cycling", "walk", "making", "hiking", "open-country", "forest", "waterfalls", "woodwork", "temples")
    THINGS += ("Angkor Wat",)

    @classmethod
    def picture(cls, thing, seed):
        pixels = np.random.default_rng(zlib.crc32(seed.encode())).integers(256, size=(64, 64), dtype=np.uint8)
        pixels[:32] = 20 * cls.THINGS.index(thing)
        return Image.fromarray(pixels).convert("RGB")

    def __call__(self, pixels):
        thing = self.THINGS[round(pixels[:50].mean() / 20)]
        if thing.istitle():
            return picture_of(thing, zlib.crc32(pixels.tobytes()))
        distinctive = unit(_prompted(thing) - shipped_weights().subject_prompts.mean(0))
        return unit(shipped_weights().centre + 0.25 * distinctive + 0.3 * _noise(pixels.tobytes()))


class SeesNothing:
    def __call__(self, pixels):
        return unit(shipped_weights().centre + 0.4 * _noise(pixels.tobytes()))


class ReadsOnlyOcean:
    """It takes the word "ocean" for a coast."""

    def __call__(self, text):
        return _coast() if "ocean" in text else _noise(text.encode())


STAND_INS = {IMAGE_TOWER: SeesOnlyTheSea(), TEXT_TOWER: ReadsOnlyOcean()}
