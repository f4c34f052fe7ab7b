"""The system libraries that Qt's wheels need on Linux. It needs only Python, so run.py can use it before set-up."""

import ctypes

# By Debian's and Ubuntu's package names.
_ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_XCB = "cursor0 icccm4 image0 keysyms1 randr0 render0 render-util0 shape0 shm0 sync1 util1 xfixes0 xkb1"
_FOR_X11 = {"libX11-xcb.so.1": "libx11-xcb1", "libxkbcommon-x11.so.0": "libxkbcommon-x11-0"} | {
    f"libxcb-{part[:-1]}.so.{part[-1]}": f"libxcb-{part}" for part in _XCB.split()
}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing_packages(*, x11: bool) -> list[str]:
    return [package for library, package in (_ALWAYS | _FOR_X11 if x11 else _ALWAYS).items() if not _loads(library)]


def install_command(packages: list[str]) -> str:
    return f"apt-get install -y {' '.join(packages)}"
