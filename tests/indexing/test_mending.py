"""A passing failure is not a verdict, and a damaged cache is made again."""

import os
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from photoorg.errors import PhotoorgError
from photoorg.indexing.reading import jobs
from photoorg.indexing.stages import thumbnails
from photoorg.library import corrections
from photoorg.models.store import ModelStore
from photoorg.models.table import TEXT_TOWER
from photoorg.seals import write_seal
from tests import misbehaving, samples

FAILURES = [
    (thumbnails, "make_thumbnail", misbehaving.thumbnail),
    (thumbnails, "make_thumbnail", misbehaving.thumbnail_without_memory),
    (jobs, "read", misbehaving.read_that_crashes),
]


@pytest.mark.parametrize("failure", FAILURES, ids=["decoder crashes", "no memory", "reader crashes"])
def test_a_file_that_failed_once_is_tried_again(house, monkeypatch, failure):
    (path,) = house.shoot("crash", "2020-01-01 12:00")
    with monkeypatch.context() as patch:
        patch.setattr(*failure)
        house.index("thumbnails")
    id = house.photo(path).id
    assert house.photo(path).problem
    house.index("thumbnails")
    photo = house.photo(path)
    assert (photo.id, photo.problem, photo.taken.year, os.path.exists(house.thumbnail(photo))) == (id, "", 2020, True)


def test_a_file_that_always_fails_is_tried_ever_more_rarely(house, monkeypatch):
    house.shoot("crash", "2020-01-01 12:00")
    monkeypatch.setattr(thumbnails, "make_thumbnail", misbehaving.thumbnail)
    assert [house.index("thumbnails").read for _ in range(4)] == [1, 1, 1, 0]
    later = time.time() + 2 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert [house.index("thumbnails").read for _ in range(2)] == [1, 0]


@pytest.mark.parametrize(
    "damage", [lambda jpeg: b"", lambda jpeg: jpeg[:900], lambda jpeg: bytes(len(jpeg))], ids=["empty", "cut", "zeroed"]
)
def test_a_damaged_thumbnail_is_made_again_and_a_stray_name_is_passed_over(house, damage):
    (path,) = house.shoot("a", "2020-01-01 12:00")
    house.index("thumbnails")
    thumbnail = Path(house.thumbnail(house.photo(path)))
    whole = thumbnail.read_bytes()
    thumbnail.write_bytes(damage(whole))
    thumbnail.with_name("sixteen  letters.jpg").touch()
    house.index("thumbnails")
    assert thumbnail.read_bytes() == whole


@pytest.mark.parametrize("damage", [bytes, np.random.default_rng(0).bytes], ids=["zeroed", "junk"])
def test_damaged_vectors_teach_nothing_and_are_made_again(house, model, damage):
    seas = house.shoot("sea", "2020-01-01 12:00", 3, kind="sea")
    pages = house.shoot("page", "2021-01-01 12:00", 3, kind="page")
    house.index("labels")
    before = [house.scenes(path) for path in pages]
    file = house.vectors_file
    file.write_bytes(damage(file.stat().st_size))
    house.correct(corrections.set_scene(house.library.catalog, house.ids(seas[:1]), "Ours", True))
    assert [house.scenes(path) for path in pages] == before
    house.find("a sandy beach")
    house.index("labels")
    assert [house.scenes(path) for path in pages] == before
    assert house.find("a sandy beach and the ocean") == seas


def test_damaged_towns_are_prepared_again(house, towns, tmp_path):
    samples.copy_towns(towns, tmp_path)
    with (tmp_path / towns.name).open("r+b") as file:
        file.seek(8192)
        file.write(bytes(10**6))
    house.reopen(shared=tmp_path)
    (path,) = house.shoot("a", "2020-01-01 12:00", 1, samples.PARIS)
    house.index()
    assert house.photo(path).place.name == "Paris"


@pytest.fixture
def store(tmp_path):
    """A store with a sealed text tower, in files that hold nothing of use."""
    store = ModelStore(tmp_path)
    folder = store.folder(TEXT_TOWER)
    folder.mkdir()
    for name in ("tokenizer.model", "text.onnx"):
        (folder / name).write_bytes(b"x" * 5000)
    write_seal(store.seal(TEXT_TOWER), list(folder.iterdir()))
    return store


def test_a_model_is_ready_until_it_is_damaged(store):
    (store.folder(TEXT_TOWER) / "tokenizer.model").touch()
    assert store.is_ready(TEXT_TOWER)
    (store.folder(TEXT_TOWER) / "text.onnx").write_bytes(bytes(5000))
    assert not store.is_ready(TEXT_TOWER)


def test_a_model_that_fails_to_load_is_deleted_only_if_it_is_damaged(store):
    with pytest.raises(PhotoorgError, match="lack of memory"):
        store.load(TEXT_TOWER)
    (store.folder(TEXT_TOWER) / "tokenizer.model").write_bytes(bytes(5000))
    with pytest.raises(PhotoorgError, match="will be fetched again"):
        store.load(TEXT_TOWER)
    assert not store.folder(TEXT_TOWER).exists()


def test_a_package_that_is_missing_does_not_cost_the_model(store, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentencepiece", None)
    with pytest.raises(ImportError):
        store.load(TEXT_TOWER)
    assert store.is_ready(TEXT_TOWER)


@pytest.mark.skipif(os.name != "posix", reason="it needs a shell")
def test_workers_live_though_standard_error_is_closed(house):
    (path,) = house.shoot("a", "2020-01-01 12:00")
    house.run("index", house.folder, "--until", "thumbnails", under=["sh", "-c", '"$@" 2>&-', "sh"])
    assert house.photo(path).problem == ""
    assert os.path.exists(house.thumbnail(house.photo(path)))
