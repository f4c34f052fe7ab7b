"""Each result is recorded with its stage's version, and a new version makes it again while the old one serves."""

import os
from dataclasses import replace
from pathlib import Path

import pytest

from photoorg.indexing import indexer as indexing
from photoorg.indexing.reading import identify, timeline
from photoorg.indexing.stages.stage import PhotoStage, PhotoWork
from photoorg.indexing.stages.table import PHOTO_STAGES, THUMBNAILS, TIMELINE
from photoorg.library import corrections, indexer
from photoorg.library.queries.backlog import backlog
from photoorg.models.store import ModelStore
from photoorg.models.table import IMAGE_TOWER
from tests import samples
from tests.stand_in import STAND_INS, SeesNothing, SeesOnlyTheSea


class ThumbnailSize(PhotoWork):
    failing = ()
    error = OSError

    def compute(self, photo):
        if photo.id in self.failing:
            raise self.error
        return self.thumbnail_of(photo).stat().st_size


class Constant(PhotoWork):
    def compute(self, photo):
        return "new"


SIZES = PhotoStage("sizes", "Measuring", version=1, work=ThumbnailSize)


@pytest.fixture
def index_with(house, monkeypatch):
    """Indexes with these stages after the timeline, and returns how many photos each one reported as done."""

    def index(*stages):
        monkeypatch.setattr(indexing, "PHOTO_STAGES", stages)
        progress = []
        indexer.index(house.library, indexer.Request([str(house.folder)]), progress.append)
        return [max((each.done for each in progress if each.step == stage.step), default=0) for stage in stages]

    return index


def test_a_new_row_does_the_old_photos_once_and_then_only_new_ones(house, index_with):
    paths = house.shoot("a", "2020-01-01 12:00", 3)
    house.index("thumbnails")
    assert index_with(THUMBNAILS, SIZES) == [0, 3]
    paths += house.shoot("b", "2021-01-01 12:00", 1)
    assert index_with(THUMBNAILS, SIZES) == [1, 1]
    sizes = {photo.id: os.path.getsize(house.thumbnail(photo)) for photo in house.photos()}
    assert house.library.catalog.results.values("sizes") == sizes


def test_a_new_version_replaces_every_result(house, index_with):
    house.shoot("a", "2020-01-01 12:00", 2)
    house.index()
    index_with(THUMBNAILS, SIZES)
    assert index_with(THUMBNAILS, replace(SIZES, version=2, work=Constant)) == [0, 2]
    assert list(house.library.catalog.results.values("sizes").values()) == ["new", "new"]


@pytest.mark.parametrize("error", [OSError, ZeroDivisionError])
def test_a_photo_that_fails_stops_no_other_and_is_tried_at_the_next_run(house, index_with, monkeypatch, error):
    paths = house.shoot("a", "2020-01-01 12:00", 3)
    house.index()
    with monkeypatch.context() as patch:
        patch.setattr(ThumbnailSize, "failing", house.ids(paths[:1]))
        patch.setattr(ThumbnailSize, "error", error)
        index_with(THUMBNAILS, SIZES)
    assert sorted(house.library.catalog.results.values("sizes")) == sorted(house.ids(paths[1:]))
    assert index_with(THUMBNAILS, SIZES) == [0, 1]


def test_a_stage_that_fails_on_every_photo_raises_its_error(house, index_with, monkeypatch):
    paths = house.shoot("a", "2020-01-01 12:00", 20)
    house.index()
    monkeypatch.setattr(ThumbnailSize, "failing", house.ids(paths))
    monkeypatch.setattr(ThumbnailSize, "error", ZeroDivisionError)
    with pytest.raises(ZeroDivisionError):
        index_with(THUMBNAILS, SIZES)


def test_an_old_thumbnail_serves_while_its_drive_is_away_and_is_made_again_when_it_is_back(house, index_with):
    (path,) = house.shoot("a", "2020-01-01 12:00")
    house.index("thumbnails")
    thumbnail = Path(house.thumbnail(house.photo(path)))
    newer = replace(THUMBNAILS, version=2)
    away = house.folder.rename(house.folder.with_name("away"))
    assert (index_with(newer), thumbnail.exists()) == ([0], True)
    away.rename(house.folder)
    assert (index_with(newer), index_with(newer)) == ([1], [0])


def test_a_new_reader_reads_old_files_once_and_they_keep_their_ids_and_corrections(house, monkeypatch):
    paths = house.shoot("a", "2020-01-01 12:00", 3, samples.PARIS)
    (house.folder / "empty.jpg").touch()
    house.index("thumbnails")
    house.correct(corrections.set_rating(house.ids(paths[:1]), 4))
    before = house.photos()
    for module in (identify, timeline):
        monkeypatch.setattr(module, "TIMELINE", replace(TIMELINE, version=2))
    assert [house.index("thumbnails").read for _ in range(2)] == [len(before), 0]
    assert house.photos() == before


def test_labels_of_the_old_model_serve_until_the_new_one_has_seen_their_photos(house, index_with):
    paths = house.shoot("sea", "2020-01-01 12:00", 4, kind="sea")
    house.index("labels")
    label = house.event(paths[0]).label
    house.stand_ins = STAND_INS | {IMAGE_TOWER: SeesNothing()}
    house.reopen()
    house.correct(corrections.set_rating(house.ids(paths[:1]), 5))  # which labels the event again
    assert all("coast" in house.scenes(path) for path in paths)
    assert house.event(paths[0]).label == label
    assert backlog(house.library.catalog, house.library.models) == {"thumbnails": 0, "labels": 4, "clips": 0, "text": 4}
    assert index_with(*PHOTO_STAGES) == [0, 4, 0, 4]
    assert not any("coast" in house.scenes(path) for path in paths)


def test_a_new_model_learns_the_old_lessons_and_is_searched(house):
    class Successor(SeesOnlyTheSea):
        pass

    paths = house.shoot("sea", "2020-01-01 12:00", 4, kind="sea")
    house.index("labels")
    house.correct(corrections.set_scene(house.library.catalog, house.ids(paths[:1]), "Ours", True))
    house.stand_ins = STAND_INS | {IMAGE_TOWER: Successor()}
    house.reopen()
    house.correct(corrections.set_scene(house.library.catalog, house.ids(paths[1:2]), "Ours", True))
    house.index("labels")
    assert list(house.library.annotator.lessons().taught) == ["scene:Ours"]
    assert house.find(f"like:{house.ids(paths)[0]}")


def test_a_model_is_not_loaded_for_photos_that_cannot_be_done(house, monkeypatch):
    house.shoot("a", "2020-01-01 12:00")
    house.index()
    house.folder.rename(house.folder.with_name("away"))
    loaded = []
    monkeypatch.setattr(ModelStore, "load", lambda store, model: loaded.append(model))
    house.index("labels")
    assert loaded == []


def test_a_thumbnail_found_damaged_in_the_first_pass_is_made_and_seen_in_the_second(house, monkeypatch):
    house.shoot("a", "2020-01-01 12:00", 3)
    house.index("thumbnails")
    for photo in house.photos():
        os.truncate(house.thumbnail(photo), 700)
        os.utime(house.thumbnail(photo), (1, 1))
    monkeypatch.setattr(indexing, "_PREVIEW_ABOVE", 1)
    house.index("labels")
    assert backlog(house.library.catalog, house.library.models)["labels"] == 0


def test_until_and_status_follow_the_table(house):
    house.shoot("a", "2020-01-01 12:00", 2)
    house.run("index", house.folder, "--until", "timeline")
    assert "Waiting for thumbnails: 2\nWaiting for labels: 2" in house.run("status")[0]
    assert "[timeline|thumbnails|labels|clips|text]" in house.run("index", "--help")[0]
    assert "not one of" in house.run("index", "--until", "faces", status=2)[1]


def test_labels_are_given_though_the_text_tower_cannot_be_downloaded(house, tmp_path, towns, monkeypatch):
    (path,) = house.shoot("sea", "2020-01-01 12:00", kind="sea")
    samples.copy_towns(towns, tmp_path)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    monkeypatch.delenv("PHOTOORG_MODELS", raising=False)
    house.stand_ins = {IMAGE_TOWER: SeesOnlyTheSea()}
    house.reopen(shared=tmp_path)
    assert "finds photos by what they show could not be downloaded" in house.index("labels").model_problem
    assert house.find("coast") == [path]
