"""The window's state, in one place: what is shown, what is selected, and the way to change the library."""

import time
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from photoorg.gui.services.tasks import Lane
from photoorg.gui.state.preferences import Preferences
from photoorg.library.corrections import journal
from photoorg.library.library import Library
from photoorg.library.queries.searching import Searcher
from photoorg.library.queries.timeline import Arrangement, Grouping, Timeline, arrange

GRID_VIEWS = ("timeline", "events")
VIEWS = (*GRID_VIEWS, "map", "review")
SMALLEST_ROW, LARGEST_ROW = 36, 400
_YEARS_BELOW, _MONTHS_BELOW = 48, 80
_POLL_MS = 250


class Session(QObject):
    timeline_changed = Signal(object)  # with the one before
    catalog_changed = Signal()  # by anyone, in any way
    selection_changed = Signal()
    view_changed = Signal()
    query_changed = Signal(str)
    zoom_changed = Signal()
    corrected = Signal(object, str)  # the outcome, and "do", "undo" or "redo"
    failed = Signal(str)
    told = Signal(str)  # news that may pass unseen

    def __init__(self, library: Library, parent: QObject) -> None:
        super().__init__(parent)
        self.library, self.searcher = library, Searcher(library)
        self.preferences = Preferences.load(library.home.settings)
        self.timeline, self.is_loaded = Timeline(), False
        self.query, self.best_first = "", False
        self.view = self.preferences.view if self.preferences.view in (*GRID_VIEWS, "map") else "timeline"
        self.selection: frozenset[int] = frozenset()
        self.current: int | None = None  # the photo that the keyboard is on
        self.is_viewing = False  # one photo, in the viewer
        self._opened_stacks: frozenset[int] = frozenset()
        self._rest_until = 0.0
        # Apart, so that neither a search nor a correction ever waits for the others.
        self._arranging, self.lookups, self.chores, self._writes = self._lanes = [Lane(self) for _ in range(4)]
        for lane in self._lanes:
            lane.failed.connect(self.failed)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._follow_catalog)
        self._poll.start()

    @property
    def is_busy(self) -> bool:
        return any(lane.is_busy for lane in self._lanes) or self.library.revision() != self.timeline.snapshot.rev

    def close(self) -> None:
        self._poll.stop()
        for lane in self._lanes:
            lane.close(finish=lane is self._writes)  # a correction that was made is never dropped

    # What is shown

    @property
    def row_height(self) -> int:
        return min(max(self.preferences.row_height, SMALLEST_ROW), LARGEST_ROW)

    def _arrangement(self) -> Arrangement:
        zoomed = (
            Grouping.YEARS
            if self.row_height < _YEARS_BELOW
            else Grouping.MONTHS
            if self.row_height < _MONTHS_BELOW
            else Grouping.EVENTS
        )
        grouping = (
            Grouping.COVERS
            if self.view == "events"
            else Grouping.BEST
            if self.best_first and self.query.strip()
            else zoomed
        )
        return Arrangement(
            self.query.strip() and self.query,
            grouping,
            self.preferences.newest_first,
            self.preferences.stack_bursts,
            self._opened_stacks,
        )

    def reload(self) -> None:
        arrangement = self._arrangement()
        shown = self.timeline
        started = time.monotonic()
        self._arranging.run(
            lambda: arrange(self.library, self.searcher, arrangement, shown),
            lambda new: self._show(new, started),
            key="timeline",
        )

    def _follow_catalog(self) -> None:
        """Indexing, and other programs, change the catalog. Keeping up takes at most a fifth of the time."""
        if not self._arranging.is_busy and time.monotonic() > self._rest_until:
            self._rest_until = time.monotonic() + 2  # in case it fails
            self.lookups.run(self.library.revision, self._reload_if_behind, key="revision")

    def _reload_if_behind(self, revision: int) -> None:
        if revision == self.timeline.snapshot.rev:
            self._rest_until = 0
        elif not self._arranging.is_busy:
            self.reload()

    def _show(self, timeline: Timeline, started: float) -> None:
        before, self.timeline, self.is_loaded = self.timeline, timeline, True
        self._rest_until = time.monotonic() + 4 * (time.monotonic() - started)
        if timeline.ids is not before.ids:
            if len(kept := timeline.still_matching(self.selection)) < len(self.selection):
                self.select(kept, self.current if self.current in kept else None)
            self.timeline_changed.emit(before)
        if timeline.snapshot.rev != before.snapshot.rev:
            self.catalog_changed.emit()

    def _rearrange(self) -> None:
        if self._arrangement() != self.timeline.arrangement or self._arranging.is_busy:
            self.reload()

    def search(self, query: str) -> None:
        if query != self.query:
            self.query = query
            self.query_changed.emit(query)
            self._rearrange()

    def set_best_first(self, is_on: bool) -> None:
        self.best_first = is_on
        self._rearrange()

    def show_view(self, view: str) -> None:
        if "events" in (view, self.view) and view != self.view:
            self.select([])  # there, a photo stands for its event
        self.view = self.preferences.view = view
        self._rearrange()
        self.view_changed.emit()

    def zoom_to(self, row_height: int) -> None:
        if row_height == self.row_height:
            return
        before = self._arrangement()
        self.preferences.row_height = min(max(row_height, SMALLEST_ROW), LARGEST_ROW)
        if self._arrangement() != before:
            self.reload()
        self.zoom_changed.emit()

    def toggle_stack(self, stack: int) -> None:
        self._opened_stacks ^= {stack}
        self._rearrange()

    def toggle_current_stack(self) -> None:
        if self.current and (stack := self.timeline.tile_of(self.current).stack):
            self.toggle_stack(stack)

    def prefer(self, **changes: Any) -> None:
        self.preferences = replace(self.preferences, **changes)
        self.preferences.save(self.library.home.settings)
        self._rearrange()

    # What is selected

    def select(self, photos: Collection[int], current: int | None = None) -> None:
        if (selection := frozenset(photos)) != self.selection or current != self.current:
            self.selection, self.current = selection, current
            self.selection_changed.emit()

    def select_all(self) -> None:
        if not self.is_viewing:
            timeline = self.timeline
            self.select((timeline.ids if self.view == "events" else timeline.matching).tolist(), self.current)

    def selected(self, *, with_stacks: bool = True) -> list[int]:
        """In the timeline's order. A closed stack, or an event's cover in the overview, stands for all its photos."""
        chosen = self.timeline.still_matching(self.selection)
        return self.timeline.with_stacks(chosen) if with_stacks and not self.is_viewing else chosen

    # Changing the library

    def correct(self, build: journal.Build) -> None:
        self.change(lambda: journal.apply(self.library, build))

    def change(self, work: Callable[[], journal.Outcome]) -> None:
        """For anything that adds a step to the journal."""
        self._writes.run(work, lambda outcome: self._after(outcome, "do"))

    def step(self, *, redo: bool) -> None:
        self._writes.run(
            lambda: journal.step(self.library, redo=redo),
            lambda outcome: self._after(outcome, "redo" if redo else "undo"),
        )

    def write(self, work: Callable[[], Any], then: Callable[[Any], object]) -> None:
        """For changes that are not corrections, in order with them."""

        def done(result: Any) -> None:
            self.reload()
            then(result)

        self._writes.run(work, done)

    def after_writes(self, work: Callable[[], Any], then: Callable[[Any], object]) -> None:
        """Read the library once the corrections made so far are in it, and the timeline has caught up."""

        def catch_up(result: Any) -> None:
            self.reload()
            self._arranging.run(lambda: result, then)

        self._writes.run(lambda: None, lambda _: self.chores.run(work, catch_up))

    def _after(self, outcome: journal.Outcome | None, how: str) -> None:
        if outcome:
            self.reload()
            self.corrected.emit(outcome, how)
