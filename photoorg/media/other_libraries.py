"""Folders that are another program's library. Adding or removing a file there would damage that library."""

import os
import re
from pathlib import PurePath

from photoorg.errors import PhotoorgError

_LIBRARY_FOLDER = re.compile(
    r".*\.(photoslibrary|photolibrary|migratedphotolibrary|aplibrary|migratedaplibrary|lrlibrary|cocatalog)"
    r"|iphoto library",
    re.IGNORECASE,
)


def check_not_in_other_library(path: str) -> None:
    """Raise PhotoorgError if the path is in a library of Photos, iPhoto, Aperture, Lightroom or Capture One."""
    for name in (*PurePath(path).parts, *PurePath(os.path.realpath(path)).parts):
        if _LIBRARY_FOLDER.fullmatch(name):
            raise PhotoorgError(f"it is inside “{name}”, which only its own program may change")  # follows a colon
