"""The strip at the grid's edge: years to steer by, and a handle to drag through them."""

import numpy as np
from PySide6.QtCore import QEvent, QLocale, QRect, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QWidget

from photoorg.clock import to_datetime
from photoorg.gui import theme
from photoorg.gui.grid.rows import Rows
from photoorg.gui.widgets import label
from photoorg.library.timeline import Section

WIDTH = 46
_INSET, _MARK_SPACING = 14, 22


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

    def _position_at(self, y: float) -> int:
        return round(min(max((y - _INSET) / (self.height() - 2 * _INSET), 0), 1) * self._bar.maximum())

    def _date_at(self, position: int) -> tuple[int, int] | None:
        assert self._rows
        timeline, row = self._rows.timeline, min(int(np.searchsorted(self._rows.tops, position)), len(self._rows) - 1)
        if timeline.kinds[self._rows.sections[row]] in (Section.UNDATED, Section.BEST):
            return None
        day = to_datetime(timeline.clocks[self._rows.starts[row]])
        return day.year, day.month

    def _find_marks(self) -> list[tuple[int, str]]:
        """Where the year changes or, within a year or two, the month."""
        dates = [
            (y, date)
            for y in range(_INSET, self.height() - _INSET + 1, 4)
            if (date := self._date_at(self._position_at(y)))
        ]
        by_month, marks, last = len({date[0] for _, date in dates}) <= 2, list[tuple[int, str]](), (0, 0)
        for y, date in dates:
            if (date[0] != last[0] or (by_month and date != last)) and (not marks or y - marks[-1][0] >= _MARK_SPACING):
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
        position = self._position_at(event.position().y())
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._bar.setValue(position)
        date = self._date_at(position)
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
