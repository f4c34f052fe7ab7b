"""Evidence beside the pictures: how close two photos are (equation 4), and season, hour and kind of place.

The training data has no real times or places, so these weights are set by reasoning, and kept small.
"""

from dataclasses import dataclass
from datetime import datetime

import numpy as np

from photoorg.arrays import Floats, Ints, sigmoid
from photoorg.clock import MINUTE, southern_month
from photoorg.geo import KM_PER_ARC_MINUTE, km_between
from photoorg.labels.vocabulary import EventLabel

_TIME_WEIGHT = 4.0
_DISTANCE_WEIGHT = 0.6
_TIME_UNIT = 15 * MINUTE  # the paper's unit of time; its unit of distance is the arc minute
_TROPICS = 25  # degrees of latitude; nearer the equator than this, the season is ignored


@dataclass(frozen=True)
class Occasion:
    """When and where an event was, as far as that is known."""

    when: datetime | None = None  # the middle of the event, by the local clock
    latitude: float | None = None
    place_kind: str = ""


def closeness(instants: Ints, points: Floats) -> Floats:
    """How close each photo is to the next (equation 4). Missing GPS adds nothing, as in the paper."""
    seconds = np.diff(instants)
    km = km_between(points[:-1], points[1:])
    by_time = sigmoid(-seconds / _TIME_UNIT)
    by_distance = np.nan_to_num(sigmoid(-km / KM_PER_ARC_MINUTE))
    return _TIME_WEIGHT * by_time + _DISTANCE_WEIGHT * by_distance


def _is_within(dates: list[str], when: datetime) -> bool:
    """Whether the day is from the first of two dates such as "12-24" to the last, which may be in the next year."""
    first, last = dates
    day = f"{when.month:02}-{when.day:02}"
    if first <= last:
        return first <= day <= last
    return day >= first or day <= last


def reasons(label: EventLabel, occasion: Occasion) -> dict[str, float]:
    """What speaks for or against a label, in words, with its weight in logits."""
    weights = {}
    if occasion.place_kind in label.kinds:
        weights["the kind of place fits"] = 0.7
    when = occasion.when
    if when is None:
        return weights

    if label.dates:
        if _is_within(label.dates, when):
            weights["the date fits"] = 0.6
        else:
            weights["the date does not fit"] = -2.0
    latitude = occasion.latitude
    if label.months and latitude is not None and abs(latitude) > _TROPICS:
        month = when.month if latitude > 0 else southern_month(when.month)  # the south skis in July
        if month in label.months:
            weights["it is the season"] = 0.25
        else:
            weights["it is out of season"] = -0.5
    if label.hours:
        first_hour, end_hour = label.hours
        if not first_hour <= when.hour < end_hour:
            weights["the hour does not fit"] = -0.5
    return weights
