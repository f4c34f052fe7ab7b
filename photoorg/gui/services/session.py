"""Qt's side of the window's state: it signals what has changed, and reads and writes the library in threads."""

import time
from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from photoorg.gui.services.settings import load_preferences, save_preferences
from photoorg.gui.services.tasks import Result, SerialWorker
from photoorg.gui.state.contents import Contents, ContentsReader
from photoorg.gui.state.preferences import Preferences
from photoorg.gui.state.selection import Selection
from photoorg.gui.state.view_traits import ViewName, ViewTraits
from photoorg.gui.state.window_state import WindowState
from photoorg.library.corrections import journal
from photoorg.library.library import Library
from photoorg.library.queries.searching import Offer, Pointer, Results, Searcher
from photoorg.library.queries.timeline import Timeline

_POLL_MS = 250  # how often the catalog's revision is read, to notice changes
_RETRY_SECONDS = 2  # a poll that fails is tried again after this long
# After a reload, polling pauses for this many times as long as it took, so reloads take at most a fifth of the time.
_PAUSE_PER_RELOAD = 4


class Change(Enum):
    """How a correction came to be applied."""

    DO = auto()
    UNDO = auto()
    REDO = auto()


class Session(QObject):
    """Holds the window's state. The library is not an attribute: to read or write it, give a task to a worker."""

    timeline_changed = Signal(object)  # the timeline was arranged anew; with the previous one
    catalog_changed = Signal()  # by anyone, in any way
    selection_changed = Signal()
    view_changed = Signal()
    overlay_changed = Signal()
    query_changed = Signal(str)
    query_reworded = Signal(str)  # a text for the search box to show in the place of the query
    zoom_changed = Signal()  # the height of the grid's rows
    corrected = Signal(object, object)  # the Outcome and the Change
    failed = Signal(str)  # a message for a notice, which stays on screen
    told = Signal(str)  # a message for a toast, which goes away by itself

    def __init__(self, library: Library, views: Sequence[ViewTraits], parent: QObject) -> None:
        super().__init__(parent)
        self.home = library.home
        self.state = WindowState.at_start(load_preferences(self.home.settings), views)
        self._views = {view.name: view for view in views}
        self._searcher = Searcher(library)
        self._reader = ContentsReader(self._searcher)
        self._no_poll_until = 0.0
        # Separate threads, so that a search, a gesture and a correction never wait for one another.
        self.quick_reads = SerialWorker(library, self)  # a few rows, which a key or a drag is waiting for
        self.lookups = SerialWorker(library, self)  # what follows typing and selecting
        self.slow_reads = SerialWorker(library, self)  # what may take a second
        self._arranging = SerialWorker(library, self)
        self._writes = SerialWorker(library, self)
        self._readers = (self.quick_reads, self.lookups, self.slow_reads, self._arranging)
        for worker in (*self._readers, self._writes):
            worker.failed.connect(self.failed)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._poll_revision)
        self._poll.start()

    @property
    def timeline(self) -> Timeline:
        return self.state.timeline

    @property
    def selection(self) -> Selection:
        return self.state.selection

    @property
    def preferences(self) -> Preferences:
        return self.state.preferences

    @property
    def is_busy(self) -> bool:
        return any(worker.is_busy for worker in (*self._readers, self._writes))

    def close(self) -> None:
        self._poll.stop()
        for worker in self._readers:
            worker.close()
        self._writes.close(finish=True)  # a correction that was made is never dropped

    # Changing the state

    def set_state(self, state: WindowState) -> None:
        """Move to this state, and signal each way in which it differs from the last."""
        before = self.state
        self.state = state
        if state.arrangement != before.arrangement:
            self.reload()
        if state.selection is not before.selection and state.selection != before.selection:
            self.selection_changed.emit()
        if state.query != before.query:
            self.query_changed.emit(state.query)
        if state.overlay is not before.overlay:
            self.overlay_changed.emit()
        if state.row_height != before.row_height:
            self.zoom_changed.emit()
        if state.timeline.ids is not before.timeline.ids:
            self.timeline_changed.emit(before.timeline)
        if state.timeline.snapshot.rev != before.timeline.snapshot.rev:
            self.catalog_changed.emit()

    def search(self, query: str, shown_as: str = "") -> None:
        """`shown_as` is a query that finds the same for now, and reads better."""
        self.set_state(self.state.with_query(query))
        if shown_as:
            self.query_reworded.emit(shown_as)

    def set_best_first(self, is_on: bool) -> None:
        self.set_state(self.state.with_best_first(is_on))

    def show_view(self, name: str) -> None:
        view = self._views[name]
        self.set_state(self.state.with_view(view))
        if not view.is_overlay:
            self.view_changed.emit()  # even if it was shown already, since it should get the keyboard

    def view_photo(self, photo: int) -> None:
        self.select([photo], photo)
        self.show_view(ViewName.VIEWER)

    def close_overlay(self) -> None:
        self.set_state(self.state.without_overlay())

    def zoom_to(self, row_height: int) -> None:
        self.set_state(self.state.with_row_height(row_height))

    def toggle_stack(self, stack: int) -> None:
        self.set_state(self.state.with_stack_toggled(stack))

    def set_preferences(self, **changes: Any) -> None:
        """Change these preferences, and save them all."""
        self.set_state(self.state.with_preferences(**changes))
        save_preferences(self.preferences, self.home.settings)

    def set_selection(self, selection: Selection) -> None:
        self.set_state(self.state.with_selection(selection))

    def select(self, photos: Iterable[int], current: int | None = None) -> None:
        self.set_selection(self.selection.replaced_by(photos, current))

    def select_all(self) -> None:
        self.set_state(self.state.with_all_selected())

    # Reading the library

    def load(self) -> None:
        """Read the first contents. Reading every event takes a while, so a second worker starts on that at once."""
        self.slow_reads.run(lambda library: self._reader.read_events(library.catalog))
        self.reload()

    def reload(self) -> None:
        """Read the contents again, in the arrangement that the state asks for."""
        arrangement = self.state.arrangement
        shown = self.timeline
        started = time.monotonic()

        def show(contents: Contents) -> None:
            now = time.monotonic()
            self._no_poll_until = now + _PAUSE_PER_RELOAD * (now - started)
            self.set_state(self.state.with_contents(contents))

        self._arranging.run(lambda library: self._reader.read(library, arrangement, shown), show, key="contents")

    def _poll_revision(self) -> None:
        """Look for the changes that indexing, and other programs, make."""
        if not self._arranging.is_busy and time.monotonic() > self._no_poll_until:
            self._no_poll_until = time.monotonic() + _RETRY_SECONDS  # a poll that succeeds sets this anew
            self.lookups.run(Library.revision, self._reload_if_behind, key="revision")

    def _reload_if_behind(self, revision: int) -> None:
        if revision == self.timeline.snapshot.rev:
            self._no_poll_until = 0  # up to date, so poll again at the next tick
        elif not self._arranging.is_busy:
            self.reload()

    def warm_up_search(self) -> None:
        self.slow_reads.run(lambda _: self._searcher.warm_up(), key="warm up")

    def complete(self, text: str, then: Callable[[list[str]], object]) -> None:
        """Find the queries that this text may be the start of."""
        self.lookups.run(lambda _: self._searcher.complete(text), then, key="completions")

    def find_offers(self, results: Results, then: Callable[[list[Offer]], object]) -> None:
        """Find what to try instead of a query that found nothing."""
        self.slow_reads.run(lambda _: self._searcher.offers(results), then, key="offers")

    def point_at(self, results: Results, photo: int, then: Callable[[Pointer], object]) -> None:
        """Find where in this photo the query matched."""
        self.lookups.run(lambda _: self._searcher.point_at(results, photo), then, key="pointer")

    def read_after_writes(self, work: Callable[[Library], Result], then: Callable[[Result], object]) -> None:
        """Run `work` once the corrections made so far are written. Then reload, and call `then` with its result."""

        def read() -> None:
            self.slow_reads.run(work, reload_and_deliver)

        def reload_and_deliver(result: Result) -> None:
            self.reload()
            self._arranging.after_queued_tasks(lambda: then(result))

        self._writes.after_queued_tasks(read)

    # Changing the library

    def correct(self, build: journal.Build) -> None:
        """Make the correction that `build` returns. It is called in the thread for writes, inside the transaction."""
        self.do_undoable(lambda library: journal.apply(library, build))

    def do_undoable(self, work: Callable[[Library], journal.Outcome]) -> None:
        """Do anything that adds a step to the journal."""
        self._change(work, Change.DO)

    def undo(self) -> None:
        self._change(lambda library: journal.undo_or_redo(library, redo=False), Change.UNDO)

    def redo(self) -> None:
        self._change(lambda library: journal.undo_or_redo(library, redo=True), Change.REDO)

    def _change(self, work: Callable[[Library], journal.Outcome | None], change: Change) -> None:
        def announce(outcome: journal.Outcome | None) -> None:
            if outcome:  # None if there was nothing to undo or redo
                self.reload()
                self.corrected.emit(outcome, change)

        self._writes.run(work, announce)

    def write(self, work: Callable[[Library], Result], then: Callable[[Result], object]) -> None:
        """Make a change that is not a correction, in the same queue as corrections. Then reload, and call `then`."""

        def done(result: Result) -> None:
            self.reload()
            then(result)

        self._writes.run(work, done)
