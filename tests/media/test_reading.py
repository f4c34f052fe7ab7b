import json
import os
from datetime import datetime
from types import SimpleNamespace

import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st

from photoorg.clock import to_datetime
from photoorg.media import takeout_files, video
from photoorg.media.facts import DateSource
from photoorg.media.formats import Medium
from photoorg.media.metadata import takeout
from photoorg.media.metadata.read import MAX_SIDECAR_BYTES, read_file
from photoorg.media.walk import status_of, walk
from tests import samples
from tests.samples import EXIF, IMAGE, bag, photo, xmp

pillow_heif.register_heif_opener()
WHEN = "2019:06:07 08:15:30"


def entries(root):
    return [entry for listing in walk(str(root)) for entry in listing.entries()]


def facts(path, root=None):
    """What the file says, with the sidecars that a walk from the root, or else from its own folder, finds for it."""
    (entry,) = [entry for entry in entries(root or path.parent) if entry.path == str(path)]
    return read_file(entry).facts


def taken(path):
    return str(to_datetime(facts(path).taken.clock))


def takeout_json(seconds, **more):
    return json.dumps({"title": "x", "photoTakenTime": {"timestamp": str(seconds)}} | more)


@pytest.mark.parametrize("extension", ["jpg", "heic", "avif", "webp", "png"])
def test_every_still_format_gives_its_date_position_and_camera(tmp_path, extension):
    found = facts(photo(tmp_path / f"a.{extension}", WHEN, (-33.5, -70.25)))
    assert str(to_datetime(found.taken.clock)) == "2019-06-07 08:15:30"
    assert found.position == (-33.5, -70.25)
    assert found.camera == "Acme One"


def test_content_decides_the_format(tmp_path):
    assert taken(photo(tmp_path / "a.HEIC", WHEN, format="JPEG")) == "2019-06-07 08:15:30"
    assert facts(samples.clip(tmp_path / "b.mp4").rename(tmp_path / "b.jpg")).medium == Medium.VIDEO


def test_raw(tmp_path):
    found = facts(samples.raw(tmp_path / "a.dng", datetime(2019, 6, 7, 8)))
    assert (found.medium, found.taken.source, found.width) == (Medium.RAW, DateSource.EXIF, 400)


def test_date_sources_are_asked_in_order(tmp_path):
    path = photo(tmp_path / "1999" / "IMG_20010101_010101.jpg", WHEN)
    json_file = path.parent / f"{path.name}.json"
    json_file.write_text(takeout_json(1341136800))
    sidecar = path.with_suffix(".xmp")
    sidecar.write_text(xmp("<exif:DateTimeOriginal>2020-02-02T02:02:02</exif:DateTimeOriginal>"))
    assert facts(path).taken.source == "sidecar"

    sidecar.unlink()
    assert facts(path).taken.source == "exif"

    photo(path, camera=None)
    assert facts(path).taken.source == "takeout"

    json_file.unlink()
    assert facts(path).taken.source == "name"

    path = path.rename(path.with_name("a.jpg"))
    assert facts(path).taken.source == "folder"

    undated_folder = tmp_path / "x" / "y" / "z"
    undated_folder.mkdir(parents=True)
    path = path.rename(undated_folder / "a.jpg")
    assert facts(path).taken.source == "file"


def test_the_offset_is_the_originals_not_the_edits(tmp_path):
    tags = {EXIF.OffsetTime: "+01:00", EXIF.OffsetTimeOriginal: "+02:00"}
    assert facts(photo(tmp_path / "a.jpg", WHEN, tags=tags)).taken.offset == 7200


def test_zero_zero_is_nowhere_but_the_equator_is_somewhere(tmp_path):
    assert facts(photo(tmp_path / "a.jpg", WHEN, (0.0, 0.0))).position is None
    assert facts(photo(tmp_path / "b.jpg", WHEN, (0.0, 32.5))).position == (0, 32.5)


def test_a_clip_gives_its_date_and_position(tmp_path):
    found = facts(samples.clip(tmp_path / "a.mov", creation_time="2023-09-22T16:34:05Z", location="+52.4597+013.3220/"))
    assert (found.taken.is_utc, found.position, found.seconds) == (True, (52.4597, 13.322), 1)


@pytest.mark.parametrize("text", ["+48.5-002.25/", "+4830-00215/", "+483000.0-0021500.0+12/"])
def test_the_three_forms_of_iso_6709(text):
    assert video.parse_position(text) == (48.5, -2.25)


def test_keywords_people_captions_and_ratings_of_other_programs(tmp_path):
    path = photo(tmp_path / "a.jpg", WHEN, image_tags={IMAGE.XPKeywords: tuple("Köln;Dom\0".encode("utf-16-le"))})
    face = '<rdf:li rdf:parseType="Resource"><mwg-rs:Name>Anna</mwg-rs:Name></rdf:li>'
    body = bag("dc:subject", "Grandma") + bag("lr:hierarchicalSubject", "Animals|Dog", "darktable|format|jpg")
    body += f'<mwg-rs:Regions rdf:parseType="Resource"><mwg-rs:RegionList><rdf:Bag>{face}</rdf:Bag>'
    body += "</mwg-rs:RegionList></mwg-rs:Regions>"
    body += "<xmp:Rating>4</xmp:Rating>"
    body += '<dc:description><rdf:Alt><rdf:li xml:lang="x-default">A &amp; B</rdf:li></rdf:Alt></dc:description>'
    (tmp_path / "a.jpg.xmp").write_bytes(b"\xef\xbb\xbf\r\n" + xmp(body).encode())
    found = facts(path)
    assert set(found.keywords) == {"Köln", "Dom", "Grandma", "Dog", "Anna"}
    assert found.caption == "A & B"
    assert found.rating == 4


def test_captions_in_an_old_encoding_are_read_and_a_cameras_own_are_not(tmp_path):
    typed = photo(tmp_path / "a.jpg", image_tags={IMAGE.ImageDescription: "Café".encode("cp1252")})
    untouched = photo(tmp_path / "b.jpg", image_tags={IMAGE.ImageDescription: "OLYMPUS DIGITAL CAMERA  "})
    assert facts(typed).caption == "Café"
    assert facts(untouched).caption == ""


@pytest.mark.parametrize(
    ("media", "sidecar"),
    [
        ("a.jpg", "a.jpg.supplemental-metadata.json"),
        ("MVIMG_20191230_232926.jpg", "MVIMG_20191230_232926.jpg.supplemental-metadat.json"),
        ("DSC_0101(1).JPG", "DSC_0101.JPG(1).json"),
        ("Scan35(1).jpg", "Scan35.jpg.supplemental-metadata(1).json"),
        ("IMAG0061-bearbeitet.JPG", "IMAG0061.JPG.supplemental-metadata.json"),
        ("2234089303984509579-edited.jpg", "2234089303984509579.supplemental-metadata.json"),
        ("😀" * 10 + ".jpg", "😀" * 10 + ".jpg.supplemental-metadata.json"),
    ],
)
def test_takeouts_names(media, sidecar):
    assert sidecar in takeout_files.json_names(media)


def test_a_numbered_file_never_takes_its_namesakes_json():
    assert "DSC_0101.JPG.json" not in takeout_files.json_names("DSC_0101(1).JPG")


def test_takeout_gives_people_and_albums_even_from_another_part_of_the_export(tmp_path):
    path = photo(tmp_path / "Takeout 1" / "Google Photos" / "Rome" / "a.jpg", camera=None)
    other = tmp_path / "Takeout 2" / "Google Photos" / "Rome"
    other.mkdir(parents=True)
    more = {"people": [{"name": "Anna"}], "favorited": True, "geoData": {"latitude": 41.9, "longitude": 12.5}}
    (other / "a.jpg.json").write_text(takeout_json(1341136800, **more))
    (other / "Metadaten.json").write_text(json.dumps({"title": "Rom: 2012"}))
    found = facts(path, tmp_path)
    assert found.keywords == ("Anna",)
    assert found.albums == ("Rom: 2012",)
    assert found.favourite is True
    assert found.position == (41.9, 12.5)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xmp", '<!DOCTYPE x [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]>' + xmp(bag("dc:subject", "&b;"))),
        ("a.xmp", xmp("<dc:x>" * 5000 + "</dc:x>" * 5000)),
        ("a.xmp", " " * (MAX_SIDECAR_BYTES + 1)),
        ("a.jpg.json", "[" * 200_000),
    ],
    ids=["entities", "nesting", "size", "json nesting"],
)
def test_a_sidecar_past_the_limits_is_refused_and_the_photo_is_not(tmp_path, name, content):
    path = photo(tmp_path / "a.jpg", WHEN)
    (tmp_path / name).write_text(content)
    assert f"{name} was left out" in facts(path).problem
    assert taken(path) == "2019-06-07 08:15:30"


@given(st.integers(0, 900), st.binary(min_size=1, max_size=8))
def test_damage_anywhere_in_a_header_is_never_an_error(tmp_path_factory, at, junk):
    path = photo(tmp_path_factory.mktemp("damage") / "a.jpg", WHEN, samples.PARIS)
    content = path.read_bytes()
    path.write_bytes(content[:at] + junk + content[at + len(junk) :])
    assert facts(path).taken.clock


def test_the_walk_skips_bins_previews_hidden_folders_and_loops(tmp_path):
    for name in (
        "a.jpg",
        "$RECYCLE.BIN/b.jpg",
        "@eaDir/c.jpg",
        ".cache/d.jpg",
        "._e.jpg",
        "sub/f.jpg",
        "P.photoslibrary/resources/g.jpg",
    ):
        photo(tmp_path / "root" / name)
    (tmp_path / "root" / "loop").symlink_to(tmp_path)
    (tmp_path / "root" / "again").symlink_to(tmp_path / "root" / "sub")
    os.mkfifo(tmp_path / "root" / "pipe.jpg")
    found = [os.path.relpath(entry.path, tmp_path / "root") for entry in entries(tmp_path / "root")]
    assert sorted(found) == ["a.jpg", "sub/f.jpg"]


@pytest.mark.parametrize(
    "marks", [{"st_file_attributes": 0x400020}, {"st_flags": 0x40000000}], ids=["Windows", "macOS"]
)
def test_a_cloud_placeholder_is_known_without_opening_it(marks):
    assert status_of(SimpleNamespace(st_size=5, st_mtime_ns=1, **marks)).in_cloud


def test_half_a_takeout_position_is_none():
    text = b'{"photoTakenTime": {}, "geoData": {"latitude": null, "longitude": -5.08}}'
    assert takeout.parse(text).position is None


def test_a_clips_tags_that_are_not_utf_8_cost_it_nothing_else(tmp_path):
    path = samples.clip(tmp_path / "a.mp4", location="+52.4597+013.3220/", **{"com.android.model": "CafXX"})
    path.write_bytes(path.read_bytes().replace(b"CafXX", b"Caf\xe9\xff"))
    assert facts(path).camera == "Caf\ufffd\ufffd"
    assert facts(path).position == pytest.approx((52.4597, 13.322))
