"""One photo at a time: zoom and pan, arrow keys, slideshow."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRect, QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from photoorg.clock import Precision, dates_text, to_clock
from photoorg.gui.commands.photos import PhotoCommands
from photoorg.gui.services.pictures import Pictures
from photoorg.gui.services.session import Session
from photoorg.gui.widgets.controls import label, panel, row, tool_button
from photoorg.gui.widgets.icons import WHITE, glyph, icon
from photoorg.library.queries import browse
from photoorg.library.queries.timeline import Tile

_BACKGROUND, _SHADE = QColor("#0e0e10"), QColor(0, 0, 0, 140)
_LARGEST_SIDE, _MOST_ZOOM, _DOUBLE_CLICK_ZOOM = 8192, 16, 2.5
_IDLE_MS = 2000


class Viewer(QWidget):
    closed = Signal()
    menu_wanted = Signal(object)

    def __init__(
        self,
        session: Session,
        pictures: Pictures,
        commands: PhotoCommands,
        tools: dict[str, tuple[str, Callable[[], None]]],
    ) -> None:
        """`tools` are further buttons, by icon."""
        super().__init__()
        self._session, self._pictures, self._commands = session, pictures, commands
        self.tile: Tile | None = None
        self.zoom, self._centre = 1.0, QPointF(0.5, 0.5)  # the point of the picture that is in the middle of the view
        self._rank = 0
        self._grabbed: QPointF | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setAccessibleName(self.tr("Viewer"))
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.title = label(wrap=True)
        self._heart = tool_button("heart", self.tr("Favourite"), commands.toggle_favourite, WHITE)
        buttons = [
            tool_button("back", self.tr("Previous"), lambda: self.step(-1), WHITE),
            tool_button("forward", self.tr("Next"), lambda: self.step(1), WHITE),
            self._heart,
            tool_button("rotate", self.tr("Rotate right"), lambda: commands.rotate(90), WHITE),
            *(tool_button(name, text, act, WHITE) for name, (text, act) in tools.items()),
        ]
        self.back_button = tool_button("close", self.tr("Back to the timeline"), self.closed.emit, WHITE)
        for button in (self.back_button, *buttons):
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # each has a key, and the arrows must stay the viewer's
        self._bar = panel(
            row(self.back_button, 4, self.title, *buttons, margins=(10, 7, 10, 7), spacing=4), "viewerBar"
        )
        self._bar.setParent(self)
        self.slideshow = QTimer(self)
        self._idle = QTimer(self, interval=_IDLE_MS, singleShot=True)
        self.slideshow.timeout.connect(self._next_slide)
        self._idle.timeout.connect(
            lambda: self._bar.setVisible(
                self._bar.underMouse() or not (self.slideshow.isActive() or self.window().isFullScreen())
            )
        )
        pictures.arrived.connect(self.update)
        session.timeline_changed.connect(self._follow_timeline)

    @property
    def is_sharp(self) -> bool:
        """It is no longer the thumbnail that is shown."""
        return bool(self.tile and self._pictures.is_sharp(self.tile))

    def show_photo(self, photo: int) -> None:
        timeline = self._session.timeline
        if self.tile is None or self.tile.id != photo:
            self.zoom, self._centre = 1, QPointF(0.5, 0.5)
        self.tile = timeline.tile_of(photo)
        self._rank = timeline.rank_of(photo) or 0
        self._session.select([photo], photo)
        self._heart.setIcon(icon("heart-filled" if self.tile.is_favourite else "heart", WHITE))
        for each in browse.photos(self._session.library.catalog, [photo]):
            when = dates_text(to_clock(each.taken), precision=each.precision) * (each.precision < Precision.NONE)
            titles = [event.title for event in browse.events(self._session.library.catalog, [each.event])]
            self.title.setText(
                "  ·  ".join(filter(None, [*titles, when, f"{self._rank + 1:,} / {len(timeline.matching):,}"]))
            )
            self.setAccessibleDescription(self.title.text())
        self._load()

    def _load(self) -> None:
        """This one at the screen's size, then whole if zoomed in, then its neighbours."""
        if self.tile:
            timeline = self._session.timeline
            side = round(max(self.width(), self.height()) * self.devicePixelRatio())
            ranks = (self._rank + step for step in (1, -1, 2))
            around = [
                timeline.tile_of(int(timeline.matching[rank])) for rank in ranks if 0 <= rank < len(timeline.matching)
            ]
            self._pictures.want(
                [(self.tile, side), *[(self.tile, _LARGEST_SIDE)] * (self.zoom > 1), *((tile, side) for tile in around)]
            )
        self.update()

    def _follow_timeline(self) -> None:
        timeline = self._session.timeline
        if not (self._session.is_viewing and self.tile):
            return
        if timeline.rank_of(self.tile.id) is not None:
            self.show_photo(self.tile.id)
        elif len(timeline.matching):  # it was hidden or trashed: the next takes its place
            self.show_photo(int(timeline.matching[min(self._rank, len(timeline.matching) - 1)]))
        else:
            self.closed.emit()

    def step(self, by: int) -> bool:
        matching = self._session.timeline.matching
        if moves := 0 <= self._rank + by < len(matching):
            self.show_photo(int(matching[self._rank + by]))
        return moves

    def _next_slide(self) -> None:
        """It waits while the user is busy with this photo."""
        is_busy = QApplication.activeModalWidget() or QApplication.activePopupWidget()
        if not (is_busy or isinstance(self.window().focusWidget(), QLineEdit) or self.step(1)):
            self.toggle_slideshow()

    def toggle_slideshow(self) -> None:
        if self.slideshow.isActive():
            self.slideshow.stop()
        else:
            self.slideshow.start(1000 * max(self._session.preferences.slide_seconds, 1))
        self._wake()

    def leave(self) -> None:
        self.slideshow.stop()
        self.tile = None
        self._pictures.forget()

    def _wake(self) -> None:
        self._bar.show()
        self._idle.start()

    # Zoom and pan

    def _picture_rect(self) -> QRectF:
        image = self._pictures.get(self.tile) if self.tile else None
        if not image or image.isNull():
            return QRectF(self.rect())
        size = QSizeF(image.size()).scaled(QSizeF(self.size()), Qt.AspectRatioMode.KeepAspectRatio) * self.zoom

        def start(room: int, length: float, centre: float) -> float:
            return (room - length) / 2 if length <= room else min(max(room / 2 - centre * length, room - length), 0)

        corner = QPointF(
            start(self.width(), size.width(), self._centre.x()), start(self.height(), size.height(), self._centre.y())
        )
        return QRectF(corner, size)

    def _look_at(self, rect: QRectF) -> None:
        middle = QRectF(self.rect()).center()
        self._centre = QPointF((middle.x() - rect.left()) / rect.width(), (middle.y() - rect.top()) / rect.height())
        self.update()

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        rect = self._picture_rect()
        about = about or QRectF(self.rect()).center()
        factor = min(max(self.zoom * factor, 1), _MOST_ZOOM) / self.zoom
        self.zoom = 1 if self.zoom * factor < 1.01 else self.zoom * factor
        self._look_at(QRectF(about + (rect.topLeft() - about) * factor, rect.size() * factor))
        self.setCursor(Qt.CursorShape.OpenHandCursor if self.zoom > 1 else Qt.CursorShape.ArrowCursor)
        self._load()

    def _play_button(self) -> QRect | None:
        return (
            QRect(self.width() // 2 - 38, self.height() // 2 - 38, 76, 76) if self.tile and self.tile.is_video else None
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), _BACKGROUND)
            if self.tile is None:
                return
            painter.setRenderHints(QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing)
            if (image := self._pictures.get(self.tile)).isNull():
                painter.setPen(QColor(WHITE))
                painter.drawText(
                    self.rect(), Qt.AlignmentFlag.AlignCenter, self.tr("This photo cannot be shown.") * self.is_sharp
                )
            else:
                painter.drawImage(self._picture_rect(), image)
            if button := self._play_button():
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(_SHADE)
                painter.drawEllipse(button)
                painter.drawImage(button.adjusted(18, 18, -18, -18), glyph("play-filled", WHITE, 80))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._bar.setGeometry(0, 0, self.width(), 44)
        self._wake()
        self._load()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(1.25 ** (event.angleDelta().y() / 120), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed = event.position()
        if (button := self._play_button()) and button.contains(event.position().toPoint()):
            self._commands.open_outside()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._wake()
        if self._grabbed and event.buttons() & Qt.MouseButton.LeftButton:
            self._look_at(self._picture_rect().translated(event.position() - self._grabbed))
            self._grabbed = event.position()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.zoom_by(_DOUBLE_CLICK_ZOOM if self.zoom == 1 else 1 / self.zoom, event.position())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_wanted.emit(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        Key, last = Qt.Key, len(self._session.timeline.matching) - 1
        key = Key(event.key())
        arrows = {
            Key.Key_Left: QPointF(80, 0),
            Key.Key_Right: QPointF(-80, 0),
            Key.Key_Up: QPointF(0, 80),
            Key.Key_Down: QPointF(0, -80),
        }
        steps = {
            Key.Key_Left: -1,
            Key.Key_Right: 1,
            Key.Key_PageUp: -1,
            Key.Key_PageDown: 1,
            Key.Key_Home: -self._rank,
            Key.Key_End: last - self._rank,
        }
        if key in arrows and (event.modifiers() & Qt.KeyboardModifier.ShiftModifier or key not in steps):
            self._look_at(self._picture_rect().translated(arrows[key]))
        elif key in steps:
            self.step(steps[key])
        elif key in (Key.Key_Plus, Key.Key_Equal, Key.Key_Minus):
            self.zoom_by(0.8 if key == Key.Key_Minus else 1.25)
        elif key in (Key.Key_Return, Key.Key_Enter) and self._play_button():
            self._commands.open_outside()
        elif key == Key.Key_Space and self.slideshow.isActive():
            self.toggle_slideshow()
        elif key in (Key.Key_Escape, Key.Key_Space, Key.Key_Return, Key.Key_Enter, Key.Key_Backspace):
            self.closed.emit()
        else:
            super().keyPressEvent(event)
