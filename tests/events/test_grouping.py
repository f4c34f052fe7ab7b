import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from photoorg.clock import DAY, HOUR, day_of, day_start
from photoorg.events.clustering import constrained_clusters, mean_shift
from photoorg.events.grouping import NIGHT_GAP, Shots, group_events
from photoorg.events.identity import assign_ids
from photoorg.geo import to_points
from training import measures


def shots(rows):
    """Of (seconds, latitude, camera)."""
    instants, lats, cameras = np.array(sorted(rows, key=lambda row: row[0])).T
    return Shots(
        instants.astype(int),
        instants.astype(int),
        to_points(lats, 0 * lats),
        cameras.astype(int),
        np.zeros(len(rows), int),
    )


@pytest.mark.parametrize(
    "outings",  # first hour, last hour, latitude at each, camera
    [
        [(9, 11, 52, 52, 0), (17, 19, 52, 52, 0)],
        [(19, 22, 52, 52, 0), (32, 34, 52, 52, 0)],
        [(10, 12, 51.5, 51.5, 0), (13.3, 15, 51.6, 51.6, 0)],
        [(21, 29, 52, 52, 0)],
        [(8, 17, 54.4, 54.6, 0)],
        [(9, 15, 50, 54, 0)],
        [(12, 15, 51.5, 51.5, 0), (12.05, 15, 55, 55, 1)],
    ],
    ids=["two outings", "overnight", "across town", "all-night party", "hike", "drive", "two cities at once"],
)
def test_plain_cases(outings):
    rows = [
        (hour * HOUR, np.nan if n % 3 == 1 else np.interp(hour, (first, last), (south, north)), camera, truth)
        for truth, (first, last, south, north, camera) in enumerate(outings)
        for n, hour in enumerate(np.arange(first, last, 1 / 6))
    ]
    truth = np.array([row[3] for row in sorted(rows, key=lambda row: row[0])])
    assert measures.b_cubed(truth, group_events(shots([row[:3] for row in rows]))) == 1


def test_a_camera_that_never_sleeps_does_not_make_one_endless_event():
    events = group_events(shots([(second, np.nan, 0) for second in range(0, 10 * DAY, 600)]))
    assert 4 <= len(set(events)) <= 11


def test_mean_shift_finds_the_modes():
    values = np.r_[np.linspace(0, 0.8, 30), np.linspace(5, 5.5, 10), 20.0]
    assert np.unique(mean_shift(values[:, None]), return_counts=True)[1].tolist() == [30, 10, 1]


def test_the_papers_steps():
    """GPS parts what time alone would not; a photo without it joins the nearest in time; a cluster with none stays."""
    instants, lats = np.array([0, 60, 120, 500, 560, 90_000]), np.array([50, np.nan, 50, 51, np.nan, np.nan])
    assert (
        measures.b_cubed(
            np.array([0, 0, 0, 1, 1, 2]), constrained_clusters(instants, to_points(lats, 0 * lats), HOUR, 2)
        )
        == 1
    )


@given(
    st.lists(
        st.tuples(st.integers(0, 4 * DAY), st.sampled_from([np.nan, 50.0, 50.01, 52.0]), st.integers(0, 1)),
        min_size=1,
        max_size=80,
    )
)
def test_no_event_spans_a_quiet_night(rows):
    """Which is what lets a day be regrouped alone."""
    given_shots = shots(rows)
    events, clocks = group_events(given_shots), given_shots.clocks
    for n in np.flatnonzero((np.diff(clocks) >= NIGHT_GAP) & (np.diff(day_of(clocks)) > 0)):
        assert not set(events[: n + 1]) & set(events[n + 1 :])


def test_rough_dates_keep_to_themselves_but_a_known_day_joins_its_event():
    clocks = day_start(5) + np.array([7, 7.1, 8, 8, 8]).astype(int) * HOUR
    events = group_events(Shots(clocks, clocks, np.full((5, 3), np.nan), 0 * clocks, np.array([0, 0, 1, 3, 4])))
    assert events[0] == events[1] == events[2]
    assert len(set(events)) == 3


def test_ids_follow_most_photos_and_pins_hold():
    groups, old, pins = np.array([[0, 0, 1, 1, 1, 2, 2, 2], [7, 7, 7, 7, 7, 0, 8, 9], [0, 0, 0, 0, 0, 0, 8, 9]])
    assert assign_ids(groups, np.arange(8), old, pins, {8, 9}, 10).tolist() == [10, 10, 7, 7, 7, 8, 8, 9]


def test_the_measures():
    truth, split, merged = np.array([[0, 0, 1, 1], [0, 1, 2, 2], [0, 0, 0, 0]])
    assert [measures.rand_index(truth, groups) for groups in (truth, split, merged)] == pytest.approx([1, 5 / 6, 1 / 3])
    assert [measures.partitioning_error_cost(truth, groups) for groups in (truth, split, merged)] == pytest.approx(
        [0, 0.1, 0.4]
    )
    assert (
        measures.local_consistency_error(truth, split)
        == 0
        < measures.local_consistency_error(truth, np.array([0, 1, 1, 2]))
    )
