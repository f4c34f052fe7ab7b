"""How a sidecar stands to the tags in its photo's file, and to what else lies beside it."""

import json
from datetime import datetime
from pathlib import Path

import pytest

from photoorg.library import corrections
from photoorg.library.files.sidecars import write_sidecars
from tests import samples
from tests.library.test_sidecars import notes, words, write
from tests.samples import exiftool, retag


def test_a_new_sidecar_repeats_what_the_file_says_and_does_not_mask_later_edits(house):
    credits = {samples.IMAGE.Artist: "The photographer", samples.IMAGE.ImageDescription: "First"}
    inside = samples.xmp(samples.bag("lr:hierarchicalSubject", "People|Old") + "<xmp:Rating>2</xmp:Rating>").encode()
    path = samples.photo(house.folder / "a.jpg", "2022:08:06 11:00:00", image_tags=credits, xmp=inside)
    house.index()
    house.correct(corrections.set_keyword(house.library.catalog, house.ids([path]), "AC/DC", True))
    write_sidecars(house.library, house.ids([path]))
    tags = exiftool(f"{path}.xmp")
    assert tags["Creator"] == "The photographer"
    assert tags["Description"] == "First"
    assert tags["Rating"] == 2
    assert {"People/Old", "AC\u2215DC"} <= set(tags["TagsList"])
    assert "AC/DC" in tags["Subject"]
    path.with_suffix(".xmp").write_text(samples.xmp("<xmp:Rating>5</xmp:Rating>"))
    house.index()
    assert house.photo(path).rating == 5
    assert sorted(house.photo(path).notes.keywords) == ["AC/DC", "Old"]


def test_a_jpeg_does_not_inherit_the_sidecar_of_a_raw_file(house):
    (path,) = house.shoot("a", "2022-08-06 11:00", 1)
    path.with_suffix(".NEF").touch()
    path.with_suffix(".xmp").write_text(samples.xmp(samples.bag("dc:subject", "Developed")))
    house.index()
    write_sidecars(house.library, house.ids([path]))
    assert "Developed" not in Path(f"{path}.xmp").read_text()


@pytest.mark.parametrize("stars", [0, -1])
def test_a_sidecar_replaces_the_files_own_tags_removals_and_all(house, stars):
    (path,) = house.shoot("a", "2022-08-06 11:00")
    retag(path, "-XMP:Rating=4", "-XMP:Subject=Gone", "-XMP:Subject=Kept", "-XMP:Description=Old")
    Path(f"{path}.xmp").write_text(notes("", stars, "Kept"))
    house.index()
    assert words(house, path) == (["Kept"], "", 0)
    write(house)
    house.index()
    assert words(house, path) == (["Kept"], "", 0)
    assert exiftool(f"{path}.xmp")["Rating"] == stars


def test_a_cleared_caption_and_rating_stay_cleared_and_later_tags_in_the_file_still_count(house, another):
    (path,) = house.shoot("a", "2022-08-06 11:00")
    retag(path, "-XMP:Rating=4", "-XMP:Description=Embarrassing", "-XMP:Subject=Old")
    house.index()
    house.run("edit", path, "--caption", "", "--rating", "0")
    write(house)
    retag(path, "-XMP:Subject+=New")
    assert words(another(), path) == (["New", "Old"], "", 0)


def test_how_a_photo_was_developed_is_not_copied_into_its_sidecar(house):
    inside = samples.xmp("<darktable:history_end>3</darktable:history_end><xmp:Label>Red</xmp:Label>").encode()
    path = samples.photo(house.folder / "a.jpg", "2022:08:06 11:00:00", xmp=inside)
    house.index()
    write(house)
    sidecar = Path(f"{path}.xmp").read_text()
    assert "history" not in sidecar
    assert "Red" in sidecar


def test_a_takeout_date_people_and_album_outlive_their_json(house, another):
    path = samples.photo(house.folder / "a.jpg", camera=None)
    takeout = {
        "photoTakenTime": {"timestamp": "1341136800"},
        "people": [{"name": "Anna"}],
        "favorited": True,
        "geoData": {"latitude": 41.9, "longitude": 12.5},
    }
    Path(f"{path}.json").write_text(json.dumps(takeout))
    (house.folder / "metadata.json").write_text('{"title": "Rome"}')
    house.index()
    write(house)
    for each in house.folder.glob("*.json"):
        each.unlink()
    photo = another().photo(path)
    assert photo.taken == datetime(2012, 7, 1, 12)
    assert photo.notes.keywords == ["Anna"]
    assert photo.notes.albums == ["Rome"]
    assert photo.is_favourite
    assert round(photo.lat, 4) == 41.9


def test_what_digikam_removed_from_a_sidecar_of_its_own_stays_removed(house):
    (path,) = house.shoot("a", "2022-08-06 11:00")
    retag(path, "-XMP:Subject=Gone", "-XMP:Description=Old")
    Path(f"{path}.xmp").write_text(samples.xmp('<t:Make xmlns:t="http://ns.adobe.com/tiff/1.0/">Acme</t:Make>'))
    for _ in range(2):
        house.index()
        assert words(house, path) == ([], "", 0)
        write(house)


@pytest.mark.parametrize("target", ["a0.jpg", "a0.xmp", "a0.jpg.xmp"])
def test_the_parents_of_a_keyword_stay_keywords(house, target):
    (path,) = house.shoot("a", "2022-08-06 11:00")
    tree = ["-Subject=Family", "-Subject=Smiths", "-Subject=Anna", "-HierarchicalSubject=Family|Smiths|Anna"]
    retag(house.folder / target, *tree)
    for _ in range(3):
        house.index()
        assert sorted(house.photo(path).notes.keywords) == ["Anna", "Family", "Smiths"]
        write(house)
    assert sorted(exiftool(f"{path}.xmp")["Subject"]) == ["Anna", "Family", "Smiths"]


def test_an_album_leaves_a_keyword_of_its_name_alone(house):
    (path,) = house.shoot("a", "2022-08-06 11:00")
    Path(f"{path}.xmp").write_text(notes("", 0, "Wedding", "Anna"))
    house.index()
    house.run("edit", path, "--add-to-album", "Wedding")
    for _ in range(2):
        write(house)
        house.index()
        assert sorted(house.photo(path).notes.keywords) == ["Anna", "Wedding"]
        house.undo()
    assert sorted(exiftool(f"{path}.xmp")["Subject"]) == ["Anna", "Wedding"]


@pytest.mark.parametrize("target", ["a0.jpg", "a0.xmp"])
def test_the_sidecars_copy_of_other_tags_follows_them(house, target, another):
    (path,) = house.shoot("a", "2022-08-06 11:00")

    def tag(keyword, caption, stars, year, degrees):
        where = [f"-XMP:GPSLatitude={degrees}", "-XMP:GPSLongitude=2"]
        when = [f"-XMP:DateTimeOriginal={year}:01:01 10:00:00", f"-DateTimeOriginal={year}:01:01 10:00:00"]
        what = ["-Subject=Kept", f"-Subject={keyword}", f"-Description={caption}", f"-Rating={stars}"]
        retag(house.folder / target, *where, *when, *what)
        house.index()

    tag("Old", "First", 1, 2020, 48)
    write(house)
    for change in ("New", "Second", 3, 2021, 49), ("Old", "Third", 2, 2019, 47):
        keyword, caption, stars, year, degrees = change
        tag(*change)
        assert words(house, path) == (["Kept", keyword], caption, stars)
        assert write(house) == 1
        assert write(house) == 0
        tags = exiftool(f"{path}.xmp")
        assert (sorted(tags["TagsList"]), tags["Description"], tags["Rating"]) == words(another(), path)
        assert tags["GPSLatitude"] == degrees
        assert tags["DateTimeOriginal"][:4] == str(year)
        assert words(house, path) == (["Kept", keyword], caption, stars)


def test_the_sidecar_keeps_the_keywords_of_tags_that_are_stripped_or_left_behind(house):
    (path,) = house.shoot("a", "2022-08-06 11:00")
    path.with_suffix(".xmp").write_text(notes("Developed", 3, "Lightroom's"))
    retag(path, "-Subject=Lightroom's")
    house.index()
    write(house)
    path.with_suffix(".xmp").unlink()
    retag(path, "-XMP:all=")
    house.index()
    assert words(house, path) == (["Lightroom's"], "Developed", 3)
    assert write(house) == 0
