"""Search inside clips."""

import json

import numpy as np
import pytest
from PIL import Image

from photoorg.library.queries.searching import Searcher
from photoorg.media.pictures.renditions import bitmap, square_frames
from photoorg.media.signature import signature_of
from tests import samples


def with_the_sea(path, at, length, **options):
    """A clip that shows the sea for two seconds."""
    pictures = [samples.drawing("sea" if at <= second < at + 2 else "checks") for second in range(length)]
    return samples.film(path, pictures, **options)


def moment_of(house, query):
    searcher = Searcher(house.library)
    [id], _, results = searcher.ranked(query)
    return searcher.point_at(results, int(id)).moment


@pytest.mark.parametrize("key_frame_every", [1, 8, 300])
@pytest.mark.parametrize("suffix", ["mp4", "mts"])
def test_frames_come_from_the_times_asked_for_and_can_be_had_again(tmp_path, key_frame_every, suffix):
    greys = [Image.new("RGB", (8, 8), (8 * second,) * 3) for second in range(30)]
    for grey in greys:
        grey.paste("black", (4, 4, 8, 8))  # it never changes, so only key frames hold it
    path = str(samples.film(tmp_path / f"a.{suffix}", greys, key_frame_every))
    times = [3, 5, 7, 25, 29, 40]
    frames = square_frames(path, signature_of(path), times, slack=1, side=8)
    assert [wanted - 1 <= seconds <= wanted + 1 for wanted, seconds in zip(times, frames, strict=False)] == [True] * 5
    for seconds, rgb in frames.items():
        assert (rgb[0], rgb[-1]) == pytest.approx((8 * int(seconds), 0), abs=3)
        assert bitmap(path, 16, seconds)[0][0] == pytest.approx(rgb[0], abs=3)


def test_a_clip_is_found_by_what_appears_anywhere_in_it(house, model):
    clip = with_the_sea(house.folder / "a.mp4", at=21, length=30)
    house.index("labels")
    assert house.find("waves on the horizon") == []
    house.index("clips")
    [found] = json.loads(house.run("search", "waves on the horizon", "--json")[0])
    assert found["files"] == [str(clip)]
    assert 21 <= found["moment"] < 23
    assert not 21 <= moment_of(house, "chessboard") < 23
    assert moment_of(house, "is:video") is None
    assert len(house.library.catalog.moments.of(found["id"])) == 2


def test_damaged_moments_are_made_again(house):
    with_the_sea(house.folder / "a.mp4", at=6, length=10)
    house.index("clips")
    path = house.library.moment_vectors.path
    path.write_bytes(np.random.default_rng(0).bytes(path.stat().st_size))
    house.index("clips")
    assert 6 <= moment_of(house, "ocean") < 8


def test_a_clip_that_is_cut_short_gives_what_it_has(house):
    path = with_the_sea(house.folder / "a.mts", at=4, length=30)
    content = path.read_bytes()
    path.write_bytes(content[: len(content) // 2] + bytes(5000))
    house.index("clips")
    assert 4 <= moment_of(house, "ocean") < 6


def test_a_clip_is_found_by_a_place_that_appears_in_it(traveller):
    pictures = [samples.drawing("checks") if 8 <= second < 10 else samples.noise(1) for second in range(12)]
    clip = samples.film(traveller.folder / "a.mp4", pictures)
    traveller.index("clips")
    assert traveller.find("Paris") == [clip]
