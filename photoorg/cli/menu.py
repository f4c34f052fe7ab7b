"""Adding photoorg to one user's application menu on Linux: its desktop entry, AppStream data and icon."""

import re
import sys
from pathlib import Path

from platformdirs import user_data_path

from photoorg.errors import PhotoorgError
from photoorg.shipped import APP_ID, RESOURCES, ROOT


def _files() -> dict[Path, Path]:
    """The files to install, as {where it goes: where we ship it}. Raises on Windows and macOS."""
    if sys.platform in ("win32", "darwin"):
        raise PhotoorgError("This is for Linux desktops. Here, pin the program to the taskbar or the Dock.")
    share = user_data_path()
    shipped = ROOT / "packaging" / "linux"
    return {
        share / "applications" / f"{APP_ID}.desktop": shipped / f"{APP_ID}.desktop",
        share / "metainfo" / f"{APP_ID}.metainfo.xml": shipped / f"{APP_ID}.metainfo.xml",
        share / "icons" / "hicolor" / "scalable" / "apps" / f"{APP_ID}.svg": RESOURCES / "app.svg",
    }


def _quoted(argument: str) -> str:
    """The argument as the Desktop Entry Specification wants it in an Exec key."""
    escaped = re.sub(r'(["`$\\])', r"\\\1", argument)  # as an argument in quotes
    escaped = escaped.replace("\\", "\\\\")  # and once more, as a string value
    escaped = escaped.replace("%", "%%")  # or it would start a field code
    return f'"{escaped}"'


def install() -> None:
    command = _quoted(sys.executable)
    if not getattr(sys, "frozen", False):  # the executable is Python, not a packaged photoorg
        command += " -m photoorg"
    for target, source in _files().items():
        text = source.read_text("utf-8").replace("Exec=photoorg", f"Exec={command}")
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(text, "utf-8")


def uninstall() -> None:
    for target in _files():
        target.unlink(missing_ok=True)
