"""Decoding any file to an upright sRGB picture, at no larger a size than is wanted."""

import io
import mmap
import warnings
from functools import lru_cache
from typing import BinaryIO, NamedTuple

from PIL import Image, ImageCms, ImageFile

from photoorg.errors import PhotoorgError
from photoorg.media.formats import Format, FormatName, Medium, identify
from photoorg.media.orientation import UPRIGHT, displayed_size

MAX_PIXELS = 300_000_000
Image.MAX_IMAGE_PIXELS = None  # MAX_PIXELS is checked instead, with a message of our own
ImageFile.LOAD_TRUNCATED_IMAGES = True  # half a photo is better than none

# EXIF's tags
EXIF_DIRECTORY = 0x8769
_ORIENTATION = 0x0112
_STORED_WIDTH = 0xA002

# By EXIF orientation, what makes the stored picture upright
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_CLOSE_ENOUGH = 1.15  # a picture within this factor of the wanted size is not resampled
# In pixels on the short side
_SMALLEST_HEIF_PREVIEW = 240  # a HEIF's preview of this size will do for a picture of up to twice the size
_LARGE_RAW_PREVIEW = 720  # a RAW's preview of this size is used however large a picture is wanted
HEAD_BYTES = 16_384  # enough for the format's magic, and for a HEIF's boxes for turning and mirroring
_16_TO_8_BITS_DIVISOR = 257  # 65,535 / 255


class Picture(NamedTuple):
    image: Image.Image
    width: int  # of the whole photo, as displayed
    height: int


class Box(NamedTuple):
    """The wanted size: the short side at most `short`, the long side at most `long`."""

    short: int
    long: int

    def fit(self, size: tuple[int, int]) -> tuple[int, int]:
        """The width and height of a picture of this size once it is reduced to fit. It is never enlarged."""
        width, height = size
        scale = min(self.short / min(size), self.long / max(size), 1)
        return max(round(width * scale), 1), max(round(height * scale), 1)


class _Opened(NamedTuple):
    """A picture as it is stored: not yet turned or reduced, and perhaps not yet decoded."""

    image: Image.Image
    orientation: int  # the turn that is still to be made
    size: tuple[int, int]  # of the whole photo, which is larger than the image if that is a preview


def _orientation(image: Image.Image, head: bytes = b"") -> int:
    """The EXIF orientation that is still to be applied to the image. `head` is the start of its file.

    Pillow turns a TIFF as it loads. libheif turns a HEIC by its irot and imir boxes, and the tag is then reset.
    """
    if image.format == "TIFF":
        return UPRIGHT
    exif = image.getexif()
    value = exif.get(_ORIENTATION, UPRIGHT)
    if image.format == "HEIF" and b"irot" not in head and b"imir" not in head:
        # Converters record a HEIC's turn only in EXIF. If the width is still EXIF's, they did not turn the pixels.
        is_unturned = exif.get_ifd(EXIF_DIRECTORY).get(_STORED_WIDTH) == image.width
        value = image.info.get("original_orientation") if is_unturned else UPRIGHT
    return int(value) if value in _TURNS else UPRIGHT


def _open_still(file: BinaryIO, format: Format, head: bytes) -> _Opened:
    decoders = [format.name.upper()]
    if format.name == FormatName.HEIF:
        import pillow_heif

        # One thread, since we already run a process on each core
        pillow_heif.register_heif_opener(decode_threads=1, depth_images=False, aux_images=False)
        decoders = ["AVIF", "HEIF"]  # some AVIF files have HEIF's general brand
    file.seek(0)
    image = Image.open(file, formats=decoders)
    if image.width * image.height > MAX_PIXELS:
        raise PhotoorgError(f"the picture is larger than the limit of {MAX_PIXELS // 10**6} megapixels")
    return _Opened(image, _orientation(image, head), image.size)


def _open_raw(file: BinaryIO, box: Box) -> _Opened:
    """The RAW file's preview; or, if it has none that is large enough, the RAW itself developed at half its size."""
    from photoorg.media import exiv
    from photoorg.media.metadata import schema

    content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    tags, width, height = exiv.read_tags(content, ["Exif.Image.Orientation"])
    encoded = exiv.preview(content, box.short)
    preview = Image.open(io.BytesIO(encoded), formats=["JPEG", "TIFF"]) if encoded else None
    if preview is None or min(preview.size) < min(box.short, _LARGE_RAW_PREVIEW):
        import rawpy

        try:
            file.seek(0)
            with rawpy.imread(file) as raw:
                developed = Image.fromarray(raw.postprocess(half_size=True, use_camera_wb=True))
            return _Opened(developed, UPRIGHT, (2 * developed.width, 2 * developed.height))
        except rawpy.LibRawError as error:
            if preview is None:
                raise PhotoorgError("the RAW file is damaged, or from a camera that is not supported") from error
            # The small preview will have to do.
    is_larger_than_preview = width > preview.width and height > preview.height
    size = (width, height) if is_larger_than_preview else preview.size
    orientation = schema.orientation(tags) if tags else _orientation(preview)
    return _Opened(preview, orientation, size)


def _open_video(file: BinaryIO, format: Format, seconds: float | None) -> _Opened:
    from photoorg.media.video import frame

    image = frame(file, format.name, seconds)
    return _Opened(image, UPRIGHT, image.size)


@lru_cache(maxsize=16)
def _srgb_transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """The transform from this colour profile to sRGB; None if none is needed, or none can be made."""
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if "srgb" in (source.profile.profile_description or "").lower():
            return None
        return ImageCms.ImageCmsTransform(source, ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")), mode, "RGB")
    except (OSError, ValueError, ImageCms.PyCMSError):
        return None  # a profile that is damaged, or for another kind of image


def _resizable(image: Image.Image) -> Image.Image:
    """The image with eight bits a channel, and no palette."""
    if image.mode.startswith("I"):  # 16-bit grey
        return image.convert("I").point(lambda value: value / _16_TO_8_BITS_DIVISOR).convert("L")
    if image.mode == "F":  # grey from 0 to 1
        return image.point(lambda value: value * 255).convert("L")
    if image.has_transparency_data:
        return image if image.mode == "RGBA" else image.convert("RGBA")
    if image.mode in ("L", "RGB", "CMYK"):
        return image
    if image.mode == "1":  # black and white
        return image.convert("L")
    return image.convert("RGB")


def _reduced(image: Image.Image, box: Box, *, exact: bool) -> Image.Image:
    """The image decoded to fit the box: exactly, or else as nearly as is quick."""
    width, height = box.fit(image.size)
    slack = 1 if exact else _CLOSE_ENOUGH
    least_size = (round(width / slack), round(height / slack))
    if image.format == "HEIF" and not exact and min(width, height) < 2 * _SMALLEST_HEIF_PREVIEW:
        # Settle for a small preview, since decoding the whole picture takes 20 times longer.
        least_size = Box(_SMALLEST_HEIF_PREVIEW, box.long).fit(image.size)
    image.draft(None, least_size)  # lets the decoder skip detail, or use a preview
    image = _resizable(image)
    if max(image.size) > max(width, height) * slack:
        image = image.resize((width, height), Image.Resampling.BICUBIC, reducing_gap=2)
    return image


def _in_srgb(image: Image.Image, profile: object) -> Image.Image:
    """The image in RGB, on white where it is transparent, converted from its colour profile if it has one."""
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    if isinstance(profile, bytes) and profile:
        transform = _srgb_transform(profile, image.mode)
        if transform:
            return transform.apply(image)
    return image.convert("RGB")


def _decode(file: BinaryIO, name: str, box: Box, seconds: float | None, *, exact: bool) -> Picture:
    head = file.read(HEAD_BYTES)
    format = identify(head, name)
    if format is None:
        raise PhotoorgError("the file is not a picture or a video")
    if format.medium == Medium.RAW:
        opened = _open_raw(file, box)
    elif format.medium == Medium.VIDEO:
        opened = _open_video(file, format, seconds)
    else:
        opened = _open_still(file, format, head)

    profile = opened.image.info.get("icc_profile")
    image = _in_srgb(_reduced(opened.image, box, exact=exact), profile)
    if opened.orientation in _TURNS:
        image = image.transpose(_TURNS[opened.orientation])
    image.info = {}  # or the original's tags would be saved with any copy
    width, height = displayed_size(opened.size, opened.orientation)
    return Picture(image, width, height)


def decode(path: str, box: Box, *, exact: bool = False, seconds: float | None = None) -> Picture:
    """The file's picture, upright and in sRGB, reduced to fit the box: roughly, unless `exact`.

    `seconds` chooses a clip's frame.
    Raises PhotoorgError if the file's content cannot be decoded. After OSError or MemoryError, it may still be sound.
    """
    with open(path, "rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            return _decode(file, path, box, seconds, exact=exact)
        except Exception as error:  # on a damaged file, decoders raise anything from KeyError to struct.error
            is_from_system = isinstance(error, OSError) and error.errno  # Pillow's own OSErrors have no number
            if is_from_system or isinstance(error, PhotoorgError | MemoryError):
                raise
            raise PhotoorgError("the picture is damaged or cut short") from error
