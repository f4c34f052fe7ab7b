"""Decoding any file to an upright sRGB picture, at no larger a size than is wanted."""

import io
import mmap
import warnings
from functools import lru_cache
from typing import BinaryIO, NamedTuple

from PIL import Image, ImageCms, ImageFile

from photoorg.errors import PhotoorgError
from photoorg.media.formats import Format, identify

MAX_PIXELS = 300_000_000
Image.MAX_IMAGE_PIXELS = None  # ours is checked instead, with a message of our own
ImageFile.LOAD_TRUNCATED_IMAGES = True  # half a photo is better than none

_ORIENTATION, _EXIF_FOLDER, _STORED_WIDTH = 0x0112, 0x8769, 0xA002
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_CLOSE_ENOUGH = 1.15  # a picture this near the wanted size is not resampled
_SMALLEST_PREVIEW = 240


class Picture(NamedTuple):
    image: Image.Image
    width: int  # of the whole photo, as displayed
    height: int


class Box(NamedTuple):
    """The wanted size: the short side at most `short`, the long side at most `long`."""

    short: int
    long: int

    def fit(self, size: tuple[int, int]) -> tuple[int, int]:
        scale = min(self.short / min(size), self.long / max(size), 1)
        return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)


def _open_still(file: BinaryIO, format: Format) -> Image.Image:
    if format.name == "heif":
        import pillow_heif

        pillow_heif.register_heif_opener(decode_threads=1, depth_images=False, aux_images=False)
    file.seek(0)
    return Image.open(file, formats=["AVIF", "HEIF"] if format.name == "heif" else [format.name.upper()])


def _open_raw(file: BinaryIO, box: Box) -> tuple[Image.Image, int, tuple[int, int]]:
    """The preview, its orientation, and the photo's size. Without a fair preview the RAW itself is developed."""
    from photoorg.media import exiv
    from photoorg.media.metadata import tags

    content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    found, width, height = exiv.read_tags(content, ["Exif.Image.Orientation"])
    preview = exiv.preview(content, box.short)
    image = Image.open(io.BytesIO(preview), formats=["JPEG", "TIFF"]) if preview else None
    if image is None or min(image.size) < min(box.short, 720):
        import rawpy

        try:
            file.seek(0)
            with rawpy.imread(file) as raw:
                developed = Image.fromarray(raw.postprocess(half_size=True, use_camera_wb=True))
            return developed, 1, (2 * developed.width, 2 * developed.height)
        except rawpy.LibRawError as error:
            if image is None:
                raise PhotoorgError("the RAW file is damaged, or from a camera that is not supported") from error
    whole = (width, height) if width > image.width and height > image.height else image.size
    return image, tags.orientation(found) if found else _orientation(image), whole


def _orientation(image: Image.Image, head: bytes = b"") -> int:
    """The turn that is still to be made. Pillow turns a TIFF as it loads, and libheif a HEIC, resetting the tag."""
    value = 1 if image.format == "TIFF" else image.getexif().get(_ORIENTATION, 1)
    if image.format == "HEIF" and b"irot" not in head and b"imir" not in head:
        # Converters leave a HEIC's turn in EXIF alone; the stored width shows that they did not make it.
        is_unturned = image.getexif().get_ifd(_EXIF_FOLDER).get(_STORED_WIDTH) == image.width
        value = image.info.get("original_orientation") if is_unturned else 1
    return int(value) if value in _TURNS else 1


@lru_cache(maxsize=16)
def _to_srgb(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if "srgb" in (source.profile.profile_description or "").lower():
            return None
        return ImageCms.ImageCmsTransform(source, ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")), mode, "RGB")
    except (OSError, ValueError, ImageCms.PyCMSError):
        return None  # a profile that is damaged, or for another kind of image


def _resizable(image: Image.Image) -> Image.Image:
    """Eight bits a channel, and no palette."""
    if image.mode.startswith("I"):
        return image.convert("I").point(lambda value: value / 257).convert("L")
    if image.mode == "F":
        return image.point(lambda value: value * 255).convert("L")
    if image.has_transparency_data:
        return image if image.mode == "RGBA" else image.convert("RGBA")
    return image if image.mode in ("L", "RGB", "CMYK") else image.convert("L" if image.mode == "1" else "RGB")


def _finished(image: Image.Image, orientation: int, box: Box, exact: bool) -> Image.Image:
    size, profile = box.fit(image.size), image.info.get("icc_profile")
    if image.format == "HEIF" and not exact and min(size) < 2 * _SMALLEST_PREVIEW:
        image.draft(None, Box(_SMALLEST_PREVIEW, box.long).fit(image.size))  # decoding it whole takes 20 times longer
    else:
        image.draft(None, size if exact else (round(size[0] / _CLOSE_ENOUGH), round(size[1] / _CLOSE_ENOUGH)))
    image = _resizable(image)
    if max(image.size) > max(size) * (1 if exact else _CLOSE_ENOUGH):
        image = image.resize(size, Image.Resampling.BICUBIC, reducing_gap=2)
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    transform = _to_srgb(profile, image.mode) if isinstance(profile, bytes) and profile else None
    image = transform.apply(image) if transform else image.convert("RGB")
    image = image.transpose(_TURNS[orientation]) if orientation in _TURNS else image
    image.info = {}
    return image


def _decode(file: BinaryIO, name: str, box: Box, exact: bool) -> Picture:
    format = identify(head := file.read(16_384), name)
    if format is None:
        raise PhotoorgError("the file is not a picture or a video")
    if format.medium == "raw":
        image, orientation, size = _open_raw(file, box)
    elif format.medium == "video":
        from photoorg.media.video import frame

        image = frame(file, format.name)
        orientation, size = 1, image.size
    else:
        image = _open_still(file, format)
        if image.width * image.height > MAX_PIXELS:
            raise PhotoorgError(f"the picture is larger than the limit of {MAX_PIXELS // 10**6} megapixels")
        orientation, size = _orientation(image, head), image.size
    return Picture(_finished(image, orientation, box, exact), *(size[::-1] if orientation > 4 else size))


def decode(path: str, box: Box, *, exact: bool = False) -> Picture:
    """Raises PhotoorgError if what the file holds cannot be decoded; OSError and MemoryError are no verdict on it."""
    with open(path, "rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            return _decode(file, path, box, exact)
        except Exception as error:  # on a damaged file, decoders raise anything from KeyError to struct.error
            if isinstance(error, PhotoorgError | MemoryError) or (isinstance(error, OSError) and error.errno):
                raise
            raise PhotoorgError("the picture is damaged or cut short") from error
