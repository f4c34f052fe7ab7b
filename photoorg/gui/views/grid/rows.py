"""Justified rows. Where each row starts comes from a running sum of widths; tiles are placed only when looked at."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPoint, QRect

from photoorg.arrays import Floats, Ints, nearest, place_in_run
from photoorg.library.queries.timeline import Timeline

MARGIN = 20
_NARROWEST_PAGE = 60
_NARROWEST = 0.4  # beyond these shapes a tile is cropped
_WIDEST = 4.0
_COVER_SHAPE = 4 / 3
_SQUEEZED_IN = 0.2  # of a row: a section with no more than this left over does not get another
_ROUNDING = 1e-6
_MOST_STRETCH = 2
_MOST_STRETCH_OF_LAST_ROW = 1.2  # one that would need more is left short


@dataclass(frozen=True)
class Metrics:
    height: int  # that rows aim for
    gap: int
    heading: int
    trip_heading: int
    caption: int = 0  # under each tile; tiles with captions are all of one shape


class Rows:
    """In the coordinates of the whole scrolled page. An `index` is a tile's, in the timeline."""

    def __init__(self, timeline: Timeline, width: int, metrics: Metrics) -> None:
        self.timeline = timeline
        self.metrics = metrics
        self.width = max(width - 2 * MARGIN, _NARROWEST_PAGE)
        self._span = self.width + metrics.gap  # of a row's tiles, each with the gap after it
        self._is_uniform = metrics.caption > 0

        self._edges, natural_height = self._line_up()
        self.sections, self.starts = self._break_into_rows()
        self._scales = self._justify()
        self.heights = np.round(natural_height * self._scales).astype(int)

        self.first_rows = np.searchsorted(self.starts, timeline.bounds)  # of each section, then the end
        self.opens_trip = (timeline.trips > 0) & (np.diff(timeline.trips, prepend=0) != 0)
        headings = np.where(self.opens_trip, metrics.heading + metrics.trip_heading, metrics.heading)
        advances = self.heights + metrics.gap + metrics.caption
        advances[self.first_rows[:-1]] += headings
        self.tops = np.cumsum(advances) - self.heights - metrics.gap - metrics.caption
        self.height = int(advances.sum()) + MARGIN
        self.section_tops = np.append(self.tops[self.first_rows[:-1]] - headings, self.height)

    def _line_up(self) -> tuple[Floats, float]:
        """Each tile's left edge if all stood in one endless row, then that row's end; and the row's height."""
        count = self.timeline.bounds[-1]
        height = self.metrics.height
        gap = self.metrics.gap
        if self._is_uniform:
            columns = max(round(self._span / (height * _COVER_SHAPE + gap)), 1)
            pitch = self._span / columns
            return np.arange(count + 1) * pitch, (pitch - gap) / _COVER_SHAPE
        edges = np.zeros(count + 1)
        np.cumsum(np.clip(self.timeline.aspects, _NARROWEST, _WIDEST) * height + gap, out=edges[1:])
        return edges, height

    def _break_into_rows(self) -> tuple[Ints, Ints]:
        """Each row's section; and each row's first tile, then the end. A row breaks at the edge nearest its width."""
        bounds = self.timeline.bounds
        section_widths = np.diff(self._edges[bounds])
        slack = _ROUNDING if self._is_uniform else _SQUEEZED_IN
        row_counts = np.maximum(np.ceil(section_widths / self._span - slack), 1).astype(int)
        sections = np.repeat(np.arange(len(row_counts)), row_counts)
        starts = nearest(self._edges, self._edges[bounds[sections]] + place_in_run(row_counts) * self._span)
        has_tiles = (np.diff(starts, prepend=-1) > 0) | (np.diff(sections, prepend=-1) > 0)
        has_tiles &= starts < bounds[sections + 1]
        return sections[has_tiles], np.append(starts[has_tiles], bounds[-1])

    def _justify(self) -> Floats:
        """How much each row is scaled to fill the page's width."""
        gaps = np.diff(self.starts) * self.metrics.gap
        scales = (self._span - gaps) / (np.diff(self._edges[self.starts]) - gaps)
        ends_section = np.diff(self.sections, append=-1) != 0
        is_left_short = ends_section & (scales > (1 if self._is_uniform else _MOST_STRETCH_OF_LAST_ROW))
        return np.where(is_left_short, 1, np.minimum(scales, _MOST_STRETCH))

    def __len__(self) -> int:
        return len(self.tops)

    def rows_between(self, top: int, bottom: int) -> range:
        first, end = np.searchsorted(self.tops, [top, bottom], "right").tolist()
        return range(max(first - 1, 0), end)

    def section_at(self, y: int) -> int:
        section = int(np.searchsorted(self.section_tops, y, "right")) - 1
        last = len(self.section_tops) - 2
        return min(max(section, 0), last)

    def row_of(self, index: int) -> int:
        return int(np.searchsorted(self.starts, index, "right")) - 1

    def tiles(self, row: int) -> list[QRect]:
        edges = self._edges[self.starts[row] : self.starts[row + 1] + 1].tolist()
        gap = self.metrics.gap
        scale = float(self._scales[row])
        top = int(self.tops[row])
        height = int(self.heights[row])
        lefts = []
        for column, edge in enumerate(edges):
            gaps = column * gap  # which are not scaled
            lefts.append(MARGIN + gaps + round((edge - edges[0] - gaps) * scale))
        return [QRect(left, top, right - left - gap, height) for left, right in pairwise(lefts)]

    def rect(self, index: int) -> QRect:
        row = self.row_of(index)
        return self.tiles(row)[index - int(self.starts[row])]

    def within(self, area: QRect) -> list[int]:
        """The indexes of the tiles that an area touches, captions included."""
        return [
            index
            for row in self.rows_between(area.top(), area.bottom())
            for index, tile in enumerate(self.tiles(row), int(self.starts[row]))
            if tile.adjusted(0, 0, 0, self.metrics.caption).intersects(area)
        ]

    def index_at(self, point: QPoint) -> int | None:
        return next(iter(self.within(QRect(point, point))), None)

    def heading_rect(self, section: int) -> QRect:
        first_row_top = int(self.tops[self.first_rows[section]])
        return QRect(MARGIN, first_row_top - self.metrics.heading, self.width, self.metrics.heading)

    def index_below(self, index: int, rows: int) -> int:
        """The index of the tile that is so many rows below this one, or above it."""
        row = min(max(self.row_of(index) + rows, 0), len(self) - 1)
        x = self.rect(index).center().x()
        return int(self.starts[row]) + int(np.argmin([abs(tile.center().x() - x) for tile in self.tiles(row)]))
