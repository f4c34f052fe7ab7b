"""Sidecars, export and the trash."""

import json
import shutil
import subprocess
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from PIL import Image

from photoorg.library import browse, corrections, duplicates
from photoorg.library.export import ExportOptions, export, write_sidecars
from tests import samples
from tests.conftest import Household

needs_exiftool = pytest.mark.skipif(not shutil.which("exiftool"), reason="ExifTool is not installed")


def exiftool(path):
    return json.loads(subprocess.run(["exiftool", "-json", "-n", path], capture_output=True, check=True).stdout)[0]


@pytest.fixture
def path(house, model):
    """A corrected photo, beside another program's sidecar."""
    (path,) = house.shoot("a", "2022-08-06 11:00", 1, samples.NEWQUAY, kind="sea")
    theirs = samples.bag("dc:subject", "Old", "Wrong") + samples.bag("lr:hierarchicalSubject", "People|Old")
    path.with_suffix(".jpg.xmp").write_text(samples.xmp(theirs + "<darktable:history_end>7</darktable:history_end>"))
    house.index("labels")
    library, ids, events = house.library, house.ids([path]), [house.photo(path).event]
    made = [
        corrections.set_keyword(library, ids, "Zoë <&>", True),
        corrections.set_keyword(library, ids, "wrong", False),
        corrections.set_scene(library, ids, "office", True),
        corrections.set_rating(ids, 4),
        corrections.set_caption(ids, 'lang="x" first day'),
        corrections.shift_time(library, ids, timedelta(hours=1)),
        corrections.set_event_title(library, events, "Our day"),
        corrections.set_event_label(library, events, "wedding"),
    ]
    house.correct(*made)
    return path


@needs_exiftool
def test_exiftool_reads_our_sidecar_and_what_was_there_is_kept(house, path):
    original = path.read_bytes()
    assert write_sidecars(house.library, house.ids([path])).count == 1
    tags = exiftool(f"{path}.xmp")
    assert {"Old", "Zoë <&>", "Coast", "Our day", "Wedding"} <= set(tags["Subject"]) and "Wrong" not in tags["Subject"]
    assert {"People|Old", "Zoë <&>", "photoorg|Scene|Coast"} <= set(tags["HierarchicalSubject"])
    assert {"People/Old", "Zoë <&>", "photoorg/Scene/Coast"} <= set(tags["TagsList"])
    assert (tags["Rating"], tags["Event"], tags["City"], tags["History_end"]) == (4, "Our day", "Newquay", 7)
    assert (tags["Description"], tags["DateTimeOriginal"]) == ('lang="x" first day', "2022:08:06 12:00:00")
    assert tags["DateCreated"] == "2022:08:06 12:00:00+01:00"
    assert (round(tags["GPSLongitude"], 4), path.read_bytes()) == (-5.08, original)
    assert write_sidecars(house.library, house.ids([path])).count == 0


def test_a_fresh_catalog_reads_the_users_word_back_and_not_our_guesses(house, path, tmp_path):
    write_sidecars(house.library, house.ids([path]))
    fresh = Household(tmp_path)
    fresh.folder = house.folder
    fresh.index("timeline")
    found, event = fresh.photo(path), fresh.event(path)
    assert (sorted(found.notes.keywords), found.rating, found.taken) == (["Old", "Zoë <&>"], 4, house.photo(path).taken)
    assert [(scene.id, scene.is_users) for scene in found.scenes] == [("office", True)]
    assert (event.title, event.label.id) == ("Our day", "wedding")
    fresh.library.close()


def test_undo_still_works_after_writing_sidecars(house, path):
    before = house.photo(path)
    house.correct(corrections.set_keyword(house.library, house.ids([path]), "Oops", True))
    write_sidecars(house.library, house.ids([path]))
    house.index()
    house.undo()
    assert house.photo(path) == before
    house.undo()
    write_sidecars(house.library, house.ids([path]))
    written = Path(f"{path}.xmp").read_text()
    assert (house.photo(path).taken.hour, house.photo(path).rating, "Wrong" in written) == (11, 0, True)
    assert not [word for word in ("Oops", "Our day", "first day", "Rating") if word in written]


def test_a_sidecar_that_cannot_be_understood_is_left_as_it_is(house):
    broken, _ = house.shoot("a", "2022-08-06 11:00", 2)
    broken.with_suffix(".jpg.xmp").write_text("<x:xmpmeta")
    house.index()
    written = write_sidecars(house.library, browse.every_photo(house.library))
    assert (written.count, len(written.problems), broken.with_suffix(".jpg.xmp").read_text()) == (1, 1, "<x:xmpmeta")


@needs_exiftool
def test_a_new_sidecar_repeats_what_the_file_says_and_does_not_mask_later_edits(house):
    credits = {samples.IMAGE.Artist: "The photographer", samples.IMAGE.ImageDescription: "First"}
    inside = samples.xmp(samples.bag("lr:hierarchicalSubject", "People|Old") + "<xmp:Rating>2</xmp:Rating>").encode()
    path = samples.photo(house.folder / "a.jpg", "2022:08:06 11:00:00", image_tags=credits, xmp=inside)
    house.index()
    house.correct(corrections.set_keyword(house.library, house.ids([path]), "AC/DC", True))
    write_sidecars(house.library, house.ids([path]))
    tags = exiftool(f"{path}.xmp")
    assert (tags["Creator"], tags["Description"], tags["Rating"]) == ("The photographer", "First", 2)
    assert {"People/Old", "AC\u2215DC"} <= set(tags["TagsList"]) and "AC/DC" in tags["Subject"]
    path.with_suffix(".xmp").write_text(samples.xmp("<xmp:Rating>5</xmp:Rating>"))
    house.index()
    assert (house.photo(path).rating, sorted(house.photo(path).notes.keywords)) == (5, ["AC/DC", "Old"])


def test_a_jpeg_does_not_inherit_the_sidecar_of_a_raw_file(house):
    (path,) = house.shoot("a", "2022-08-06 11:00", 1)
    path.with_suffix(".NEF").touch()
    path.with_suffix(".xmp").write_text(samples.xmp(samples.bag("dc:subject", "Developed")))
    house.index()
    write_sidecars(house.library, house.ids([path]))
    assert "Developed" not in Path(f"{path}.xmp").read_text()


def test_other_languages_stay_and_a_removed_keyword_leaves_every_list(house):
    (path,) = house.shoot("a", "2022-08-06 11:00", 1)
    texts = '<rdf:li xml:lang="x-default">Sea</rdf:li><rdf:li xml:lang="fr">Mer</rdf:li>'
    windows = '<m:LastKeywordXMP xmlns:m="http://ns.microsoft.com/photo/1.0/"><rdf:Bag><rdf:li>A/Wrong</rdf:li>'
    body = f"<dc:description><rdf:Alt>{texts}</rdf:Alt></dc:description>{windows}</rdf:Bag></m:LastKeywordXMP>"
    Path(f"{path}.xmp").write_text(samples.xmp(body), "utf-16")
    house.index()
    ids = house.ids([path])
    house.correct(corrections.set_caption(ids, "Ocean"))
    house.correct(corrections.set_keyword(house.library, ids, "Wrong", False))
    write_sidecars(house.library, ids)
    written = Path(f"{path}.xmp").read_text()
    assert [f">{text}<" in written for text in ("Ocean", "Mer", "Sea", "A/Wrong")] == [True, True, False, False]


def test_a_rough_date_stays_rough_in_a_fresh_catalog(house, tmp_path):
    (path,) = house.shoot("a", "2022-08-06 11:00", 1)
    house.index()
    house.run("edit", path, "--date", "1967-06")
    write_sidecars(house.library, house.ids([path]))
    fresh = Household(tmp_path)
    fresh.folder = house.folder
    fresh.index()
    assert (f"{fresh.photo(path).taken:%Y-%m}", fresh.photo(path).precision.name) == ("1967-06", "MONTH")
    fresh.library.close()


def test_export_never_overwrites(house, path, tmp_path):
    (tmp_path / path.name).write_text("somebody else's")
    export(house.library, house.ids([path]), tmp_path, ExportOptions())
    assert (tmp_path / path.name).read_text() == "somebody else's"
    assert (tmp_path / "a0 (2).jpg").read_bytes() == path.read_bytes()
    assert "Our day" in (tmp_path / "a0 (2).jpg.xmp").read_text()
    assert "history_end" in (tmp_path / "a0 (2).jpg.xmp").read_text()


@needs_exiftool
def test_an_export_without_location_says_nothing_of_where(house, path, tmp_path):
    clip = samples.clip(house.folder / "clip.mp4", location="+50.4-005.1/")
    house.index()
    house.correct(corrections.rotate(house.library, house.ids([path]), 90))
    written = export(house.library, house.ids([path, clip]), tmp_path, ExportOptions(200, keep_location=False))
    (copy,) = tmp_path.iterdir()
    assert not [tag for tag, value in exiftool(copy).items() if "GPS" in tag or "Newquay" in str(value)]
    assert exiftool(copy)["DateTimeOriginal"].startswith("2022:08:06 12:00:00")
    assert "cannot be removed from a video" in written.problems[0]
    with Image.open(copy) as image:
        assert image.size == (150, 200)


def test_a_copy_is_trashed_only_after_a_full_comparison(house, tmp_path, monkeypatch):
    monkeypatch.setattr("send2trash.send2trash", lambda paths: [shutil.move(path, tmp_path) for path in paths])
    original = samples.photo(house.folder / "a.jpg", image=Image.effect_noise((900, 900), 60))
    content = bytearray(original.read_bytes())
    (house.folder / "b.jpg").write_bytes(content)
    (house.folder / "link.jpg").symlink_to(original)
    content[len(content) // 2] ^= 1
    (house.folder / "c.jpg").write_bytes(content)
    house.index()
    pairs = duplicates.duplicates(house.library)
    assert [duplicates.keep_one(house.library, pair.left, pair.right).count for pair in pairs] == [1, 0]
    assert duplicates.keep_one(house.library, pairs[1].right, pairs[1].left).count == 0
    assert sorted(path.name for path in house.folder.iterdir()) == ["a.jpg", "c.jpg", "link.jpg"]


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


@pytest.mark.parametrize("at", [None, samples.PARIS])
def test_a_removed_place_is_gone_even_if_estimated_and_stays_gone_in_a_fresh_catalog(house, tmp_path, at):
    house.shoot("a", "2022-08-06 11:00", 3, samples.PARIS)
    (path,) = house.shoot("b", "2022-08-06 11:03", 1, at)
    house.index()
    house.correct(corrections.set_place(house.ids([path]), None))
    write_sidecars(house.library, house.ids([path]))
    fresh = Household(tmp_path)
    fresh.folder = house.folder
    fresh.index()
    assert (house.photo(path).lat, fresh.photo(path).lat, "GPS" in Path(f"{path}.xmp").read_text()) == (
        None,
        None,
        False,
    )
    fresh.library.close()
