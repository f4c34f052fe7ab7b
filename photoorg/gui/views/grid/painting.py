"""How tiles and headings look."""

from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from photoorg.gui.views.grid.headings import Heading
from photoorg.gui.views.grid.rows import Metrics
from photoorg.gui.widgets import theme
from photoorg.gui.widgets.icons import GREY, WHITE, glyph
from photoorg.library.queries.browse import Label, Trip
from photoorg.library.queries.timeline import Tile

_BADGE_HEIGHT = 20
_BADGES_FROM_HEIGHT = 60  # tiles shorter than this have no badges
_WIDE_GAPS_FROM_HEIGHT = 80  # rows shorter than this have narrower gaps between their tiles
_LARGEST_STACK_COUNT = 99  # a larger stack's badge shows this number too
_CLOSE_STACK_SIGN = "–"  # in place of the count, on the tiles of a stack that is open
_CUT_FROM_TOP = 0.15  # of what a tall picture loses to fit its tile; the rest goes from below, since heads are high
_BADGE_FILL = QColor(0, 0, 0, 130)
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


def metrics_for(font: QFont, height: int, *, covers: bool) -> Metrics:
    """The grid's measurements, for rows of about this height and headings in this font."""
    line_height = QFontMetrics(font).height()
    heading = round(2.5 * line_height) + 26
    trip_heading = round(1.7 * line_height) + 24
    if covers:
        return Metrics(height, gap=14, heading=heading, trip_heading=trip_heading, caption=3 * line_height + 6)
    gap = 4 if height >= _WIDE_GAPS_FROM_HEIGHT else 2
    return Metrics(height, gap=gap, heading=heading, trip_heading=trip_heading)


def stack_badge(tile: QRect) -> QRect:
    """The rectangle of the badge that opens and closes the tile's stack."""
    return QRect(tile.right() - 46, tile.top() + 5, 42, _BADGE_HEIGHT)


def _in_two_lines(text: str, font: QFont, width: int) -> list[str]:
    """The words that fit in the width, and then any others."""
    metrics = QFontMetrics(font)
    first = text
    while " " in first and metrics.elidedText(first, Qt.TextElideMode.ElideRight, width) != first:
        first, _, _ = first.rpartition(" ")
    rest = text.removeprefix(first).strip()
    return [first, rest] if rest else [first]


class GridPainter:
    """A painter with the grid's fonts and colours, for one repaint. Most methods are named after what they paint."""

    def __init__(self, painter: QPainter, widget: QWidget) -> None:
        self._painter = painter
        self._palette = widget.palette()
        self._pixel_ratio = widget.devicePixelRatio()
        font = widget.font()
        self._plain_font = font
        self._small_font = theme.sized(font, 0.9)
        self._bold_font = theme.sized(font, 1, bold=True)
        self._title_font = theme.sized(font, 1.25, bold=True)
        self._trip_font = theme.sized(font, 1.6, bold=True)
        self._line_height = QFontMetrics(font).height()

    def fill(self, rect: QRect, role: theme.Role) -> None:
        self._painter.fillRect(rect, self._palette.color(role))

    def _text(self, rect: QRect, text: str, font: QFont, colour: QColor) -> int:
        """Paint one line, shortened to fit, and return how wide it came out."""
        metrics = QFontMetrics(font)
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, rect.width())
        self._painter.setFont(font)
        self._painter.setPen(colour)
        self._painter.drawText(rect, _LEFT | Qt.TextFlag.TextSingleLine, text)
        return metrics.horizontalAdvance(text)

    def _glyph(self, name: str, centre: QPoint, size: int, colour: str) -> None:
        rect = QRect(centre.x() - size // 2 + 1, centre.y() - size // 2 + 1, size, size)
        self._painter.drawImage(rect, glyph(name, colour, round(size * self._pixel_ratio)))

    def frame(self, rect: QRect, thickness: int, role: theme.Role) -> None:
        left = rect.x()
        top = rect.y()
        self.fill(QRect(left, top, rect.width(), thickness), role)
        self.fill(QRect(left, top + rect.height() - thickness, rect.width(), thickness), role)
        self.fill(QRect(left, top, thickness, rect.height()), role)
        self.fill(QRect(left + rect.width() - thickness, top, thickness, rect.height()), role)

    def tile(self, rect: QRect, tile: Tile, picture: QPixmap | None, *, is_cover: bool) -> None:
        if picture:  # cropped to the tile's shape
            scale = min(picture.width() / rect.width(), picture.height() / rect.height())
            source = QRectF(0, 0, rect.width() * scale, rect.height() * scale)
            source.moveTo((picture.width() - source.width()) / 2, (picture.height() - source.height()) * _CUT_FROM_TOP)
            self._painter.drawPixmap(QRectF(rect), picture, source)
        else:
            self.fill(rect, theme.TILE)
            if tile.is_unreadable and not tile.is_offline:
                self._glyph("alert", rect.center(), min(28, rect.height() // 2), GREY)
        if rect.height() >= _BADGES_FROM_HEIGHT:
            self._badges(rect, tile, is_cover)

    def _badges(self, rect: QRect, tile: Tile, is_cover: bool) -> None:
        marks = {
            "heart-filled": tile.is_favourite,
            "play-filled": tile.is_video,
            "live": tile.is_live,  # a Live Photo: a still with a short clip
            "offline": tile.is_offline,
        }
        badge = QRect(rect.left() + 5, rect.bottom() - _BADGE_HEIGHT - 4, _BADGE_HEIGHT, _BADGE_HEIGHT)
        for name, is_on in marks.items():
            if is_on:
                theme.paint_pill(self._painter, badge, _BADGE_FILL)
                self._glyph(name, badge.center(), 12, WHITE)
                badge.translate(_BADGE_HEIGHT + 3, 0)
        if tile.is_raw:
            badge.setWidth(QFontMetrics(self._small_font).horizontalAdvance("RAW") + 13)
            theme.paint_pill(self._painter, badge, _BADGE_FILL)
            self._text(badge.adjusted(6, 0, 0, 0), "RAW", self._small_font, QColor(WHITE))
        if tile.stack and not is_cover:
            badge = stack_badge(rect)
            theme.paint_pill(self._painter, badge, _BADGE_FILL)
            self._glyph("stack", QPoint(badge.left() + 12, badge.center().y()), 12, WHITE)
            count = str(min(tile.photo_count, _LARGEST_STACK_COUNT)) if tile.photo_count > 1 else _CLOSE_STACK_SIGN
            self._text(badge.adjusted(22, 0, 0, 0), count, self._small_font, QColor(WHITE))

    def selection(self, rect: QRect, *, is_selected: bool, has_focus: bool) -> None:
        """Frame a selected tile. A tile that is only current gets a grey frame, while the grid has the focus."""
        if is_selected:
            self.frame(rect.adjusted(3, 3, -3, -3), 1, theme.PAGE)
            self.frame(rect.adjusted(-1, -1, 1, 1), 4, theme.ACCENT)
        elif has_focus:
            self.frame(rect, 2, theme.MUTED)

    def highlight(self, rect: QRect) -> None:
        """Tint and outline an area: the selection box, or the section that photos would be dropped on."""
        colour = self._palette.color(theme.ACCENT)
        colour.setAlpha(45)
        self._painter.fillRect(rect, colour)
        self.frame(rect, 1, theme.ACCENT)

    def caption(self, cover: QRect, heading: Heading) -> None:
        line = QRect(cover.left(), cover.bottom() + 6, cover.width(), self._line_height)
        for part in _in_two_lines(heading.title, self._bold_font, line.width()):
            self._text(line, part, self._bold_font, self._palette.color(theme.TEXT))
            line.translate(0, self._line_height)
        self._text(line, heading.detail, self._small_font, self._palette.color(theme.MUTED))

    def trip_heading(self, rect: QRect, trip: Trip) -> None:
        line = rect.adjusted(0, 20, 0, 0)
        self._glyph("trip", QPoint(line.left() + 10, line.center().y()), 22, self._palette.color(theme.ACCENT).name())
        line.setLeft(line.left() + 30)
        title_width = self._text(line, trip.title, self._trip_font, self._palette.color(theme.TEXT))
        line.setLeft(line.left() + title_width + 12)
        self._text(line.adjusted(0, 4, 0, 0), trip.dates, self._plain_font, self._palette.color(theme.MUTED))

    def _title_rect(self, heading: QRect) -> QRect:
        height = round(1.5 * self._line_height)
        return QRect(heading.left(), heading.bottom() - 7 - self._line_height - height, heading.width(), height)

    def heading(self, rect: QRect, heading: Heading, *, with_trip: bool = False) -> None:
        """Paint the title with its label after it, and the detail below. `with_trip` adds the trip to the detail."""
        muted = self._palette.color(theme.MUTED)
        line = self._title_rect(rect)
        detail = heading.detail
        if with_trip and heading.trip:
            detail = f"{detail} · {heading.trip.title}"
        detail_area = QRect(line.left(), line.bottom() + 1, line.width(), self._line_height)
        self._text(detail_area, detail, self._plain_font, muted)
        pill_width = 0
        if heading.label:
            name_width = QFontMetrics(self._small_font).horizontalAdvance(heading.label.name)
            pill_width = min(name_width + 20, line.width() // 3)
        title_area = line.adjusted(0, 0, -pill_width - 10, 0)
        if heading.has_muted_title:
            title_width = self._text(title_area, heading.title, self._bold_font, muted)
        else:
            title_width = self._text(title_area, heading.title, self._title_font, self._palette.color(theme.TEXT))
        if heading.label:
            left = line.left() + title_width + 10
            top = line.center().y() - self._line_height // 2
            self._label(QRect(left, top, pill_width, self._line_height + 2), heading.label)

    def _label(self, pill: QRect, label: Label) -> None:
        theme.paint_label_pill(self._painter, pill, self._palette, is_guess=not label.is_users)
        colour = self._palette.color(theme.TEXT if label.is_users else theme.MUTED)
        self._text(pill.adjusted(10, 0, -6, 0), label.name, self._small_font, colour)
