"""Our grouping beside the plain methods, on streams of times and positions with their owners' albums."""

import csv
from contextlib import closing
from datetime import datetime
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from photoorg.clock import DAY, HOUR, day_of, to_clock
from photoorg.events.clustering import constrained_clusters, mean_shift
from photoorg.events.grouping import Shots, group_events
from photoorg.events.trips import Events, find_trips
from photoorg.geo import to_points, to_positions
from photoorg.places.gazetteer import Gazetteer
from photoorg.places.towns import towns_file
from training.measures import b_cubed, local_consistency_error, partitioning_error_cost, rand_index

PLAIN_SECONDS = 6 * HOUR
PLAIN_KM = 20


def read_stream(path: Path) -> tuple[Shots, np.ndarray]:
    """One owner's photos in time order, and the album of each."""
    with path.open(encoding="utf-8", newline="") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: row["taken"])
    clocks = np.array([to_clock(datetime.fromisoformat(row["taken"])) for row in rows])
    points = to_points([float(row["lat"] or "nan") for row in rows], [float(row["lon"] or "nan") for row in rows])
    zeros = np.zeros_like(clocks)  # one camera, and every time to the second
    return Shots(clocks, clocks, points, zeros, zeros), np.array([row["event"] for row in rows])


def with_trips(shots: Shots) -> np.ndarray:
    """For each photo, a number for its trip, or else for its event."""
    events = group_events(shots)
    members = sorted((np.flatnonzero(events == event) for event in np.unique(events)), key=lambda rows: rows[0])
    fixes = [[row for row in rows if not np.isnan(shots.points[row, 0])] or rows for rows in members]
    starts, sizes = np.array([(shots.clocks[rows[0]], len(rows)) for rows in members]).T
    centres = np.array([shots.points[rows[len(rows) // 2]] for rows in fixes])
    with closing(Gazetteer(towns_file(user_cache_path("photoorg")), Path("no-landmarks"))) as gazetteer:
        spots = zip(*to_positions(centres), strict=True)
        places = [None if np.isnan(lat) else gazetteer.name((lat, lon)) for lat, lon in spots]
    countries = np.array([int(place.area.country_code, 36) if place else 0 for place in places])
    trips = find_trips(Events(starts, sizes, np.full(len(starts), np.nan), centres, centres, countries)).numbers
    for rows, trip in zip(members, trips, strict=True):
        if trip:
            events[rows] = -trip
    return events


METHODS = {
    "photoorg, events": lambda shots: [group_events(shots)],
    "photoorg, events or trips, whichever fits the owner": lambda shots: [group_events(shots), with_trips(shots)],
    "The paper's clustering alone (6 h, 20 km)": lambda shots: [
        constrained_clusters(shots.instants, shots.points, PLAIN_SECONDS, PLAIN_KM)
    ],
    "Mean shift on time (6 h)": lambda shots: [mean_shift(shots.instants[:, None] / PLAIN_SECONDS)],
    "One event a day (Shotwell)": lambda shots: [day_of(shots.clocks)],
    "A 36-hour gap (LibrePhotos)": lambda shots: [np.cumsum(np.diff(shots.clocks, prepend=0) > 1.5 * DAY)],
}


def table(folder: Path) -> list[list]:
    streams = [read_stream(path) for path in sorted(folder.glob("*.csv"))]
    rows = [["Method", "B-cubed F", "PRI", "LCE", "PEC"]]
    for name, method in METHODS.items():
        best = [(truth, max(method(shots), key=lambda groups: b_cubed(truth, groups))) for shots, truth in streams]
        measures = b_cubed, rand_index, local_consistency_error, partitioning_error_cost
        rows.append([name, *(float(np.mean([measure(*pair) for pair in best])) for measure in measures)])
    return rows
