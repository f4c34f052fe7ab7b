"""The pictures that we make from a photo: its thumbnail, the model's input, the viewer's image, a resized copy."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from photoorg.atomic import replacing
from photoorg.errors import PhotoorgError
from photoorg.media.formats import MEDIUM_BY_EXTENSION, Medium, extension, identify
from photoorg.media.pictures.pixels import EXIF_DIRECTORY, HEAD_BYTES, Box, decode
from photoorg.media.pictures.resemblance import looks_alike
from photoorg.media.signature import Signature, signature_of

THUMBNAIL = Box(short=360, long=1440)
_LEGIBLE = Box(short=1500, long=8000)
MAX_XMP_BYTES = 65_000  # what one segment of a JPEG holds
_LONGEST_JPEG_SIDE = 65_500
_COPY_QUALITY = 92
_SMALL_THUMBNAIL = 300  # one with fewer pixels than this on its short side is saved at a higher quality

Bitmap = tuple[bytes, int, int]  # RGB pixels, width and height


class ThumbnailResult(NamedTuple):
    """The outcome of making a thumbnail: the whole photo's size and signature, or else a problem or a retry."""

    width: int = 0
    height: int = 0
    problem: str = ""
    retry: bool = False  # the file was out of reach or has changed, which the next scan will see
    signature: Signature | None = None


def make_thumbnail(job: tuple[str, Signature, Path]) -> ThumbnailResult:
    """Write a thumbnail, given the photo's path, the signature that it should have, and the thumbnail's path.

    Trouble with the photo is told in the result. Raises OSError if the thumbnail cannot be written (a full disk).
    """
    source, known, target = job
    try:
        # A still is about to be read whole anyway, so its digests cost next to nothing.
        is_still = MEDIUM_BY_EXTENSION[extension(source)] == Medium.STILL
        signature = signature_of(source, whole=is_still)
        if not signature.is_unchanged_from(known):
            return ThumbnailResult(retry=True)
        image, width, height = decode(source, THUMBNAIL)
    except PhotoorgError as error:
        return ThumbnailResult(problem=str(error))
    except OSError:
        return ThumbnailResult(retry=True)
    target.parent.mkdir(mode=0o700, exist_ok=True)
    # A small picture is enlarged for the model, and so are its JPEG artefacts, so it is compressed less.
    is_small = min(image.size) < _SMALL_THUMBNAIL
    quality = 94 if is_small else 82
    subsampling = "4:4:4" if is_small else "4:2:0"
    with replacing(target, durable=False) as draft:
        draft.touch(0o600)
        image.save(draft, "JPEG", quality=quality, subsampling=subsampling)
    return ThumbnailResult(width, height, signature=signature)


def looks_like_thumbnail(source: str, thumbnail: Path) -> bool | None:
    """Whether the photo at `source` looks like the one in this thumbnail; None if either is unreadable."""
    try:
        return looks_alike(decode(str(thumbnail), THUMBNAIL).image, decode(source, THUMBNAIL).image)
    except (PhotoorgError, OSError):
        return None


def _squeezed(image: Image.Image, side: int) -> bytes:
    return image.resize((side, side), Image.Resampling.BICUBIC).tobytes()


def square_rgb(thumbnail: Path, side: int) -> bytes:
    """The RGB bytes of the thumbnail squeezed into a square, so that the original is decoded only once."""
    with Image.open(thumbnail, formats=["JPEG"]) as image:
        return _squeezed(image, side)


def thumbnail_bitmap(thumbnail: Path) -> Bitmap:
    with Image.open(thumbnail, formats=["JPEG"]) as image:
        return image.tobytes(), image.width, image.height


def bitmap(source: str, long: int, seconds: float | None = None) -> Bitmap:
    """The photo, or a clip at so many seconds, reduced to about `long` pixels on its long side. It is not enlarged."""
    image = decode(source, Box(long, long), seconds=seconds).image
    return image.tobytes(), image.width, image.height


def _check_unchanged(source: str, known: Signature) -> None:
    if not signature_of(source).is_unchanged_from(known):
        raise OSError("the file has changed since it was scanned")


def legible_bitmap(source: str, known: Signature) -> Bitmap:
    """The photo, large enough to read small print in. Raises OSError unless it still has this signature."""
    _check_unchanged(source, known)
    image = decode(source, _LEGIBLE).image
    return image.tobytes(), image.width, image.height


def square_frames(source: str, known: Signature, times: list[float], slack: float, side: int) -> dict[float, bytes]:
    """By their seconds, a clip's frames near these times, as `square_rgb` gives a thumbnail.

    If the clip is damaged, they are those before the damage. Raises OSError unless it still has this signature.
    """
    from photoorg.media.video import frames_near

    _check_unchanged(source, known)
    frames = {}
    with open(source, "rb") as file, suppress(PhotoorgError):
        if format := identify(file.read(HEAD_BYTES), source):
            for seconds, image in frames_near(file, format.name, times, slack, THUMBNAIL.short):
                frames[seconds] = _squeezed(image, side)
    return frames


def save_copy(source: str, target: Path, long: int | None, rotation: int, xmp: bytes, exif: dict[int, str]) -> None:
    """Write the photo as a new JPEG whose only tags are `xmp` and `exif` (by number, for the EXIF directory).

    Its long side is at most `long` pixels, and it is turned clockwise by `rotation` degrees.
    """
    side = long or _LONGEST_JPEG_SIDE
    upright = decode(source, Box(side, side), exact=True).image
    image = upright.rotate(-rotation, expand=True)
    tags = Image.Exif()
    tags.get_ifd(EXIF_DIRECTORY).update(exif)
    image.save(target, "JPEG", quality=_COPY_QUALITY, exif=tags.tobytes(), xmp=xmp)
