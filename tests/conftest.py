import importlib
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import settings

from photoorg.home import Home
from photoorg.library import folders, indexer
from photoorg.library.corrections import journal
from photoorg.library.library import Library
from photoorg.library.queries import browse
from photoorg.library.queries.searching import Searcher
from photoorg.models.published import obtain
from photoorg.models.store import ModelStore
from photoorg.models.table import IMAGE_TOWER, MODELS
from photoorg.models.tensors import read_tensors
from photoorg.places.towns import has_towns, prepare_towns, towns_file
from tests import samples
from tests.stand_in import STAND_INS, SeesTwoSights

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")
_CACHE = Home.at(Path()).shared


@pytest.fixture(scope="session")
def shared():
    """The user's own cache, where the towns and the model may be already."""
    return _CACHE


@pytest.fixture(scope="session")
def image_weights(tmp_path_factory):
    """The image tower's published weights. What had to be downloaded is deleted afterwards."""
    downloads = tmp_path_factory.mktemp("downloads")
    header, tower = obtain(IMAGE_TOWER, downloads)
    yield read_tensors(header, tower, IMAGE_TOWER.files[1])
    shutil.rmtree(downloads, ignore_errors=True)


@pytest.fixture(scope="session")
def model(shared):
    """The store with the real models. A test that asks for it gets them in its `house` too, and not the stand-ins.

    Those that the user did not have are deleted afterwards.
    """
    store = ModelStore(shared)
    fetched = [model for model in MODELS if not store.is_ready(model)]
    for model in fetched:
        store.fetch(model)
    yield store
    for model in fetched:
        shutil.rmtree(store.folder(model), ignore_errors=True)


@pytest.fixture(scope="session")
def towns(shared):
    if not has_towns(shared):
        prepare_towns(towns_file(shared))
    return towns_file(shared)


class Household:
    """A folder of photos and its library, with short ways to do what tests keep doing."""

    def __init__(self, root, stand_ins=STAND_INS):
        self.stand_ins = stand_ins
        self.folder, self.home = root / "Pictures", Home.at(root / "home")
        self.folder.mkdir(parents=True)
        self.library = Library(self.home, stand_ins)

    @property
    def vectors_file(self):
        return self.home.vectors(self.library.models.name_in_use(IMAGE_TOWER))

    def reopen(self, **home):
        self.library.close()
        self.library = Library(replace(self.home, **home), self.stand_ins)

    def shoot(self, name, start, count=1, at=None, minutes=6, kind=None, **options):
        """A run of photos; with `kind`, drawings that the model knows."""
        first, paths = datetime.fromisoformat(start), []
        for n in range(count):
            image = samples.drawing(kind, first.toordinal() * 100 + n) if kind else None
            paths.append(
                samples.photo(
                    self.folder / f"{name}{n}.jpg", first + timedelta(minutes=minutes * n), at, image, **options
                )
            )
        return paths

    def index(self, until="timeline"):
        paths, _ = folders.add_folders(self.library.catalog, [self.folder])
        return indexer.index(self.library, indexer.Request(paths, indexer.STAGES[until]))

    def photos(self):
        return list(browse.photos(self.library.catalog, browse.every_photo(self.library.catalog)))

    def photo(self, path):
        return next(browse.photos(self.library.catalog, self.ids([path])))

    def thumbnail(self, photo):
        return self.home.thumbnail(photo.fingerprint)

    def ids(self, paths):
        return [browse.photo_of_file(self.library.catalog, path) for path in paths]

    def events(self):
        return browse.events(self.library.catalog)

    def event(self, path):
        return browse.events(self.library.catalog, [self.photo(path).event])[0]

    def scenes(self, path):
        return [scene.id for scene in self.photo(path).scenes]

    def correct(self, *corrections):
        """Nothing else writes meanwhile, so they may be built beforehand."""
        outcome = journal.apply(self.library, *(lambda _, made=made: made for made in corrections))
        indexer.catch_up(self.library)
        return outcome

    def undo(self, redo=False):
        outcome = journal.undo_or_redo(self.library, redo=redo)
        indexer.catch_up(self.library)
        return outcome

    def find(self, query):
        ids = Searcher(self.library).ranked(query)[0].tolist()
        return [Path(photo.files[0]) for photo in browse.photos(self.library.catalog, ids)]

    def start(self, *arguments, env=None, under=(), **options):
        variables = os.environ | {"PHOTOORG_HOME": str(self.home.data), "HF_HUB_OFFLINE": "1"} | (env or {})
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.PIPE}
        command = [*under, sys.executable, "-m", "photoorg", *map(str, arguments)]
        return subprocess.Popen(command, env=variables, text=True, errors="surrogateescape", **pipes, **options)

    def run(self, *arguments, stdin="", status=0, **options):
        """The real command line. Returns its output and its messages."""
        with self.start(*arguments, **options) as process:
            output, messages = process.communicate(stdin, timeout=200)
        assert "Traceback" not in messages
        assert process.returncode == status, messages
        return output, messages


@pytest.fixture
def house(tmp_path_factory, towns, request):
    household = Household(tmp_path_factory.mktemp("house"), {} if "model" in request.fixturenames else STAND_INS)
    yield household
    household.library.close()


@pytest.fixture
def traveller(house):
    """A household with no positions: a day with two photos of Angkor Wat in it, and a day of nothing in particular."""
    house.stand_ins = STAND_INS | {IMAGE_TOWER: SeesTwoSights()}
    house.reopen()
    house.angkor = house.shoot("a", "2011-03-20 10:00", 3) + house.shoot("b", "2011-03-20 10:20", 2, kind="circle")
    house.elsewhere = house.shoot("c", "2012-06-02 10:00", 4)
    house.index("labels")
    return house


@pytest.fixture
def another(house, tmp_path_factory):
    """Makes a new catalog of the house's folder."""
    made = []

    def make():
        made.append(household := Household(tmp_path_factory.mktemp("another"), house.stand_ins))
        household.folder = house.folder
        household.index()
        return household

    yield make
    for household in made:
        household.library.close()


@pytest.fixture
def trash(tmp_path, monkeypatch):
    """The real trash, in a folder of the test's own. Returns where its files go."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(_CACHE.parent))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    importlib.reload(importlib.import_module("send2trash.plat_other"))
    return tmp_path / "data" / "Trash" / "files"
