"""The grid's mouse and keyboard: selecting, opening, zooming, and renaming in place."""

from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from photoorg.gui.state.view_traits import ViewName
from photoorg.gui.views.grid.canvas import Anchor
from photoorg.gui.views.grid.dragging import DragCanvas
from photoorg.gui.views.grid.painting import stack_badge
from photoorg.gui.views.grid.title_editor import TitleEditor
from photoorg.gui.views.view import ViewContext
from photoorg.gui.widgets.controls import wheel_notches
from photoorg.library.queries.timeline import Grouping, Section

Key = Qt.Key

_CONTROL = Qt.KeyboardModifier.ControlModifier
_SHIFT = Qt.KeyboardModifier.ShiftModifier
_OPENED_YEAR_ROW_HEIGHT = 150  # opening a tile while the grid is grouped by year zooms in to this
_WHEEL_ZOOM_STEP = 1.15
_HEADING_PIXELS_PER_ROW = 30  # a rough allowance for headings, when working out how many rows Page Down moves
_EDITOR_HEIGHT = 32
_NARROWEST_EDITOR = 240


class _Press(NamedTuple):
    """The left button is down, and may yet turn out to be a click, a drag of photos, or a selection box."""

    point: QPoint  # on the page
    photo: int | None  # None if the press was not on a tile
    selected: frozenset[int]  # the selection just after the press, which a selection box adds to


class Grid(DragCanvas):
    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self._window = context.commands.window
        self.setAccessibleName(self.tr("Photos"))
        self.editor = TitleEditor(self)
        self._press: _Press | None = None

    def _select_tile(self, index: int, modifiers: Qt.KeyboardModifier) -> None:
        extend = bool(modifiers & _SHIFT)
        add = bool(modifiers & _CONTROL)
        self.session.set_selection(self.session.selection.choose(self.rows.timeline, index, extend=extend, add=add))

    def open(self, index: int) -> None:
        """Open a tile: a cover leads to its event, a year to its photos, and a photo to the viewer."""
        tile = self._tile(index)
        if self.shows_covers:
            self.session.select([])
            room_for_headings = self.rows.metrics.heading + self.rows.metrics.trip_heading
            self.set_anchor(Anchor(self.rows.timeline.first_of_event(tile.event), room_for_headings))
            self.session.show_view(ViewName.TIMELINE)
        elif self.rows.timeline.arrangement.grouping == Grouping.YEARS:
            self.session.zoom_to(_OPENED_YEAR_ROW_HEIGHT)
        else:
            self.session.view_photo(tile.id)

    def zoom_by(self, factor: float) -> None:
        state = self.session.state
        if state.view.has_row_zoom:
            self.session.zoom_to(round(state.row_height * factor))

    def rename_event(self, index: int) -> None:
        """Edit the title of this tile's event: on its heading if it has one, and otherwise at the tile."""
        timeline = self.rows.timeline
        section = timeline.section_of(index)
        if timeline.kinds[section] == Section.EVENT:
            if not self.is_in_view(self.heading_rect(section)):
                self.reveal(int(timeline.bounds[section]))
            area = self.heading_rect(section).adjusted(-7, 14, -self.rows.width // 3, -22)  # over the title's line
        else:
            self.reveal(index)
            tile = self.rows.rect(index)
            top = tile.bottom() + 2 if self.shows_covers else tile.bottom() - _EDITOR_HEIGHT
            area = QRect(tile.left(), top, max(tile.width(), _NARROWEST_EDITOR), _EDITOR_HEIGHT)
        event = self._tile(index).event
        self.editor.edit(event, self.headings.title_of_event(event), area.translated(0, -self.top))

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self.editor.move(self.editor.pos() + QPoint(0, dy))

    # Mouse

    def mousePressEvent(self, event: QMouseEvent) -> None:
        session = self.session
        point = self._on_page(event.position().toPoint())
        is_adding = bool(event.modifiers() & (_CONTROL | _SHIFT))
        self._press = None
        section = self.heading_at(point)
        if section is not None:
            session.set_selection(session.selection.choose_section(self.rows.timeline, section, add=is_adding))
            return
        index = self._index_at(point)
        photo = None
        if index is not None:
            tile = self._tile(index)
            if tile.stack and not self.shows_covers and stack_badge(self.rows.rect(index)).contains(point):
                session.toggle_stack(tile.stack)
                return
            photo = tile.id
            # A plain press on a selected photo keeps the selection, since it may be the start of dragging them all.
            if is_adding or photo not in session.selection.photos:
                self._select_tile(index, event.modifiers())
        elif not is_adding:
            session.select([])
        if event.button() == Qt.MouseButton.LeftButton:
            self._press = _Press(point, photo, session.selection.photos)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position().toPoint()
        press = self._press
        if press is None:
            return
        distance = (self._on_page(self._pointer) - press.point).manhattanLength()
        if not self.selection_box and distance < QApplication.startDragDistance():
            return
        if press.photo is None:
            self._auto_scroll.start()
            self._stretch_selection_box(press)
        else:
            self._press = None
            self._start_drag(press.photo)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        photo = self._press.photo if self._press else None
        if photo and not event.modifiers() & (_CONTROL | _SHIFT):
            self.session.select([photo], current=photo)  # it was a click, and not the start of a drag
        self._press = None
        self.selection_box = None
        self._end_drag()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = self._on_page(event.position().toPoint())
        timeline = self.rows.timeline
        section = self.heading_at(point)
        index = self._index_at(point)
        if section is not None and timeline.kinds[section] == Section.EVENT:
            self.rename_event(int(timeline.bounds[section]))
        elif index is not None and event.button() == Qt.MouseButton.LeftButton:
            self.open(index)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.session.selection.photos:
            self._window.show_context_menu(event.globalPos())

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & _CONTROL:
            self._zoom_about(self._on_page(event.position().toPoint()), _WHEEL_ZOOM_STEP ** wheel_notches(event))
        elif event.pixelDelta().isNull():  # a wheel that turns in notches, and not a touchpad
            super().wheelEvent(event)
        else:
            self.verticalScrollBar().setValue(self.top - event.pixelDelta().y())

    def _zoom_about(self, point: QPoint, factor: float) -> None:
        """Zoom, keeping the tile at this point of the page at the same height in the view."""
        index = self._index_at(point)
        if index is not None and not self.shows_covers:
            self.set_anchor(Anchor(self._tile(index).id, self.rows.rect(index).top() - self.top))
        self.zoom_by(factor)

    def _stretch_selection_box(self, press: _Press) -> None:
        self.selection_box = QRect(press.point, self._on_page(self._pointer)).normalized()
        photos = self.rows.timeline.ids[self.rows.within(self.selection_box)].tolist()
        self.session.select(press.selected.union(photos), current=photos[0] if photos else None)
        self.viewport().update()

    def _scroll_toward_pointer(self) -> None:
        top_before = self.top
        super()._scroll_toward_pointer()
        if self._press and self.top != top_before:
            self._stretch_selection_box(self._press)

    # Keyboard

    def _target_of(self, key: Qt.Key, current: int | None) -> int | None:
        """The index of the tile that a key moves to from the current one, or None if it is not a key that moves."""
        last = len(self.rows.timeline.ids) - 1
        rows_in_view = max(self.viewport().height() // (self.rows.metrics.height + _HEADING_PIXELS_PER_ROW), 1)
        tile_steps = {Key.Key_Left: -1, Key.Key_Right: 1}
        row_steps = {Key.Key_Up: -1, Key.Key_Down: 1, Key.Key_PageUp: -rows_in_view, Key.Key_PageDown: rows_in_view}
        if key == Key.Key_Home:
            return 0
        if key == Key.Key_End:
            return last
        if key not in tile_steps and key not in row_steps:
            return None
        if current is None:
            return self.first_whole_row_start()
        if key in tile_steps:
            return min(max(current + tile_steps[key], 0), last)
        return self.rows.index_below(current, row_steps[key])

    def _move_to(self, index: int, modifiers: Qt.KeyboardModifier) -> None:
        if modifiers & _CONTROL and not modifiers & _SHIFT:  # only the current photo changes, not the selection
            self.session.select(self.session.selection.photos, current=self._tile(index).id)
        else:
            self._select_tile(index, modifiers)
        self.reveal(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not len(self.rows):
            return
        key = Key(event.key())
        current = self.current_index()
        target = self._target_of(key, current)
        if target is not None:
            self._move_to(target, event.modifiers())
        elif key == Key.Key_Space and event.modifiers() & _CONTROL:
            self._select_tile(self.first_whole_row_start() if current is None else current, _CONTROL)
        elif key in (Key.Key_Return, Key.Key_Enter, Key.Key_Space) and current is not None:
            self.open(current)
        elif key == Key.Key_Escape and self.session.selection.photos:
            self.session.select([])
        elif key == Key.Key_Escape:
            self.session.search("")  # which ends the search
        else:
            super().keyPressEvent(event)
