"""Guessing where the days of real camera rolls were, and how often ordinary photos get a guess.

python -m training.sights.evaluate DATA ROLLS
"""

import csv
import sys
from collections import defaultdict
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import ExifTags, Image

from photoorg.geo import km_between, to_points
from photoorg.places.recognition import LEAST_LEAD, best_candidate, recognize, shipped_sights
from training.photos import embed
from training.sights.build import ordinary_photos
from training.tables import markdown

_RIGHT_KM = 150
_DAY_STARTS = timedelta(hours=4)
_LEADS = np.arange(0.1, 1, 0.05)  # those that a threshold is chosen from
_PRECISION_SOUGHT = 0.97


class Day(NamedTuple):
    owner: str
    is_on_trip: bool
    is_at_home: bool  # neither is true if it is not known
    lead: float  # of its best candidate
    is_right: bool | None  # whether that candidate is; None if the day's position is not known


def _photos_by_day(folder: Path) -> dict[str, list[Path]]:
    by_day = defaultdict(list)
    for path in sorted(folder.iterdir()):
        with Image.open(path) as image:
            taken = image.getexif().get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal]
        by_day[(datetime.strptime(taken[:19], "%Y:%m:%d %H:%M:%S") - _DAY_STARTS).date().isoformat()].append(path)
    return by_day


def _day(owner: str, paths: list[Path], row: dict[str, str]) -> Day:
    sight, lead = best_candidate(embed(paths), shipped_sights(), least_lead=0)
    is_right = None
    if row.get("lat"):
        km = km_between(to_points(sight.lat, sight.lon), to_points(float(row["lat"]), float(row["lon"])))
        is_right = bool(km < _RIGHT_KM)
    trip = row.get("trip", "?")
    return Day(owner, trip not in ("", "?"), trip == "", lead, is_right)


def _days(rolls: Path) -> list[Day]:
    """Every day of the rolls, also those too small to be in days.csv."""
    with (rolls / "days.csv").open(encoding="utf-8", newline="") as file:
        rows = {(row["collection"], row["day"]): row for row in csv.DictReader(file)}
    return [
        _day(owner, paths, rows.get((owner, day), {}))
        for owner in sorted({owner for owner, _ in rows})
        for day, paths in _photos_by_day(rolls / owner).items()
    ]


def _threshold_for(days: list[Day]) -> float:
    """The lowest lead at which enough of the guesses on these days are right."""
    for lead in _LEADS:
        judged = [day.is_right for day in days if day.lead >= lead and day.is_right is not None]
        if judged and np.mean(judged) >= _PRECISION_SOUGHT:
            return lead
    return _LEADS[-1]


def _share(truths: list[bool]) -> str:
    return f"{sum(truths)} of {len(truths)}"


def _row(name: str, days: list[Day], thresholds: dict[str, float]) -> list[str]:
    def is_guessed(day: Day) -> bool:
        return day.lead >= thresholds[day.owner]

    located = [day for day in days if day.is_right is not None]
    return [
        name,
        _share([day.is_right for day in located if is_guessed(day)]),
        _share([day.is_right and is_guessed(day) for day in located if day.is_on_trip]),
        _share([is_guessed(day) for day in days if day.is_right is None and day.is_at_home]),
        _share([is_guessed(day) for day in days if day.is_right is None and not day.is_at_home]),
    ]


def table(rolls: Path) -> list[list]:
    days = _days(rolls)
    owners = {day.owner for day in days}
    without_each = {owner: _threshold_for([day for day in days if day.owner != owner]) for owner in owners}
    return [
        ["Threshold", "Guesses right", "Days on trips placed", "Home days with a guess", "Other days with a guess"],
        _row("As shipped", days, dict.fromkeys(owners, LEAST_LEAD)),
        _row("Chosen without the owner", days, without_each),
    ]


def table_of_ordinary_photos(data: Path) -> list[list]:
    """Each photo is an event by itself. They are those that the handicaps were not fitted on."""
    paths = ordinary_photos(data)[1::2]
    guessed = defaultdict(list)
    for path, vector in zip(paths, embed(paths), strict=True):
        guessed[path.relative_to(data).parts[0]].append(recognize(vector[None], shipped_sights()) is not None)
    return [["Photos", "With a guess"], *([folder, _share(truths)] for folder, truths in guessed.items())]


if __name__ == "__main__":
    print(markdown(table(Path(sys.argv[2]))), markdown(table_of_ordinary_photos(Path(sys.argv[1]))), sep="\n\n")
