"""The light and dark themes. Painted widgets take their colours from the palette, by the roles named here."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPalette
from PySide6.QtWidgets import QApplication

from photoorg.gui.state.preferences import Theme

Role = QPalette.ColorRole
PANEL = Role.Window
PAGE = Role.Base
TEXT = Role.Text
MUTED = Role.PlaceholderText
LINE = Role.Mid
TILE = Role.AlternateBase
ACCENT = Role.Highlight
SOFT_ACCENT = Role.Midlight

_GUESS_OUTLINE_ALPHA = 130
_COLOURS = {  # the roles that share a colour: that colour in the light theme, and in the dark
    (PANEL, Role.ToolTipBase): ("#f5f5f7", "#222326"),
    (PAGE,): ("#ffffff", "#17181a"),
    (TEXT, Role.WindowText, Role.ButtonText, Role.ToolTipText): ("#1c1d21", "#ececef"),
    (MUTED,): ("#686c75", "#9da1aa"),
    (LINE, Role.Dark, Role.Shadow): ("#dedfe3", "#37393e"),
    (TILE,): ("#ebecef", "#2b2c30"),
    (Role.Button, Role.Light): ("#ffffff", "#303236"),
    (ACCENT, Role.Link, Role.Accent): ("#2a66e0", "#6ea1ff"),
    (SOFT_ACCENT,): ("#e1ebfd", "#283857"),
    (Role.HighlightedText,): ("#ffffff", "#0f1726"),
}
_STYLE = """
QMenuBar { background: palette(window); border-bottom: 1px solid palette(mid); }
QSplitter::handle { background: palette(mid); }
#page { background: palette(base); }
#bar { background: palette(base); border-bottom: 1px solid palette(mid); }
QLabel[muted="true"] { color: palette(placeholder-text); }
QLineEdit { border: 1px solid palette(mid); border-radius: 7px; padding: 5px 6px; background: palette(base); }
QLineEdit:focus { border-color: palette(highlight); }
QPushButton { border: 1px solid palette(mid); border-radius: 7px; padding: 6px 14px; background: palette(button); }
QPushButton:hover { background: palette(alternate-base); }
QPushButton:focus { border-color: palette(highlight); outline: none; }
QPushButton:disabled { color: palette(placeholder-text); }
QPushButton[primary="true"]:enabled { background: palette(highlight); color: palette(highlighted-text); }
QPushButton[primary="true"]:focus { border-color: palette(text); }
QToolButton { border: 1px solid transparent; border-radius: 6px; padding: 4px; }
QToolButton:hover { background: palette(alternate-base); }
QToolButton[checkable="true"] { padding: 4px 2px 4px 6px; }
QToolButton:checked { background: palette(midlight); }
QToolButton:focus { border-color: palette(highlight); }
QToolButton[link="true"] { color: palette(link); }
QComboBox, QAbstractSpinBox { min-height: 26px; }
#completions { border: 1px solid palette(mid); padding: 3px; outline: none; }
#completions::item, QListWidget::item { padding: 4px 6px; border-radius: 4px; }
#completions::item:selected, #completions::item:hover,
QListWidget::item:selected { background: palette(midlight); color: palette(text); }
QListWidget { border: 1px solid palette(mid); border-radius: 7px; padding: 3px; outline: none; }
QTreeView { background: transparent; border: none; outline: none; selection-background-color: palette(midlight); }
QTreeView::item { height: 27px; border: none; }
QTreeView::item:hover { background: palette(alternate-base); }
QTreeView::item:selected { background: palette(midlight); color: palette(text); }
QTreeView::item:focus { color: palette(highlight); }
QProgressBar { border: none; border-radius: 2px; background: palette(mid); max-height: 4px; }
QProgressBar::chunk { border-radius: 2px; background: palette(highlight); }
QScrollBar:vertical { width: 9px; background: transparent; }
QScrollBar::handle:vertical { background: palette(mid); border-radius: 3px; margin: 1px; min-height: 30px; }
QScrollBar::add-line, QScrollBar::sub-line, QScrollBar::add-page, QScrollBar::sub-page { height: 0; background: none; }
#chip QToolButton, #stars QToolButton { padding: 1px; border-radius: 8px; }
#notice { background: palette(window); border-bottom: 1px solid palette(mid); }
#toast { background: #2b2d33; border: 1px solid #4a4d55; border-radius: 9px; }
#toast QLabel, #viewerBar QLabel { color: #f4f4f6; }
#toast QToolButton { color: #9dbfff; }
#toast QToolButton:hover, #viewerBar QToolButton:hover, #viewerBar QToolButton:checked { background: #45484f; }
#viewerBar { background: rgba(16, 16, 18, 190); }
"""


def apply_theme(choice: Theme) -> None:
    """Give the whole application this theme's colours, and our style."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    wants_dark = choice is Theme.DARK or (choice is Theme.SYSTEM and system_is_dark)
    palette = QPalette()
    for roles, (light, dark) in _COLOURS.items():
        for role in roles:
            palette.setColor(role, QColor(dark if wants_dark else light))
    for role in (TEXT, Role.WindowText, Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, palette.color(MUTED))
    is_first_time = not application.styleSheet()
    if is_first_time:
        application.setStyle("Fusion")
    application.setPalette(palette)
    application.setStyleSheet(_STYLE)


def is_dark(palette: QPalette) -> bool:
    return palette.color(PAGE).lightnessF() < 0.5


def sized(font: QFont, scale: float, *, bold: bool = False) -> QFont:
    """A copy of the font, `scale` times as large."""
    result = QFont(font)
    result.setPointSizeF(font.pointSizeF() * scale)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return result


def paint_pill(painter: QPainter, rect: QRect, fill: QColor | None, outline: QColor | None = None) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(outline or Qt.PenStyle.NoPen)
    painter.setBrush(fill or Qt.BrushStyle.NoBrush)
    edge = QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5)  # through the middle of the pixels, for a sharp outline
    radius = rect.height() / 2
    painter.drawRoundedRect(edge, radius, radius)
    painter.restore()


def paint_label_pill(painter: QPainter, rect: QRect, palette: QPalette, *, is_guess: bool) -> None:
    """Paint the pill behind a label: filled if the user gave the label, and only outlined if it is our guess."""
    if is_guess:
        outline = palette.color(MUTED)
        outline.setAlpha(_GUESS_OUTLINE_ALPHA)
        paint_pill(painter, rect, None, outline)
    else:
        paint_pill(painter, rect, palette.color(SOFT_ACCENT))
