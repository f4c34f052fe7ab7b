"""Starting the window, or saying in one line why it cannot start."""

import gc
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from photoorg.errors import PhotoorgError
from photoorg.qt_libraries import install_command, missing_packages


def _check_system() -> None:
    """Raise if the display or a library is missing, since Qt would simply abort the process."""
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if not (platform or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise PhotoorgError(
            "There is no display to open the window on. `photoorg --help` lists what works without one."
        )
    if getattr(sys, "frozen", False):  # a packaged build brings its own libraries
        return
    uses_x11 = platform == "xcb" or not (platform or os.environ.get("WAYLAND_DISPLAY"))
    if missing := missing_packages(x11=uses_x11):
        raise PhotoorgError(f"The window needs system libraries that are missing. Run: sudo {install_command(missing)}")


@contextmanager
def garbage_collector_off() -> Iterator[None]:
    """Turn the garbage collector off, and afterwards have it ignore every object that exists by then.

    It is for imports: what they make lives for good, so looking for garbage among it only delays the window.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def launch(folders: Sequence[Path]) -> int:
    _check_system()
    with garbage_collector_off():
        from photoorg.gui.application import run

    return run(folders)
