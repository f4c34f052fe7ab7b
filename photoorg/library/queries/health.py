"""What the user should know about the state of the library."""

import os
from dataclasses import dataclass

import numpy as np

from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import State


@dataclass(frozen=True)
class Health:
    photos: int
    events: int
    trips: int
    offline: int
    unlabelled: int  # photos that the model has not looked at, including those that cannot be decoded
    problems: list[str]  # one line for each file or folder that could not be read


def _problems(catalog: Catalog) -> list[str]:
    folders = [f"{os.fsdecode(row.path)}: {row.problem}" for row in catalog.directories.with_problems()]
    files = [f"{catalog.path_of(catalog.files[row.file])}: {row.problem}" for row in catalog.photos.with_problems()]
    return folders + files


def health(catalog: Catalog) -> Health:
    snapshot = catalog.snapshot()
    events = np.flatnonzero(np.bincount(snapshot.photos.event[snapshot.listed]))
    trips = np.flatnonzero(np.bincount(snapshot.events.trip[events]))  # with 0 for events on no trip
    return Health(
        photos=int(np.count_nonzero(snapshot.listed)),
        events=len(events),
        trips=int(np.count_nonzero(trips)),
        offline=int(np.count_nonzero(snapshot.listed & (snapshot.photos.state == State.OFFLINE))),
        unlabelled=int(np.count_nonzero(snapshot.listed & ~snapshot.embedded)),
        problems=_problems(catalog),
    )
