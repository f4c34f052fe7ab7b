"""The map: pan, zoom, and choose a marker or a region to see its photos in the timeline."""

from dataclasses import replace
from typing import NamedTuple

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

from photoorg.gui.services.thumbnails import ThumbnailRequest
from photoorg.gui.state.view_traits import ViewName
from photoorg.gui.views.map.atlas import DARK, LIGHT, Atlas, Colours, Style
from photoorg.gui.views.map.clusters import Box, Cluster, find_clusters
from photoorg.gui.views.map.viewport import Viewport, project, unproject
from photoorg.gui.views.view import ViewContext
from photoorg.gui.widgets import theme
from photoorg.gui.widgets.controls import label, push_button, tool_button, wheel_notches
from photoorg.gui.widgets.layouts import STRETCH, column, panel, row, space
from photoorg.library.library import Library
from photoorg.library.queries.searching import within
from photoorg.library.queries.timeline import Tile

Key = Qt.Key

_MARKER_SIDE = 48
_REGION_FILL = QColor(110, 161, 255, 50)
_ZOOM_STEP = 2
_WHEEL_ZOOM_STEP = 1.4
_DRAG_STARTS_AT = 4  # pixels
_PAN_BY_KEY = {  # how far the view's centre moves
    Key.Key_Left: QPointF(-90, 0),
    Key.Key_Right: QPointF(90, 0),
    Key.Key_Up: QPointF(0, -90),
    Key.Key_Down: QPointF(0, 90),
}


class _Drawing(NamedTuple):
    view: Viewport
    image: QImage
    clusters: list[Cluster]
    has_positions: bool  # some photo that matches the search has one, in view or not


class MapView(QWidget):
    def __init__(self, context: ViewContext) -> None:
        super().__init__()
        self._session = context.session
        self._thumbnails = context.thumbnails
        self.view = Viewport()
        self._atlas: Atlas | None = None  # made and used only in the worker's thread
        self._drawing: _Drawing | None = None
        self._fitted_to: str | None = None  # the query whose photos the view was last fitted to
        self._is_drawing = False
        self._is_stale = False  # a redraw was asked for while the worker was drawing
        self._drag_origin: QPointF | None = None  # where the button went down; while panning, it follows the pointer
        self._is_drag = False  # the pointer has moved too far from the press for a click
        self._is_region_drag = False  # the drag marks out a region, and does not pan
        self._region: QRectF | None = None  # that is being dragged out
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(self.tr("Map"))
        self.area_button = push_button(self.tr("Show photos in this area"), self._show_photos_in_view, primary=True)
        self.hint = label(muted=True, wrap=True)
        zoom_out = tool_button("remove", self.tr("Zoom out"), lambda: self.zoom_by(1 / _ZOOM_STEP))
        zoom_in = tool_button("add", self.tr("Zoom in"), lambda: self.zoom_by(_ZOOM_STEP))
        bar = row(zoom_out, zoom_in, space(6), self.hint, self.area_button, margins=(10, 7, 12, 7))
        self.setLayout(column(STRETCH, panel(bar, name="notice")))  # no notice, but styled like one
        self._session.timeline_changed.connect(self._redraw)
        self._session.slow_reads.failed.connect(self._allow_redrawing)
        self._thumbnails.arrived.connect(self.update)

    @property
    def clusters(self) -> list[Cluster]:
        return self._drawing.clusters if self._drawing else []

    def _colours(self) -> Colours:
        return DARK if theme.is_dark(self.palette()) else LIGHT

    def _allow_redrawing(self) -> None:
        """Called when a task fails. If it was the drawing, `_show_drawing` will never be called to end it."""
        self._is_drawing = False

    def _redraw(self) -> None:
        """Have the worker draw the map anew or, if it is drawing already, once it has finished.

        Meanwhile the last drawing is painted, shifted and stretched to the present view.
        """
        self.update()
        self._is_stale = self._is_drawing
        if self._is_drawing or not self.isVisible():
            return
        self._is_drawing = True
        timeline = self._session.timeline
        view = self.view
        style = Style(self._colours(), theme.sized(self.font(), 0.88), self.devicePixelRatio())
        should_fit = self._fitted_to != timeline.arrangement.query

        def draw(library: Library) -> _Drawing:
            if self._atlas is None:
                self._atlas = Atlas(library)
            ids, lats, lons = timeline.positions()
            points = project(lats, lons)
            drawn_view = view.fitted_to(points) if should_fit and len(ids) else view
            image = self._atlas.draw(drawn_view, style)
            clusters = find_clusters(ids, points, drawn_view)
            return _Drawing(drawn_view, image, clusters, has_positions=len(ids) > 0)

        def show(drawing: _Drawing) -> None:
            if should_fit and drawing.has_positions:
                # Take on the fitted view, but at the present size, which may have changed meanwhile.
                self.view = replace(drawing.view, width=self.width(), height=self.height())
                self._fitted_to = timeline.arrangement.query
            self._show_drawing(drawing)

        self._session.slow_reads.run(draw, show)

    def _show_drawing(self, drawing: _Drawing) -> None:
        self._drawing = drawing
        self._is_drawing = False
        if drawing.has_positions:
            self.hint.setText(self.tr("Click a marker, or drag with Shift to choose a region."))
        else:
            self.hint.setText(self.tr("None of these photos has a position."))
        self.update()
        if self._is_stale:
            self._redraw()

    def _set_view(self, view: Viewport) -> None:
        self.view = view
        self._redraw()

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        self._set_view(self.view.zoomed(factor, about or QRectF(self.rect()).center()))

    def marker(self, cluster: Cluster) -> QRectF:
        """Where the cluster's thumbnail is painted."""
        x, y = self.view.to_pixels(np.array([cluster.x, cluster.y])).tolist()
        return QRectF(round(x - _MARKER_SIDE / 2), round(y - _MARKER_SIDE - 6), _MARKER_SIDE, _MARKER_SIDE)

    def _show_photos_in_box(self, box: Box) -> None:
        """Narrow the search to this part of the world, and switch to the timeline."""
        north, west = unproject(box.left, box.top)
        south, east = unproject(box.right, box.bottom)
        self._session.search(within(self._session.state.query, south, west, north, east))
        self._session.show_view(ViewName.TIMELINE)

    def _show_photos_in_pixels(self, area: QRectF) -> None:
        self._show_photos_in_box(Box(*self.view.to_world(area.topLeft()), *self.view.to_world(area.bottomRight())))

    def _show_photos_in_view(self) -> None:
        self._show_photos_in_pixels(QRectF(self.rect()))

    def _show_photos_of_marker_at(self, point: QPointF) -> None:
        for cluster in self.clusters:
            if self.marker(cluster).contains(point):
                self._show_photos_in_box(cluster.bounds)
                return

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self._colours().sea)
            if self._drawing:
                painter.drawImage(self._rect_of(self._drawing.view), self._drawing.image)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_markers(painter)
            if self._region:
                painter.setPen(QPen(self.palette().color(theme.ACCENT), 2))
                painter.setBrush(_REGION_FILL)
                painter.drawRect(self._region)

    def _rect_of(self, other: Viewport) -> QRectF:
        """Where in the present view an earlier one lies."""
        corners = np.array([other.to_world(QPointF()), other.to_world(QPointF(other.width, other.height))])
        top_left, bottom_right = self.view.to_pixels(corners)
        return QRectF(QPointF(*top_left), QPointF(*bottom_right))

    def _paint_markers(self, painter: QPainter) -> None:
        painter.setFont(theme.sized(self.font(), 0.82, bold=True))
        side = round(_MARKER_SIDE * self.devicePixelRatio())
        tiles = [self._session.timeline.tile_of(cluster.photo) for cluster in self.clusters]
        self._thumbnails.request(
            ThumbnailRequest(tile.id, tile.fingerprint, tile.rotation, side, side) for tile in tiles
        )
        for cluster, tile in zip(reversed(self.clusters), reversed(tiles), strict=True):  # the largest on top
            self._paint_marker(painter, cluster, tile)

    def _paint_marker(self, painter: QPainter, cluster: Cluster, tile: Tile) -> None:
        rect = self.marker(cluster)
        foot = QPointF(rect.center().x(), rect.bottom())
        painter.setPen(QPen(QColor(0, 0, 0, 70), 1))
        painter.setBrush(QColor("white"))
        tail = [foot + QPointF(-7, 0), foot + QPointF(7, 0), foot + QPointF(0, 8)]
        border = rect.adjusted(-2.5, -2.5, 2.5, 2.5)
        painter.drawPolygon(tail)
        painter.drawRoundedRect(border, 4, 4)
        if picture := self._thumbnails.get(tile.fingerprint, tile.rotation):
            painter.drawPixmap(rect, picture, QRectF(picture.rect()))
        if cluster.size > 1:
            text = f"{cluster.size:,}"
            width = max(painter.fontMetrics().horizontalAdvance(text) + 10, 18)
            badge = QRectF(rect.right() - width + 9, rect.top() - 9, width, 18)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self.palette().color(theme.ACCENT))
            painter.drawRoundedRect(badge, 9, 9)
            painter.setPen(self.palette().highlightedText().color())
            painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._set_view(replace(self.view, width=self.width(), height=self.height()))

    def showEvent(self, event: QShowEvent) -> None:
        self._redraw()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._redraw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(_WHEEL_ZOOM_STEP ** wheel_notches(event), event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.zoom_by(_ZOOM_STEP, event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._drag_origin = event.position()
        self._is_drag = False
        self._is_region_drag = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag_origin is None:
            return
        moved = event.position() - self._drag_origin
        if not self._is_drag and moved.manhattanLength() < _DRAG_STARTS_AT:
            return
        self._is_drag = True
        if self._is_region_drag:
            self._region = QRectF(self._drag_origin, event.position()).normalized()
            self.update()
        else:
            self._drag_origin = event.position()
            self._set_view(self.view.panned(-moved))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        region = self._region
        was_click = self._drag_origin is not None and not self._is_drag
        self._region = None
        self._drag_origin = None
        if region:
            self._show_photos_in_pixels(region)
        elif was_click:
            self._show_photos_of_marker_at(event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Key(event.key())
        if key in _PAN_BY_KEY:
            self._set_view(self.view.panned(_PAN_BY_KEY[key]))
        elif key in (Key.Key_Plus, Key.Key_Equal):
            self.zoom_by(_ZOOM_STEP)
        elif key == Key.Key_Minus:
            self.zoom_by(1 / _ZOOM_STEP)
        elif key in (Key.Key_Return, Key.Key_Enter):
            self.area_button.click()
        else:
            super().keyPressEvent(event)
