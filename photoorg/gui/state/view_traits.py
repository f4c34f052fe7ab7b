"""What the window's state needs to know of a view. `views/view.py` adds how it looks."""

from dataclasses import dataclass
from enum import StrEnum


class ViewName(StrEnum):
    """The views that other code refers to by name. A new view needs no member here until some code does."""

    TIMELINE = "timeline"
    EVENTS = "events"
    MAP = "map"
    REVIEW = "review"
    VIEWER = "viewer"


@dataclass(frozen=True, kw_only=True)
class ViewTraits:
    name: str  # unique; it is saved in the preferences
    is_remembered: bool = True  # if this view is shown when the window closes, the next run starts with it
    follows_search: bool = True  # it shows the photos that match the search; if none do, a placeholder is shown
    has_selection: bool = False  # the inspector and the Photo and Event menus work in it
    has_row_zoom: bool = False  # the zoom slider is shown with it
    shows_covers: bool = False  # each tile stands for a whole event
    # Like the viewer, it covers the other view and every panel but the inspector, and has no button of its own.
    is_overlay: bool = False
