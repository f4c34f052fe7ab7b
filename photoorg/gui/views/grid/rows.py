"""Justified rows. Where each row starts comes from a running sum of widths; tiles are placed only when looked at."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPoint, QRect

from photoorg.arrays import nearest, place_in_run
from photoorg.library.queries.timeline import Timeline

MARGIN = 20
_NARROWEST, _WIDEST = 0.4, 4.0  # beyond these shapes a tile is cropped
_COVER_SHAPE = 4 / 3


@dataclass(frozen=True)
class Metrics:
    height: int  # that rows aim for
    gap: int
    heading: int
    trip_heading: int
    caption: int = 0  # under each tile; tiles with captions are all of one shape


class Rows:
    """In the coordinates of the whole scrolled page."""

    def __init__(self, timeline: Timeline, width: int, metrics: Metrics) -> None:
        self.timeline, self.metrics, self.width = timeline, metrics, max(width - 2 * MARGIN, 60)
        bounds, gap, span = timeline.bounds, metrics.gap, self.width + metrics.gap
        if metrics.caption:
            self._edges = np.arange(bounds[-1] + 1) * (
                span / max(round(span / (metrics.height * _COVER_SHAPE + gap)), 1)
            )
            height = (self._edges[min(1, bounds[-1])] - gap) / _COVER_SHAPE
        else:
            height = metrics.height
            self._edges = np.zeros(bounds[-1] + 1)
            np.cumsum(np.clip(timeline.aspects, _NARROWEST, _WIDEST) * height + gap, out=self._edges[1:])

        totals = np.diff(self._edges[bounds])
        counts = np.maximum(np.ceil(totals / span - (1e-6 if metrics.caption else 0.2)), 1).astype(int)
        sections = np.repeat(np.arange(len(counts)), counts)
        starts = nearest(self._edges, self._edges[bounds[sections]] + place_in_run(counts) * span)
        is_row = (np.diff(starts, prepend=-1) > 0) | (np.diff(sections, prepend=-1) > 0)
        is_row &= starts < bounds[sections + 1]
        self.sections, self.starts = sections[is_row], np.append(starts[is_row], bounds[-1])

        gaps = np.diff(self.starts) * gap
        scales = (span - gaps) / (np.diff(self._edges[self.starts]) - gaps)
        is_last = np.diff(self.sections, append=-1) != 0
        self._scales = np.where(is_last & (scales > (1 if metrics.caption else 1.2)), 1, np.minimum(scales, 2))
        self.heights = np.round(height * self._scales).astype(int)

        self.first_rows = np.searchsorted(self.starts, bounds)  # of each section, then the end
        self.opens_trip = (timeline.trips > 0) & (np.diff(timeline.trips, prepend=0) != 0)
        headings = metrics.heading + self.opens_trip * metrics.trip_heading
        advances = self.heights + gap + metrics.caption
        advances[self.first_rows[:-1]] += headings
        self.tops = np.cumsum(advances) - self.heights - gap - metrics.caption
        self.height = int(advances.sum()) + MARGIN
        self.section_tops = np.append(self.tops[self.first_rows[:-1]] - headings, self.height)

    def __len__(self) -> int:
        return len(self.tops)

    def rows_between(self, top: int, bottom: int) -> range:
        first, end = np.searchsorted(self.tops, [top, bottom], "right").tolist()
        return range(max(first - 1, 0), end)

    def section_at(self, y: int) -> int:
        return min(max(int(np.searchsorted(self.section_tops, y, "right")) - 1, 0), len(self.section_tops) - 2)

    def row_of(self, index: int) -> int:
        return int(np.searchsorted(self.starts, index, "right")) - 1

    def tiles(self, row: int) -> list[QRect]:
        edges = self._edges[self.starts[row] : self.starts[row + 1] + 1].tolist()
        gap = self.metrics.gap
        scale = float(self._scales[row])
        top = int(self.tops[row])
        height = int(self.heights[row])
        lefts = [round((edge - edges[0] - n * gap) * scale) + n * gap + MARGIN for n, edge in enumerate(edges)]
        return [QRect(left, top, right - left - gap, height) for left, right in pairwise(lefts)]

    def rect(self, index: int) -> QRect:
        row = self.row_of(index)
        return self.tiles(row)[index - int(self.starts[row])]

    def within(self, area: QRect) -> list[int]:
        """The tiles that an area touches, captions included."""
        return [
            index
            for row in self.rows_between(area.top(), area.bottom())
            for index, tile in enumerate(self.tiles(row), int(self.starts[row]))
            if tile.adjusted(0, 0, 0, self.metrics.caption).intersects(area)
        ]

    def index_at(self, point: QPoint) -> int | None:
        return next(iter(self.within(QRect(point, point))), None)

    def heading_rect(self, section: int) -> QRect:
        return QRect(
            MARGIN, int(self.tops[self.first_rows[section]]) - self.metrics.heading, self.width, self.metrics.heading
        )

    def beside(self, index: int, rows: int) -> int:
        """The tile that is so many rows down, or up."""
        row = min(max(self.row_of(index) + rows, 0), len(self) - 1)
        x = self.rect(index).center().x()
        return int(self.starts[row]) + int(np.argmin([abs(tile.center().x() - x) for tile in self.tiles(row)]))
