"""Scrolling and painting the grid, and keeping the user's place in it when it is laid out anew."""

from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from photoorg.gui.services.thumbnails import ThumbnailRequest
from photoorg.gui.views.grid import scrubber
from photoorg.gui.views.grid.headings import Headings
from photoorg.gui.views.grid.painting import GridPainter, metrics_for
from photoorg.gui.views.grid.rows import MARGIN, Rows
from photoorg.gui.views.view import ViewContext
from photoorg.gui.widgets import theme
from photoorg.library.queries.timeline import Grouping, Timeline

# In pixels
_COVER_HEIGHT = 135
_STICKY_TRIM = 12  # while a heading sticks to the top of the view, this much of the space above its title is cut off
_RESTORED_OFFSET = 70  # at start-up, the photo that the window was closed on is put this far below the top
_TRIP_STRIPE_INSET = 22  # the stripe beside a trip's sections starts this far below the top of the trip's heading
_PAGE_STEP_OVERLAP = 80  # this much stays in view after scrolling by a screenful


class Anchor(NamedTuple):
    """The user's place in the grid."""

    photo: int
    offset: int  # how many pixels its tile is below the top of the view


class Canvas(QAbstractScrollArea):
    on_screen_changed = Signal(object)  # with the ids of the photos in view, which the indexer then does first

    def __init__(self, context: ViewContext) -> None:
        super().__init__()
        session = context.session
        self.session = session
        self._thumbnails = context.thumbnails
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setViewportMargins(0, 0, scrubber.WIDTH, 0)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.verticalScrollBar().setSingleStep(40)
        self.scrubber = scrubber.Scrubber(self)
        self.rows = self._make_rows()
        self.headings = Headings(session.state.contents)
        self.selection_box: QRect | None = None  # on the page, while the user drags one out
        self.drop_section: int | None = None  # the section that dragged photos would be dropped on
        # Kept until the user scrolls, so that zooming out and in again comes back to the same photo.
        self._anchor: Anchor | None = None
        if session.preferences.top_photo:
            self._anchor = Anchor(session.preferences.top_photo, _RESTORED_OFFSET)
        self._anchor_before_search: Anchor | None = None
        self._on_screen: list[int] = []
        session.timeline_changed.connect(self._show_timeline)
        session.zoom_changed.connect(self._lay_out)
        session.selection_changed.connect(self._repaint)
        self._thumbnails.arrived.connect(self._repaint)

    @property
    def top(self) -> int:
        """The height on the page at which the view starts."""
        return self.verticalScrollBar().value()

    @property
    def shows_covers(self) -> bool:
        return self.session.timeline.arrangement.grouping == Grouping.COVERS

    def _repaint(self) -> None:
        self.viewport().update()

    def _make_rows(self) -> Rows:
        height = _COVER_HEIGHT if self.shows_covers else self.session.state.row_height
        metrics = metrics_for(self.font(), height, covers=self.shows_covers)
        width = self.viewport().width() + MARGIN - 4  # the scrubber makes most of the right margin
        return Rows(self.session.timeline, width, metrics)

    # The user's place

    def is_in_view(self, rect: QRect) -> bool:
        """Whether the middle of this part of the page is on screen."""
        return 0 <= rect.center().y() - self.top < self.viewport().height()

    def first_whole_row_start(self) -> int:
        """The index of the first tile below the row that the top of the view cuts through."""
        row = self.rows.rows_between(self.top, self.top).stop
        return int(self.rows.starts[min(row, len(self.rows) - 1)])

    def anchor(self) -> Anchor | None:
        """The place to keep: the last anchor, if the user has not scrolled since it was set.

        Otherwise it is the current photo if that is on screen, or else the first photo of the second row in view.
        With neither an anchor nor a current photo in view, it is None while the view is at the very top.
        """
        rows = self.rows
        if self._anchor or not len(rows):
            return self._anchor
        current = self.session.selection.current
        index = rows.timeline.index_of(current) if current else None
        if index is None or not self.is_in_view(rows.rect(index)):
            if not self.top:
                return None
            second_row = rows.rows_between(self.top, self.top).start + 1
            index = int(rows.starts[min(second_row, len(rows) - 1)])
        return Anchor(int(rows.timeline.ids[index]), rows.rect(index).top() - self.top)

    def set_anchor(self, anchor: Anchor) -> None:
        """Have the grid scroll to this place whenever it is laid out anew, until the user scrolls."""
        self._anchor = anchor

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self._anchor = None
        self._repaint()

    def _show_timeline(self, before: Timeline) -> None:
        self.headings = Headings(self.session.state.contents)
        anchor = self.anchor()
        old = before.arrangement
        new = self.session.timeline.arrangement
        has_new_order = (old.grouping == Grouping.BEST) != (new.grouping == Grouping.BEST)
        if old.query != new.query or has_new_order:
            if not old.query:  # a search begins
                self._anchor_before_search = anchor
            if new.query:
                anchor = None  # results start at the top
            elif anchor is None or anchor.photo != self.session.selection.current:
                # The search has ended. Go back to where it began, unless the user is on one of its results.
                anchor = self._anchor_before_search
        self._lay_out_at(anchor)

    def _lay_out(self) -> None:
        self._lay_out_at(self.anchor())

    def _lay_out_at(self, anchor: Anchor | None) -> None:
        """Lay the rows out anew, and scroll to the anchor or else to the top."""
        self.rows = self._make_rows()
        index = self.rows.timeline.nearest_index(anchor.photo) if anchor else None
        bar = self.verticalScrollBar()
        bar.setRange(0, max(self.rows.height - self.viewport().height(), 0))
        bar.setPageStep(self.viewport().height() - _PAGE_STEP_OVERLAP)
        if anchor and index is not None:
            bar.setValue(self.rows.rect(index).top() - anchor.offset)
        else:
            bar.setValue(0)
        self._anchor = anchor  # only now, since scrolling clears it
        self.scrubber.set_rows(self.rows)
        self._repaint()

    def reveal(self, index: int) -> None:
        """Scroll just far enough to bring this tile into view, below the heading that sticks to the top."""
        if index == 0:
            self.verticalScrollBar().setValue(0)
            return
        rect = self.rows.rect(index)
        least_top = rect.bottom() + self.rows.metrics.caption + 12 - self.viewport().height()
        most_top = rect.top() - self.rows.metrics.heading
        self.verticalScrollBar().setValue(min(max(self.top, least_top), most_top))

    def current_index(self) -> int | None:
        """The index of the current photo's tile, or of the one closest to it in time."""
        current = self.session.selection.current
        return self.rows.timeline.nearest_index(current) if current else None

    def reveal_current(self) -> None:
        index = self.current_index()
        if index is not None:
            self.reveal(index)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.scrubber.setGeometry(self.width() - scrubber.WIDTH, 0, scrubber.WIDTH, self.height())
        self._lay_out()

    def showEvent(self, event: QShowEvent) -> None:
        self._on_screen = []  # so that the next paint emits `on_screen_changed`

    # Painting

    def heading_rect(self, section: int) -> QRect:
        """Where on the page the heading is now: it sticks to the top of the view until the next one pushes it off."""
        rect = self.rows.heading_rect(section)
        top_at_section_end = int(self.rows.section_tops[section + 1]) - rect.height()
        sticky_top = min(self.top - _STICKY_TRIM, top_at_section_end)
        rect.moveTop(max(rect.top(), sticky_top))
        return rect

    def heading_at(self, point: QPoint) -> int | None:
        """The section whose heading is at this point of the page, if there is one."""
        if not len(self.rows):
            return None
        section = self.rows.section_at(point.y())
        return section if self.heading_rect(section).contains(point) else None

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as qt_painter:
            painter = GridPainter(qt_painter, self)
            painter.fill(event.rect(), theme.PAGE)
            if not len(self.rows):
                return
            top = self.top
            bottom = top + self.viewport().height()
            qt_painter.translate(0, -top)
            self._paint_tiles(painter, top, bottom)
            for section in range(self.rows.section_at(top), self.rows.section_at(bottom) + 1):
                self._paint_section(painter, section)
            if self.selection_box:
                painter.highlight(self.selection_box)

    def _paint_tiles(self, painter: GridPainter, top: int, bottom: int) -> None:
        """Paint the tiles in view, and request their thumbnails, then those of the tiles just above and below."""
        rows = self.rows
        selection = self.session.selection
        ratio = self.devicePixelRatio()
        covers = self.shows_covers
        view_height = bottom - top
        rows_in_view = rows.rows_between(top, bottom)
        rows_near = rows.rows_between(top - view_height // 3, bottom + view_height // 2)
        first = int(rows.starts[rows_near.start])
        tiles = rows.timeline.tiles(first, int(rows.starts[rows_near.stop]))
        in_view = []
        near = []
        for row in rows_near:
            tiles_from_row_on = tiles[int(rows.starts[row]) - first :]
            for rect, tile in zip(rows.tiles(row), tiles_from_row_on, strict=False):
                width = round(rect.width() * ratio)
                height = round(rect.height() * ratio)
                request = ThumbnailRequest(tile.id, tile.fingerprint, tile.rotation, width, height)
                if row not in rows_in_view:
                    near.append(request)
                    continue
                in_view.append(request)
                painter.tile(rect, tile, self._thumbnails.get(tile.fingerprint, tile.rotation), is_cover=covers)
                if covers:
                    painter.caption(rect, self.headings.of_cover(tile.event, tile.photo_count))
                is_selected = tile.id in selection.photos
                if is_selected or tile.id == selection.current:
                    painter.selection(rect, is_selected=is_selected, has_focus=self.hasFocus())
        self._thumbnails.request(in_view + near)
        on_screen = [request.photo for request in in_view]
        if on_screen != self._on_screen:
            self._on_screen = on_screen
            self.on_screen_changed.emit(on_screen)

    def _paint_section(self, painter: GridPainter, section: int) -> None:
        """Paint a section's heading, its trip's heading and stripe, and a highlight if photos are dragged onto it."""
        rows = self.rows
        heading = self.headings.of_section(section)
        rect = self.heading_rect(section)
        is_sticking = rect != rows.heading_rect(section)
        top = int(rows.section_tops[section])
        bottom = int(rows.section_tops[section + 1])
        if is_sticking:  # hide the tiles that scroll under it
            painter.fill(QRect(0, rect.top(), self.width(), rect.height()), theme.PAGE)
        painter.heading(rect, heading, with_trip=is_sticking)
        if heading.trip:
            if rows.opens_trip[section]:
                painter.trip_heading(QRect(MARGIN, top, rows.width, rows.metrics.trip_heading), heading.trip)
                top += _TRIP_STRIPE_INSET
            stripe = QRect(8, top, 3, bottom - top)
            painter.fill(stripe, theme.SOFT_ACCENT)
        if section == self.drop_section:
            painter.highlight(QRect(4, top + 8, self.viewport().width() - 4, bottom - top - 6))
