"""Export leaves nothing out, overwrites nothing, and says no more than the user allows."""

import json
import os
import shutil
from datetime import datetime
from pathlib import Path

import pytest
from PIL import Image

from photoorg.library import corrections
from photoorg.library.files.export import ExportOptions, export
from photoorg.library.queries import browse
from tests import samples
from tests.library.test_sidecars import notes
from tests.namespaces import as_a_user
from tests.samples import exiftool, photo, retag

WHEN = datetime(2020, 5, 1, 12)
AS_THEY_ARE = ExportOptions()
PRIVATE = ExportOptions(keep_location=False)


def export_all(house, folder, options=AS_THEY_ARE, **more):
    return export(house.library, browse.every_photo(house.library.catalog), folder, options, **more)


def names(folder):
    """The sorted names of the files in the folder, but for sidecars."""
    return sorted(each.name for each in folder.iterdir() if each.suffix != ".xmp")


def test_export_never_overwrites(house, corrected, tmp_path):
    path = corrected
    (tmp_path / path.name).write_text("somebody else's")
    export(house.library, house.ids([path]), tmp_path, ExportOptions())
    assert (tmp_path / path.name).read_text() == "somebody else's"
    assert (tmp_path / "a0 (2).jpg").read_bytes() == path.read_bytes()
    assert "Our day" in (tmp_path / "a0 (2).jpg.xmp").read_text()
    assert "history_end" in (tmp_path / "a0 (2).jpg.xmp").read_text()


def test_an_export_without_location_says_nothing_of_where(house, corrected, tmp_path):
    path = corrected
    clip = samples.clip(house.folder / "clip.mp4", location="+50.4-005.1/")
    house.index()
    house.correct(corrections.rotate(house.library.catalog, house.ids([path]), 90))
    written = export(house.library, house.ids([path, clip]), tmp_path, ExportOptions(200, keep_location=False))
    (copy,) = tmp_path.iterdir()
    assert not [tag for tag, value in exiftool(copy).items() if "GPS" in tag or "Newquay" in str(value)]
    assert exiftool(copy)["DateTimeOriginal"].startswith("2022:08:06 12:00:00")
    assert "cannot be removed from a video" in written.problems[0]
    with Image.open(copy) as image:
        assert image.size == (150, 200)


def test_export_keeps_companions_together_and_edited_twins_too(house, tmp_path):
    samples.photo(house.folder / "a" / "IMG_0001.jpg", "2020:01:01 12:00:00")
    for name in ("IMG_0001.jpg", "IMG_E0001.jpg"):
        path = samples.photo(house.folder / "b" / name, "2022:01:01 12:00:00")
    samples.raw(house.folder / "b" / "IMG_0001.dng", datetime(2022, 1, 1, 12))
    house.index()
    for one in (house.folder / "a" / "IMG_0001.jpg", path):
        export(house.library, house.ids([one]), tmp_path, ExportOptions())
    written = {each.name for each in tmp_path.iterdir() if each.suffix != ".xmp"}
    assert written == {"IMG_0001.jpg", "IMG_0001 (2).jpg", "IMG_0001 (2).dng", "IMG_E0001 (2).jpg"}


def test_every_file_with_bytes_of_its_own_is_exported_and_only_one_of_true_copies(house, tmp_path):
    samples.page(house.folder / "scan.tif", 1)
    samples.page(house.folder / "scan-edited.tif", 2)
    original = photo(house.folder / "originals" / "a.jpg", WHEN)
    for name in "web", "backup":
        shutil.copytree(original.parent, house.folder / name)
    house.index("thumbnails")
    with Image.open(original) as image:
        image.resize((160, 120)).save(house.folder / "web" / "a.jpg", exif=image.getexif())
    house.index("thumbnails")
    report = export_all(house, tmp_path)
    assert report.count == 3
    assert names(tmp_path) == ["a (2).jpg", "a.jpg", "scan-edited.tif", "scan.tif"]
    contents = {each.read_bytes() for each in house.folder.rglob("*.*")}
    assert {(tmp_path / name).read_bytes() for name in names(tmp_path)} == contents


def test_the_one_copy_that_is_exported_says_what_the_others_sidecars_said(house, tmp_path):
    first = photo(house.folder / "a.jpg", WHEN)
    Path(f"{shutil.copy(first, house.folder / 'b.jpg')}.xmp").write_text(notes("Only here", 4, "Anna"))
    house.index()
    export_all(house, tmp_path)
    tags = exiftool(tmp_path / "a.jpg.xmp")
    assert names(tmp_path) == ["a.jpg"]
    assert tags["Description"] == "Only here"
    assert tags["Rating"] == 4
    assert tags["Subject"] == "Anna"


def test_other_programs_edits_come_along_and_what_the_user_took_off_does_not(house, tmp_path):
    raw = samples.raw(house.folder / "a.dng", WHEN)
    raw.with_suffix(".xmp").write_text(samples.xmp("<darktable:history_end>3</darktable:history_end>"))
    raw.with_suffix(".AAE").write_text("an edit")
    Path(f"{raw}.xmp").write_text(notes("Embarrassing", 1, "Rude"))
    house.index()
    house.run("edit", raw, "--caption", "", "--remove-keyword", "Rude")
    for _ in range(2):
        export_all(house, tmp_path)
    assert sorted(each.name for each in tmp_path.glob("a (2)*")) == [
        "a (2).AAE",
        "a (2).dng",
        "a (2).dng.xmp",
        "a (2).xmp",
    ]
    assert [word for word in ("Embarrassing", "Rude") if word in (tmp_path / "a.dng.xmp").read_text()] == []


@pytest.mark.parametrize("options", [AS_THEY_ARE, ExportOptions(100)])
def test_a_file_that_was_replaced_since_the_scan_is_not_exported_as_the_old_photo(house, tmp_path, options):
    replaced, _ = house.shoot("a", "2020-05-01 12:00", 2)
    house.index()
    photo(replaced, WHEN, image=samples.noise("another"))
    report = export_all(house, tmp_path, options)
    assert report.count == 1
    assert names(tmp_path) == ["a1.jpg"]
    assert "has changed since it was indexed" in report.problems[0]


@pytest.mark.parametrize("options", [AS_THEY_ARE, ExportOptions(100)])
def test_a_cancelled_export_leaves_only_whole_files(house, tmp_path, options):
    house.shoot("a", "2020-05-01 12:00", 20)
    house.index()

    def cancel(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        export_all(house, tmp_path, options, progress=cancel)
    assert names(tmp_path) == ["a0.jpg"]
    with Image.open(tmp_path / "a0.jpg") as image:
        image.verify()


def test_a_read_only_original_is_exported_and_an_unreadable_one_stops_nothing(house, tmp_path):
    read_only, unreadable = house.shoot("a", "2020-05-01 12:00", 2)
    house.index()
    read_only.chmod(0o444)
    unreadable.chmod(0)
    _, messages = house.run("export", read_only, unreadable, "--to", tmp_path, status=1, under=as_a_user())
    assert names(tmp_path) == ["a0.jpg"]
    assert "Permission denied" in messages
    assert (tmp_path / "a0.jpg").read_bytes() == read_only.read_bytes()
    assert os.path.getmtime(tmp_path / "a0.jpg") == os.path.getmtime(read_only)


@pytest.mark.parametrize(("keywords", "files"), [(1, 1), (150, 2)])
def test_long_words_are_kept_inside_the_jpeg_or_else_beside_it(house, tmp_path, keywords, files):
    (path,) = house.shoot("a", "2020-05-01 12:00")
    house.index()
    long_keywords = [f"{number:0199}x" for number in range(keywords)]
    added = [corrections.set_keyword(house.library.catalog, house.ids([path]), each, True) for each in long_keywords]
    house.correct(corrections.set_caption(house.ids([path]), "写" * 10_000), *added)
    export_all(house, tmp_path, ExportOptions(100))
    written = sorted(tmp_path.iterdir())
    assert len(written) == files
    assert exiftool(written[-1])["Description"] == "写" * 10_000


@pytest.mark.parametrize("at", [samples.PARIS, None], ids=["with a position", "without"])
def test_without_the_location_no_keyword_caption_or_file_name_names_a_place(house, tmp_path, at):
    path = photo(house.folder / "Paris 2020.jpg", WHEN, at, tags={samples.EXIF.OffsetTimeOriginal: "+02:00"})
    retag(path, "-HierarchicalSubject=Orte|Our street", "-XMP:Location=Chez Lulu", "-Description=A nice day in paris")
    retag(path, "-LocationShownSublocation=Tolcarne Inn")
    house.index()
    places = [
        "Tolcarne Inn",
        "France's coast",
        "Tokyo’s lights",
        "#TokyoNights",
        "#visitfrance",
        "48.8584, 2.2945",
        "48°51′30″N",
        "https://maps.example/abc",
        "France",
        "Paris trip",
        "Our street",
        "chez lulu",
        "Versailles",
        "Tokyo",
        "Londres",
        "東京",
        "The cabin",
        "Nice",
        "Leake Street",
        "Bahnhofstraße",
    ]
    others = ["Grandma", "Holiday", "Wedding", "2020", "Grandma's 80th", "f/2.8 at 30° outside", "BestOf"]
    house.correct(corrections.add_own_place("The cabin", *samples.ZERMATT, 1))
    house.correct(
        *(corrections.set_keyword(house.library.catalog, house.ids([path]), each, True) for each in places + others)
    )
    house.run("edit", path, "--add-to-album", "Our street", "--event-title", "Chez Lulu", "--add-scene", "Paris")
    export_all(house, tmp_path, PRIVATE)
    (copy,) = tmp_path.iterdir()
    assert copy.name == "2020-05-01 12.00.00.jpg"
    assert sorted(map(str, exiftool(copy)["Subject"])) == sorted(others)
    assert [word for word in (b"paris", b"street", b"lulu", b"+02:00") if word in copy.read_bytes().lower()] == []


def test_without_the_location_a_caption_and_a_person_stay_unless_names_are_left_out_too(house, tmp_path):
    path = photo(house.folder / "Anna.jpg", WHEN, samples.PARIS)
    house.index()
    house.run("edit", path, "--add-keyword", "Anna", "--caption", "Anna on a nice day", "--rating", "3")
    house.run("edit", path, "--add-to-album", "Anna's best", "--event-title", "Anna's 7th", "--add-scene", "Anna")
    house.run("place", "add", "Anna's house", "--at", "48.8584,2.2945")
    house.run("export", path, "--to", tmp_path / "a", "--no-location")
    assert exiftool(tmp_path / "a" / "Anna.jpg")["Description"] == "Anna on a nice day"
    house.run("export", path, "--to", tmp_path / "b", "--no-names")
    (copy,) = (tmp_path / "b").iterdir()
    assert b"Anna" not in copy.name.encode() + copy.read_bytes()
    assert exiftool(copy)["Rating"] == 3
    assert round(exiftool(copy)["GPSLatitude"], 2) == 48.86


def test_copies_that_were_retagged_alike_since_the_scan_are_still_exported_once(house, tmp_path):
    first = photo(house.folder / "a.jpg", WHEN)
    second = shutil.copy(first, house.folder / "b.jpg")
    house.index()
    shutil.copy(retag(first, "-Artist=Me"), second)
    report = export_all(house, tmp_path)
    assert report.problems == []
    assert len(names(tmp_path)) == 1


@pytest.mark.parametrize("is_written_first", [False, True])
def test_what_the_user_took_off_a_takeout_photo_is_not_in_its_exported_sidecar(house, tmp_path, is_written_first):
    path = photo(house.folder / "a.jpg", camera=None)
    takeout = {
        "photoTakenTime": {},
        "description": "Private",
        "people": [{"name": "Bob"}, {"name": "Anna"}],
        "geoData": {"latitude": 41.9, "longitude": 12.5},
    }
    Path(f"{path}.json").write_text(json.dumps(takeout))
    house.index()
    if is_written_first:
        house.run("sidecars", "--all")
    house.run("edit", path, "--caption", "", "--remove-keyword", "Bob", "--place", "")
    export_all(house, tmp_path)
    text = (tmp_path / "a.jpg.xmp").read_text()
    assert [word for word in ("Private", "Bob", "41.9", "41,5", "Anna") if word in text] == ["Anna"]


def test_darktables_further_versions_come_along_but_not_another_files_sidecar(house, tmp_path):
    raw = samples.raw(house.folder / "a.dng", WHEN)
    samples.raw(house.folder / "a_02.dng", WHEN.replace(second=1))
    for number in 1, 2, 4:
        (house.folder / f"a_0{number}.dng.xmp").write_text(samples.xmp(""))
    house.index()
    export(house.library, house.ids([raw]), tmp_path, AS_THEY_ARE)
    assert sorted(each.name for each in tmp_path.glob("a_*")) == ["a_01.dng.xmp", "a_04.dng.xmp"]
