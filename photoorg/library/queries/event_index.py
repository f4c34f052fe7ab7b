"""What heads each event, held in memory, so that a view can paint any part of the timeline without a query."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import USERS_WORD
from photoorg.clock import Precision, dates_text
from photoorg.inference.place_names import read_places
from photoorg.labels import vocabulary
from photoorg.library.queries import browse
from photoorg.library.queries.browse import Label, Place, Trip


class _Record(NamedTuple):
    """The columns of an event that are kept."""

    title: str
    start: int
    end: int
    precision: int
    place: int
    trip: int
    label: str
    is_users_label: bool


# One line of JSON for each event, decoded only when it is shown: several times quicker to read than rows, and smaller.
# An event that has been emptied keeps its last record, which a timeline from just before then may still show.
_CHANGED_EVENTS = f"""
    SELECT json_group_array(id), json_group_array(DISTINCT place), json_group_array(DISTINCT label),
        group_concat(json_array(title, start, end, precision, place, trip, label, confidence = {USERS_WORD}), char(10))
    FROM events WHERE rev > ? AND size > 0
"""


class EventSummary(NamedTuple):
    title: str
    dates: str
    place: Place | None
    label: Label | None
    trip: Trip | None


@dataclass(frozen=True)
class EventIndex:
    """It never changes, so one thread may read it while another makes the next."""

    _revision: int = -1
    _records: Mapping[int, str] = field(default_factory=dict)
    _places: Mapping[int, Place] = field(default_factory=dict)
    _trips: Mapping[int, Trip] = field(default_factory=dict)
    _label_names: Mapping[str, str] = field(default_factory=dict)

    def get(self, event: int) -> EventSummary | None:
        """The summary of the event with this id, or None if there is no such event. It makes no query."""
        if event not in self._records:
            return None
        record = _Record(*json.loads(self._records[event]))
        label = None
        if record.label:
            label = Label(record.label, self._label_names[record.label], is_users=bool(record.is_users_label))
        dates = dates_text(record.start, record.end, Precision(record.precision))
        return EventSummary(record.title, dates, self._places.get(record.place), label, self._trips.get(record.trip))

    def updated(self, catalog: Catalog) -> "EventIndex":
        """The index as of the last commit. Only what has changed since this one is read."""
        with catalog.db.reading():
            revision = catalog.db.rev
            if revision == self._revision:
                return self
            ids, place_ids, labels, lines = catalog.db.rows(_CHANGED_EVENTS, self._revision)[0]
            places = read_places(catalog, set(json.loads(place_ids)))
            trips = browse.trips(catalog, catalog.db.column("SELECT id FROM trips WHERE rev > ?", self._revision))
        records = self._records
        if lines:
            records = dict(records)
            records.update(zip(json.loads(ids), lines.split("\n"), strict=True))
        label_names = {label: vocabulary.event_label(label).name for label in json.loads(labels) if label}
        return EventIndex(
            revision,
            records,
            {**self._places, **places},
            {**self._trips, **trips},
            {**self._label_names, **label_names},
        )
