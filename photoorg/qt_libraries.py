"""The system libraries that Qt's wheels need on Linux.

This module imports only the standard library, so that run.py can use it before anything is installed.
"""

import ctypes

# Each library's file, and the package that has it on Debian and Ubuntu
_ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_XCB_VERSIONS = {
    "cursor": 0, "icccm": 4, "image": 0, "keysyms": 1, "randr": 0, "render": 0, "render-util": 0, "shape": 0, "shm": 0,
    "sync": 1, "util": 1, "xfixes": 0, "xkb": 1,
}  # fmt: skip
_FOR_X11 = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    **{f"libxcb-{name}.so.{version}": f"libxcb-{name}{version}" for name, version in _XCB_VERSIONS.items()},
}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing_packages(*, x11: bool) -> list[str]:
    """The names of the packages whose libraries cannot be loaded."""
    needed = (_ALWAYS | _FOR_X11) if x11 else _ALWAYS
    return [package for library, package in needed.items() if not _loads(library)]


def install_command(packages: list[str]) -> str:
    return f"apt-get install -y {' '.join(packages)}"
