"""The desktop entry, AppStream data and icon, installed for one user."""

import re
import sys
from pathlib import Path

from platformdirs import user_data_path

from photoorg.errors import PhotoorgError
from photoorg.shipped import APP_ID, RESOURCES, ROOT


def _files() -> dict[Path, Path]:
    """Where each goes, and where it comes from."""
    if sys.platform in ("win32", "darwin"):
        raise PhotoorgError("This is for Linux desktops. Here, pin the program to the taskbar or the Dock.")
    share, shipped = user_data_path(), ROOT / "packaging" / "linux"
    return {
        share / "applications" / f"{APP_ID}.desktop": shipped / f"{APP_ID}.desktop",
        share / "metainfo" / f"{APP_ID}.metainfo.xml": shipped / f"{APP_ID}.metainfo.xml",
        share / "icons" / "hicolor" / "scalable" / "apps" / f"{APP_ID}.svg": RESOURCES / "app.svg",
    }


def _quoted(argument: str) -> str:
    """By the Desktop Entry Specification: once for the Exec key, and once more as a string value."""
    return '"' + re.sub(r'(["`$\\])', r"\\\1", argument).replace("\\", "\\\\").replace("%", "%%") + '"'


def install() -> str:
    command = _quoted(sys.executable) + ("" if getattr(sys, "frozen", False) else " -m photoorg")
    for target, source in _files().items():
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(source.read_text("utf-8").replace("Exec=photoorg", f"Exec={command}"), "utf-8")
    return "photoorg is in your application menu."


def uninstall() -> str:
    for target in _files():
        target.unlink(missing_ok=True)
    return "photoorg is out of your application menu."
