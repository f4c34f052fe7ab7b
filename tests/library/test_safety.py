"""Kills, full disks, crashes and rivals, each for real."""

import os
import resource
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from photoorg import workers
from photoorg.indexing.stages import thumbnails
from photoorg.library import corrections
from tests import misbehaving, samples
from tests.media.test_pixels import write_png_bomb
from tests.namespaces import in_namespace

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="they use Linux's signals, limits and namespaces")


def is_whole(house, count):
    photos, check = house.photos(), house.library.catalog.db.value("PRAGMA integrity_check")
    return (
        check == "ok"
        and len(photos) == count
        and all(os.path.exists(house.thumbnail(each)) and each.event for each in photos)
    )


def with_correction(house):
    (path,) = house.shoot("first", "2019-01-01 12:00")
    house.index()
    house.correct(corrections.set_keyword(house.library.catalog, house.ids([path]), "Anna", True))
    return path


def test_indexing_leaves_the_photo_folder_exactly_as_it_was(house, model):
    house.shoot("a", "2020-01-01 12:00", 3)

    def state():
        return {
            path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes())
            for path in [house.folder, *house.folder.rglob("*")]
        }

    before = state()
    house.index("labels")
    assert state() == before


def test_kills_at_every_stage_lose_nothing(house, model):
    path = with_correction(house)
    for day in range(1, 21):
        house.shoot(f"{day}-", f"2020-01-{day:02} 12:00", 6, samples.PARIS)
    for changes in 1, 2, 3, 5, 8, 13, 21, 5, 3:
        target = house.library.revision() + changes
        with house.start("index", start_new_session=True) as process:
            while process.poll() is None and house.library.revision() < target:
                time.sleep(0.002)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    house.run("index")
    assert is_whole(house, 121)
    assert (len(house.events()), house.find("anna"), house.library.catalog.snapshot().embedded.sum()) == (
        21,
        [path],
        121,
    )


def test_two_instances_at_once_while_a_third_corrects(house):
    path = with_correction(house)
    house.shoot("a", "2020-01-01 12:00", 200)
    with house.start("index", "--until", "thumbnails") as one, house.start("index", "--until", "thumbnails") as other:
        for n in range(20):
            house.correct(corrections.set_keyword(house.library.catalog, house.ids([path]), f"word {n}", True))
        assert (one.wait(), other.wait()) == (0, 0)
    assert is_whole(house, 201)
    assert len(house.photo(path).notes.keywords) == 21


def test_a_decoder_that_crashes_or_hangs_costs_only_its_own_file(house, monkeypatch):
    good = house.shoot("a", "2020-01-01 12:00", 6)
    crash, hang = (house.shoot(name, "2020-01-01 12:03")[0] for name in ("crash", "hang"))
    house.index()
    monkeypatch.setattr(thumbnails, "make_thumbnail", misbehaving.thumbnail)
    monkeypatch.setattr(workers, "TIMEOUT_SECONDS", 3)
    house.index("thumbnails")
    assert all(os.path.exists(house.thumbnail(house.photo(path))) for path in good)
    assert "crash" in house.photo(crash).problem
    assert "too long" in house.photo(hang).problem


def test_a_full_disk_stops_with_a_message_and_the_next_run_goes_on(house):
    path = with_correction(house)
    house.shoot("a", "2020-01-01 12:00", 300)
    house.library.close()
    script = """
        mkdir "$1.small"; mount -t tmpfs -o size=1500k none "$1.small"; cp -a "$1/." "$1.small"
        if PHOTOORG_HOME="$1.small" "$2" -m photoorg index --until thumbnails; then exit 9; fi
        rm -r "$1"; cp -a "$1.small" "$1"
    """
    done = in_namespace(script, "sh", house.home.data, sys.executable)
    assert (done.returncode, done.stderr.count("\n"), "othing was lost" in done.stderr) == (0, 1, True), done.stderr
    house.reopen()
    house.index("thumbnails")
    assert is_whole(house, 301)
    assert house.find("anna") == [path]


def test_read_only_photos_are_indexed_and_a_read_only_home_is_a_message(house):
    house.shoot("a", "2020-01-01 12:00", 2)
    house.library.close()
    script = """
        export PHOTOORG_HOME="$1"; read_only() { mount --bind "$1" "$1"; mount -o remount,ro,bind "$1"; }
        read_only "$3"; "$2" -m photoorg index "$3" --until thumbnails; "$2" -m photoorg sidecars --all || true
        read_only "$1"; "$2" -m photoorg edit "$3/a0.jpg" --rating 3
    """
    done = in_namespace(script, "sh", house.home.data, sys.executable, house.folder)
    lines = done.stderr.splitlines()
    assert (done.returncode, "2 photos" in lines[0], "Read-only file system" in lines[1]) == (1, True, True), (
        done.stderr
    )
    assert "PHOTOORG_HOME" in lines[-1]
    house.reopen()
    assert is_whole(house, 2)


def test_inputs_past_the_limits_are_refused_one_by_one_under_a_memory_cap(house):
    good, large, laughs = house.shoot("a", "2020-01-01 12:00", 3)
    write_png_bomb(house.folder / "bomb.png")
    with open(f"{large}.xmp", "wb") as file:
        file.truncate(3 * 2**30)
    entities = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10 if n else "ha"}">' for n in range(12))
    Path(f"{laughs}.xmp").write_text(f"<!DOCTYPE x [{entities}]>" + samples.xmp(samples.bag("dc:subject", "&e11;")))
    house.run(
        "index",
        house.folder,
        "--until",
        "thumbnails",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30)),
    )
    problems = [house.photo(path).problem for path in (good, large, laughs, house.folder / "bomb.png")]
    assert [
        words in problem for words, problem in zip(("", "16 MB", "DOCTYPE", "300 megapixels"), problems, strict=True)
    ] == [True] * 4
    assert not problems[0]
