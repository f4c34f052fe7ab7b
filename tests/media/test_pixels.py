import struct
import zlib
from datetime import datetime

import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageCms

from photoorg.errors import PhotoorgError
from photoorg.media.pictures.pixels import decode
from photoorg.media.pictures.renditions import THUMBNAIL
from tests import samples

pillow_heif.register_heif_opener()
RED, GREEN, BLUE = range(3)
Turn = Image.Transpose
STORED_AS = {  # by EXIF orientation, what a camera has done to the upright picture
    2: Turn.FLIP_LEFT_RIGHT,
    3: Turn.ROTATE_180,
    4: Turn.FLIP_TOP_BOTTOM,
    5: Turn.TRANSPOSE,
    6: Turn.ROTATE_90,
    7: Turn.TRANSVERSE,
    8: Turn.ROTATE_270,
}


def colour(path, x=0.5, y=0.5):
    image = decode(str(path), THUMBNAIL).image
    return np.array(image.getpixel((int(x * image.width), int(y * image.height))))


def displayed_size(path):
    picture = decode(str(path), THUMBNAIL)
    return picture.width, picture.height


def is_upright(path):
    """Whether a picture of `samples.corners` is red at the top left, green at the top right and blue below."""
    strongest = [colour(path, x, y).argmax() for x, y in ((0.2, 0.2), (0.8, 0.2), (0.5, 0.8))]
    return strongest == [RED, GREEN, BLUE]


@pytest.mark.parametrize("extension", ["jpg", "heic", "avif", "webp", "png", "tif"])
@pytest.mark.parametrize("orientation", [3, 5, 6])
def test_a_photo_is_turned_upright_exactly_once(tmp_path, extension, orientation):
    stored = samples.corners().transpose(STORED_AS[orientation])
    path = samples.photo(tmp_path / f"a.{extension}", image=stored, image_tags={samples.IMAGE.Orientation: orientation})
    assert is_upright(path)
    assert displayed_size(path) == (400, 300)


@pytest.mark.parametrize("orientation", STORED_AS)
def test_a_raw_is_shown_by_its_preview(tmp_path, orientation):
    preview = samples.corners((800, 600)).transpose(STORED_AS[orientation])
    assert is_upright(samples.raw(tmp_path / "a.dng", datetime(2020, 1, 1), preview, orientation))


def test_a_raw_without_a_preview_is_developed(tmp_path):
    assert displayed_size(samples.raw(tmp_path / "a.dng", datetime(2020, 1, 1))) == (400, 300)


def test_a_clip_filmed_on_its_side_stands_up(tmp_path):
    path = samples.clip(tmp_path / "a.mp4", rotation=90)
    assert displayed_size(path) == (120, 160)
    assert colour(path, 0.8, 0.2).argmax() == RED


@pytest.mark.parametrize(
    ("name", "image", "expected"),
    [
        ("a.jpg", Image.new("CMYK", (64, 64), (0, 255, 255, 0)), (255, 0, 0)),
        ("a.png", Image.fromarray(np.full((64, 64), 32768, np.uint16)), (128, 128, 128)),
        ("a.tif", Image.fromarray(np.full((64, 64), 16384, np.uint16)), (64, 64, 64)),
        ("a.png", Image.new("RGBA", (64, 64), (0, 0, 0, 0)), (255, 255, 255)),
        ("a.png", Image.new("LA", (64, 64), (0, 128)), (127, 127, 127)),
        ("a.gif", Image.new("RGB", (64, 64), "blue"), (0, 0, 255)),
    ],
    ids=["CMYK", "16-bit PNG", "16-bit TIFF", "clear", "half clear", "GIF"],
)
def test_every_kind_of_pixel_becomes_rgb(tmp_path, name, image, expected):
    image.save(tmp_path / name)
    assert np.abs(colour(tmp_path / name) - expected).max() <= 3


def test_a_colour_profile_is_applied(tmp_path):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    # A profile with red and blue swapped, and with a name that does not pass for sRGB's
    swapped = profile.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    swapped = swapped.replace("sRGB".encode("utf-16-be"), "sBGR".encode("utf-16-be"))
    Image.new("RGB", (64, 64), "red").save(tmp_path / "a.png", icc_profile=swapped)
    assert np.abs(colour(tmp_path / "a.png") - (0, 0, 255)).max() <= 3


def test_a_200_megapixel_panorama(tmp_path):
    Image.new("L", (40_000, 5_000), 90).save(tmp_path / "a.jpg")
    image, width, height = decode(str(tmp_path / "a.jpg"), THUMBNAIL)
    assert (width, height) == (40_000, 5_000)
    assert image.size == (1440, 180)
    assert image.getpixel((9, 9)) == (90, 90, 90)


def write_png_bomb(path):
    """Write a small PNG whose header claims 60,000 by 60,000 pixels."""

    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = chunk(b"IHDR", struct.pack(">2I5B", 60_000, 60_000, 8, 2, 0, 0, 0))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(bytes(9999))) + chunk(b"IEND", b""))


def test_too_many_pixels_are_refused_unread(tmp_path):
    write_png_bomb(tmp_path / "a.png")
    with pytest.raises(PhotoorgError, match="300 megapixels"):
        decode(str(tmp_path / "a.png"), THUMBNAIL)


@pytest.mark.parametrize(("size", "thumbnail"), [((1, 70_000), (1, 1440)), ((70_000, 1), (1440, 1))])
def test_a_picture_one_pixel_thin_is_reduced_like_any_other(tmp_path, size, thumbnail):
    Image.new("L", size).save(tmp_path / "thin.png")
    assert decode(str(tmp_path / "thin.png"), THUMBNAIL).image.size == thumbnail
