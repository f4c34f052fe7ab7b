"""What the window remembers between runs."""

from dataclasses import asdict, dataclass, fields
from pathlib import Path

from PySide6.QtCore import QSettings


@dataclass
class Preferences:
    theme: str = "system"
    newest_first: bool = False
    stack_bursts: bool = True
    watch_folders: bool = True
    download_model: bool = True
    slide_seconds: int = 4
    # The window's state
    geometry: str = ""
    row_height: int = 150
    view: str = "timeline"
    inspector: bool = True
    top_photo: int = 0
    declined_countries: str = ""
    dismissed_problems: int = 0
    export_folder: str = ""

    @classmethod
    def load(cls, path: Path) -> "Preferences":
        """A value that is missing or makes no sense is the default."""
        settings = QSettings(str(path), QSettings.Format.IniFormat)
        loaded = cls()
        for field in fields(cls):
            text = str(settings.value(field.name, "")).strip()
            default = getattr(loaded, field.name)
            if isinstance(default, bool):
                setattr(loaded, field.name, {"true": True, "false": False}.get(text.lower(), default))
            elif isinstance(default, int):
                setattr(loaded, field.name, int(text) if text.isdecimal() and len(text) < 10 else default)
            else:
                setattr(loaded, field.name, text or default)
        return loaded

    def save(self, path: Path) -> None:
        settings = QSettings(str(path), QSettings.Format.IniFormat)
        for name, value in asdict(self).items():
            settings.setValue(name, value)
        settings.sync()
