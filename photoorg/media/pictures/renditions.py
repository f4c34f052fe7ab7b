"""The pictures that we make from a photo: its thumbnail, the model's input, the viewer's image, a resized copy."""

from pathlib import Path
from typing import NamedTuple

from PIL import Image

from photoorg.atomic import replacing
from photoorg.errors import PhotoorgError
from photoorg.media.formats import MEDIUM_BY_EXTENSION, Medium, extension
from photoorg.media.pictures.pixels import EXIF_DIRECTORY, Box, decode
from photoorg.media.pictures.resemblance import looks_alike
from photoorg.media.signature import Signature, signature_of

THUMBNAIL = Box(short=360, long=1440)
MAX_XMP_BYTES = 65_000  # what one segment of a JPEG holds
_LONGEST_JPEG_SIDE = 65_500
_COPY_QUALITY = 92
_SMALL_THUMBNAIL = 300  # one with fewer pixels than this on its short side is saved at a higher quality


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


def square_rgb(thumbnail: Path, side: int) -> bytes:
    """The RGB bytes of the thumbnail squeezed into a square, so that the original is decoded only once."""
    with Image.open(thumbnail, formats=["JPEG"]) as image:
        return image.resize((side, side), Image.Resampling.BICUBIC).tobytes()


def bitmap(source: str, long: int) -> tuple[bytes, int, int]:
    """The photo's RGB bytes, width and height, reduced to about `long` pixels on its long side. It is not enlarged."""
    image = decode(source, Box(long, long)).image
    return image.tobytes(), image.width, image.height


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
