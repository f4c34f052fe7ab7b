"""The window's whole state, as one value. Each `with_` method returns the state after something that the user did."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from photoorg.gui.state.contents import Contents
from photoorg.gui.state.preferences import Preferences
from photoorg.gui.state.selection import Selection
from photoorg.gui.state.view_traits import ViewTraits
from photoorg.library.queries.searching import CLOSEST
from photoorg.library.queries.timeline import Arrangement, Grouping, Timeline

# Zooming sets the height of the grid's rows, in pixels.
MIN_ROW_HEIGHT = 36
MAX_ROW_HEIGHT = 400
_YEARS_BELOW = 48  # with rows shorter than this, photos are grouped by year
_MONTHS_BELOW = 80  # with rows shorter than this, by month; otherwise by event


def _within_zoom_range(row_height: int) -> int:
    return min(max(row_height, MIN_ROW_HEIGHT), MAX_ROW_HEIGHT)


@dataclass(frozen=True, eq=False)
class WindowState:
    preferences: Preferences
    view: ViewTraits
    overlay: ViewTraits | None = None  # such as the viewer
    query: str = ""
    best_first: bool = False  # a search's results are ordered by how well they match, not by time
    opened_stacks: frozenset[int] = frozenset()  # a stack is known by the id of its first photo
    selection: Selection = field(default_factory=Selection)
    contents: Contents = field(default_factory=Contents)  # it lags behind `arrangement` while a worker reads
    is_loaded: bool = False  # `contents` has been read at least once

    @classmethod
    def at_start(cls, preferences: Preferences, views: Sequence[ViewTraits]) -> "WindowState":
        """The state of a window that has just opened. It shows the remembered view, or else the first of `views`."""
        for view in views:
            if view.name == preferences.view and view.is_remembered and not view.is_overlay:
                return cls(preferences, view)
        return cls(preferences, views[0])

    @property
    def timeline(self) -> Timeline:
        return self.contents.timeline

    @property
    def front_view(self) -> ViewTraits:
        """The view that the user sees: the overlay, if there is one."""
        return self.overlay or self.view

    @property
    def asks_for_closest(self) -> bool:
        """Of the closest pictures only the first few are of any use, so they are always shown the best first."""
        return f"{CLOSEST}:" in self.query

    @property
    def is_searching(self) -> bool:
        return bool(self.query.strip())

    @property
    def is_view_empty(self) -> bool:
        """Whether the view is known to have nothing to show."""
        if not self.is_loaded:
            return False
        if self.view.follows_search:
            return len(self.timeline.matching) == 0
        return self.timeline.library_size == 0

    @property
    def row_height(self) -> int:
        return _within_zoom_range(self.preferences.row_height)

    @property
    def grouping(self) -> Grouping:
        if self.view.shows_covers:
            return Grouping.COVERS
        if (self.best_first or self.asks_for_closest) and self.is_searching:
            return Grouping.BEST
        if self.row_height < _YEARS_BELOW:
            return Grouping.YEARS
        if self.row_height < _MONTHS_BELOW:
            return Grouping.MONTHS
        return Grouping.EVENTS

    @property
    def arrangement(self) -> Arrangement:
        """Which photos the timeline should show, and how it should order and group them."""
        return Arrangement(
            query=self.query if self.is_searching else "",
            grouping=self.grouping,
            newest_first=self.preferences.newest_first,
            stack_bursts=self.preferences.stack_bursts,
            opened_stacks=self.opened_stacks,
        )

    def selected(self, *, with_stacks: bool = True) -> list[int]:
        """Ids of the selected photos, in the timeline's order.

        `with_stacks` appends the photos behind the selected tiles: the rest of a closed stack, or of a cover's event.
        An overlay shows single photos, so there it adds none.
        """
        photos = self.timeline.still_matching(self.selection.photos)
        if with_stacks and self.overlay is None:
            return self.timeline.with_stacks(photos)
        return photos

    # What is shown

    def with_contents(self, contents: Contents) -> "WindowState":
        selection = self.selection
        if contents.timeline.ids is not self.timeline.ids:  # `arrange` reuses the array only if nothing changed
            selection = selection.within(contents.timeline)
        return replace(self, contents=contents, selection=selection, is_loaded=True)

    def with_query(self, query: str) -> "WindowState":
        if query == self.query:
            return self
        return replace(self, query=query, overlay=None)

    def with_best_first(self, is_on: bool) -> "WindowState":
        return replace(self, best_first=is_on)

    def with_view(self, view: ViewTraits) -> "WindowState":
        if view.is_overlay:
            return replace(self, overlay=view)
        selection = self.selection
        if view.shows_covers != self.view.shows_covers:
            selection = selection.replaced_by([])  # a selected photo would come to mean its event, or the reverse
        return replace(self, view=view, overlay=None, selection=selection).with_preferences(view=view.name)

    def without_overlay(self) -> "WindowState":
        return replace(self, overlay=None)

    def with_row_height(self, row_height: int) -> "WindowState":
        return self.with_preferences(row_height=_within_zoom_range(row_height))

    def with_stack_toggled(self, stack: int) -> "WindowState":
        return replace(self, opened_stacks=self.opened_stacks ^ {stack})

    def with_preferences(self, **changes: Any) -> "WindowState":
        return replace(self, preferences=replace(self.preferences, **changes))

    # What is selected

    def with_selection(self, selection: Selection) -> "WindowState":
        return replace(self, selection=selection)

    def with_all_selected(self) -> "WindowState":
        if self.overlay:
            return self
        photos = self.timeline.ids if self.view.shows_covers else self.timeline.matching
        return self.with_selection(self.selection.replaced_by(photos.tolist(), self.selection.current))
