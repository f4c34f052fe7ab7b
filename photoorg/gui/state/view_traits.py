"""What the window's state needs to know of a view. `views/view.py` adds how it looks."""

from dataclasses import dataclass
from enum import StrEnum


class ViewName(StrEnum):
    """The views that other code switches to or asks for. A new one needs a member only once that is so."""

    TIMELINE = "timeline"
    EVENTS = "events"
    MAP = "map"
    REVIEW = "review"
    VIEWER = "viewer"


@dataclass(frozen=True, kw_only=True)
class ViewTraits:
    name: str  # unique; it is saved in the preferences
    is_remembered: bool = True  # the window opens on it, if it was closed on it
    follows_search: bool = True  # it shows the photos that match, and so gives way to a placeholder if none does
    has_selection: bool = False  # the inspector and the Photo and Event menus work in it
    has_row_zoom: bool = False  # the zoom slider is shown with it
    shows_covers: bool = False  # each tile stands for a whole event
    is_overlay: bool = False  # it shows the current photo over the view and panels beneath, and is not in the switcher
