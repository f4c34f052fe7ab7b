"""The pictures that we make from a photo: its thumbnail, the model's input, the viewer's image, a resized copy."""

from pathlib import Path
from typing import NamedTuple

from PIL import Image

from photoorg.atomic import replacing
from photoorg.errors import PhotoorgError
from photoorg.media.formats import MEDIUM_BY_EXTENSION, extension
from photoorg.media.pictures.pixels import Box, decode
from photoorg.media.pictures.resemblance import looks_alike
from photoorg.media.signature import Signature, signature_of

THUMBNAIL = Box(short=360, long=1440)
MAX_XMP_BYTES = 65_000  # what one segment of a JPEG holds


class Thumbnailed(NamedTuple):
    width: int = 0
    height: int = 0
    problem: str = ""
    retry: bool = False  # the file was out of reach or has changed, which the next scan will see
    signature: Signature | None = None


def make_thumbnail(job: tuple[str, Signature, Path]) -> Thumbnailed:
    """A bad photo is a result; a thumbnail that cannot be written (a full disk) is an OSError."""
    source, known, target = job
    try:
        # A still is about to be read whole anyway, so its digests cost next to nothing.
        signature = signature_of(source, whole=MEDIUM_BY_EXTENSION[extension(source)] == "still")
        if not signature.is_unchanged_from(known):
            return Thumbnailed(retry=True)
        image, width, height = decode(source, THUMBNAIL)
    except PhotoorgError as error:
        return Thumbnailed(problem=str(error))
    except OSError:
        return Thumbnailed(retry=True)
    target.parent.mkdir(mode=0o700, exist_ok=True)
    # A small picture is enlarged for the model, artefacts and all, so it gets fewer of them.
    quality, subsampling = (82, 2) if min(image.size) >= 300 else (94, 0)
    with replacing(target, durable=False) as draft:
        draft.touch(0o600)
        image.save(draft, "JPEG", quality=quality, subsampling=subsampling)
    return Thumbnailed(width, height, signature=signature)


def looks_like_thumbnail(source: str, thumbnail: Path) -> bool | None:
    """None if either cannot be read."""
    try:
        return looks_alike(decode(str(thumbnail), THUMBNAIL).image, decode(source, THUMBNAIL).image)
    except (PhotoorgError, OSError):
        return None


def square_rgb(thumbnail: Path, side: int) -> bytes:
    """The thumbnail squeezed into a square, so that the original is decoded only once."""
    with Image.open(thumbnail, formats=["JPEG"]) as image:
        return image.resize((side, side), Image.Resampling.BICUBIC).tobytes()


def bitmap(source: str, long: int) -> tuple[bytes, int, int]:
    """RGB bytes, width and height, with the long side about so many pixels, or as it is if smaller."""
    image = decode(source, Box(long, long)).image
    return image.tobytes(), *image.size


def save_copy(source: str, target: Path, long: int | None, rotation: int, xmp: bytes, exif: dict[int, str]) -> None:
    """A new JPEG that says nothing but `xmp` and the given tags of the EXIF folder."""
    image = decode(source, Box(long or 65_500, long or 65_500), exact=True).image.rotate(-rotation, expand=True)
    tags = Image.Exif()
    tags.get_ifd(0x8769).update(exif)
    image.save(target, "JPEG", quality=92, exif=tags.tobytes(), xmp=xmp)
