"""What format 1 stored opens whole. Each library here is made by the code of that release, taken from git."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from photoorg.library.corrections import journal
from photoorg.library.queries.backlog import backlog
from tests import samples
from tests.conftest import Household
from tests.samples import exiftool, retag

FORMAT_1 = "870001a"


@pytest.fixture(scope="session")
def former_cache(tmp_path_factory, towns):
    """The release's cache, in which it prepares its own model."""
    folder = tmp_path_factory.mktemp("cache") / "photoorg"
    samples.copy_towns(towns, folder)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="session")
def released(tmp_path_factory, former_cache):
    """Runs a command of the release, for a household."""
    folder, checkout = tmp_path_factory.mktemp("release"), Path(__file__).parents[2]
    archive = ["git", "-C", checkout, "archive", "-o", folder / "code.tar", FORMAT_1, "photoorg", "resources"]
    if not shutil.which("git") or subprocess.run(archive, capture_output=True).returncode:
        pytest.skip("this copy of the project has no history")
    subprocess.run(["tar", "-xf", "code.tar"], cwd=folder, check=True)

    def run(household, *arguments):
        variables = os.environ | {"PHOTOORG_HOME": str(household.home.data), "PYTHONPATH": str(folder)}
        variables["XDG_CACHE_HOME"] = str(former_cache.parent)
        command = [sys.executable, "-P", "-m", "photoorg", *map(str, arguments)]
        return subprocess.run(command, env=variables, capture_output=True, text=True, check=True).stdout

    return run


def without_a_catalog(household):
    household.library.close()
    shutil.rmtree(household.home.data)
    return household


def shown(run, *arguments):
    """The photos and events, as a release's command line gives them."""
    outputs = (run(*arguments, command, "--json") for command in ("photos", "events"))
    return [json.loads(output if isinstance(output, str) else output[0]) for output in outputs]


def without_guesses(photos_and_events):
    """What `shown` gave, without what a better model may see differently."""
    photos, events = photos_and_events
    scenes = [photo | {"scenes": "Mine" in photo["scenes"][:1]} for photo in photos]
    return scenes, [
        event if event["title"] == "Our day" else {key: event[key] for key in ("id", "photos")} for event in events
    ]


@pytest.fixture(scope="module")
def worked_on(tmp_path_factory, released, towns, model):
    """A library with every kind of correction and its sidecars, kept aside so that each test gets it afresh."""
    house = without_a_catalog(Household(tmp_path_factory.mktemp("first"), stand_ins={}))
    house.drive = house.folder.with_name("Drive")
    first, second, *_ = house.paths = house.shoot("a", "2022-08-06 11:00", 6, samples.NEWQUAY, kind="sea")
    retag(first, "-XMP:Subject=Old", "-XMP:Subject=Wrong", "-XMP:Rating=2")
    house.away = samples.photo(house.drive / "b.jpg", "2021:01:01 10:00:00")
    Path(f"{house.away}.json").write_text('{"photoTakenTime": {}, "favorited": true}')
    (house.drive / "metadata.json").write_text('{"title": "From Takeout"}')
    samples.photo(house.folder / "private" / "c.jpg", "2020:01:01 10:00:00")
    for command in (
        ("index", house.folder, house.drive),
        ("exclude", house.folder / "private"),
        ("edit", first, *"--add-keyword Zoë --remove-keyword Wrong --add-scene Mine --caption Ours --rating 4".split()),
        ("edit", second, *"--add-to-album Best --favourite --hide --rotate 90 --shift +1m --place Truro".split()),
        ("split", house.paths[3]),
        ("edit", first, "--event-title", "Our day", "--event-label", "wedding"),
        ("place", "add", "The cabin", "--at", "50.415,-5.08"),
        ("edit", house.away, "--caption", "Away", "--add-keyword", "Undone"),
        ("sidecars", "--all"),
        ("index",),
        ("undo",),
    ):
        released(house, *command)
    photos, events = shown(released, house)
    # The release read no text, and guessed no places.
    house.before = [[photo | {"text": None} for photo in photos], [event | {"looks_like": None} for event in events]]
    house.kept = shutil.copytree(house.folder.parent, tmp_path_factory.mktemp("kept") / "copy")
    return house


@pytest.fixture
def old(worked_on):
    root = worked_on.folder.parent
    for source in worked_on.kept.iterdir():
        shutil.rmtree(root / source.name, ignore_errors=True)
        shutil.copytree(source, root / source.name)
    yield worked_on
    worked_on.library.close()


def test_it_shows_the_same_before_and_after_its_files_are_read_again(old):
    assert shown(old.run) == old.before
    old.run("index")
    assert without_guesses(shown(old.run)) == without_guesses(old.before)


@pytest.mark.parametrize("has_text_tower", [False, True], ids=["before the download", "after it"])
def test_it_is_searched_and_keeps_its_lessons_before_its_photos_are_embedded_again(old, former_cache, has_text_tower):
    old.reopen(shared=old.home.shared if has_text_tower else former_cache)
    assert backlog(old.library.catalog, old.library.models)["labels"] > 0
    assert not old.home.former_vectors.exists()
    assert old.paths[0] in old.find("waves on the horizon")
    assert old.find("giraffe") == []
    lessons = old.library.annotator.lessons()
    taught, other = old.library.vectors.read(np.array(old.ids([old.paths[0], old.away])))
    assert lessons.verdicts(np.array([taught, other]), ["scene:Mine"]).ravel().astype(bool).tolist() == [True, False]


def test_it_keeps_its_ids_and_its_undo_history_with_a_drive_away(old, tmp_path):
    shutil.move(old.drive, tmp_path)
    old.run("index")
    photos, events = old.before
    photos = [each | {"offline": each["files"] == [str(old.away)]} for each in photos]
    assert without_guesses(shown(old.run)) == without_guesses([photos, events])
    old.run("redo")
    shutil.move(tmp_path / old.drive.name, old.drive)
    old.run("index")
    old.reopen()
    assert (old.photo(old.away).notes.keywords, old.photo(old.away).id) == (["Undone"], photos[0]["id"])
    undone = [old.undo().name for _ in range(7)]
    assert (undone[3], undone[-1], journal.next_steps(old.library.catalog)[0]) == (
        "Split event",
        "Exclude folder “private”",
        None,
    )
    old.run("sidecars", "--all")
    first = old.photo(old.paths[0])
    assert (sorted(first.notes.keywords), first.rating, first.notes.caption) == (["Old", "Wrong"], 2, "")
    assert old.event(old.paths[0]).size == 6
    assert [
        word for word in ("Zoë", "Ours", "Our day", "Mine") if word in Path(f"{old.paths[0]}.xmp").read_text()
    ] == []


def test_writing_its_sidecars_again_takes_out_guesses_and_what_was_undone_and_keeps_others_edits(old):
    retag(f"{old.paths[0]}.xmp", "-Description=Theirs")
    guessed = exiftool(f"{old.paths[5]}.xmp")["Event"]
    old.run("sidecars", "--all")
    tags = exiftool(f"{old.paths[0]}.xmp")
    assert (tags["Description"], set(tags["Subject"])) == ("Theirs", {"Old", "Zoë", "Mine", "Our day", "Wedding"})
    assert guessed not in Path(f"{old.paths[5]}.xmp").read_text()
    assert [word for word in ("Undone", "Away", "Imprint") if word in Path(f"{old.away}.xmp").read_text()] == []


def users_words(run, *arguments):
    photos, events = shown(run, *arguments)
    titles = {event["id"]: (event["title"], event["label"]) for event in events}
    first, second = (next(photo for photo in photos if photo["files"][0].endswith(f"a{n}.jpg")) for n in (0, 1))
    names = "albums caption rating favourite hidden rotation taken lat".split()
    values = [round(photo[name], 4) if name == "lat" else photo[name] for photo in (first, second) for name in names]
    return values, sorted(first["keywords"]), first["scenes"][0], titles[first["event"]]


def test_a_new_catalog_reads_its_sidecars(old):
    expected = users_words(old.run)
    without_a_catalog(old).run("index", old.folder, "--until", "timeline")
    assert users_words(old.run) == expected


def test_what_it_had_read_from_another_catalogs_sidecars_stays_though_they_are_away(old, released, tmp_path):
    released(without_a_catalog(old), "index", old.folder, "--until", "timeline")
    expected, ids = users_words(released, old), [event["id"] for event in shown(released, old)[1]]
    shutil.move(old.folder, tmp_path)
    old.run("index", "--until", "timeline")
    assert users_words(old.run) == expected
    shutil.move(tmp_path / old.folder.name, old.folder)
    old.run("index", "--until", "timeline")
    assert (users_words(old.run), [event["id"] for event in shown(old.run)[1]]) == (expected, ids)


@pytest.mark.parametrize("with_backups", [True, False])
def test_its_backups_and_its_log_restore_it(old, with_backups):
    expected = users_words(old.run)
    for source in (old.kept / "home").glob("catalog.*"):
        shutil.copy(source, old.home.data)
    (old.home.data / "backups" / "format-1.sqlite").unlink()
    for path in [old.home.catalog, *([] if with_backups else old.home.data.glob("backups/*.sqlite"))]:
        path.write_bytes(b"not a database" * 99)
    for sidecar in old.folder.parent.rglob("*.xmp"):
        sidecar.unlink()
    old.run("index", "--until", "timeline")
    assert users_words(old.run) == expected
    assert len(shown(old.run)[0]) == 7


def test_its_log_cut_short_does_not_undo_a_newer_backup(old):
    log = old.home.data / "backups" / "corrections.jsonl"
    log.write_text(log.read_text().replace('"Ours"', '"Older"'))
    shutil.copy(old.home.catalog, old.home.data / "backups" / "daily-latest.sqlite")
    old.home.catalog.write_bytes(b"")
    old.reopen()
    assert old.photo(old.paths[0]).notes.caption == "Ours"


def test_photos_that_it_took_for_one_come_apart_and_both_keep_what_was_said(house, released):
    pages = [samples.page(house.folder / f"{n}.tif", n) for n in range(2)]
    scan = samples.photo(house.folder / "scan.jpg", camera=None, image=samples.noise(1))
    without_a_catalog(house)
    released(house, "index", house.folder, "--until", "thumbnails")
    first_scan = scan.read_bytes()
    samples.photo(scan, camera=None, image=samples.noise(2))
    released(house, "index", "--until", "thumbnails")
    (house.folder / "first scan.jpg").write_bytes(first_scan)
    released(house, "index", "--until", "thumbnails")
    released(house, "edit", pages[0], scan, "--add-keyword", "Papers")
    before = {photo["files"][0]: photo["id"] for photo in shown(released, house)[0]}
    assert len(before) == 2
    house.reopen()
    house.index("thumbnails")
    assert [(len(each.files), each.notes.keywords) for each in house.photos()] == [(1, ["Papers"])] * 4
    assert before.items() <= {each.files[0]: each.id for each in house.photos()}.items()
    assert len({Path(house.thumbnail(each)).read_bytes() for each in house.photos()}) == 4
    house.undo()
    assert [each.notes.keywords for each in house.photos()] == [[]] * 4


def test_trips_that_were_named_in_it_stay_apart_though_we_would_now_join_them(house, released):
    for day in (*range(1, 7), *range(12, 18)):
        house.shoot(f"{day}-", f"2020-06-{day:02} 12:00", 6)
    released(without_a_catalog(house), "index", house.folder, "--until", "timeline")
    titles = ["With Anna", "Stag do"]
    # Only its window could name a trip.
    with closing(sqlite3.connect(house.home.catalog)) as db, db:
        firsts = db.execute("SELECT min(id) FROM events WHERE trip GROUP BY trip ORDER BY min(start)").fetchall()
        for (event,), title in zip(firsts, titles, strict=True):
            db.execute("INSERT INTO said VALUES ('event', ?, 'trip title', '', ?)", (event, json.dumps(title)))
    house.reopen()
    house.index()
    trips = dict.fromkeys(event.trip for event in house.events())
    assert [house.library.catalog.trips[trip].title for trip in trips] == titles


def test_its_names_are_indexed_again_by_todays_rules(house, released):
    andrea, andreas = house.shoot("With Lucas/a", "2020-06-01 12:00", 2, (37.98, 23.73))
    released(without_a_catalog(house), "index", house.folder, "--until", "timeline")
    released(house, "edit", andrea, "--add-keyword", "Andrea", "--add-keyword", "ハス")
    released(house, "edit", andreas, "--add-keyword", "Andreas", "--add-keyword", "バス", "--add-scene", "Legos")
    house.reopen()
    house.index()
    assert [house.find(query) for query in ('"Andrea"', '"Andreas"', "バス", '"Legos"')] == [[andrea], *[[andreas]] * 3]
    assert house.find("place:Athens") == house.find("folder:Lucas") == [andrea, andreas]
