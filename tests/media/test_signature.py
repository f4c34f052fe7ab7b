"""What a file is known by, and what its picture is known by."""

import random
import shutil
from datetime import datetime

import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageEnhance

from photoorg.media.pictures.resemblance import looks_alike
from photoorg.media.signature import signature_of
from tests import samples

pillow_heif.register_heif_opener()
EXTENSIONS = ["jpg", "png", "gif", "webp", "tif", "heic", "avif", "dng", "mp4"]


def write(path, seed=0):
    if path.suffix == ".dng":
        return samples.raw(path, datetime(2020, 5, 1, 12, 0, seed), samples.noise(seed))
    if path.suffix == ".mp4":
        return samples.clip(path, size=(160 + 16 * seed, 120))
    samples.noise(seed).save(path)
    return path


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_rewritten_tags_change_the_bytes_and_not_the_picture(tmp_path, extension):
    path = write(tmp_path / f"a.{extension}")
    before = signature_of(str(path), whole=True)
    samples.retag(path, "-XMP:Subject=Anna", "-XMP:DateTimeOriginal=2001:02:03 04:05:06", "-Artist=Me")
    after = signature_of(str(path), whole=True)
    assert after.may_have_picture_of(before)
    assert not after.may_have_bytes_of(before)
    assert not signature_of(str(write(tmp_path / f"b.{extension}", 1))).may_have_picture_of(before)


def test_pages_that_differ_only_in_the_middle_are_told_apart_by_their_digests(tmp_path):
    paths = [str(samples.page(tmp_path / f"{n}.tif", n)) for n in range(2)]
    assert signature_of(paths[0]).may_have_bytes_of(signature_of(paths[1]))
    one, other = (signature_of(path, whole=True) for path in paths)
    assert not one.may_have_bytes_of(other)
    assert not one.may_have_picture_of(other)


@pytest.fixture(scope="module")
def whole_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    return [write(folder / f"a.{extension}") for extension in EXTENSIONS]


@given(st.integers(0, 10**6))
def test_a_file_that_is_damaged_or_cut_anywhere_still_has_a_signature(whole_files, seed):
    chance = random.Random(seed)
    magic_size = 12  # these bytes are spared, so that the format is still recognised
    for path in whole_files:
        content = bytearray(path.read_bytes())
        for _ in range(4):
            content[chance.randrange(magic_size, 600)] = chance.choice([0, 1, 255, chance.randrange(256)])
        length = chance.choice([len(content), chance.randrange(magic_size, 700)])
        damaged = path.with_stem("damaged")
        damaged.write_bytes(content[:length])
        copy = shutil.copy(damaged, path.with_stem("copy"))
        signature = signature_of(str(damaged), whole=True)
        assert signature.digest == signature_of(str(copy), whole=True).digest
        assert signature.picture_sample is not None


@pytest.mark.parametrize(
    "edit",
    [
        lambda image: ImageEnhance.Brightness(image).enhance(1.3),
        lambda image: image.resize((200, 150)),
        lambda image: image.crop((40, 10, 280, 200)).rotate(90, expand=True),
        lambda image: image.rotate(3, Image.Resampling.BICUBIC).crop((16, 16, 304, 224)),
    ],
    ids=["brightened", "resized", "cropped and turned", "straightened"],
)
def test_an_edited_picture_looks_like_its_original_and_like_no_other(edit):
    assert looks_alike(samples.noise(1), edit(samples.noise(1)))
    assert not looks_alike(samples.noise(2), edit(samples.noise(1)))
