"""Dragging photos to another event, or out to another program; and scrolling while anything is dragged."""

from functools import partial

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QDrag, QDragEnterEvent, QDragLeaveEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from photoorg.gui.services.desktop import PHOTOS_MIME_TYPE, files_to_hand_over, mime_data
from photoorg.gui.views.grid.canvas import Canvas
from photoorg.gui.views.view import ViewContext
from photoorg.library import corrections
from photoorg.library.library import Catalog
from photoorg.library.queries import browse
from photoorg.library.queries.timeline import Section, Tile

_SCROLL_ZONE = 36  # dragging within this many pixels of the view's top or bottom scrolls it
_SCROLL_EVERY_MS = 16
_DRAG_PICTURE_HEIGHT = 72


class DragCanvas(Canvas):
    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self.setAcceptDrops(True)
        self._pointer = QPoint()  # where the mouse last was, in the view
        self._auto_scroll = QTimer(self, interval=_SCROLL_EVERY_MS)
        self._auto_scroll.timeout.connect(self._scroll_toward_pointer)

    def _on_page(self, point: QPoint) -> QPoint:
        """Where on the page this point of the view is."""
        return point + QPoint(0, self.top)

    def _index_at(self, point: QPoint) -> int | None:
        """The index of the tile at this point of the page, unless a heading that sticks to the top hides it."""
        if self.heading_at(point) is not None:
            return None
        return self.rows.index_at(point)

    def _tile(self, index: int) -> Tile:
        return self.rows.timeline.tiles(index, index + 1)[0]

    def _scroll_toward_pointer(self) -> None:
        """Scroll one step, which is larger the further the pointer has gone into a scroll zone."""
        above = max(_SCROLL_ZONE - self._pointer.y(), 0)
        below = max(self._pointer.y() - (self.viewport().height() - _SCROLL_ZONE), 0)
        self.verticalScrollBar().setValue(self.top + (below - above) // 2)

    def _end_drag(self) -> None:
        self.drop_section = None
        self._auto_scroll.stop()
        self.viewport().update()

    def _start_drag(self, photo: int) -> None:
        """Look up the selection's files, and then drag them. `photo` is the one under the pointer."""
        photos = self.session.state.selected()
        self.session.quick_reads.run(
            lambda library: files_to_hand_over(library.catalog, photos), partial(self._drag, photo), key="drag"
        )

    def _drag(self, photo: int, files: list[str]) -> None:
        if not QApplication.mouseButtons() & Qt.MouseButton.LeftButton:
            return  # the user let go while the files were being looked up
        drag = QDrag(self)
        drag.setMimeData(mime_data(files))
        index = self.rows.timeline.index_of(photo)
        if index is not None:
            tile_in_view = self.rows.rect(index).translated(0, -self.top)
            drag.setPixmap(self.viewport().grab(tile_in_view).scaledToHeight(_DRAG_PICTURE_HEIGHT))
        drag.exec(Qt.DropAction.CopyAction)  # never a move: originals stay where they are
        self._end_drag()

    def _drop_target(self, point: QPoint) -> int | None:
        """The id of the event at this point of the page, or None if the selected photos cannot be dropped there.

        They cannot if they are all in that event already. Nor can they in an album or a search's results, which show
        only parts of events, and where a drag would look like reordering.
        """
        if self.session.state.is_searching or not len(self.rows):
            return None
        timeline = self.rows.timeline
        index = self._index_at(point)
        section = self.rows.section_at(point.y())
        if index is not None:
            event = self._tile(index).event
        elif timeline.kinds[section] == Section.EVENT:
            event = int(timeline.events[section])
        else:
            return None
        return None if timeline.events_of(self.session.selection.photos) == [event] else event

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasFormat(PHOTOS_MIME_TYPE))
        if event.isAccepted():
            self._pointer = event.position().toPoint()
            self._auto_scroll.start()

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self._pointer = event.position().toPoint()
        point = self._on_page(self._pointer)
        event.setAccepted(self._drop_target(point) is not None)
        self.drop_section = self.rows.section_at(point.y()) if event.isAccepted() and not self.shows_covers else None
        self.viewport().update()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._end_drag()

    def dropEvent(self, event: QDropEvent) -> None:
        target = self._drop_target(self._on_page(event.position().toPoint()))
        photos = self.session.state.selected()
        self._end_drag()
        event.setAccepted(target is not None)
        if target is None:
            return

        # Dropping covers merges their events with the target, and it is the largest of them all that is kept.
        def merge(catalog: Catalog) -> corrections.Correction:
            return corrections.merge_events(catalog, [target, *browse.events_of(catalog, photos)])

        def move(catalog: Catalog) -> corrections.Correction:
            return corrections.move_photos(catalog, photos, target)

        self.session.correct(merge if self.shows_covers else move)
