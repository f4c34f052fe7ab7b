"""The strip at the grid's edge: years to steer by, and a handle to drag through them."""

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
_INSET, _MARK_SPACING = 14, 22

Month = tuple[int, int]  # and its year, which comes first


class Scrubber(QWidget):
    def __init__(self, area: QAbstractScrollArea) -> None:
        super().__init__(area)
        self._area, self._bar = area, area.verticalScrollBar()
        self._rows: Rows | None = None
        self._marks: list[tuple[int, str]] | None = None
        self.bubble = label(bold=True)
        self.bubble.setParent(area)
        self.bubble.setStyleSheet(
            "background: palette(highlight); color: palette(highlighted-text); border-radius: 6px; padding: 4px 8px"
        )
        self.bubble.hide()
        self.setMouseTracking(True)
        self.setAccessibleName(self.tr("Date scrubber"))
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._bar.valueChanged.connect(lambda: self.update())

    def set_rows(self, rows: Rows) -> None:
        self._rows, self._marks = rows, None
        self.update()

    def _y_of(self, position: int) -> int:
        return _INSET + round((self.height() - 2 * _INSET) * min(position / max(self._bar.maximum(), 1), 1))

    def _positions_at(self, ys: Ints) -> Ints:
        shares = np.clip((ys - _INSET) / (self.height() - 2 * _INSET), 0, 1)
        return np.asarray(np.round(shares * self._bar.maximum()), int)

    def _dates_at(self, ys: Ints) -> list[tuple[int, Month]]:
        """For those of these heights where the photos have dates."""
        assert self._rows
        timeline = self._rows.timeline
        rows = np.minimum(np.searchsorted(self._rows.tops, self._positions_at(ys)), len(self._rows) - 1)
        is_dated = ~np.isin(timeline.kinds[self._rows.sections[rows]], (Section.UNDATED, Section.BEST))
        months = timeline.clocks[self._rows.starts[rows]].astype("datetime64[s]").astype("datetime64[M]").astype(int)
        return [
            (y, (1970 + n // 12, n % 12 + 1))
            for y, n in zip(ys[is_dated].tolist(), months[is_dated].tolist(), strict=True)
        ]

    def _find_marks(self) -> list[tuple[int, str]]:
        """Where the year changes or, within a year or two, the month."""
        dates = self._dates_at(np.arange(_INSET, self.height() - _INSET + 1, 4))
        by_month = len({date[0] for _, date in dates}) <= 2
        marks = list[tuple[int, str]]()
        last = (0, 0)
        for y, date in dates:
            is_new = date[0] != last[0] or (by_month and date != last)
            if is_new and (not marks or y - marks[-1][0] >= _MARK_SPACING):
                marks.append(
                    (
                        y,
                        str(date[0])
                        if date[0] != last[0]
                        else QLocale().monthName(date[1], QLocale.FormatType.ShortFormat),
                    )
                )
                last = date
        return marks

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().color(theme.PAGE))
            if not (self._rows and self._bar.maximum()):
                return
            self._marks = self._find_marks() if self._marks is None else self._marks
            painter.setFont(theme.sized(self.font(), 0.82))
            painter.setPen(self.palette().color(theme.MUTED))
            for y, text in self._marks:
                painter.drawText(
                    QRect(0, y - 10, WIDTH - 11, 20), Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, text
                )
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self.palette().color(theme.ACCENT))
            painter.drawRoundedRect(QRectF(WIDTH - 7, self._y_of(self._bar.value()) - 12, 4, 24), 2, 2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not (self._rows and self._bar.maximum()):
            return
        position = int(self._positions_at(ys := np.array([round(event.position().y())]))[0])
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._bar.setValue(position)
        date = next((date for _, date in self._dates_at(ys)), None)
        self.bubble.setVisible(date is not None)
        if date:
            self.bubble.setText(f"{QLocale().standaloneMonthName(date[1])} {date[0]}")
            self.bubble.adjustSize()
            self.bubble.move(self.x() - self.bubble.width(), self._y_of(position) - self.bubble.height() // 2)
            self.bubble.raise_()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._area.wheelEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.bubble.hide()
