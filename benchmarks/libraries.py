"""Libraries of distinct, made-up photos. Each is made once and kept in the work folder."""

import io
import os
import random
import shutil
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from pathlib import Path

import av
import numpy as np
import pillow_heif
from PIL import Image

from photoorg.arrays import unit
from photoorg.catalog.rows import ResultRow
from photoorg.catalog.stale import Stale
from photoorg.home import Home
from photoorg.indexing.stages.table import PHOTO_STAGES
from photoorg.labels.weights import shipped_weights
from photoorg.library.library import Library
from photoorg.search.pictures.content import baselines
from tests import samples

Shot = tuple[datetime | None, tuple[float, float] | None]

_CITIES = [
    samples.PARIS,
    samples.ZERMATT,
    samples.TOKYO,
    samples.NEWQUAY,
    (41.89, 12.49),
    (40.76, -73.98),
    (-33.86, 151.2),
]
_CAMERA_TAGS = {33434: (1, 250), 33437: (18, 10), 34855: 100, 37386: (26, 1), 37500: bytes(2000)}


def life(count: int, per_event: int = 20) -> Iterator[Shot]:
    """Twenty years at most: outings around home, and a trip now and then. Two photos in three have a position."""
    chance = random.Random(count)
    moment = datetime(2005, 1, 1, 10)
    made = 0
    away = 0
    hours = min(20 * 8760 / (count / per_event), 72)
    while made < count:
        if away <= 0:
            is_trip = chance.random() < 0.03
            base = chance.choice(_CITIES) if is_trip else samples.LONDON
            away = chance.randint(3, 12) if is_trip else 1
        lat = base[0] + chance.gauss(0, 0.08)
        lon = base[1] + chance.gauss(0, 0.12)
        away -= 1
        size = min(1 + int(chance.expovariate(1 / per_event)), count - made)
        for second in sorted(chance.uniform(0, min(hours * 600, 240 * size)) for _ in range(size)):
            lat, lon = lat + chance.gauss(0, 2e-4), lon + chance.gauss(0, 3e-4)
            yield moment + timedelta(seconds=second), (lat, lon) if chance.random() < 0.67 else None
        moment += timedelta(hours=hours * chance.uniform(0.5, 1.5))
        made += size


def one_event(count: int) -> Iterator[Shot]:
    return ((datetime(2020, 6, 1, 8) + timedelta(seconds=2 * n), samples.LONDON) for n in range(count))


def many_events(count: int) -> Iterator[Shot]:
    """Two photos a day."""
    for n in range(count):
        yield (
            datetime(1880, 1, 1, 12) + timedelta(days=n // 2, minutes=n % 2),
            _CITIES[n // 14 % 7] if n % 140 < 14 else samples.LONDON,
        )


def undated(count: int) -> Iterator[Shot]:
    return ((None, None) for _ in range(count))


def _once(folder: Path, make: Callable[[], None]) -> Path:
    if not (folder / ".made").exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        make()
        (folder / ".made").touch()
    return folder


def _textured(seed: int, size: tuple[int, int]) -> Image.Image:
    """Shapes at every scale, and grain, so that it compresses about as a photograph does."""
    chance = np.random.default_rng(seed)
    image = samples.noise(seed, size)
    for cells, strength in (40, 0.3), (300, 0.2), (size[0] // 2, 0.085):
        layer = Image.fromarray(chance.integers(0, 256, (cells * 3 // 4, cells), np.uint8))
        image = Image.blend(image, layer.resize(size, Image.Resampling.BICUBIC).convert("RGB"), strength)
    return image


def camera_files(folder: Path, count: int, extension: str = "jpg") -> Path:
    """12 megapixels each; JPEGs are about 3.5 MB."""

    def make() -> None:
        pillow_heif.register_heif_opener()
        bases = [np.asarray(_textured(seed, (4032, 3024))) for seed in range(4)]
        for n, (taken, at) in enumerate(life(count)):
            image = Image.fromarray(np.roll(bases[n % 4], 37 * n, 1))
            path = folder / f"IMG_{n:04}.{extension}"
            if extension == "dng":
                samples.raw(path, taken, image.resize((1620, 1215)), size=image.size)
            elif extension == "heic":  # with a thumbnail inside, as phones write
                samples.photo(path, taken, at, image, quality=40, thumbnails=[416], enc_params={"preset": "ultrafast"})
            else:
                samples.photo(path, taken, at, image, tags=_CAMERA_TAGS, quality=92)

    return _once(folder, make)


def clips(folder: Path, count: int = 4, seconds: int = 60) -> Path:
    """H.264 in 1080p with a key frame each second, as phones film. The view pans, and changes every ten seconds."""

    def make() -> None:
        for number in range(count):
            with av.open(str(folder / f"VID_{number}.mp4"), "w") as container:
                options = {"preset": "ultrafast", "g": "30", "crf": "28"}
                stream = container.add_stream("libx264", rate=30, width=1920, height=1080, options=options)
                for frame in range(30 * seconds):
                    if frame % 300 == 0:
                        view = np.asarray(_textured(1000 * number + frame, (2520, 1080)))
                    left = 2 * (frame % 300)
                    container.mux(stream.encode(av.VideoFrame.from_ndarray(view[:, left : left + 1920].copy())))
                container.mux(stream.encode())

    return _once(folder, make)


def small_files(folder: Path, shots: Iterator[Shot], side: int = 64) -> Path:
    """JPEGs with a camera's tags, 500 a folder. They share a few small pictures, but no two files are alike."""

    def make() -> None:
        pictures = []
        for seed, shape in enumerate([3 / 4, 3 / 4, 4 / 3, 2 / 3, 9 / 16]):
            samples.noise(seed, (side, round(side * shape))).save(jpeg := io.BytesIO(), "JPEG")
            pictures.append(jpeg.getvalue()[2:])
        for n, (taken, at) in enumerate(shots):
            path = folder / f"{100 + n // 500}ACMEX" / f"IMG_{n:07}.jpg"
            path.parent.mkdir(exist_ok=True)
            tags = samples.exif(taken, at, tags=_CAMERA_TAGS | {42016: str(n)})
            path.write_bytes(b"\xff\xd8\xff\xe1" + (len(tags) + 2).to_bytes(2) + tags + pictures[n * n % 7 % 5])

    return _once(folder, make)


def add_synthetic_pictures(home: Path) -> None:
    """Give an indexed library thumbnails and embeddings without looking at its files, and label it for real."""
    chance = np.random.default_rng(0)
    prompts = shipped_weights().scenes.prompts
    with Library(Home.at(home)) as library:
        snapshot = library.catalog.snapshot()
        ids = np.flatnonzero(snapshot.listed)
        models = [home / f"model-{n}.jpg" for n in range(60)]
        for seed, model in enumerate(models):
            _textured(seed, (504, 378)).save(model, quality=82)
        for n in range(256):
            (library.home.thumbnails / f"{n:02x}").mkdir(parents=True, exist_ok=True)
        for id, fingerprint in zip(ids.tolist(), snapshot.photos.fingerprint[ids].tolist(), strict=True):
            os.link(models[id % len(models)], library.home.thumbnail(fingerprint))
        for part in np.array_split(ids, len(ids) // 5000 + 1):
            themes = prompts[(snapshot.photos.event[part] * 7 + chance.integers(0, 3, len(part))) % len(prompts)]
            vectors = unit(
                shipped_weights().centre + 0.13 * themes + chance.normal(0, 0.022, themes.shape).astype(np.float32)
            )
            library.vectors.write(part, vectors, baselines(vectors))
            with library.catalog.db.writing():
                rows = library.catalog.photos.by_id(part.tolist()).values()
                library.catalog.photos.save(row._replace(embedded=row.fingerprint) for row in rows)
                for stage in PHOTO_STAGES:
                    results = (ResultRow(row.id, row.fingerprint) for row in rows)
                    library.catalog.results.save(stage.name, stage.full_version(library.models), results)
                library.catalog.todo.add(Stale.LABELS, {row.event for row in rows})
        with library.catalog.db.writing():  # a fifth of real photos have some text
            words = [f"word{letter}{number}" for letter in "abcdefghij" for number in range(2000)] + ["invoice"] * 20
            library.catalog.texts.save(
                {id: [words[n] for n in chance.integers(len(words), size=12)] for id in ids[::5].tolist()}
            )
        library.new_refresh().everything()
