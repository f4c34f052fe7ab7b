"""The strip that is the grid's scroll bar: it is marked with years, and shows the month under the pointer.

A `y` is a height on the strip. A `scroll` is a value of the grid's hidden scroll bar, and so a height on the page.
"""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QLocale, QRect, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QWidget

from photoorg.arrays import Ints
from photoorg.gui.views.grid.rows import Rows
from photoorg.gui.widgets import theme
from photoorg.gui.widgets.controls import label
from photoorg.library.queries.timeline import Section

WIDTH = 46
_INSET = 14  # pixels at each end of the strip that the handle's centre does not enter
_LEAST_MARK_SPACING = 22  # pixels; a mark that would be closer to the one before is moved down
_SAMPLED_EVERY = 4  # pixels between the heights at which a mark is looked for
_MOST_YEARS_WITH_MONTHS = 2  # with more years than this, months are not marked
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class _Month(NamedTuple):
    year: int
    month: int


class _Mark(NamedTuple):
    y: int
    text: str


class Scrubber(QWidget):
    def __init__(self, area: QAbstractScrollArea) -> None:
        super().__init__(area)
        self._area = area
        self._bar = area.verticalScrollBar()
        self._rows: Rows | None = None
        self._marks: list[_Mark] | None = None  # found when they are first painted
        self.bubble = label(bold=True)  # names the month under the pointer
        self.bubble.setParent(area)  # it lies beside the strip, over the grid
        self.bubble.setStyleSheet(
            "background: palette(highlight); color: palette(highlighted-text); border-radius: 6px; padding: 4px 8px"
        )
        self.bubble.hide()
        self.setMouseTracking(True)
        self.setAccessibleName(self.tr("Date scrubber"))
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._bar.valueChanged.connect(lambda: self.update())

    def set_rows(self, rows: Rows) -> None:
        self._rows = rows
        self._marks = None
        self.update()

    def _can_scroll(self) -> bool:
        return bool(self._rows) and self._bar.maximum() > 0

    def _y_of(self, scroll: int) -> int:
        share = min(scroll / max(self._bar.maximum(), 1), 1)
        return _INSET + round((self.height() - 2 * _INSET) * share)

    def _scrolls_at(self, ys: Ints) -> Ints:
        shares = np.clip((ys - _INSET) / (self.height() - 2 * _INSET), 0, 1)
        return np.asarray(np.round(shares * self._bar.maximum()), int)

    def _months_at(self, ys: Ints) -> dict[int, _Month]:
        """By height on the strip, the month of the photos there. Undated and best-first sections are left out."""
        assert self._rows
        timeline = self._rows.timeline
        rows = np.minimum(np.searchsorted(self._rows.tops, self._scrolls_at(ys)), len(self._rows) - 1)
        sections = self._rows.sections[rows]
        is_dated = ~np.isin(timeline.kinds[sections], (Section.UNDATED, Section.BEST))
        first_tiles = self._rows.starts[rows[is_dated]]
        clocks = timeline.clocks[first_tiles]
        months_since_1970 = clocks.astype("datetime64[s]").astype("datetime64[M]").astype(int)
        return {
            y: _Month(1970 + months // 12, months % 12 + 1)
            for y, months in zip(ys[is_dated].tolist(), months_since_1970.tolist(), strict=True)
        }

    def _find_marks(self) -> list[_Mark]:
        """A mark wherever the year changes. If the photos span few years, also wherever the month does."""
        months = self._months_at(np.arange(_INSET, self.height() - _INSET + 1, _SAMPLED_EVERY))
        shows_months = len({month.year for month in months.values()}) <= _MOST_YEARS_WITH_MONTHS
        marks: list[_Mark] = []
        last_marked = _Month(0, 0)  # unlike any real month
        for y, month in months.items():
            if marks and y - marks[-1].y < _LEAST_MARK_SPACING:
                continue
            if month.year != last_marked.year:
                text = str(month.year)
            elif shows_months and month != last_marked:
                text = QLocale().monthName(month.month, QLocale.FormatType.ShortFormat)
            else:
                continue
            marks.append(_Mark(y, text))
            last_marked = month
        return marks

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().color(theme.PAGE))
            if not self._can_scroll():
                return
            if self._marks is None:
                self._marks = self._find_marks()
            painter.setFont(theme.sized(self.font(), 0.82))
            painter.setPen(self.palette().color(theme.MUTED))
            for y, text in self._marks:
                painter.drawText(QRect(0, y - 10, WIDTH - 11, 20), _RIGHT, text)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self.palette().color(theme.ACCENT))
            handle = QRectF(WIDTH - 7, self._y_of(self._bar.value()) - 12, 4, 24)
            painter.drawRoundedRect(handle, 2, 2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._can_scroll():
            return
        y = round(event.position().y())
        scroll = int(self._scrolls_at(np.array([y]))[0])
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._bar.setValue(scroll)
        month = self._months_at(np.array([y])).get(y)
        self.bubble.setVisible(month is not None)
        if month:
            self.bubble.setText(f"{QLocale().standaloneMonthName(month.month)} {month.year}")
            self.bubble.adjustSize()
            self.bubble.move(self.x() - self.bubble.width(), self._y_of(scroll) - self.bubble.height() // 2)
            self.bubble.raise_()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._area.wheelEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.bubble.hide()
