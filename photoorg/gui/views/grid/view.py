"""The grid's mouse and keyboard: selecting, opening, dragging, zooming, and renaming in place."""

from PySide6.QtCore import QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QDrag,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QKeyEvent,
    QMouseEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication

from photoorg.gui.services.desktop import PHOTOS_TYPE, mime_data
from photoorg.gui.services.session import Session
from photoorg.gui.services.thumbnails import Thumbnails
from photoorg.gui.views.grid.canvas import Canvas
from photoorg.gui.views.grid.painting import stack_badge
from photoorg.gui.views.grid.title_editor import TitleEditor
from photoorg.library import corrections
from photoorg.library.queries import browse
from photoorg.library.queries.timeline import Grouping, Section

_CONTROL = Qt.KeyboardModifier.ControlModifier
_SHIFT = Qt.KeyboardModifier.ShiftModifier
_EDGE = 36  # dragging this near the top or bottom scrolls
_OPENED_HEIGHT = 150


class Grid(Canvas):
    opened = Signal(int)  # a photo, for the viewer
    menu_wanted = Signal(QPoint)

    def __init__(self, session: Session, thumbnails: Thumbnails) -> None:
        super().__init__(session, thumbnails)
        self.setAccessibleName(self.tr("Photos"))
        self.setAcceptDrops(True)
        self.editor = TitleEditor(self)
        self._pressed: tuple[QPoint, int | None] | None = None  # where on the page, and on which photo
        self._range_from: int | None = None
        self._kept: frozenset[int] = frozenset()  # what was selected before the band
        self._pointer = QPoint()
        self._creep = QTimer(self, interval=16)
        self._creep.timeout.connect(self._scroll_toward_pointer)

    def _on_page(self, point: QPoint) -> QPoint:
        return point + QPoint(0, self.top)

    def _index_at(self, point: QPoint) -> int | None:
        return None if self.heading_at(point) is not None else self.rows.index_at(point)

    def _ids(self, first: int, last: int) -> list[int]:
        return list(self.rows.timeline.ids[min(first, last) : max(first, last) + 1].tolist())

    def _choose(self, index: int, modifiers: Qt.KeyboardModifier) -> None:
        session, (photo,) = self.session, self._ids(index, index)
        start = self.rows.timeline.index_of(self._range_from or session.current or 0)
        if modifiers & _SHIFT and start is not None:
            self._range_from = self._ids(start, start)[0]
            session.select({*self._ids(start, index), *(session.selection if modifiers & _CONTROL else ())}, photo)
            return
        self._range_from = None
        session.select(session.selection ^ {photo} if modifiers & _CONTROL else [photo], photo)

    def _choose_section(self, section: int, modifiers: Qt.KeyboardModifier) -> None:
        first, end = self.rows.timeline.bounds[section : section + 2].tolist()
        photos = self._ids(first, end - 1)
        self.session.select({*photos, *(self.session.selection if modifiers & (_CONTROL | _SHIFT) else ())}, photos[0])

    def open(self, index: int) -> None:
        """A cover leads to its event, a year to its photos, and a photo to the viewer."""
        session, (tile,) = self.session, self.rows.timeline.tiles(index, index + 1)
        if self.shows_covers:
            session.select([])
            self.keep(
                (
                    self.rows.timeline.first_of_event(tile.event),
                    self.rows.metrics.heading + self.rows.metrics.trip_heading,
                )
            )
            session.show_view("timeline")
        elif self.rows.timeline.arrangement.grouping == Grouping.YEARS:
            session.zoom_to(_OPENED_HEIGHT)
        else:
            self.opened.emit(tile.id)

    def rename_event(self, index: int) -> None:
        """Of this tile."""
        timeline, (tile,) = self.rows.timeline, self.rows.timeline.tiles(index, index + 1)
        if timeline.kinds[section := timeline.section_of(index)] == Section.EVENT:
            rect = self.heading_rect(section)
            if not 0 <= rect.center().y() - self.top < self.viewport().height():
                self.reveal(int(timeline.bounds[section]))
            area = self.heading_rect(section).adjusted(-7, 14, -self.rows.width // 3, -22)
        else:
            self.reveal(index)
            under = self.rows.rect(index)
            area = QRect(under.left(), under.bottom() + (2 if self.shows_covers else -32), max(under.width(), 240), 32)
        self.editor.edit(tile.event, self.headings.of_event(tile.event, 0).title, area.translated(0, -self.top))

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self.editor.move(self.editor.pos() + QPoint(0, dy))

    # Mouse

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = self._on_page(event.position().toPoint())
        modifiers = event.modifiers()
        self._pressed = None
        index, section = self._index_at(point), self.heading_at(point)
        tile = self.rows.timeline.tiles(index, index + 1)[0] if index is not None else None
        if section is not None:
            self._choose_section(section, modifiers)
        elif (
            index is not None
            and tile
            and tile.stack
            and not self.shows_covers
            and stack_badge(self.rows.rect(index)).contains(point)
        ):
            self.session.toggle_stack(tile.stack)
        else:
            is_adding = bool(modifiers & (_CONTROL | _SHIFT))
            if index is not None and tile and (is_adding or tile.id not in self.session.selection):
                self._choose(index, modifiers)
            elif index is None and not is_adding:
                self.session.select([])
            if event.button() == Qt.MouseButton.LeftButton:
                self._pressed, self._kept = (point, tile.id if tile else None), self.session.selection

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position().toPoint()
        if not self._pressed:
            return
        start, photo = self._pressed
        if self.band or (self._on_page(self._pointer) - start).manhattanLength() >= QApplication.startDragDistance():
            if photo is None:
                self._creep.start()
                self._stretch_band()
            else:
                self._pressed = None
                self._drag(photo)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed and (photo := self._pressed[1]) and not event.modifiers() & (_CONTROL | _SHIFT):
            self.session.select([photo], photo)  # pressing on a selection may have begun a drag, so it waited
        self._end_gesture()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point, timeline = self._on_page(event.position().toPoint()), self.rows.timeline
        if (section := self.heading_at(point)) is not None and timeline.kinds[section] == Section.EVENT:
            self.rename_event(int(timeline.bounds[section]))
        elif (index := self._index_at(point)) is not None and event.button() == Qt.MouseButton.LeftButton:
            self.open(index)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.session.selection:
            self.menu_wanted.emit(event.globalPos())

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not event.modifiers() & _CONTROL:
            if event.pixelDelta().isNull():
                super().wheelEvent(event)
            else:
                self.verticalScrollBar().setValue(self.top - event.pixelDelta().y())
        elif not self.shows_covers:
            if (index := self._index_at(self._on_page(event.position().toPoint()))) is not None:
                self.keep((self._ids(index, index)[0], self.rows.rect(index).top() - self.top))
            self.session.zoom_to(round(self.session.row_height * 1.15 ** (event.angleDelta().y() / 120)))

    def _stretch_band(self) -> None:
        if self._pressed:
            self.band = QRect(self._pressed[0], self._on_page(self._pointer)).normalized()
            photos = self.rows.timeline.ids[self.rows.within(self.band)].tolist()
            self.session.select({*self._kept, *photos}, photos[0] if photos else None)
            self.viewport().update()

    def _scroll_toward_pointer(self) -> None:
        y = self._pointer.y()
        if step := (min(y - _EDGE, 0) + max(y - self.viewport().height() + _EDGE, 0)) // 2:
            self.verticalScrollBar().setValue(self.top + step)
            self._stretch_band()

    def _end_gesture(self) -> None:
        self._pressed = self.band = self.drop_section = None
        self._creep.stop()
        self.viewport().update()

    # Dragging photos to another event, or out to another program

    def _drag(self, photo: int) -> None:
        drag, index = QDrag(self), self.rows.timeline.index_of(photo)
        drag.setMimeData(mime_data(self.session.library, self.session.selected()))
        if index is not None:
            drag.setPixmap(self.viewport().grab(self.rows.rect(index).translated(0, -self.top)).scaledToHeight(72))
        drag.exec(Qt.DropAction.CopyAction)  # never a move: originals stay where they are
        self._end_gesture()

    def _event_under(self, point: QPoint) -> int | None:
        """A tile's event, or a heading's; but not the one that all the selected photos are in already.

        In an album or a search's results there is none: events are not whole there, and a drag looks like reordering.
        """
        if self.session.query.strip():
            return None
        timeline = self.rows.timeline
        index = self._index_at(point)
        section = self.rows.section_at(point.y())
        event = int(timeline.events[section]) if len(self.rows) and timeline.kinds[section] == Section.EVENT else None
        event = event if index is None else timeline.tiles(index, index + 1)[0].event
        return None if timeline.events_of(self.session.selection) == [event] else event

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasFormat(PHOTOS_TYPE))
        if event.isAccepted():
            self._pointer = event.position().toPoint()
            self._creep.start()

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self._pointer = event.position().toPoint()
        point = self._on_page(self._pointer)
        event.setAccepted(self._event_under(point) is not None)
        self.drop_section = self.rows.section_at(point.y()) if event.isAccepted() and not self.shows_covers else None
        self.viewport().update()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._end_gesture()

    def dropEvent(self, event: QDropEvent) -> None:
        target = self._event_under(self._on_page(event.position().toPoint()))
        photos = self.session.selected()
        self._end_gesture()
        if target and self.shows_covers:
            self.session.correct(
                lambda catalog: corrections.merge_events(catalog, [target, *browse.events_of(catalog, photos)])
            )
        elif target:
            self.session.correct(lambda catalog: corrections.move_photos(catalog, photos, target))
        event.setAccepted(target is not None)

    # Keyboard

    def keyPressEvent(self, event: QKeyEvent) -> None:
        rows, key, session = self.rows, Qt.Key(event.key()), self.session
        if not len(rows):
            return
        index = rows.timeline.tile_for(session.current) if session.current else None
        at = (
            index
            if index is not None
            else int(rows.starts[min(rows.rows_between(self.top, self.top).stop, len(rows) - 1)])
        )
        page = max(self.viewport().height() // (rows.metrics.height + 30), 1)
        last = len(rows.timeline.ids) - 1
        steps = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1, Qt.Key.Key_PageUp: -page, Qt.Key.Key_PageDown: page}
        moves = {
            Qt.Key.Key_Left: max(at - 1, 0),
            Qt.Key.Key_Right: min(at + 1, last),
            Qt.Key.Key_Home: 0,
            Qt.Key.Key_End: last,
        }
        if key in steps or key in moves:
            target = rows.beside(at, steps[key]) if key in steps else moves[key]
            target = at if index is None and key not in (Qt.Key.Key_Home, Qt.Key.Key_End) else target
            if event.modifiers() & _CONTROL and not event.modifiers() & _SHIFT:
                session.select(session.selection, self._ids(target, target)[0])
            else:
                self._choose(target, event.modifiers())
            self.reveal(target)
        elif key == Qt.Key.Key_Space and event.modifiers() & _CONTROL:
            self._choose(at, _CONTROL)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and index is not None:
            self.open(index)
        elif key == Qt.Key.Key_Escape and session.selection:
            session.select([])
        elif key == Qt.Key.Key_Escape:
            session.search("")
        else:
            super().keyPressEvent(event)
