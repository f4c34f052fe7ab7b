"""The text over each section and under each cover. It is made while painting, from what is already in memory."""

from typing import NamedTuple

from PySide6.QtCore import QLocale, QObject

from photoorg.clock import dates_text, to_datetime
from photoorg.gui.state.contents import Contents
from photoorg.gui.widgets.controls import joined, photo_count
from photoorg.library.queries.browse import Label, Trip
from photoorg.library.queries.timeline import Section

_MOST_CACHED = 2000  # a cache of more headings than this is emptied


class Heading(NamedTuple):
    title: str
    detail: str
    label: Label | None = None
    trip: Trip | None = None
    has_muted_title: bool = False  # smaller, and grey


_UNKNOWN = Heading("", "")  # of an event that was regrouped while the very first contents were being read


class Headings(QObject):
    def __init__(self, contents: Contents) -> None:
        super().__init__()
        self._timeline = contents.timeline
        self._events = contents.events
        self._by_section: dict[int, Heading] = {}
        self._by_cover: dict[int, Heading] = {}

    def title_of_event(self, id: int) -> str:
        event = self._events.get(id)
        return event.title if event else _UNKNOWN.title

    def of_event(self, id: int, count: int) -> Heading:
        """The heading over an event of which `count` photos are shown."""
        event = self._events.get(id)
        if event is None:
            return _UNKNOWN
        place = ""
        if event.looks_like:  # it says more than a place that the event has only from its trip
            place = self.tr("Looks like {}").format(event.looks_like.spoken)
        elif event.place:
            place = event.place.text
            if event.title.endswith(event.place.name):  # the title names the place, so give only its area
                _, _, place = place.partition(", ")
        return Heading(event.title, joined(event.dates, place, photo_count(count)), event.label, event.trip)

    def of_cover(self, id: int, count: int) -> Heading:
        """The caption under the cover of the event with this id, which represents `count` photos."""
        if len(self._by_cover) > _MOST_CACHED:
            self._by_cover.clear()
        if id not in self._by_cover:
            event = self._events.get(id)
            self._by_cover[id] = Heading(event.title, f"{event.dates} · {count:,}") if event else _UNKNOWN
        return self._by_cover[id]

    def of_section(self, section: int) -> Heading:
        if len(self._by_section) > _MOST_CACHED:
            self._by_section.clear()
        if section not in self._by_section:
            self._by_section[section] = self._make_for_section(section)
        return self._by_section[section]

    def _make_for_section(self, section: int) -> Heading:
        timeline = self._timeline
        kind = timeline.kinds[section]
        size = int(timeline.sizes[section])
        if kind == Section.EVENT:
            return self.of_event(int(timeline.events[section]), size)
        count = photo_count(size)
        if kind == Section.EVERYDAY:  # a run of strays
            first = int(timeline.clocks[timeline.bounds[section]])
            last = int(timeline.clocks[timeline.bounds[section + 1] - 1])
            dates = dates_text(min(first, last), max(first, last))  # the newest may come first
            return Heading(self.tr("Everyday"), f"{dates} · {count}", has_muted_title=True)
        if kind == Section.UNDATED:
            return Heading(self.tr("Undated"), self.tr("{} · in the order their files were saved").format(count))
        if kind == Section.BEST:
            return Heading(self.tr("Best matches first"), count)
        day = to_datetime(timeline.day_clock(section))
        if kind == Section.MONTH:
            return Heading(f"{QLocale().standaloneMonthName(day.month)} {day.year}", count)
        return Heading(str(day.year), count)
