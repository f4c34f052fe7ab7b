"""The image encoder and the CRF by themselves, and how much of a file the timeline needs."""

import os
import time
from pathlib import Path

import numpy as np

from photoorg.labels import crf
from photoorg.media.metadata.read import read_file
from photoorg.media.pictures.pixels import decode
from photoorg.media.pictures.renditions import THUMBNAIL
from photoorg.media.walk import walk
from photoorg.models.table import IMAGE_TOWER
from photoorg.vision.encoders import open_session
from photoorg.vision.graph import image_graph
from photoorg.vision.shape import SIDE
from training.photos import loaded, published_image_weights
from training.referee import ask_pystruct, random_model


def encoder(photos: list[Path]) -> dict[str, float]:
    """Median milliseconds on one thread, the two taking turns so that they meet the same noise."""
    pictures = [np.asarray(decode(str(path), THUMBNAIL).image.resize((SIDE, SIDE))) for path in photos]
    session = open_session(image_graph(published_image_weights()).SerializeToString())
    ours = loaded(IMAGE_TOWER)
    times = []
    cosines = []
    for pixels in pictures:
        started = time.perf_counter()
        exact = session.run(None, {"pixels": pixels})[0][0]
        middle = time.perf_counter()
        quick = ours(pixels)
        times.append((middle - started, time.perf_counter() - middle))
        cosines.append(exact @ quick)
    fp32, int8 = 1000 * np.median(times, axis=0)
    return {"fp32": fp32, "int8": int8, "mean": np.mean(cosines), "lowest": np.min(cosines)}


def inference(pystruct: str | None) -> tuple[float, float | None]:
    """Median milliseconds for the best labelling of 100 photos, with the paper's 12 labels and 11 scenes."""
    models = [random_model(seed, 100, 12, 11) for seed in range(7)]
    times = []
    for potentials in models * 10:
        started = time.perf_counter()
        crf.best_labelling(potentials)
        times.append(time.perf_counter() - started)
    theirs = [answer["seconds"] for answer in ask_pystruct(pystruct, models)] if pystruct else None
    return 1000 * np.median(times), 1000 * np.median(theirs) if theirs else None


def rapidocr_seconds(photos: list[Path]) -> float:
    """The time that rapidocr takes over these photos with its default settings, once it is loaded."""
    from rapidocr import RapidOCR

    read = RapidOCR(params={"Global.log_level": "critical"})  # its wheel has the default models, so it fetches none
    started = time.perf_counter()
    for path in photos:
        read(path.read_bytes())
    return time.perf_counter() - started


def reads_for_timeline(folder: Path) -> tuple[float, float, float]:
    """For each file, from a cold cache: read calls and page faults, kilobytes fetched, and its size in kilobytes."""

    def counters() -> np.ndarray:
        io = dict(line.split(": ") for line in Path("/proc/self/io").read_text().splitlines())
        major_faults = int(Path("/proc/self/stat").read_text().split()[11])
        return np.array([int(io["syscr"]) + major_faults, int(io["read_bytes"])])

    entries = [entry for listing in walk(str(folder)) for entry in listing.entries()][:40]
    read_file(entries[0])
    os.sync()
    for entry in entries:
        with open(entry.path, "rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    before = counters()
    for entry in entries:
        read_file(entry)
    calls, fetched = (counters() - before) / len(entries)
    return calls, fetched / 1000, np.mean([entry.status.size for entry in entries]) / 1000
