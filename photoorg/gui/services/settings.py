"""The file that the preferences are kept in."""

from pathlib import Path

from PySide6.QtCore import QSettings

from photoorg.gui.state.preferences import Preferences


def load_preferences(path: Path) -> Preferences:
    settings = QSettings(str(path), QSettings.Format.IniFormat)
    return Preferences.from_texts({name: str(settings.value(name, "")) for name in settings.allKeys()})


def save_preferences(preferences: Preferences, path: Path) -> None:
    settings = QSettings(str(path), QSettings.Format.IniFormat)
    for name, text in preferences.to_texts().items():
        settings.setValue(name, text)
    settings.sync()
