"""The pictures that we make from a photo: its thumbnail, the model's input, the viewer's image, a resized copy."""

from pathlib import Path
from typing import NamedTuple

from PIL import Image

from photoorg.atomic import replacing
from photoorg.errors import PhotoorgError
from photoorg.media.pixels import Box, decode

THUMBNAIL = Box(short=360, long=1440)


class Thumbnailed(NamedTuple):
    width: int = 0
    height: int = 0
    problem: str = ""
    retry: bool = False  # the file was out of reach, which may pass


def make_thumbnail(job: tuple[str, Path]) -> Thumbnailed:
    """A bad photo is a result; a thumbnail that cannot be written (a full disk) is an OSError."""
    source, target = job
    try:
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
    return Thumbnailed(width, height)


def square_rgb(thumbnail: Path, side: int) -> bytes:
    """The thumbnail squeezed into a square, so that the original is decoded only once."""
    with Image.open(thumbnail, formats=["JPEG"]) as image:
        return image.resize((side, side), Image.Resampling.BICUBIC).tobytes()


def bitmap(source: str, long: int) -> tuple[bytes, int, int]:
    """RGB bytes, width and height, with the long side about so many pixels, or as it is if smaller."""
    image = decode(source, Box(long, long)).image
    return image.tobytes(), *image.size


def save_copy(source: str, target: Path, long: int | None, turn: int, xmp: bytes, exif: dict[int, str]) -> None:
    """A new JPEG that says nothing but `xmp` and the given tags of the EXIF folder."""
    image = decode(source, Box(long or 65_500, long or 65_500), exact=True).image.rotate(-turn, expand=True)
    tags = Image.Exif()
    tags.get_ifd(0x8769).update(exif)
    image.save(target, "JPEG", quality=92, exif=tags.tobytes(), xmp=xmp if len(xmp) < 65_000 else b"")
