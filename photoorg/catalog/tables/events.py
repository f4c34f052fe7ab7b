"""The table of events. One that has lost its photos keeps its row, with a size of 0."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from photoorg.catalog.database import IN_LIST, as_list
from photoorg.catalog.fields import Subject
from photoorg.catalog.rows import SURE, USERS_CONFIDENCE, EventRow, TitleSource
from photoorg.catalog.tables.table import Table
from photoorg.clock import Precision
from photoorg.text import any_case_glob

_MOST_PER_FOLDER = 20  # events that `titles_depending_on` returns for one folder
_ALL = -1  # as a LIMIT
_MOST_SUGGESTED = 50  # events that `closest` returns
_FEWEST_TO_REVIEW = 3  # an event with fewer photos is not offered for review


class HeadingColumns(NamedTuple):
    """The columns of an event that its heading shows."""

    title: str
    start: int
    end: int
    precision: int
    place: int
    trip: int
    label: str
    is_users_label: bool
    looks_like: str

    @classmethod
    def from_json(cls, text: str) -> "HeadingColumns":
        return cls(*json.loads(text))


class ChangedHeadings(NamedTuple):
    """The headings of some events, and the places and labels that are needed to show them."""

    # By event id, its HeadingColumns as JSON, to decode only when shown: much quicker to read than rows, and smaller.
    records: dict[int, str]
    places: set[int]  # ids
    labels: list[str]


class Events(Table[EventRow]):
    def next_id(self) -> int:
        """The id for a new event: one that no row or statement has used."""
        last_in_statements = self._db.value(f"SELECT ifnull(max(id), 0) FROM said WHERE subject = '{Subject.EVENT}'")
        return max(super().next_id(), int(last_in_statements) + 1)

    def reserve(self, ids: Iterable[int]) -> None:
        """Add an empty row for each of these ids that has none yet."""
        wanted = set(ids)
        missing = wanted - set(self.by_id(wanted))
        self.save(EventRow(id) for id in missing)

    def dated(self) -> list[EventRow]:
        """The events whose day is known, the oldest first. (A lower `precision` is a more exact time.)"""
        return self._select(f"size > 0 AND precision <= {Precision.DAY:d} ORDER BY start, id")

    def starting_between(self, first: int, last: int) -> list[EventRow]:
        """Those of the `dated` events that start at these clock times, or between them."""
        where = f"size > 0 AND precision <= {Precision.DAY:d} AND start BETWEEN ? AND ?"
        return self._select(f"{where} ORDER BY start, id", first, last)

    def with_a_year(self) -> list[EventRow]:
        """The events of which at least the year is known, the oldest first."""
        return self._select(f"size > 0 AND precision < {Precision.NONE:d} ORDER BY start, id")

    def undated_on_trip_or_at_home(self) -> list[EventRow]:
        """The events whose day is not known, but that are still marked as on a trip or at home."""
        return self._select(f"(trip > 0 OR at_home) AND precision > {Precision.DAY:d}")

    def titles_depending_on(self, directories: Iterable[int]) -> list[int]:
        """Ids of the events whose titles may change with these folders.

        Those are the events that are titled after one of the folders now, and then each folder's largest events.
        """
        query = f"""
            SELECT id FROM events WHERE directory = ? AND size > 0
            ORDER BY title_source = '{TitleSource.FOLDER}' DESC, size DESC LIMIT {_MOST_PER_FOLDER}
        """
        return [id for directory in directories for id in self._db.column(query, directory)]

    def places_in_directory(self, directory: int) -> set[int]:
        """Ids of the places of the events that are mostly in this folder."""
        return set(self._db.column("SELECT DISTINCT place FROM events WHERE directory = ? AND size > 0", directory))

    def closest(self, clock: int, in_title: str) -> list[int]:
        """Ids of some events that have this text in their titles, the nearest in time first."""
        query = f"""
            SELECT id FROM events WHERE size > 0 AND title GLOB ?2
            ORDER BY min(abs(start - ?1), abs([end] - ?1)) LIMIT {_MOST_SUGGESTED}
        """
        return self._db.column(query, clock, f"*{any_case_glob(in_title)}*")

    def headings_changed_since(self, revision: int) -> ChangedHeadings:
        """The headings of the events that have changed after this revision.

        An event that has been emptied is left out, since a timeline from just before then may still show it.
        """
        # The values are in the order of HeadingColumns, and the query joins the arrays with newlines, char(10).
        is_users_label = f"confidence = {USERS_CONFIDENCE}"
        looks_like = "CASE WHEN lat IS NULL THEN looks_like ELSE '' END"
        heading = f"json_array(title, start, end, precision, place, trip, label, {is_users_label}, {looks_like})"
        query = f"""
            SELECT json_group_array(id), group_concat({heading}, char(10)),
                json_group_array(DISTINCT place), json_group_array(DISTINCT label)
            FROM events WHERE rev > ? AND size > 0
        """
        [(ids, lines, places, labels)] = self._db.rows(query, revision)
        records = dict(zip(json.loads(ids), lines.split("\n"), strict=True)) if lines else {}
        return ChangedHeadings(records, set(json.loads(places)), json.loads(labels))

    def labels(self) -> list[str]:
        """Every label that some event has."""
        return self._db.column("SELECT DISTINCT label FROM events WHERE label > ''")  # a range of the index

    def ids_labelled(self, labels: Iterable[str]) -> list[int]:
        """Ids of the events that have one of these labels."""
        return self._db.column(f"SELECT id FROM events WHERE label {IN_LIST}", as_list(labels))

    def clear_subjects(self) -> list[str]:
        """The words of each subject that some event clearly shows."""
        return self._db.column("SELECT DISTINCT key FROM events, json_each(subjects) WHERE size > 0 AND value")

    def written_titles(self) -> list[str]:
        """The titles that are the user's or their folders'."""
        return self._db.column(
            "SELECT DISTINCT title FROM events WHERE size > 0 AND title_source != ?", TitleSource.MADE
        )

    def trip_ids(self) -> list[int]:
        """The ids of the trips that have events. A trip that is no more keeps its row."""
        return self._db.column("SELECT DISTINCT trip FROM events WHERE trip > 0")

    def with_guessed_places(self, count: int = _ALL) -> list[EventRow]:
        """Up to `count` events that have no position but look like some place, the largest first."""
        return self._select("size > 0 AND lat IS NULL AND looks_like != '' ORDER BY size DESC, start LIMIT ?", count)

    def least_sure(self, count: int) -> list[EventRow]:
        """Up to `count` events whose labels are worth a look, the least confident first."""
        where = f"size >= {_FEWEST_TO_REVIEW} AND label != '' AND confidence < {SURE}"
        return self._select(f"{where} ORDER BY confidence LIMIT ?", count)
