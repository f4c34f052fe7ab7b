"""What the window remembers between runs."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any

from photoorg.gui.state.view_traits import ViewName

_MOST_DIGITS = 9  # Qt takes 32-bit numbers


class Theme(StrEnum):
    SYSTEM = "system"
    LIGHT = "light"
    DARK = "dark"


def _parse(text: str, default: Any) -> Any:
    """The value of the default's type that the text stands for, or the default if it stands for none."""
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
    geometry: str = ""
    row_height: int = 150
    view: str = ViewName.TIMELINE
    inspector: bool = True
    top_photo: int = 0
    declined_countries: str = ""
    dismissed_problems: int = 0
    export_folder: str = ""

    @classmethod
    def from_texts(cls, texts: Mapping[str, str]) -> "Preferences":
        """The preferences that these texts, by name, stand for. One that is missing or nonsense is the default."""
        return cls(**{field.name: _parse(texts.get(field.name, "").strip(), field.default) for field in fields(cls)})

    def to_texts(self) -> dict[str, str]:
        """By name, the text that each value is saved as."""
        texts = {}
        for field in fields(self):
            value = getattr(self, field.name)
            texts[field.name] = str(value).lower() if isinstance(value, bool) else str(value)
        return texts
