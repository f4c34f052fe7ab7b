"""Laying the tiles out in justified rows.

The tiles are lined up in one endless row, which is broken at the page's width and at each section. Each row is then
scaled to fill the width. That is done for all rows at once, but a tile's rectangle is worked out only when asked for.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPoint, QRect

from photoorg.arrays import Floats, Ints, nearest, place_in_run
from photoorg.library.queries.timeline import Timeline

MARGIN = 20  # pixels at the page's left, right and bottom
_NARROWEST_ROW = 60  # pixels
# An aspect is a width over a height. A photo beyond these limits is cropped to them.
_NARROWEST_ASPECT = 0.4
_WIDEST_ASPECT = 4.0
_COVER_ASPECT = 4 / 3
_MOST_SQUEEZED_IN = 0.2  # a section's last row takes in up to this share of a row more, rather than start another
_ROUNDING_ERROR = 1e-6  # covers are never squeezed in, but rounding must not start another row
_MOST_STRETCH = 2  # no row is scaled up by more than this
_MOST_STRETCH_OF_LAST_ROW = 1.2  # a section's last row is not scaled at all if it would need more than this


@dataclass(frozen=True)
class Metrics:
    """The grid's measurements, in pixels."""

    height: int  # of a row, before it is scaled to fill the width
    gap: int  # between tiles, and between rows
    heading: int  # the height of a section's heading
    trip_heading: int  # the height of a trip's heading, which is above that of its first section
    caption: int = 0  # the height of the text under each tile; only covers have one, and they are all of one shape


class Rows:
    """Where everything is, in the coordinates of the whole scrolled page. An `index` is a tile's, in the timeline."""

    def __init__(self, timeline: Timeline, width: int, metrics: Metrics) -> None:
        self.timeline = timeline
        self.metrics = metrics
        self.width = max(width - 2 * MARGIN, _NARROWEST_ROW)
        self._span = self.width + metrics.gap  # the width of a full row, if its last tile too had a gap after it
        self._has_covers = metrics.caption > 0

        self._edges, natural_height = self._line_up()

        # For each row: its section, its first tile, its scale and its height
        self.sections, self.starts = self._break_into_rows()
        self._scales = self._justify()
        self.heights = np.round(natural_height * self._scales).astype(int)

        # For each section: its first row, whether it is the first of a trip, and the height of its headings
        self.first_rows = np.searchsorted(self.starts, timeline.bounds[:-1])
        self.opens_trip = (timeline.trips > 0) & (np.diff(timeline.trips, prepend=0) != 0)
        headings = np.where(self.opens_trip, metrics.heading + metrics.trip_heading, metrics.heading)

        # Down the page, each row takes the room of any headings above it, its own height, a caption and a gap.
        advances = self.heights + metrics.gap + metrics.caption
        advances[self.first_rows] += headings
        self.tops = np.cumsum(advances) - self.heights - metrics.gap - metrics.caption
        self.height = int(advances.sum()) + MARGIN
        self.section_tops = np.append(self.tops[self.first_rows] - headings, self.height)  # then the page's end

    def _line_up(self) -> tuple[Floats, float]:
        """Each tile's left edge in the endless row, followed by that row's end; and that row's height."""
        count = self.timeline.bounds[-1]
        height = self.metrics.height
        gap = self.metrics.gap
        if self._has_covers:
            columns = max(round(self._span / (height * _COVER_ASPECT + gap)), 1)
            pitch = self._span / columns
            return np.arange(count + 1) * pitch, (pitch - gap) / _COVER_ASPECT
        edges = np.zeros(count + 1)
        np.cumsum(np.clip(self.timeline.aspects, _NARROWEST_ASPECT, _WIDEST_ASPECT) * height + gap, out=edges[1:])
        return edges, height

    def _break_into_rows(self) -> tuple[Ints, Ints]:
        """Each row's section; and the index of each row's first tile, followed by the number of tiles."""
        bounds = self.timeline.bounds
        section_widths = np.diff(self._edges[bounds])
        slack = _ROUNDING_ERROR if self._has_covers else _MOST_SQUEEZED_IN
        row_counts = np.maximum(np.ceil(section_widths / self._span - slack), 1).astype(int)
        sections = np.repeat(np.arange(len(row_counts)), row_counts)

        # A section's nth row starts at the tile's edge that is nearest to n full rows from the section's start.
        section_lefts = self._edges[bounds[sections]]
        starts = nearest(self._edges, section_lefts + place_in_run(row_counts) * self._span)

        # A very wide tile can make two rows start at the same edge, or one start at its section's end.
        has_new_start = np.diff(starts, prepend=-1) > 0
        opens_section = np.diff(sections, prepend=-1) > 0
        starts_within_section = starts < bounds[sections + 1]
        has_tiles = (has_new_start | opens_section) & starts_within_section
        return sections[has_tiles], np.append(starts[has_tiles], bounds[-1])

    def _justify(self) -> Floats:
        """How much each row is scaled to fill the page's width."""
        gaps = np.diff(self.starts) * self.metrics.gap
        natural_widths = np.diff(self._edges[self.starts])
        scales = (self._span - gaps) / (natural_widths - gaps)  # only the tiles are scaled, not the gaps
        ends_section = np.diff(self.sections, append=-1) != 0
        most_stretch_of_last_row = 1 if self._has_covers else _MOST_STRETCH_OF_LAST_ROW
        is_left_short = ends_section & (scales > most_stretch_of_last_row)
        return np.where(is_left_short, 1, np.minimum(scales, _MOST_STRETCH))

    def __len__(self) -> int:
        return len(self.tops)

    def rows_between(self, top: int, bottom: int) -> range:
        """The rows whose tops are between these heights on the page, and the last row that starts above them."""
        first, end = np.searchsorted(self.tops, [top, bottom], "right").tolist()
        return range(max(first - 1, 0), end)

    def section_at(self, y: int) -> int:
        """The section at this height on the page, or the nearest one if that is off the page."""
        section = int(np.searchsorted(self.section_tops, y, "right")) - 1
        last = len(self.first_rows) - 1
        return min(max(section, 0), last)

    def row_of(self, index: int) -> int:
        return int(np.searchsorted(self.starts, index, "right")) - 1

    def tiles(self, row: int) -> list[QRect]:
        """The rectangles of the row's tiles."""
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
        """The index of the tile that is so many rows below this one, or above it if `rows` is negative."""
        row = min(max(self.row_of(index) + rows, 0), len(self) - 1)
        x = self.rect(index).center().x()
        distances = [abs(tile.center().x() - x) for tile in self.tiles(row)]
        return int(self.starts[row]) + int(np.argmin(distances))
