"""Real camera rolls, each indexed as a library of its own that is kept between runs.

ROLLS has a folder of photos for each owner, and days.csv: `collection` (the folder), `day`, the `labels` that its owner
would accept and its `subjects` (both parted by |), and its `trip` (empty for none, ? if not known).
"""

import csv
import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from photoorg.catalog.rows import EventRow
from photoorg.catalog.stale import Stale
from photoorg.clock import DAY_ENDS_AT, to_datetime
from photoorg.home import Home
from photoorg.library import folders, indexer
from photoorg.library.library import Library
from training.photos import CACHE

NONE = "none"  # among a day's labels if it may go without


class Day(NamedTuple):
    date: str
    labels: list[str]  # the best first
    subjects: list[str]
    trip: str


@dataclass(frozen=True)
class Roll:
    owner: str
    folder: Path
    days: list[Day]

    @contextmanager
    def library(self) -> Iterator[Library]:
        """The roll's library, labelled anew with the weights that are in use."""
        home = Home.at(CACHE / "rolls" / hashlib.sha256(bytes(self.folder)).hexdigest()[:16])
        with Library(home) as library:
            catalog = library.catalog
            paths, _ = folders.add_folders(catalog, [self.folder])
            with catalog.db.writing():
                catalog.todo.add(Stale.LABELS, [event.id for event in catalog.events.dated()])
                catalog.todo.add(Stale.TRIPS)
                catalog.todo.add(Stale.CONTEXT)
            indexer.index(library, indexer.Request(paths, indexer.STAGES["labels"]))
            yield library

    def main_events(self, library: Library) -> list[tuple[Day, EventRow]]:
        """Each day, with the event that has most of its photos."""
        events = {event.id: event for event in library.catalog.events.dated()}
        counts = defaultdict(Counter)
        for event, photos in library.catalog.photos.by_event(events).items():
            for photo in photos:
                counts[to_datetime(photo.clock - DAY_ENDS_AT).date().isoformat()][event] += 1
        return [(day, events[counts[day.date].most_common(1)[0][0]]) for day in self.days if counts[day.date]]


def read_rolls(folder: Path) -> list[Roll]:
    days = defaultdict(list)
    with (folder / "days.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            day = Day(row["day"], row["labels"].split("|"), row["subjects"].split("|"), row["trip"])
            days[row["collection"]].append(day)
    return [Roll(owner, (folder / owner).resolve(), of_owner) for owner, of_owner in days.items()]
