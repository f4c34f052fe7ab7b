"""A seeded walk through all that people do to their photos, checked after every step against a plain model.

WALK_SECONDS=1200 goes on with new seeds for that long, and WALK_SEED chooses the first.
"""

import os
import random
import shutil
import signal
import time
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path

import pytest
from PIL import Image, ImageEnhance

from photoorg.library import corrections, folders, indexer
from photoorg.library.bins import freedesktop_bin
from photoorg.library.files import duplicates
from photoorg.library.files import trash as trashing
from photoorg.library.files.export import ExportOptions, export
from photoorg.library.files.sidecars import write_sidecars
from photoorg.library.queries import browse
from tests import samples
from tests.conftest import Household
from tests.walk.model import Catalog, File, Step, Word

STEPS = 70
MOST_PAGES = 45
OWN_KEYWORDS = samples.xmp(
    samples.bag("dc:subject", "Family", "Anna") + samples.bag("lr:hierarchicalSubject", "Family|Anna")
)
WEIGHTS = {
    "add": 3, "copy": 3, "retag": 3, "move": 5, "swap": 1, "replace": 2, "delete": 1, "plug": 2, "edit_sidecar": 3,
    "retouch": 1, "correct": 12, "undo": 4, "redo": 2, "scan": 8, "write": 7, "export": 2, "trash": 2, "keep_one": 2,
    "kill": 2, "ruin": 1, "lose_second": 1,
}  # fmt: skip


def xmp(path):
    return Path(f"{path}.xmp")


class Walk:
    """Each step does one thing to the real files and catalogs, and the same to the model."""

    def __init__(self, root, seed):
        self.chance, self.root, self.clock, self.numbers = random.Random(seed), root, count(1), count(1)
        self.drives = [root / "internal", root / "removable"]
        self.is_plugged = True
        self.tagged, self.retouched = set(), set()
        self.files, self.sidecars, self.their_captions, self.edited = {}, {}, {}, set()
        for drive in self.drives:
            (drive / "sub").mkdir(parents=True)
        self.houses = [self.new_house(), self.new_house()]
        self.pages = iter(range(MOST_PAGES))
        for _ in range(5):
            self.add(self.houses[0])
        for house in self.houses:
            self.scan(house)

    def new_house(self):
        house = Household(self.root / f"catalog {next(self.numbers)}")
        house.model = Catalog()
        folders.add_folders(house.library.catalog, self.drives)
        return house

    def is_in_reach(self, path):
        return self.is_plugged or not path.is_relative_to(self.drives[1])

    def some_file(self, suffix=""):
        paths = sorted(path for path in self.files if self.is_in_reach(path) and path.name.endswith(suffix))
        return self.chance.choice(paths) if paths else None

    def free_path(self, suffix):
        """JPEGs share a few names, as cameras' do. A page at another's old name would count as that one retouched."""
        folder = self.chance.choice(self.drives if self.is_plugged else self.drives[:1]) / self.chance.choice(
            ["", "sub"]
        )
        shared = [path for n in range(4) if (path := folder / f"IMG_{n}.jpg") not in self.files and suffix == ".jpg"]
        return self.chance.choice(shared) if shared else folder / f"file {next(self.numbers)}{suffix}"

    def arrived(self, path, picture):
        self.files[path] = File(picture, path.read_bytes())
        sidecar = self.sidecars.get(path)
        if sidecar and sidecar.is_edited and sidecar.picture != picture:  # another program's words go by the name alone
            xmp(path).unlink()
            del self.sidecars[path]

    def take_sidecar(self, source, target, how):
        if (
            source in self.sidecars
            and self.sidecars[source].picture == self.files[target].picture
            and self.chance.random() < 0.6
        ):
            how(xmp(source), xmp(target))
            self.sidecars[target] = self.sidecars[source] if xmp(source).exists() else self.sidecars.pop(source)

    # What people do to files

    def shoot(self, path):
        picture = next(self.numbers)
        taken = datetime(2001, 1, 1, 12) + timedelta(days=9 * picture)
        if self.chance.random() < 0.5:
            self.tagged.add(picture)
        samples.photo(
            path, taken, image=samples.noise(picture), xmp=OWN_KEYWORDS.encode() if picture in self.tagged else b""
        )
        self.arrived(path, picture)

    def add(self, _):
        if self.chance.random() < 0.3 and (page := next(self.pages, None)) is not None:
            self.arrived(samples.page(self.free_path(".tif"), page), next(self.numbers))
        else:
            self.shoot(self.free_path(".jpg"))

    def replace(self, _):
        if path := self.some_file(".jpg"):
            self.shoot(path)

    def copy(self, _):
        if source := self.some_file():
            target = self.chance.choice([shutil.copy, shutil.copy2])(source, self.free_path(source.suffix))
            self.arrived(target, self.files[source].picture)
            self.take_sidecar(source, target, shutil.copy)

    def move(self, _):
        if source := self.some_file():
            target = source.rename(self.free_path(source.suffix))
            self.arrived(target, self.files.pop(source).picture)
            self.take_sidecar(source, target, os.replace)

    def swap(self, _):
        one, other = self.some_file(".jpg"), self.some_file(".jpg")
        if one != other:
            pictures = self.files[one].picture, self.files[other].picture
            spare = one.rename(self.root / "spare")
            other.rename(one)
            spare.rename(other)
            self.arrived(other, pictures[0])
            self.arrived(one, pictures[1])

    def delete(self, _):
        if path := self.some_file():
            path.unlink()
            del self.files[path]

    def copies_in_reach(self, path):
        """All the files with its picture; none if any is unplugged or in the trash."""
        picture = self.files[path].picture
        copies = [each for each, file in self.files.items() if file.picture == picture]
        trashed = (file for house in self.houses for step in house.model.undo for file in step.files.values())
        return copies if all(map(self.is_in_reach, copies)) and all(file.picture != picture for file in trashed) else []

    def retag(self, _):
        """All its copies alike: two files with different bytes, seen together for the first time, are two photos."""
        if (path := self.some_file()) and (copies := self.copies_in_reach(path)):
            picture = self.files[path].picture
            change = self.chance.choice([f"-Artist={next(self.numbers)}", "-AllDates+=0:0:0 0:1:0"])
            if picture in self.retouched:  # with another picture and another time, an old sidecar is a stranger's
                change = "-Artist=Me"
            content = samples.retag(path, f"-Software={next(self.numbers)}", change).read_bytes()
            for each in copies:
                each.write_bytes(content)
                self.arrived(each, picture)

    def retouch(self, _):
        """An editor saves a photo again, perhaps into the other folder, between two scans."""
        if not (path := self.some_file(".jpg")) or self.copies_in_reach(path) != [path] or not self.is_plugged:
            return
        for house in self.houses:
            self.scan(house)
            self.write(house)
        with Image.open(path) as image:
            ImageEnhance.Brightness(image).enhance(0.95).save(path, exif=image.info["exif"], xmp=image.info.get("xmp"))
        picture = self.files.pop(path).picture
        self.retouched.add(picture)
        target = self.chance.choice(self.drives) / path.name
        target = path if target in self.files else path.rename(target)
        self.arrived(target, picture)
        for house in self.houses:
            self.scan(house)

    def plug(self, _):
        places = [self.drives[1], self.root / "unplugged"]
        os.rename(*(places if self.is_plugged else places[::-1]))
        self.is_plugged = not self.is_plugged

    def edit_sidecar(self, _):
        """Another program changes a caption that we wrote."""
        for path, sidecar in sorted(self.sidecars.items()):
            word = sidecar.words.get(("caption", ""))
            is_its_own = path in self.files and self.files[path].picture == sidecar.picture
            if word and word.value and is_its_own and self.is_in_reach(path) and int(word.time) not in self.edited:
                self.edited.add(int(word.time))
                caption = f"theirs {next(self.numbers)}"
                samples.retag(xmp(path), f"-Description={caption}")
                words = sidecar.words | {("caption", ""): Word(caption, word.time + 0.5)}
                self.sidecars[path] = type(sidecar)(sidecar.picture, words, is_edited=True)
                self.their_captions.setdefault(sidecar.picture, set()).add(caption)
                return

    # What people do in photoorg, which may not have seen the files as they are now

    def some_picture(self, house):
        pictures = sorted(set(house.model.pictures.values()))
        return self.chance.choice(pictures) if pictures else None

    def look(self, house, picture):
        """The paths of the picture's files that are still what the catalog takes them for."""
        known = [path for path, each in house.model.pictures.items() if each == picture and path not in house.offline]
        paths = [
            path
            for path in known
            if self.is_in_reach(path) and path in self.files and self.files[path].picture == picture
        ]
        for path in paths:
            house.model.read(path, picture, self.sidecars.get(path))
        return paths

    def correct(self, house):
        if (picture := self.some_picture(house)) is None:
            return
        library, ids, chance = house.library, [house.model.ids[picture]], self.chance
        name, text, is_on, stars = (
            chance.choice("AB"),
            f"ours {next(self.numbers)}",
            chance.random() < 0.7,
            chance.randrange(6),
        )
        choices = [
            (("caption", ""), text, corrections.set_caption(ids, text)),
            (("rating", ""), stars, corrections.set_rating(ids, stars)),
            (("favourite", ""), is_on, corrections.set_favourite(ids, is_on)),
        ]
        if is_on or house.model.value(picture, ("keyword", name)):
            choices.append((("keyword", name), is_on, corrections.set_keyword(library.catalog, ids, name, is_on)))
        album = chance.choice(["A", "Anna"])
        if is_on != bool(house.model.value(picture, ("album", album))):  # the model knows no album but by its photos
            choices.append((("album", album), is_on, corrections.set_album(library.catalog, ids, album, is_on)))
        is_alone_in_its_event = all(
            path.suffix == ".jpg" for path, each in house.model.pictures.items() if each == picture
        )
        if house is self.houses[0] and is_alone_in_its_event:
            choices.append(
                (
                    ("title", ""),
                    text,
                    corrections.set_event_title(library.catalog, browse.events_of(library.catalog, ids), text),
                )
            )
        topic, value, correction = chance.choice([choices[0], *choices])
        house.correct(correction)
        house.model.add_step(house.model.say(Step(picture, {topic: value}), next(self.clock)))

    def undo(self, house):
        model = house.model
        if not model.undo:
            assert house.undo() is None
        elif not model.undo[-1].files:
            house.undo()
            model.redo.append(model.say(model.undo.pop(), next(self.clock)))
        elif all(
            self.is_in_reach(path) and not path.exists() and not xmp(path).exists() for path in model.undo[-1].files
        ):
            assert house.undo().problems == []
            step = model.undo.pop()
            self.files |= step.files
            self.sidecars |= step.sidecars
            self.scan(house)

    def redo(self, house):
        assert (house.undo(redo=True) is not None) == bool(house.model.redo)
        if house.model.redo:
            house.model.undo.append(house.model.say(house.model.redo.pop(), next(self.clock)))

    def scan(self, house):
        indexer.index(house.library, indexer.Request(list(map(str, self.drives)), indexer.STAGES["thumbnails"]))
        model = house.model
        house.offline = {path for path in model.pictures if not self.is_in_reach(path)}
        model.pictures = {path: model.pictures[path] for path in house.offline}
        for path, file in self.files.items():
            if self.is_in_reach(path):
                model.pictures[path] = file.picture
                model.read(path, file.picture, self.sidecars.get(path))
                assert model.ids.setdefault(file.picture, house.photo(path).id) == house.photo(path).id
                assert os.path.exists(house.thumbnail(house.photo(path)))

    def write(self, house):
        write_sidecars(house.library, browse.every_photo(house.library.catalog))
        for picture in set(house.model.pictures.values()):
            for path in self.look(house, picture):
                self.sidecars[path] = house.model.write(path, picture, self.sidecars.get(path))

    def export(self, house):
        folder = self.root / f"export {next(self.numbers)}"
        export(house.library, browse.every_photo(house.library.catalog), folder, ExportOptions())
        paths = [path for picture in set(house.model.pictures.values()) for path in self.look(house, picture)]
        copies = [path.read_bytes() for path in folder.iterdir() if path.suffix != ".xmp"]
        assert sorted(copies) == sorted({self.files[path].content for path in paths})
        shutil.rmtree(folder)

    def trashed(self, house, paths):
        step = Step(files={path: self.files.pop(path) for path in paths})
        step.sidecars = {path: self.sidecars.pop(path) for path in paths if path in self.sidecars}
        house.model.add_step(step)
        for path in paths:
            del house.model.pictures[path]

    def trash(self, house):
        if (picture := self.some_picture(house)) is not None:
            trashing.trash(
                house.library, trashing.plan_photos(house.library, [house.model.ids[picture]]), freedesktop_bin
            )
            self.trashed(house, self.look(house, picture))

    def keep_one(self, house):
        self.scan(house)
        for pair in duplicates.duplicates(house.library)[:1]:
            if self.files[Path(pair.left.path)].picture not in self.their_captions:
                plan = duplicates.plan_keeping(house.library, pair.left, pair.right)
                duplicates.keep_one(house.library, pair.left, plan, freedesktop_bin)
                self.trashed(house, [Path(pair.right.path)])

    # Accidents

    def kill(self, house):
        is_writing = self.chance.random() < 0.4
        command = ("sidecars", "--all") if is_writing else ("index", "--until", "thumbnails")
        target, delay = house.library.revision() + self.chance.randint(1, 6), self.chance.uniform(0, 0.02)
        with house.start(*command, start_new_session=True) as process:
            while process.poll() is None and house.library.revision() < target:
                time.sleep(0.001)
            time.sleep(delay)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        (self.write if is_writing else self.scan)(house)

    def ruin(self, house):
        if self.is_plugged:
            house.library.close()
            house.home.catalog.write_bytes(b"not a database" * 99)
            house.reopen()
            with house.library.catalog.db.writing():
                house.library.catalog.history.clear()
            spoken_of = {picture: id for picture, id in house.model.ids.items() if house.model.words.get(picture)}
            house.model = Catalog(ids=spoken_of, words=house.model.words)
            self.scan(house)

    def lose_second(self, _):
        if self.is_plugged:
            self.houses.pop().library.close()
            self.houses.append(self.new_house())
            self.scan(self.houses[1])

    # What must hold

    def check_files(self):
        on_disk = {path: path.read_bytes() for drive in self.drives for path in drive.rglob("[!.]*.*")}
        expected = {path: file.content for path, file in self.files.items() if self.is_in_reach(path)}
        assert {path: content for path, content in on_disk.items() if path.suffix != ".xmp"} == expected
        assert set(on_disk) - set(expected) == {xmp(path) for path in self.sidecars if self.is_in_reach(path)}

    def check_catalog(self, house):
        model, photos = house.model, {photo.id: photo for photo in house.photos()}
        assert {Path(file): id for id, photo in photos.items() for file in photo.files} == {
            path: model.ids[picture] for path, picture in model.pictures.items()
        }
        assert len(set(model.ids.values())) == len(model.ids)
        for picture in set(model.pictures.values()):
            photo = photos[model.ids[picture]]
            (event,) = browse.events(house.library.catalog, [photo.event])
            caption, rating, favourite, title = (
                model.value(picture, (name, "")) for name in ("caption", "rating", "favourite", "title")
            )
            assert photo.notes.caption in ([caption] if caption else ["", *self.their_captions.get(picture, ())])
            assert (photo.rating, photo.is_favourite) == (rating or 0, bool(favourite))
            keywords = {name for name in "AB" if model.value(picture, ("keyword", name))}
            assert set(photo.notes.keywords) == keywords | ({"Family", "Anna"} if picture in self.tagged else set())
            assert set(photo.notes.albums) == {name for name in ("A", "Anna") if model.value(picture, ("album", name))}
            assert (event.title if event.title_source == "user" else None) == title

    def run(self):
        for name in self.chance.choices(list(WEIGHTS), list(WEIGHTS.values()), k=STEPS):
            house = self.houses[0] if self.chance.random() < 0.65 else self.houses[1]
            print(name, self.houses.index(house))
            getattr(self, name)(house)
            self.check_files()
            for each in self.houses:
                self.check_catalog(each)


@pytest.mark.skipif(os.name != "posix", reason="it kills process groups")
def test_nothing_is_lost(tmp_path, towns, trash):
    end = time.monotonic() + float(os.environ.get("WALK_SECONDS", 0))
    for walked, seed in enumerate(count(int(os.environ.get("WALK_SEED", 0)))):
        if walked >= 2 and time.monotonic() > end:
            break
        print(f"seed {seed}")
        walk = Walk(tmp_path / str(seed), seed)
        try:
            walk.run()
        finally:
            for house in walk.houses:
                house.library.close()
        shutil.rmtree(walk.root)
