"""Whether one picture is another after an editor has been at it: retouched, resized, turned or cropped."""

from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageFilter

from photoorg.arrays import Floats

_COMPARED_SIDE = 96  # the earlier picture is reduced to so many pixels on its long side
_CROP_SCALES = np.linspace(1, 0.5, 34)  # the sizes that are tried for the later one, as shares of the largest that fits
_LEAST_CORRELATION = 0.8  # for two pictures to look alike
_LEAST_CORRELATION_OF_PAGES = 0.92  # two pages with one layout share most of their detail
_TURNS = (
    Image.Transpose.ROTATE_90,
    Image.Transpose.ROTATE_180,
    Image.Transpose.ROTATE_270,
    Image.Transpose.FLIP_LEFT_RIGHT,
)
_TILTS = (-2, 2, -4, 4, -6, 6)  # degrees
_TILT_MARGIN_DIVISOR = 12  # one part in so many is cut off each side of a tilted picture, for its empty corners

# Detail is the difference between two blurs, with these radii in pixels.
_SHARP_RADIUS = 0.7
_SOFT_RADIUS = 3
# It is clipped at this percentile, or one black bar would outweigh all the rest.
_CLIP_PERCENTILE = 80
_LOWEST_CLIP = 2  # but never at fewer grey levels than this

# A picture is a page if more than this share of it is lighter than this grey level.
_PAPER_SHARE = 0.6
_PAPER_WHITE = 225


def _blurred(image: Image.Image, radius: float) -> Floats:
    return np.asarray(image.filter(ImageFilter.GaussianBlur(radius)), np.float32)


def _detail(image: Image.Image, scale: float) -> Floats:
    """The picture at this scale without its broad shading, which unrelated pictures often share."""
    width = max(round(image.width * scale), 1)
    height = max(round(image.height * scale), 1)
    small = image.resize((width, height))
    detail = _blurred(small, _SHARP_RADIUS) - _blurred(small, _SOFT_RADIUS)
    limit = max(float(np.percentile(np.abs(detail), _CLIP_PERCENTILE)), _LOWEST_CLIP)
    return np.asarray(detail.clip(-limit, limit), np.float32)


def _sliding_sums(values: Floats, window: Floats) -> Floats:
    """The sum of the values times the window, for each place where the window fits within them."""
    # The cross-correlation theorem: FFT(sums) = FFT(values) * conj(FFT(window)), with the window padded to full size.
    spectrum = np.fft.rfft2(values) * np.conj(np.fft.rfft2(window, values.shape))
    rows, columns = np.subtract(values.shape, window.shape) + 1
    return np.fft.irfft2(spectrum, values.shape)[:rows, :columns]  # in the rest, the window has wrapped around


def _best_correlation(whole: Floats, part: Floats) -> float:
    """The normalised cross-correlation of the part with the whole, where it fits best.

    At each place that is sum(whole * part) / sqrt(sum(whole²) * sum(part²)), over the pixels that the part covers.
    """
    energy_under_part = _sliding_sums(whole**2, np.ones_like(part))
    energy_of_part = (part**2).sum()
    norms = np.sqrt(np.maximum(energy_under_part * energy_of_part, 1))  # at least 1, since a blank area has none
    return float((_sliding_sums(whole, part) / norms).max())


def _poses(image: Image.Image) -> Iterator[Image.Image]:
    """Yield the picture as it is, and as it may have been before it was turned, mirrored or straightened."""
    yield image
    yield from map(image.transpose, _TURNS)
    margin_x = image.width // _TILT_MARGIN_DIVISOR
    margin_y = image.height // _TILT_MARGIN_DIVISOR
    for degrees in _TILTS:
        tilted = image.rotate(degrees, Image.Resampling.BICUBIC)
        yield tilted.crop((margin_x, margin_y, image.width - margin_x, image.height - margin_y))


def _correlation(whole: Floats, image: Image.Image, scale: float) -> float:
    """How well the image matches some part of `whole`, when drawn at this share of the largest size that fits."""
    height, width = whole.shape
    fitting = min(height / image.height, width / image.width)
    return _best_correlation(whole, _detail(image, fitting * scale))


def _is_page(grey: Image.Image) -> bool:
    """Whether most of the picture is white paper."""
    is_white = np.asarray(grey) > _PAPER_WHITE
    return bool(is_white.mean() > _PAPER_SHARE)


def looks_alike(earlier: Image.Image, later: Image.Image) -> bool:
    """Whether the later picture shows the earlier one, or a large part of it."""
    grey = earlier.convert("L")
    whole = _detail(grey, _COMPARED_SIDE / max(grey.size))
    least = _LEAST_CORRELATION_OF_PAGES if _is_page(grey) else _LEAST_CORRELATION
    poses = _poses(later.convert("L"))
    return any(_correlation(whole, pose, scale) >= least for pose in poses for scale in _CROP_SCALES)
