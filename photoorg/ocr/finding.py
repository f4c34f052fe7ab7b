"""Finding the strips of a picture that hold text.

The model gives each pixel the probability that it is in the core of a line. A strip is the tilted rectangle around a
patch of such pixels, grown back to the line's full size (Liao et al., Differentiable Binarization, 2020).
"""

import math
from typing import Any

import cv2
import numpy as np
from cv2.typing import MatLike

from photoorg.arrays import Floats, Pixels

Strip = Floats  # its four corners' x and y in the picture, clockwise from the top left; the first edge is the top

_AREA = 640 * 640  # pixels; a larger picture is reduced to this
_USUAL_LENGTH = 2.2  # a picture with a longer shape, such as a scrolled screenshot, gets more pixels in proportion
_STRIDE = 32  # the model's sides are multiples of this
_IN_CORE = 0.3  # the probability from which a pixel is in a patch
_LEAST_SCORE = 0.5  # the mean probability that a patch needs
_THINNEST_CORE = 2  # pixels
_GROWTH = 1.6  # each edge moves out by this times the core's area over its perimeter
_MOST_STRIPS = 400
# A page of small print is looked at again, with more pixels.
_FEWEST_ON_A_PAGE = 8  # strips
_SMALL_PRINT = 12  # the median height of its strips, in the model's pixels
_CLOSER_LOOK = 1.8


def as_input(pixels: MatLike) -> Floats:
    """RGB pixels as both models take them: a batch of one, with planes of blue, green and red from -1 to 1."""
    return np.asarray(cv2.dnn.blobFromImage(pixels, 1 / 127.5, mean=(127.5, 127.5, 127.5), swapRB=True))


def size_of(strip: Strip) -> tuple[float, float]:
    """Its width and height."""
    return math.dist(strip[0], strip[1]), math.dist(strip[0], strip[3])


def _strip_around(patch: MatLike, probabilities: Floats) -> Strip | None:
    """The strip for the outline of a patch, or None if that is too thin or too faint."""
    centre, (width, height), degrees = cv2.minAreaRect(patch)
    if min(width, height) < _THINNEST_CORE:
        return None
    left, top, columns, rows = cv2.boundingRect(patch)
    around = probabilities[top : top + rows, left : left + columns]
    if around[around > _IN_CORE].mean() < _LEAST_SCORE:
        return None
    growth = _GROWTH * width * height / (width + height)  # on both sides together
    corners = np.asarray(cv2.boxPoints((centre, (width + growth, height + growth), degrees)), np.float32)
    edges = np.roll(corners, -1, axis=0) - corners
    most_rightward = (edges[:, 0] / np.hypot(*edges.T)).argmax()
    return np.roll(corners, -most_rightward, axis=0)


def _strips_at(scale: float, pixels: Pixels, session: Any) -> list[Strip]:
    height, width, _ = pixels.shape
    size = [max(round(side * scale / _STRIDE), 1) * _STRIDE for side in (width, height)]
    resized = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
    probabilities = session.run(None, {"x": as_input(resized)})[0][0, 0]
    cores = cv2.dilate((probabilities > _IN_CORE).astype(np.uint8), np.ones((2, 2), np.uint8))
    patches, _ = cv2.findContours(cores, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    largest = sorted(patches, key=cv2.contourArea, reverse=True)[:_MOST_STRIPS]
    strips = (_strip_around(patch, probabilities) for patch in largest)
    to_picture: Floats = np.divide([width, height], size, dtype=np.float32)
    return [strip * to_picture for strip in strips if strip is not None]


def find_strips(pixels: Pixels, session: Any) -> list[Strip]:
    """The strips that seem to hold text, the largest first. `session` runs the detecting model."""
    height, width, _ = pixels.shape
    length = max(height, width) / min(height, width)
    area = _AREA * max(length / _USUAL_LENGTH, 1)
    scale = min(math.sqrt(area / (height * width)), 1)
    strips = _strips_at(scale, pixels, session)
    if len(strips) >= _FEWEST_ON_A_PAGE and scale < 1:
        usual_height = np.median([min(size_of(strip)) for strip in strips])
        if usual_height * scale < _SMALL_PRINT:
            return _strips_at(min(scale * _CLOSER_LOOK, 1), pixels, session)
    return strips
