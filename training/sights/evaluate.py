"""Guessing where the days of real camera rolls were, and how often ordinary photos get a guess.

python -m training.sights.evaluate DATA ROLLS
"""

import csv
import sys
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import ExifTags, Image

from photoorg.clock import HOUR, to_clock, to_datetime
from photoorg.geo import km_between, to_points
from photoorg.places.recognition import LEAST_LEAD, NEIGHBOURLY_SECONDS, recognize, shipped_sights
from photoorg.places.sight import Sight
from training.photos import embed
from training.sights.build import ordinary_photos
from training.tables import markdown

_RIGHT_KM = 150
_DAY_STARTS = 4 * HOUR
_THRESHOLDS = sorted({0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5, LEAST_LEAD})  # on the lead
_PRECISION_SOUGHT = 0.97


class Day(NamedTuple):
    owner: str
    is_on_trip: bool
    is_at_home: bool  # neither is true if it is not known
    point: np.ndarray | None
    guesses: dict[float, Sight | None]  # by threshold

    def is_right(self, threshold: float) -> bool:
        sight = self.guesses[threshold]
        return bool(sight and km_between(to_points(sight.lat, sight.lon), self.point) < _RIGHT_KM)


def _clock(path: Path) -> int:
    with Image.open(path) as image:
        taken = image.getexif().get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal]
    return to_clock(datetime.strptime(taken[:19], "%Y:%m:%d %H:%M:%S"))


def _days_of(folder: Path, rows: dict[str, dict[str, str]]) -> Iterator[Day]:
    """Every day of one roll, also those too small to have one of the `rows` of days.csv."""
    paths = sorted(folder.iterdir())
    vectors = embed(paths)
    clocks = np.array([_clock(path) for path in paths])
    dates = np.array([to_datetime(clock - _DAY_STARTS).date().isoformat() for clock in clocks.tolist()])
    for date in np.unique(dates):
        first, last = clocks[dates == date].min(), clocks[dates == date].max()
        before = vectors[(clocks < first) & (clocks >= first - NEIGHBOURLY_SECONDS)]
        after = vectors[(clocks > last) & (clocks < last + NEIGHBOURLY_SECONDS)]
        guesses = {
            lead: recognize(vectors[dates == date], shipped_sights(), [before, after], lead) for lead in _THRESHOLDS
        }
        row = rows.get(date, {"trip": "?", "lat": ""})
        point = to_points(float(row["lat"]), float(row["lon"])) if row["lat"] else None
        yield Day(folder.name, row["trip"] not in ("", "?"), row["trip"] == "", point, guesses)


def _days(rolls: Path) -> list[Day]:
    rows = defaultdict(dict)
    with (rolls / "days.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            rows[row["collection"]][row["day"]] = row
    return [day for owner in rows for day in _days_of(rolls / owner, rows[owner])]


def _threshold_for(days: list[Day]) -> float:
    """The lowest threshold at which enough of the guesses on these days are right."""
    for threshold in _THRESHOLDS:
        judged = [day.is_right(threshold) for day in days if day.point is not None and day.guesses[threshold]]
        if judged and np.mean(judged) >= _PRECISION_SOUGHT:
            return threshold
    return _THRESHOLDS[-1]


def _share(truths: list[bool]) -> str:
    return f"{sum(truths)} of {len(truths)}"


def _row(name: str, days: list[Day], thresholds: dict[str, float]) -> list[str]:
    def is_guessed(day: Day) -> bool:
        return day.guesses[thresholds[day.owner]] is not None

    located = [day for day in days if day.point is not None]
    unlocated = [day for day in days if day.point is None]
    return [
        name,
        _share([day.is_right(thresholds[day.owner]) for day in located if is_guessed(day)]),
        _share([day.is_right(thresholds[day.owner]) for day in located if day.is_on_trip]),
        _share([is_guessed(day) for day in unlocated if day.is_at_home]),
        _share([is_guessed(day) for day in unlocated if not day.is_at_home]),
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
