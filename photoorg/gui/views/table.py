"""The table of views. The buttons that switch views, the View menu and Ctrl+1 to Ctrl+9 are made from its rows.

To add one, write a widget that is made from a `ViewContext`, and give it a row. `state/view_traits.py` has the flags.
"""

from photoorg.gui.state.view_traits import ViewName
from photoorg.gui.views.grid.view import Grid
from photoorg.gui.views.map.view import MapView
from photoorg.gui.views.review.view import Review
from photoorg.gui.views.view import View
from photoorg.gui.views.viewer.view import Viewer


def QT_TRANSLATE_NOOP(context: str, text: str) -> str:
    """The text unchanged. Qt's tools look for calls by this name, to collect the texts to translate.

    Qt's own function is not used, because it has no return type.
    """
    return text


VIEWS = (
    View(
        name=ViewName.TIMELINE,
        title=QT_TRANSLATE_NOOP("Views", "Timeline"),
        icon="timeline",
        page=Grid,
        has_selection=True,
        has_row_zoom=True,
    ),
    View(
        name=ViewName.EVENTS,
        title=QT_TRANSLATE_NOOP("Views", "Events"),
        icon="events",
        page=Grid,
        has_selection=True,
        shows_covers=True,
    ),
    View(name=ViewName.MAP, title=QT_TRANSLATE_NOOP("Views", "Map"), icon="map", page=MapView),
    View(
        name=ViewName.REVIEW,
        title=QT_TRANSLATE_NOOP("Views", "Review"),
        icon="review",
        page=Review,
        is_remembered=False,
        follows_search=False,
    ),
    View(
        name=ViewName.VIEWER,
        title=QT_TRANSLATE_NOOP("Views", "Viewer"),
        icon="photo",
        page=Viewer,
        has_selection=True,
        is_overlay=True,
    ),
)
