#!/usr/bin/env python3
"""Set photoorg up in .venv, if need be, and run it.

python3 run.py [FOLDER]     the window; any photoorg command works too
python3 run.py --test       the tests; further arguments go to pytest
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install_qt_libraries() -> None:
    """Install Qt's system libraries if we may. Otherwise say which line to run; the command line needs none."""
    from photoorg.qt_libraries import install_command, missing_packages

    missing = missing_packages(x11=True) if sys.platform == "linux" else []
    if not missing:
        return
    sudo = [] if os.geteuid() == 0 else ["sudo", "--non-interactive"]

    def succeeds(command: str) -> bool:
        return subprocess.call([*sudo, *command.split()], stdout=sys.stderr) == 0

    is_allowed = not sudo or (shutil.which("sudo") and subprocess.call([*sudo, "true"], stderr=subprocess.DEVNULL) == 0)
    can_install = is_allowed and shutil.which("apt-get")
    if not (can_install and succeeds("apt-get update") and succeeds(install_command(missing))):
        print(f"The window needs system libraries. Run: sudo {install_command(missing)}", file=sys.stderr)


def set_up(extra: str) -> None:
    """Make the environment, once for each version of pyproject.toml."""
    done = VENV / f"ready{extra}-{hashlib.sha256((ROOT / 'pyproject.toml').read_bytes()).hexdigest()[:12]}"
    if done.exists():
        return
    print("Setting up photoorg in .venv. This takes a minute or two, once.", file=sys.stderr)
    install_qt_libraries()
    if subprocess.call([sys.executable, "-m", "venv", str(VENV)], stdout=sys.stderr):
        sys.exit("Python could not make an environment. On Debian and Ubuntu, run: sudo apt-get install python3-venv")
    if subprocess.call([str(PYTHON), "-m", "pip", "install", "--quiet", "--editable", f".{extra}"], cwd=ROOT):
        sys.exit("The packages could not be installed. Setting up needs the network once; check it and try again.")
    done.touch()


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("photoorg needs Python 3.11 or later.")
    arguments = sys.argv[1:]
    if arguments[:1] == ["--test"]:
        set_up("[dev]")
        return subprocess.call([str(PYTHON), "-m", "pytest", *arguments[1:]], cwd=ROOT)
    set_up("")
    command = [str(PYTHON), "-P", "-m", "photoorg", *arguments]
    if os.name == "nt":  # exec would hand the prompt back at once
        return subprocess.call(command)
    return os.execv(command[0], command)


if __name__ == "__main__":
    sys.exit(main())
