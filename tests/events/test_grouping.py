from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from photoorg.clock import DAY, HOUR, Precision, day_of, day_start
from photoorg.events.clustering import constrained_clusters, mean_shift
from photoorg.events.grouping import NIGHT_GAP, Shots, group_events
from photoorg.events.identity import assign_ids
from photoorg.geo import to_points
from training import measures


class Shot(NamedTuple):
    second: float
    lat: float  # NaN without GPS
    camera: int


class Outing(NamedTuple):
    """A photo every ten minutes, while moving evenly from one latitude to another."""

    first_hour: float
    last_hour: float
    first_lat: float
    last_lat: float
    camera: int = 0

    def shots(self):
        """Yield its photos, of which every third has no GPS."""
        for number, hour in enumerate(np.arange(self.first_hour, self.last_hour, 1 / 6)):
            lat = np.interp(hour, (self.first_hour, self.last_hour), (self.first_lat, self.last_lat))
            yield Shot(hour * HOUR, np.nan if number % 3 == 1 else lat, self.camera)


def on_meridian(lats):
    return to_points(lats, np.zeros(len(lats)))


def shots(rows):
    """The Shots of these photos, put in time order."""
    seconds, lats, cameras = np.array(sorted(rows, key=lambda shot: shot.second)).T
    instants = seconds.astype(int)
    precisions = np.full(len(rows), Precision.SECOND)
    return Shots(instants, instants, on_meridian(lats), cameras.astype(int), precisions)


@pytest.mark.parametrize(
    "outings",
    [
        pytest.param([Outing(9, 11, 52, 52), Outing(17, 19, 52, 52)], id="two outings"),
        pytest.param([Outing(19, 22, 52, 52), Outing(32, 34, 52, 52)], id="overnight"),
        pytest.param([Outing(10, 12, 51.5, 51.5), Outing(13.3, 15, 51.6, 51.6)], id="across town"),
        pytest.param([Outing(21, 29, 52, 52)], id="all-night party"),
        pytest.param([Outing(8, 17, 54.4, 54.6)], id="hike"),
        pytest.param([Outing(9, 15, 50, 54)], id="drive"),
        pytest.param([Outing(12, 15, 51.5, 51.5), Outing(12.05, 15, 55, 55, camera=1)], id="two cities at once"),
    ],
)
def test_each_plain_outing_is_one_event(outings):
    outing_of = {shot: number for number, outing in enumerate(outings) for shot in outing.shots()}
    in_order = sorted(outing_of, key=lambda shot: shot.second)
    truth = np.array([outing_of[shot] for shot in in_order])
    assert measures.b_cubed(truth, group_events(shots(in_order))) == 1


def test_a_camera_that_never_sleeps_does_not_make_one_endless_event():
    events = group_events(shots([Shot(second, np.nan, camera=0) for second in range(0, 10 * DAY, 600)]))
    assert 4 <= len(set(events)) <= 11


def test_mean_shift_finds_the_modes():
    values = np.r_[np.linspace(0, 0.8, 30), np.linspace(5, 5.5, 10), 20.0]
    _, sizes = np.unique(mean_shift(values[:, None]), return_counts=True)
    assert sizes.tolist() == [30, 10, 1]


def test_the_papers_steps():
    """GPS parts what time alone would not; a photo without it joins the nearest in time; a cluster with none stays."""
    instants = np.array([0, 60, 120, 500, 560, 90_000])
    points = on_meridian([50, np.nan, 50, 51, np.nan, np.nan])
    clusters = constrained_clusters(instants, points, seconds=HOUR, km=2)
    assert measures.b_cubed(np.array([0, 0, 0, 1, 1, 2]), clusters) == 1


any_shot = st.builds(Shot, st.integers(0, 4 * DAY), st.sampled_from([np.nan, 50.0, 50.01, 52.0]), st.integers(0, 1))


@given(st.lists(any_shot, min_size=1, max_size=80))
def test_no_event_spans_a_quiet_night(rows):
    """Which is what lets a day be regrouped alone."""
    photos = shots(rows)
    events = group_events(photos)
    is_quiet_night = (np.diff(photos.clocks) >= NIGHT_GAP) & (np.diff(day_of(photos.clocks)) > 0)
    for morning in np.flatnonzero(is_quiet_night) + 1:
        assert set(events[:morning]).isdisjoint(events[morning:])


def test_rough_dates_keep_to_themselves_but_a_known_day_joins_its_event():
    clocks = day_start(5) + np.array([7, 7, 8, 8, 8]) * HOUR
    precisions = np.array([Precision.SECOND, Precision.SECOND, Precision.DAY, Precision.YEAR, Precision.NONE])
    events = group_events(Shots(clocks, clocks, np.full((5, 3), np.nan), np.zeros(5, int), precisions))
    assert events[0] == events[1] == events[2]
    assert len(set(events)) == 3


def test_ids_follow_most_photos_and_pins_hold():
    groups = np.array([0, 0, 1, 1, 1, 2, 2, 2])
    old = np.array([7, 7, 7, 7, 7, 0, 8, 9])
    pins = np.array([0, 0, 0, 0, 0, 0, 8, 9])
    ids = assign_ids(groups, np.arange(8), old, pins, reserved={8, 9}, first_new=10)
    assert ids.tolist() == [10, 10, 7, 7, 7, 8, 8, 9]


def test_the_measures():
    truth = np.array([0, 0, 1, 1])
    split = np.array([0, 1, 2, 2])
    merged = np.array([0, 0, 0, 0])
    crossing = np.array([0, 1, 1, 2])
    rand_indexes = [measures.rand_index(truth, groups) for groups in (truth, split, merged)]
    costs = [measures.partitioning_error_cost(truth, groups) for groups in (truth, split, merged)]
    assert rand_indexes == pytest.approx([1, 5 / 6, 1 / 3])
    assert costs == pytest.approx([0, 0.1, 0.4])
    assert measures.local_consistency_error(truth, split) == 0
    assert measures.local_consistency_error(truth, crossing) > 0
