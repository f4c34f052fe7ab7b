"""The icon set, drawn from resources/icons.toml in any colour and at any scale."""

import tomllib
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QImage, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from photoorg.shipped import RESOURCES

GREY = "#7d828c"  # it reads on both themes
WHITE = "#ffffff"


@cache
def _paths() -> dict[str, str]:
    return tomllib.loads((RESOURCES / "icons.toml").read_text("utf-8"))


@cache
def glyph(name: str, colour: str, pixels: int) -> QImage:
    fill = colour if name.endswith("-filled") else "none"
    style = f'fill="{fill}" stroke="{colour}" stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round"'
    image = QImage(pixels, pixels, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(f'<svg viewBox="0 0 24 24"><path d="{_paths()[name]}" {style}/></svg>'.encode()).render(painter)
    return image


def icon(name: str, colour: str = GREY) -> QIcon:
    result = QIcon()
    for pixels in (16, 32, 64):
        for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):
            result.addPixmap(QPixmap.fromImage(glyph(name, colour, pixels)), mode)
    return result
