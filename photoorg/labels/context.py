"""Evidence beside the pictures: how close two photos are (equation 4), and season, hour and kind of place."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

import numpy as np

from photoorg.arrays import Floats, Ints, sigmoid
from photoorg.clock import MINUTE, southern_month
from photoorg.geo import KM_PER_ARC_MINUTE, km_between
from photoorg.labels.vocabulary import EventLabel

_TIME_UNIT = 15 * MINUTE  # the paper's unit of time; its unit of distance is the arc minute
_TROPICS = 25  # degrees of latitude; nearer the equator than this, the season is ignored


class Reason(StrEnum):
    """What can speak for or against a label. The values are shown to the user."""

    PLACE_FITS = "the kind of place fits"
    DATE_FITS = "the date fits"
    WRONG_DATE = "the date does not fit"
    IN_SEASON = "it is the season"
    OUT_OF_SEASON = "it is out of season"
    WRONG_HOUR = "the hour does not fit"


@dataclass(frozen=True)
class Occasion:
    """When and where an event was, as far as that is known."""

    when: datetime | None = None  # the middle of the event, by the local clock
    latitude: float | None = None
    place_kind: str = ""


def closeness(instants: Ints, points: Floats) -> Floats:
    """How close each photo is to the next (equation 4), as (photos - 1) by 2: in time, and in space.

    Missing GPS adds nothing, as in the paper.
    """
    seconds = np.diff(instants)
    km = km_between(points[:-1], points[1:])
    by_time = sigmoid(-seconds / _TIME_UNIT)
    by_distance = np.nan_to_num(sigmoid(-km / KM_PER_ARC_MINUTE))
    return np.column_stack([by_time, by_distance])


def _is_within(dates: list[str], when: datetime) -> bool:
    """Whether the day is from the first of two dates such as "12-24" to the last, which may be in the next year."""
    first, last = dates
    day = f"{when.month:02}-{when.day:02}"
    if first <= last:
        return first <= day <= last
    return day >= first or day <= last


def reasons(label: EventLabel, occasion: Occasion) -> list[Reason]:
    """What speaks for or against a label."""
    found = []
    if occasion.place_kind in label.kinds:
        found.append(Reason.PLACE_FITS)
    when = occasion.when
    if when is None:
        return found

    if label.dates:
        found.append(Reason.DATE_FITS if _is_within(label.dates, when) else Reason.WRONG_DATE)
    latitude = occasion.latitude
    if label.months and latitude is not None and abs(latitude) > _TROPICS:
        month = when.month if latitude > 0 else southern_month(when.month)  # the south skis in July
        found.append(Reason.IN_SEASON if month in label.months else Reason.OUT_OF_SEASON)
    if label.hours:
        first_hour, end_hour = label.hours
        if not first_hour <= when.hour < end_hour:
            found.append(Reason.WRONG_HOUR)
    return found
