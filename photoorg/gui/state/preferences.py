"""What the window remembers between runs."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any

from photoorg.gui.state.view_traits import ViewName

_MOST_DIGITS = 9  # a longer number is ignored, since it may not fit Qt's 32 bits


class Theme(StrEnum):
    SYSTEM = "system"
    LIGHT = "light"
    DARK = "dark"


def _parse(text: str, default: Any) -> Any:
    """The text as a value of the default's type, or the default if the text is not valid for that type."""
    if isinstance(default, Theme):
        return Theme(text) if text in tuple(Theme) else default
    if isinstance(default, bool):
        return {"true": True, "false": False}.get(text.lower(), default)
    if isinstance(default, int):
        return int(text) if text.isdecimal() and len(text) <= _MOST_DIGITS else default
    return text or default


@dataclass(frozen=True)
class Preferences:
    theme: Theme = Theme.SYSTEM
    newest_first: bool = False
    stack_bursts: bool = True
    watch_folders: bool = True
    download_model: bool = True
    slide_seconds: int = 4
    # How the user left the window
    geometry: str = ""  # from Qt's `saveGeometry`, in hexadecimal
    row_height: int = 150
    view: str = ViewName.TIMELINE
    inspector: bool = True  # whether it is shown
    top_photo: int = 0  # the id of the photo that the grid was scrolled to; 0 for none
    declined_countries: str = ""  # codes, with spaces between, of those whose landmarks are not to be offered again
    dismissed_problems: int = 0  # how many files and folders were unreadable when that notice was last dismissed
    export_folder: str = ""  # the one last exported to, where the next export's dialog opens

    @classmethod
    def from_texts(cls, texts: Mapping[str, str]) -> "Preferences":
        """Parse the saved texts, given by name. A preference whose text is missing or invalid gets its default."""
        return cls(**{field.name: _parse(texts.get(field.name, "").strip(), field.default) for field in fields(cls)})

    def to_texts(self) -> dict[str, str]:
        """By name, the text that each value is saved as."""
        texts = {}
        for field in fields(self):
            value = getattr(self, field.name)
            texts[field.name] = str(value).lower() if isinstance(value, bool) else str(value)
        return texts
