"""Whether one picture is another after an editor has been at it: retouched, resized, turned or cropped."""

from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageFilter

from photoorg.arrays import Floats

_SIDE = 96  # pixels on the long side of the earlier picture
_SCALES = np.linspace(1, 0.5, 34)  # of a crop that is looked for
_LEAST_CORRELATION = 0.8
_LEAST_FOR_PAGES = 0.92  # two pages with one layout share most of their detail
_TURNS = (
    Image.Transpose.ROTATE_90,
    Image.Transpose.ROTATE_180,
    Image.Transpose.ROTATE_270,
    Image.Transpose.FLIP_LEFT_RIGHT,
)
_TILTS = (-2, 2, -4, 4, -6, 6)  # degrees


def _detail(image: Image.Image, scale: float) -> Floats:
    """The picture at this scale without its broad shading, which unrelated pictures often share."""
    small = image.resize((max(round(image.width * scale), 1), max(round(image.height * scale), 1)))
    sharp, soft = (np.asarray(small.filter(ImageFilter.GaussianBlur(radius)), np.float32) for radius in (0.7, 3))
    detail = sharp - soft
    limit = max(float(np.percentile(np.abs(detail), 80)), 2)  # or one black bar would outweigh all the rest
    return np.asarray(detail.clip(-limit, limit), np.float32)


def _best_correlation(whole: Floats, part: Floats) -> float:
    """The normalised cross-correlation of the part with the whole, where it fits best."""

    def sums(values: Floats, weights: Floats) -> Floats:
        spectrum = np.fft.rfft2(values) * np.conj(np.fft.rfft2(weights, whole.shape))
        rows, columns = np.subtract(whole.shape, part.shape) + 1
        return np.fft.irfft2(spectrum, whole.shape)[:rows, :columns]

    energy = np.maximum(sums(whole**2, np.ones_like(part)) * (part**2).sum(), 1)
    return float((sums(whole, part) / np.sqrt(energy)).max())


def _poses(image: Image.Image) -> Iterator[Image.Image]:
    """The picture as it may have stood before it was turned, mirrored or straightened."""
    yield image
    yield from map(image.transpose, _TURNS)
    margin_x, margin_y = image.width // 12, image.height // 12
    for degrees in _TILTS:
        tilted = image.rotate(degrees, Image.Resampling.BICUBIC)
        yield tilted.crop((margin_x, margin_y, image.width - margin_x, image.height - margin_y))


def _correlation(whole: Floats, image: Image.Image, scale: float) -> float:
    """The best correlation with the whole of this picture, drawn at a share of the largest size that fits."""
    fitting = min(whole.shape[0] / image.height, whole.shape[1] / image.width)
    return _best_correlation(whole, _detail(image, fitting * scale))


def _is_page(grey: Image.Image) -> bool:
    """Whether most of it is white paper."""
    return bool((np.asarray(grey) > 225).mean() > 0.6)


def looks_alike(earlier: Image.Image, later: Image.Image) -> bool:
    """Whether the later picture shows the earlier one, or a large part of it."""
    grey = earlier.convert("L")
    whole = _detail(grey, _SIDE / max(grey.size))
    least = _LEAST_FOR_PAGES if _is_page(grey) else _LEAST_CORRELATION
    return any(_correlation(whole, pose, scale) >= least for pose in _poses(later.convert("L")) for scale in _SCALES)
