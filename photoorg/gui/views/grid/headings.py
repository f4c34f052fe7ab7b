"""The words over each section and under each cover, fetched only for what is on screen."""

from collections.abc import Iterable
from typing import NamedTuple

from PySide6.QtCore import QLocale, QObject

from photoorg.clock import dates_text, to_datetime
from photoorg.gui.widgets.controls import photo_count
from photoorg.library.library import Library
from photoorg.library.queries import browse
from photoorg.library.queries.timeline import Section, Timeline

_KEPT = 2000


class Heading(NamedTuple):
    title: str
    detail: str
    label: browse.Label | None = None
    trip: browse.Trip | None = None
    is_quiet: bool = False


class Headings(QObject):
    def __init__(self, library: Library, timeline: Timeline) -> None:
        super().__init__()
        self._library, self._timeline = library, timeline
        self._events: dict[int, browse.Event] = {}
        self._trips: dict[int, browse.Trip] = {}
        self._sections: dict[int, Heading] = {}

    def fetch(self, events: Iterable[int]) -> None:
        """In one query, rather than one for each as it is painted."""
        if len(self._events) > _KEPT:
            self._events, self._trips, self._sections = {}, {}, {}
        if missing := set(events) - set(self._events):
            found = browse.events(self._library.catalog, missing)
            self._events |= {event.id: event for event in found}
            if trips := {event.trip for event in found} - {0, *self._trips}:
                self._trips |= browse.trips(self._library.catalog, trips)

    def of_event(self, id: int, count: int) -> Heading:
        self.fetch([id])
        if not (event := self._events.get(id)):  # it has just been regrouped
            return Heading("", "")
        place = event.place.text if event.place else ""
        if event.place and event.title.endswith(event.place.name):
            place = place.partition(", ")[2]
        detail = " · ".join(filter(None, [event.dates, place, photo_count(count)]))
        return Heading(event.title, detail, event.label, self._trips.get(event.trip))

    def of_cover(self, id: int, count: int) -> Heading:
        heading = self.of_event(id, count)
        return heading._replace(detail=f"{self._events[id].dates} · {count:,}") if id in self._events else heading

    def of_section(self, section: int) -> Heading:
        if section not in self._sections:
            self._sections[section] = self._make(section)
        return self._sections[section]

    def _make(self, section: int) -> Heading:
        timeline = self._timeline
        kind, size = timeline.kinds[section], int(timeline.sizes[section])
        if kind == Section.EVENT:
            return self.of_event(int(timeline.events[section]), size)
        if kind == Section.EVERYDAY:
            ends = sorted(timeline.clocks[[timeline.bounds[section], timeline.bounds[section + 1] - 1]].tolist())
            return Heading(self.tr("Everyday"), f"{dates_text(*ends)} · {photo_count(size)}", is_quiet=True)
        if kind == Section.UNDATED:
            return Heading(
                self.tr("Undated"), self.tr("{} · in the order their files were saved").format(photo_count(size))
            )
        day = to_datetime(timeline.day_clock(section))
        month = f"{QLocale().standaloneMonthName(day.month)} {day.year}"
        titles = {Section.MONTH: month, Section.YEAR: str(day.year), Section.BEST: self.tr("Best matches first")}
        return Heading(titles[kind], photo_count(size))
