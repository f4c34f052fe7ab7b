"""Naming well-known spots, beside the plain method of taking the nearest entry in the gazetteer."""

import csv
import io
import re
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from photoorg.geo import to_points
from photoorg.places.dumps import add_file
from photoorg.places.gazetteer import Gazetteer
from photoorg.places.towns import towns_file


def _entries(folder: Path) -> tuple[list[str], np.ndarray]:
    rows = []
    for path in sorted(folder.glob("*.zip")):
        with zipfile.ZipFile(path) as archive, archive.open(f"{path.stem}.txt") as file:
            rows += [line.split("\t") for line in io.TextIOWrapper(file, "utf-8")]
    return [row[1] for row in rows], to_points(*([float(row[axis]) for row in rows] for axis in (4, 5)))


def table(data: Path) -> list[list]:
    with (data / "places.csv").open(encoding="utf-8", newline="") as file:
        spots = [row for row in csv.DictReader(file) if row["field"] == "name"]
    names, points = _entries(data / "gazetteer")
    with tempfile.TemporaryDirectory() as scratch:
        for path in sorted((data / "gazetteer").glob("*.zip")):
            add_file(path, Path(scratch))
        with closing(Gazetteer(towns_file(user_cache_path("photoorg")), Path(scratch))) as gazetteer:
            methods = {
                "photoorg": lambda lat, lon: gazetteer.name((lat, lon)).name,
                "The nearest entry": lambda lat, lon: names[((points - to_points([lat], [lon])) ** 2).sum(1).argmin()],
            }
            rows = [["Method", f"Right name, of {len(spots)} spots"]]
            for method, name in methods.items():
                given = ((spot["accepted"], name(float(spot["lat"]), float(spot["lon"]))) for spot in spots)
                rows.append([method, float(np.mean([bool(re.fullmatch(*pair, re.IGNORECASE)) for pair in given]))])
    return rows
