"""The icon set, drawn from resources/icons.toml in any colour and at any scale."""

import tomllib
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QImage, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from photoorg.shipped import RESOURCES

GREY = "#7d828c"  # legible in both the light and the dark theme
WHITE = "#ffffff"


@cache
def _svg_paths() -> dict[str, str]:
    """By its name, each icon's SVG path."""
    return tomllib.loads((RESOURCES / "icons.toml").read_text("utf-8"))


@cache
def glyph(name: str, colour: str, pixels: int) -> QImage:
    """The named icon as a square image, for painting directly. Widgets take an `icon`."""
    fill = colour if name.endswith("-filled") else "none"
    style = f'fill="{fill}" stroke="{colour}" stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round"'
    svg = f'<svg viewBox="0 0 24 24"><path d="{_svg_paths()[name]}" {style}/></svg>'
    image = QImage(pixels, pixels, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(svg.encode()).render(painter)
    return image


def icon(name: str, colour: str = GREY) -> QIcon:
    result = QIcon()
    for pixels in (16, 32, 64):
        for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):  # Qt would tint a selected one if it were not given
            result.addPixmap(QPixmap.fromImage(glyph(name, colour, pixels)), mode)
    return result
