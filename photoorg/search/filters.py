"""Masks over a snapshot, indexed by photo id: the photos of a kind, and those of a period."""

from collections.abc import Callable
from datetime import date, datetime, time

import numpy as np

from photoorg.arrays import Mask
from photoorg.catalog.rows import Flag, State
from photoorg.catalog.snapshot import NO_LATITUDE, Snapshot
from photoorg.clock import DAY, Precision, to_clock
from photoorg.search.periods import Period, Span

# A photo with only a month or a year can match only a span of at least so many days. One that is known to be from
# 2019 is not found by "1 January 2019".
_FEWEST_DAYS_BY_PRECISION = {Precision.MONTH: 28, Precision.YEAR: 365}


def _flagged(snapshot: Snapshot, flag: int) -> Mask:
    return np.asarray(snapshot.photos.flags & flag != 0)


# The values of `is:`.
KINDS: dict[str, Callable[[Snapshot], Mask]] = {
    "video": lambda snapshot: _flagged(snapshot, Flag.VIDEO),
    "raw": lambda snapshot: _flagged(snapshot, Flag.RAW),
    "live": lambda snapshot: _flagged(snapshot, Flag.LIVE),  # a Live Photo: a still with a short clip
    "favourite": lambda snapshot: _flagged(snapshot, Flag.FAVOURITE),
    "hidden": lambda snapshot: _flagged(snapshot, Flag.HIDDEN),
    "screenshot": lambda snapshot: _flagged(snapshot, Flag.SCREENSHOT),
    "photo": lambda snapshot: ~_flagged(snapshot, Flag.VIDEO),
    "offline": lambda snapshot: snapshot.photos.state == State.OFFLINE,
    "unreadable": lambda snapshot: _flagged(snapshot, Flag.NO_PIXELS) & (snapshot.photos.state == State.PRESENT),
    "undated": lambda snapshot: ~snapshot.dated,
    "located": lambda snapshot: snapshot.photos.lat != NO_LATITUDE,
}


def of_kind(snapshot: Snapshot, kind: str) -> Mask:
    """The photos of one of the `KINDS`, and none for any other word."""
    if kind not in KINDS:
        return np.zeros_like(snapshot.listed)
    return KINDS[kind](snapshot)


def _midnight(day: date) -> int:
    return to_clock(datetime.combine(day, time.min))


def _in_spans(spans: tuple[Span, ...], snapshot: Snapshot) -> Mask:
    photos = snapshot.photos
    starts, ends = np.array(sorted((_midnight(span.first), _midnight(span.end)) for span in spans)).T
    latest_begun = np.searchsorted(starts, photos.clock, "right") - 1  # each photo's span; -1 before the first
    found: Mask = (latest_begun >= 0) & (photos.clock < ends[latest_begun]) & snapshot.dated
    shortest = (ends - starts).min()
    for precision, days in _FEWEST_DAYS_BY_PRECISION.items():
        if shortest < days * DAY:
            found &= photos.precision != precision
    return found


def in_period(period: Period, snapshot: Snapshot) -> Mask:
    """The photos that are known to have been taken in the period. Its days end at midnight, not at 04:00."""
    found = _in_spans(period.spans, snapshot)
    if not period.southern:
        return found
    is_south = snapshot.photos.lat < 0
    return np.where(is_south, _in_spans(period.southern, snapshot), found)
