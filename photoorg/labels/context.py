"""Evidence beside the pictures: how close two photos are (equation 4), and season, hour and kind of place.

No data joins labels with real times and places, so these weights are set by reasoning, and kept small.
"""

from dataclasses import dataclass
from datetime import datetime

import numpy as np

from photoorg.arrays import Floats, Ints, sigmoid
from photoorg.clock import MINUTE, southern_month
from photoorg.geo import KM_PER_ARC_MINUTE, km_between
from photoorg.labels.vocabulary import EventLabel

_BY_TIME, _BY_DISTANCE = 4.0, 0.6
_TROPICS = 25  # degrees, within which there is no season to go by


@dataclass(frozen=True)
class Occasion:
    when: datetime | None = None  # the middle of the event, by the local clock
    latitude: float | None = None
    place_kind: str = ""


def closeness(instants: Ints, points: Floats) -> Floats:
    """Between each photo and the next. Missing GPS adds nothing, as in the paper."""
    by_time = sigmoid(-np.diff(instants) / (15 * MINUTE))
    by_distance = np.nan_to_num(sigmoid(-km_between(points[:-1], points[1:]) / KM_PER_ARC_MINUTE))
    return _BY_TIME * by_time + _BY_DISTANCE * by_distance


def _is_within(dates: list[str], when: datetime) -> bool:
    (first, last), day = dates, f"{when.month:02}-{when.day:02}"
    return first <= day <= last if first <= last else day >= first or day <= last


def reasons(label: EventLabel, occasion: Occasion) -> dict[str, float]:
    """What speaks for or against a label, in words, with its weight in logits."""
    found, when, latitude = {}, occasion.when, occasion.latitude
    if occasion.place_kind in label.kinds:
        found["the kind of place fits"] = 0.7
    if when and label.dates:
        found |= {"the date fits": 0.6} if _is_within(label.dates, when) else {"the date does not fit": -2.0}
    if when and label.months and latitude is not None and abs(latitude) > _TROPICS:
        month = when.month if latitude > 0 else southern_month(when.month)  # the south skis in July
        found |= {"it is the season": 0.25} if month in label.months else {"it is out of season": -0.5}
    if when and label.hours and not label.hours[0] <= when.hour < label.hours[1]:
        found["the hour does not fit"] = -0.5
    return found
