"""One photo at a time: zoom and pan, arrow keys, slideshow."""

from functools import partial

from PySide6.QtCore import QPointF, QRect, QRectF, QSizeF, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from photoorg.clock import Precision, dates_text, minutes_and_seconds
from photoorg.gui.services.pictures import PictureRequest
from photoorg.gui.state.view_traits import ViewName
from photoorg.gui.views.view import ViewContext
from photoorg.gui.views.viewer.marks import mark_rects, paint_marks
from photoorg.gui.views.viewer.zoom import PictureZoom
from photoorg.gui.widgets.controls import joined, label, tool_button, wheel_notches
from photoorg.gui.widgets.icons import WHITE, glyph, icon
from photoorg.gui.widgets.layouts import panel, row, space
from photoorg.library.queries.searching import Pointer
from photoorg.library.queries.timeline import Tile

Key = Qt.Key

_BACKGROUND = QColor("#0e0e10")
_PLAY_FILL = QColor(0, 0, 0, 140)
_BAR_HEIGHT = 44
_PLAY_RADIUS = 38
_ZOOMED_LONG_SIDE = 8192  # once zoomed in, a photo is decoded at up to so many pixels
_ZOOM_STEP = 1.25
_DOUBLE_CLICK_ZOOM = 2.5
_HIDE_BAR_AFTER_MS = 2000  # without a move of the mouse, in a slideshow or in full screen
_NEIGHBOURS_LOADED = (1, -1, 2)  # in steps from the photo that is shown, and in this order
_PAN_BY_KEY = {  # how far the picture moves
    Key.Key_Left: QPointF(80, 0),
    Key.Key_Right: QPointF(-80, 0),
    Key.Key_Up: QPointF(0, 80),
    Key.Key_Down: QPointF(0, -80),
}
_STEP_BY_KEY = {Key.Key_Left: -1, Key.Key_Right: 1, Key.Key_PageUp: -1, Key.Key_PageDown: 1}


class Viewer(QWidget):
    """Opens on the selection's current photo, and selects each photo that it shows.

    It steps through every photo that matches the search, even those that have no tile, such as a closed stack's.
    """

    def __init__(self, context: ViewContext) -> None:
        super().__init__()
        self._session = context.session
        self._pictures = context.pictures
        self._thumbnails = context.thumbnails
        self._commands = context.commands
        self.tile: Tile | None = None  # the photo that is shown; None while the viewer is closed
        self.zoom = PictureZoom()
        self.pointer = Pointer()  # where in the photo the search matched
        self._rank = 0  # the photo's place among those that match
        self._image = QImage()  # it stays until the next photo's picture has come, so that nothing flashes
        self._last_drag_point: QPointF | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setAccessibleName(self.tr("Viewer"))
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.title = label(wrap=True)
        self._heart = tool_button("heart", self.tr("Favourite"), self._commands.photos.toggle_favourite, WHITE)
        self._bar = self._make_bar()
        self.slideshow = QTimer(self)
        self.slideshow.timeout.connect(self._next_slide)
        self._idle_timer = QTimer(self, interval=_HIDE_BAR_AFTER_MS, singleShot=True)
        self._idle_timer.timeout.connect(self._hide_idle_bar)
        self._pictures.arrived.connect(self._show_best_picture)
        self._session.timeline_changed.connect(self._follow_timeline)
        self._session.selection_changed.connect(self._follow_selection)
        self._session.overlay_changed.connect(self._reset_if_closed)

    def _make_bar(self) -> QWidget:
        window = self._commands.window
        back = tool_button("close", self.tr("Back to the timeline"), self._session.close_overlay, WHITE)
        buttons = [
            tool_button("back", self.tr("Previous"), lambda: self.step(-1), WHITE),
            tool_button("forward", self.tr("Next"), lambda: self.step(1), WHITE),
            self._heart,
            tool_button("rotate", self.tr("Rotate right"), lambda: self._commands.photos.rotate(90), WHITE),
            tool_button("play", self.tr("Slideshow"), window.toggle_slideshow, WHITE),
            tool_button("fullscreen", self.tr("Full screen"), window.toggle_full_screen, WHITE),
            tool_button("info", self.tr("Inspector"), window.toggle_inspector, WHITE),
        ]
        for button in (back, *buttons):
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # each has a shortcut; the viewer must get the arrow keys
        bar = panel(row(back, space(4), self.title, *buttons, margins=(10, 7, 10, 7), spacing=4), "viewerBar")
        bar.setParent(self)
        return bar

    @property
    def has_picture(self) -> bool:
        return not self._image.isNull()

    @property
    def has_finished_decoding(self) -> bool:
        """Whether the photo's original has been decoded, or has failed to be. Until then its thumbnail is shown."""
        return self.tile is not None and self._pictures.has_finished_decoding(self.tile)

    # Which photo is shown

    def showEvent(self, event: QShowEvent) -> None:
        if self.tile is None and self._session.selection.current:
            self._show_photo(self._session.selection.current)

    def _reset_if_closed(self) -> None:
        if self.tile and self._session.state.front_view.name != ViewName.VIEWER:
            self.slideshow.stop()
            self.tile = None
            self._image = QImage()
            self._pictures.forget()

    def _follow_selection(self) -> None:
        current = self._session.selection.current
        if self.tile and current and current != self.tile.id:
            self._show_photo(current)

    def _follow_timeline(self) -> None:
        if self.tile is None:
            return
        timeline = self._session.timeline
        if timeline.rank_of(self.tile.id) is not None:
            self._show_photo(self.tile.id)
        elif len(timeline.matching):  # it was hidden or trashed: the next takes its place
            rank = min(self._rank, len(timeline.matching) - 1)
            self._show_photo(int(timeline.matching[rank]))
        else:
            self._session.close_overlay()

    def _show_photo(self, photo: int) -> None:
        timeline = self._session.timeline
        is_another = self.tile is None or self.tile.id != photo
        if is_another:
            self.zoom = PictureZoom()
        if is_another or not timeline.results:
            self.pointer = Pointer()
        self._rank = timeline.rank_of(photo) or 0
        self._show_tile(timeline.tile_of(photo))
        self._session.select([photo], current=photo)
        if timeline.results:
            self._session.point_at(timeline.results, photo, partial(self._point, photo))

    def _point(self, photo: int, pointer: Pointer) -> None:
        if self.tile and self.tile.id == photo and self._session.timeline.results and pointer != self.pointer:
            self.pointer = pointer
            self._show_tile(self.tile)

    def _show_tile(self, tile: Tile) -> None:
        self.tile = tile._replace(moment=self.pointer.moment)
        self._heart.setIcon(icon("heart-filled" if tile.is_favourite else "heart", WHITE))
        self.title.setText(self._title_of(self.tile))
        self.setAccessibleDescription(self.title.text())
        self._request_pictures()

    def _title_of(self, tile: Tile) -> str:
        contents = self._session.state.contents
        event = contents.events.get(tile.event)
        columns = contents.timeline.snapshot.photos
        precision = Precision(int(columns.precision[tile.id]))
        when = ""
        if precision != Precision.NONE:
            when = dates_text(int(columns.clock[tile.id]), precision=precision)
        counter = f"{self._rank + 1:,} / {len(contents.timeline.matching):,}"
        moment = "" if tile.moment is None else self.tr("at {}").format(minutes_and_seconds(tile.moment))
        return joined(event.title if event else "", when, moment, counter, separator="  ·  ")

    def _request_pictures(self) -> None:
        """Ask for this photo at the screen's size, then larger if it is zoomed in, then for its neighbours."""
        if self.tile is None:
            return
        timeline = self._session.timeline
        side = round(max(self.width(), self.height()) * self.devicePixelRatio())
        requests = [PictureRequest(self.tile, side)]
        if self.zoom.factor > 1:
            requests.append(PictureRequest(self.tile, _ZOOMED_LONG_SIDE))
        for step in _NEIGHBOURS_LOADED:
            if 0 <= self._rank + step < len(timeline.matching):
                requests.append(PictureRequest(timeline.tile_of(int(timeline.matching[self._rank + step])), side))
        self._pictures.request(requests)
        self._show_best_picture()

    def _show_best_picture(self) -> None:
        """Show the best picture that has come. On opening, that is the grid's thumbnail, which is in memory already."""
        if self.tile is None:
            return
        image = self._pictures.get(self.tile)
        if image is not None:
            self._image = image
        elif not self.has_picture and (pixmap := self._thumbnails.get(self.tile.fingerprint, self.tile.rotation)):
            self._image = pixmap.toImage()
        self.update()

    def step(self, by: int) -> bool:
        """Show the photo that is so many further on, and return whether there is one."""
        matching = self._session.timeline.matching
        if not 0 <= self._rank + by < len(matching):
            return False
        self._show_photo(int(matching[self._rank + by]))
        return True

    # The slideshow

    def toggle_slideshow(self) -> None:
        if self.slideshow.isActive():
            self.slideshow.stop()
        else:
            self.slideshow.start(1000 * max(self._session.preferences.slide_seconds, 1))
        self._show_bar()

    def _next_slide(self) -> None:
        is_typing = isinstance(self.window().focusWidget(), QLineEdit)
        if is_typing or QApplication.activeModalWidget() or QApplication.activePopupWidget():
            return  # the user is busy with this photo
        if not self.step(1):
            self.toggle_slideshow()

    def _show_bar(self) -> None:
        self._bar.show()
        self._idle_timer.start()

    def _hide_idle_bar(self) -> None:
        is_presenting = self.slideshow.isActive() or self.window().isFullScreen()
        self._bar.setVisible(self._bar.underMouse() or not is_presenting)

    # Zooming, panning and painting

    def _picture_size(self) -> QSizeF:
        return QSizeF(self._image.size() if self.has_picture else self.size())

    def _pan(self, by: QPointF) -> None:
        self.zoom = self.zoom.panned(by, self._picture_size(), QSizeF(self.size()))
        self.update()

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        about = about or QRectF(self.rect()).center()
        self.zoom = self.zoom.zoomed(factor, about, self._picture_size(), QSizeF(self.size()))
        self.setCursor(Qt.CursorShape.OpenHandCursor if self.zoom.factor > 1 else Qt.CursorShape.ArrowCursor)
        self._request_pictures()

    def _play_button(self) -> QRect | None:
        """Where the play button is painted, if a clip is shown."""
        if self.tile is None or not self.tile.is_video:
            return None
        left = self.width() // 2 - _PLAY_RADIUS
        top = self.height() // 2 - _PLAY_RADIUS
        return QRect(left, top, 2 * _PLAY_RADIUS, 2 * _PLAY_RADIUS)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), _BACKGROUND)
            painter.setRenderHints(QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing)
            if self.has_picture:
                picture = self.zoom.rect(self._picture_size(), QSizeF(self.size()))
                painter.drawImage(picture, self._image)
                if self.tile:
                    paint_marks(painter, mark_rects(self.pointer.words, picture, self.tile.rotation))
            elif self.has_finished_decoding:
                painter.setPen(QColor(WHITE))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.tr("This photo cannot be shown."))
            if button := self._play_button():
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(_PLAY_FILL)
                painter.drawEllipse(button)
                painter.drawImage(button.adjusted(18, 18, -18, -18), glyph("play-filled", WHITE, 80))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._bar.setGeometry(0, 0, self.width(), _BAR_HEIGHT)
        self._show_bar()
        self._request_pictures()

    # Mouse and keyboard

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(_ZOOM_STEP ** wheel_notches(event), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._last_drag_point = event.position()
        button = self._play_button()
        if button and button.contains(event.position().toPoint()):
            self._commands.files.open_outside()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._show_bar()
        if self._last_drag_point and event.buttons() & Qt.MouseButton.LeftButton:
            self._pan(event.position() - self._last_drag_point)
            self._last_drag_point = event.position()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.zoom.factor == 1:
            self.zoom_by(_DOUBLE_CLICK_ZOOM, event.position())
        else:  # back out, until the picture fits
            self.zoom_by(1 / self.zoom.factor, event.position())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._commands.window.show_context_menu(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Key(event.key())
        has_shift = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if key in (Key.Key_Up, Key.Key_Down) or (has_shift and key in (Key.Key_Left, Key.Key_Right)):
            self._pan(_PAN_BY_KEY[key])
        elif key in _STEP_BY_KEY:
            self.step(_STEP_BY_KEY[key])
        elif key == Key.Key_Home:
            self.step(-self._rank)
        elif key == Key.Key_End:
            self.step(len(self._session.timeline.matching) - 1 - self._rank)
        elif key in (Key.Key_Plus, Key.Key_Equal):
            self.zoom_by(_ZOOM_STEP)
        elif key == Key.Key_Minus:
            self.zoom_by(1 / _ZOOM_STEP)
        elif key in (Key.Key_Return, Key.Key_Enter) and self._play_button():
            self._commands.files.open_outside()
        elif key == Key.Key_Space and self.slideshow.isActive():
            self.toggle_slideshow()
        elif key in (Key.Key_Escape, Key.Key_Space, Key.Key_Return, Key.Key_Enter, Key.Key_Backspace):
            self._session.close_overlay()
        else:
            super().keyPressEvent(event)
