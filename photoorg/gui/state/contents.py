"""All that the views show of the library, read in one go so that they need no query of their own."""

from dataclasses import dataclass, field

from photoorg.library.folders import folders
from photoorg.library.library import Library
from photoorg.library.queries.event_index import EventIndex
from photoorg.library.queries.searching import Searcher
from photoorg.library.queries.timeline import Arrangement, Timeline, arrange


@dataclass(frozen=True, eq=False)
class Contents:
    timeline: Timeline = field(default_factory=Timeline)
    events: EventIndex = field(default_factory=EventIndex)
    # To explain an empty timeline with, and so read only for one
    has_folders: bool = True
    has_model: bool = True


def read_contents(library: Library, searcher: Searcher, arrangement: Arrangement, shown: Contents) -> Contents:
    """The library's contents in this arrangement, reusing what has not changed in `shown`. It is for a worker."""
    timeline = arrange(library, searcher, arrangement, shown.timeline)
    events = shown.events.updated(library.catalog)  # second, so that it knows every event of the timeline
    if len(timeline.matching):
        return Contents(timeline, events)
    return Contents(timeline, events, has_folders=bool(folders(library.catalog).roots), has_model=library.can_see())
