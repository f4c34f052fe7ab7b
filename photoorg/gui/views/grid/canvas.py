"""Scrolling and painting the grid, and keeping the user's place in it while everything changes."""

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from photoorg.gui.services.session import Session
from photoorg.gui.services.thumbnails import Thumbnails, Wanted
from photoorg.gui.views.grid import scrubber
from photoorg.gui.views.grid.headings import Headings
from photoorg.gui.views.grid.painting import Brush, metrics_for
from photoorg.gui.views.grid.rows import MARGIN, Rows
from photoorg.gui.widgets import theme
from photoorg.library.queries.timeline import Grouping, Section, Timeline

_COVER_HEIGHT = 135
_PINNED_TRIM = 12  # a heading that stays in view gives up the space above its title

Anchor = tuple[int, int]  # a photo, and how far below the top of the view it is


class Canvas(QAbstractScrollArea):
    looking_at = Signal(object)  # the ids on screen

    def __init__(self, session: Session, thumbnails: Thumbnails) -> None:
        super().__init__()
        self.session, self._thumbnails = session, thumbnails
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setViewportMargins(0, 0, scrubber.WIDTH, 0)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.verticalScrollBar().setSingleStep(40)
        self.scrubber = scrubber.Scrubber(self)
        self.rows = self._make_rows()
        self.headings = Headings(session.library, session.timeline)
        self.band: QRect | None = None  # of a selection being dragged out
        self.drop_section: int | None = None
        # Kept until the user scrolls, so that zooming out and in again comes back to the same photo.
        self._anchor: Anchor | None = (session.preferences.top_photo, 70) if session.preferences.top_photo else None
        self._anchor_before_search: Anchor | None = None
        self._on_screen: list[int] = []
        session.timeline_changed.connect(self._show_timeline)
        session.zoom_changed.connect(self._lay_out)
        session.selection_changed.connect(self._repaint)
        thumbnails.arrived.connect(self._repaint)

    @property
    def top(self) -> int:
        return self.verticalScrollBar().value()

    @property
    def shows_covers(self) -> bool:
        return self.session.timeline.arrangement.grouping == Grouping.COVERS

    def _repaint(self) -> None:
        self.viewport().update()

    def _make_rows(self) -> Rows:
        height = _COVER_HEIGHT if self.shows_covers else self.session.row_height
        return Rows(
            self.session.timeline,
            self.viewport().width() + MARGIN - 4,
            metrics_for(self.font(), height, covers=self.shows_covers),
        )

    # The user's place

    def anchor(self) -> Anchor | None:
        """The current photo if it is on screen, or else the first one that is. None at the very top."""
        rows, current = self.rows, self.session.current
        if self._anchor or not len(rows):
            return self._anchor
        index = rows.timeline.index_of(current) if current else None
        if index is None or not 0 <= rows.rect(index).center().y() - self.top < self.viewport().height():
            if not self.top:
                return None
            index = int(rows.starts[min(rows.rows_between(self.top, self.top).start + 1, len(rows) - 1)])
        return int(rows.timeline.ids[index]), rows.rect(index).top() - self.top

    def keep(self, anchor: Anchor) -> None:
        """Hold this in place through the next change."""
        self._anchor = anchor

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self._anchor = None
        self._repaint()

    def _show_timeline(self, before: Timeline) -> None:
        timeline, anchor = self.session.timeline, self.anchor()
        self.headings = Headings(self.session.library, timeline)
        was, now = before.arrangement, timeline.arrangement
        if was.query != now.query or Grouping.BEST in {was.grouping} ^ {now.grouping}:
            self._anchor_before_search = self._anchor_before_search if was.query else anchor
            is_on_current = anchor and anchor[0] == self.session.current
            anchor = None if now.query else anchor if is_on_current else self._anchor_before_search
        self._place(anchor)

    def _lay_out(self) -> None:
        self._place(self.anchor())

    def _place(self, anchor: Anchor | None) -> None:
        self.rows, bar = self._make_rows(), self.verticalScrollBar()
        index = self.rows.timeline.tile_for(anchor[0]) if anchor else None
        bar.setRange(0, max(self.rows.height - self.viewport().height(), 0))
        bar.setPageStep(self.viewport().height() - 80)
        bar.setValue(self.rows.rect(index).top() - anchor[1] if anchor and index is not None else 0)
        self._anchor = anchor
        self.scrubber.set_rows(self.rows)
        self._repaint()

    def reveal(self, index: int) -> None:
        rect, metrics = self.rows.rect(index), self.rows.metrics
        lowest = rect.bottom() + metrics.caption + 12 - self.viewport().height()
        self.verticalScrollBar().setValue(min(max(self.top, lowest), rect.top() - metrics.heading) if index else 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.scrubber.setGeometry(self.width() - scrubber.WIDTH, 0, scrubber.WIDTH, self.height())
        self._lay_out()

    def showEvent(self, event: QShowEvent) -> None:
        self._on_screen = []

    # Painting

    def heading_rect(self, section: int) -> QRect:
        """On the page, where it is now: it stays at the top of the view until the next section pushes it off."""
        rect = self.rows.heading_rect(section)
        rect.moveTop(
            max(rect.top(), min(self.top - _PINNED_TRIM, int(self.rows.section_tops[section + 1]) - rect.height()))
        )
        return rect

    def heading_at(self, point: QPoint) -> int | None:
        if not len(self.rows):
            return None
        section = self.rows.section_at(point.y())
        return section if self.heading_rect(section).contains(point) else None

    def paintEvent(self, event: QPaintEvent) -> None:
        height = self.viewport().height()
        with QPainter(self.viewport()) as painter:
            brush = Brush(painter, self)
            brush.fill(event.rect(), theme.PAGE)
            if not len(self.rows):
                return
            painter.translate(0, -self.top)
            self._paint_tiles(brush, height)
            self._paint_headings(
                brush, range(self.rows.section_at(self.top), self.rows.section_at(self.top + height) + 1)
            )
            if self.band:
                brush.band(self.band)

    def _paint_tiles(self, brush: Brush, height: int) -> None:
        rows = self.rows
        session = self.session
        ratio = self.devicePixelRatio()
        covers = self.shows_covers
        seen = rows.rows_between(self.top, self.top + height)
        ahead = rows.rows_between(self.top - height // 3, self.top + height * 3 // 2)
        first, wanted, later, on_screen = int(rows.starts[ahead.start]), [], [], []
        tiles = rows.timeline.tiles(first, int(rows.starts[ahead.stop]))
        if covers:
            self.headings.fetch(tile.event for tile in tiles)
        for row in ahead:
            for rect, tile in zip(rows.tiles(row), tiles[int(rows.starts[row]) - first :], strict=False):
                want = Wanted(
                    tile.id, tile.fingerprint, tile.rotation, round(rect.width() * ratio), round(rect.height() * ratio)
                )
                if row not in seen:
                    later.append(want)
                    continue
                wanted.append(want)
                on_screen.append(tile.id)
                brush.tile(rect, tile, self._thumbnails.get(tile.fingerprint, tile.rotation), is_cover=covers)
                if covers:
                    brush.caption(rect, self.headings.of_cover(tile.event, tile.stacked))
                if tile.id in session.selection or tile.id == session.current:
                    brush.selection(rect, is_selected=tile.id in session.selection, has_focus=self.hasFocus())
        self._thumbnails.want(wanted + later)
        if on_screen != self._on_screen:
            self._on_screen = on_screen
            self.looking_at.emit(on_screen)

    def _paint_headings(self, brush: Brush, sections: range) -> None:
        rows = self.rows
        timeline = self.rows.timeline
        part = slice(sections.start, sections.stop)
        self.headings.fetch(timeline.events[part][timeline.kinds[part] == Section.EVENT].tolist())
        for section in sections:
            heading = self.headings.of_section(section)
            rect = self.heading_rect(section)
            home = rows.heading_rect(section)
            top, bottom = rows.section_tops[section : section + 2].tolist()
            if rect != home:
                brush.fill(QRect(0, rect.top(), self.width(), rect.height()), theme.PAGE)
            brush.heading(rect, heading, with_trip=rect != home)
            if heading.trip:
                if rows.opens_trip[section]:
                    brush.trip(QRect(MARGIN, top, rows.width, rows.metrics.trip_heading), heading.trip)
                    top += 22
                brush.fill(QRect(8, top, 3, bottom - top), theme.SOFT_ACCENT)
            if section == self.drop_section:
                brush.band(QRect(4, top + 8, self.viewport().width() - 4, bottom - top - 6))
