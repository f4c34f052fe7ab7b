"""Each event's heading, held in memory, so that a view can paint any part of the timeline without a query."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from photoorg.catalog.catalog import Catalog
from photoorg.catalog.tables.events import HeadingColumns
from photoorg.clock import Precision, dates_text
from photoorg.inference.place_names import read_places
from photoorg.labels import vocabulary
from photoorg.library.queries import browse
from photoorg.library.queries.browse import Label, Place, Sight, Trip


class EventSummary(NamedTuple):
    title: str
    dates: str
    place: Place | None
    label: Label | None
    trip: Trip | None
    looks_like: Sight | None


@dataclass(frozen=True)
class EventIndex:
    """The summaries of all events at one revision.

    An index never changes, so one thread may read it while another makes the next.
    """

    _revision: int = -1  # before any, so that the first update reads everything
    _records: Mapping[int, str] = field(default_factory=dict)  # by event id, its `HeadingColumns` as JSON
    _places: Mapping[int, Place] = field(default_factory=dict)
    _trips: Mapping[int, Trip] = field(default_factory=dict)
    _label_names: Mapping[str, str] = field(default_factory=dict)

    def get(self, event: int) -> EventSummary | None:
        """The summary of the event with this id, or None if there is no such event. It makes no query."""
        if event not in self._records:
            return None
        record = HeadingColumns.from_json(self._records[event])
        label = None
        if record.label:
            label = Label(record.label, self._label_names[record.label], is_users=bool(record.is_users_label))
        dates = dates_text(record.start, record.end, Precision(record.precision))
        place = self._places.get(record.place)
        looks_like = Sight.from_json(record.looks_like) if record.looks_like else None
        return EventSummary(record.title, dates, place, label, self._trips.get(record.trip), looks_like)

    def updated(self, catalog: Catalog) -> "EventIndex":
        """The index as of the last commit. Only what has changed since this one is read."""
        with catalog.db.reading():
            revision = catalog.db.rev
            if revision == self._revision:
                return self
            changed = catalog.events.headings_changed_since(self._revision)
            places = read_places(catalog, changed.places)
            trips = browse.trips(catalog, catalog.trips.ids_changed_since(self._revision))
        label_names = {label: vocabulary.event_label(label).name for label in changed.labels if label}
        return EventIndex(
            revision,
            {**self._records, **changed.records} if changed.records else self._records,
            {**self._places, **places},
            {**self._trips, **trips},
            {**self._label_names, **label_names},
        )
