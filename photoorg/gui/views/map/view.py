"""The map: pan, zoom, and choose a marker or a region to see its photos in the timeline."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from photoorg.gui.services.session import Session
from photoorg.gui.services.thumbnails import Thumbnails, Wanted
from photoorg.gui.views.map.atlas import Atlas, Cluster, Look, Viewport, clusters, project, unproject
from photoorg.gui.widgets import theme
from photoorg.gui.widgets.controls import column, label, panel, push_button, row, tool_button
from photoorg.library.queries.searching import within

_MARKER, _CLOSEST, _CLOSEST_FIT = 48, 2**23, 60_000
_LIGHT, _DARK = ("#cfe2f3", "#f7f6f1", "#b9bcc2", "#5d616a"), ("#141c27", "#2a2d32", "#4b4f57", "#a9adb6")


class MapView(QWidget):
    def __init__(self, session: Session, thumbnails: Thumbnails) -> None:
        super().__init__()
        self._session = session
        self._thumbnails = thumbnails
        self._atlas = Atlas(session.library)
        self.view, self.clusters = Viewport(), list[Cluster]()
        self._drawn: tuple[Viewport, QImage] | None = None
        self._fitted_to: str | None = None  # the query whose photos the view was last fitted to
        self._is_drawing = self._is_stale = False
        self._pressed: QPointF | None = None
        self._region: QRectF | None = None
        self._has_moved = self._is_choosing = False
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(self.tr("Map"))
        self.area_button = push_button(
            self.tr("Show photos in this area"), lambda: self._choose_pixels(QRectF(self.rect())), primary=True
        )
        self.hint = label(muted=True, wrap=True)
        zoom = (
            tool_button("remove", self.tr("Zoom out"), lambda: self.zoom_by(0.5)),
            tool_button("add", self.tr("Zoom in"), lambda: self.zoom_by(2)),
        )
        self.setLayout(
            column(None, panel(row(*zoom, 6, self.hint, self.area_button, margins=(10, 7, 12, 7)), "notice"))
        )
        session.timeline_changed.connect(self._redraw)
        session.chores.failed.connect(lambda: setattr(self, "_is_drawing", False))
        thumbnails.arrived.connect(self.update)

    def _look(self) -> Look:
        colours = _DARK if self.palette().color(theme.PAGE).lightness() < 128 else _LIGHT
        return Look(*map(QColor, colours), theme.sized(self.font(), 0.88), self.devicePixelRatio())  # type: ignore[call-arg,arg-type]

    def _redraw(self) -> None:
        """One drawing at a time; meanwhile the last one is shifted and stretched."""
        self.update()
        self._is_stale = self._is_drawing
        if self._is_drawing or not self.isVisible():
            return
        timeline, view, look = self._session.timeline, self.view, self._look()
        should_fit, self._is_drawing = self._fitted_to != timeline.arrangement.query, True

        def draw() -> tuple[Viewport, QImage, list[Cluster], int]:
            ids, lats, lons = timeline.positions()
            points, shown = project(lats, lons), view
            if should_fit and len(ids):
                low, high = points.min(0), points.max(0)
                scale = (np.array([view.width - 140, view.height - 220]) / np.maximum(high - low, 1e-9)).min()
                shown = replace(
                    view,
                    x=(low[0] + high[0]) / 2,
                    y=(low[1] + high[1]) / 2,
                    scale=min(max(scale, view.width * 0.8), _CLOSEST_FIT),
                )
            return shown, self._atlas.draw(shown, look), clusters(ids, points, shown), len(ids)

        def show(drawn: tuple[Viewport, QImage, list[Cluster], int]) -> None:
            self._drawn, self.clusters, self._is_drawing = drawn[:2], drawn[2], False
            if should_fit and drawn[3]:
                self.view = replace(drawn[0], width=self.width(), height=self.height())
                self._fitted_to = timeline.arrangement.query
            self.hint.setText(
                self.tr("Click a marker, or drag with Shift to choose a region.")
                if drawn[3]
                else self.tr("None of these photos has a position.")
            )
            self.update()
            if self._is_stale:
                self._redraw()

        self._session.chores.run(draw, show)

    def _move(self, **changes: float) -> None:
        view = replace(self.view, **changes)  # type: ignore[arg-type]
        self.view = replace(view, x=min(max(view.x, 0), 1), y=min(max(view.y, 0), 1))
        self._redraw()

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        view = self.view
        (x, y) = view.to_world(about or QRectF(self.rect()).center())
        scale = min(max(view.scale * factor, view.width * 0.8), _CLOSEST)
        self._move(x=x + (view.x - x) * view.scale / scale, y=y + (view.y - y) * view.scale / scale, scale=scale)

    def marker(self, cluster: Cluster) -> QRectF:
        x, y = self.view.to_pixels(np.array(cluster.point)).tolist()
        return QRectF(round(x - _MARKER / 2), round(y - _MARKER - 6), _MARKER, _MARKER)

    def _choose(self, left: float, top: float, right: float, bottom: float) -> None:
        (north, west) = unproject(left, top)
        (south, east) = unproject(right, bottom)
        self._session.search(within(self._session.query, south, west, north, east))
        self._session.show_view("timeline")

    def _choose_pixels(self, area: QRectF) -> None:
        self._choose(*self.view.to_world(area.topLeft()), *self.view.to_world(area.bottomRight()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self._look().sea)
            if self._drawn:
                then, image = self._drawn
                corners = self.view.to_pixels(
                    np.array([then.to_world(QPointF()), then.to_world(QPointF(then.width, then.height))])
                )
                painter.drawImage(QRectF(QPointF(*corners[0]), QPointF(*corners[1])), image)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme.sized(self.font(), 0.82, bold=True))
            side = round(_MARKER * self.devicePixelRatio())
            tiles = [self._session.timeline.tile_of(c.photo) for c in self.clusters]
            self._thumbnails.want(Wanted(tile.id, tile.fingerprint, tile.rotation, side, side) for tile in tiles)
            for cluster, tile in zip(self.clusters[::-1], tiles[::-1], strict=True):
                self._paint_marker(painter, cluster, tile.fingerprint, tile.rotation)
            if self._region:
                painter.setPen(QPen(self.palette().color(theme.ACCENT), 2))
                painter.setBrush(QColor(110, 161, 255, 50))
                painter.drawRect(self._region)

    def _paint_marker(self, painter: QPainter, cluster: Cluster, fingerprint: int, rotation: int) -> None:
        rect, white = self.marker(cluster), QColor("white")
        foot = QPointF(rect.center().x(), rect.bottom())
        painter.setPen(QPen(QColor(0, 0, 0, 70), 1))
        painter.setBrush(white)
        painter.drawPolygon([foot + QPointF(-7, 0), foot + QPointF(7, 0), foot + QPointF(0, 8)])
        painter.drawRoundedRect(rect.adjusted(-2.5, -2.5, 2.5, 2.5), 4, 4)
        if picture := self._thumbnails.get(fingerprint, rotation):
            painter.drawPixmap(rect, picture, QRectF(picture.rect()))
        if cluster.size > 1:
            width = max(painter.fontMetrics().horizontalAdvance(text := f"{cluster.size:,}") + 10, 18)
            badge = QRectF(rect.right() - width + 9, rect.top() - 9, width, 18)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self.palette().color(theme.ACCENT))
            painter.drawRoundedRect(badge, 9, 9)
            painter.setPen(self.palette().highlightedText().color())
            painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._move(width=self.width(), height=self.height())

    def showEvent(self, event: QShowEvent) -> None:
        self._redraw()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._redraw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(1.4 ** (event.angleDelta().y() / 120), event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.zoom_by(2, event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed, self._has_moved = event.position(), False
        self._is_choosing = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None or (not self._has_moved and (event.position() - self._pressed).manhattanLength() < 4):
            return
        self._has_moved, moved = True, event.position() - self._pressed
        if self._is_choosing:
            self._region = QRectF(self._pressed, event.position()).normalized()
            self.update()
        else:
            self._pressed = event.position()
            self._move(x=self.view.x - moved.x() / self.view.scale, y=self.view.y - moved.y() / self.view.scale)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        region = self._region
        was_click = self._pressed is not None and not self._has_moved
        self._region = None
        self._pressed = None
        if region:
            self._choose_pixels(region)
        elif was_click and (
            cluster := next((c for c in self.clusters if self.marker(c).contains(event.position())), None)
        ):
            self._choose(*cluster.bounds)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        Key, step = Qt.Key, 90 / self.view.scale
        key = Key(event.key())
        if arrow := {
            Key.Key_Left: (-step, 0),
            Key.Key_Right: (step, 0),
            Key.Key_Up: (0, -step),
            Key.Key_Down: (0, step),
        }.get(key):
            self._move(x=self.view.x + arrow[0], y=self.view.y + arrow[1])
        elif key in (Key.Key_Plus, Key.Key_Equal, Key.Key_Minus):
            self.zoom_by(0.5 if key == Key.Key_Minus else 2)
        elif key in (Key.Key_Return, Key.Key_Enter):
            self.area_button.click()
        else:
            super().keyPressEvent(event)
