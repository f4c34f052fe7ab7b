"""All that the views show of the library, read in one go so that they need no query of their own."""

import threading
from dataclasses import dataclass, field

from photoorg.library.folders import folders
from photoorg.library.library import Catalog, Library
from photoorg.library.queries.arranging import arrange
from photoorg.library.queries.event_index import EventIndex
from photoorg.library.queries.searching import Searcher
from photoorg.library.queries.timeline import Arrangement, Timeline


@dataclass(frozen=True, eq=False)
class Contents:
    timeline: Timeline = field(default_factory=Timeline)
    events: EventIndex = field(default_factory=EventIndex)
    # These explain an empty timeline to the user. They are read only when it is empty, and are otherwise left True.
    has_folders: bool = True
    has_model: bool = True


class ContentsReader:
    """Reads the contents, in any worker's thread. It keeps the index of events, so that it need only update that."""

    def __init__(self, searcher: Searcher) -> None:
        self._searcher = searcher
        self._events = EventIndex()
        self._events_lock = threading.Lock()

    def read_events(self, catalog: Catalog) -> EventIndex:
        with self._events_lock:
            self._events = self._events.updated(catalog)
            return self._events

    def read(self, library: Library, arrangement: Arrangement, shown: Timeline) -> Contents:
        """The library's contents in this arrangement, reusing what has not changed in `shown`."""
        timeline = arrange(library.catalog, self._searcher, arrangement, shown)
        events = self.read_events(library.catalog)  # after the timeline, so that none of its events is missing
        if len(timeline.matching):
            return Contents(timeline, events)
        has_folders = bool(folders(library.catalog).roots)
        return Contents(timeline, events, has_folders=has_folders, has_model=library.has_models())
