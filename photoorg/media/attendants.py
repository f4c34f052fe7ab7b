"""The small files that belong to a photo's file, and go wherever it goes: sidecars, and other programs' edits."""

import os
import re

from photoorg.media import takeout
from photoorg.media.formats import extension
from photoorg.media.walk import Entry

_AFTER_NAME = ("pp3", "dop")  # RawTherapee's and DxO's


def _existing(start: str, suffix: str) -> list[str]:
    return [path for path in (f"{start}.{suffix}", f"{start}.{suffix.upper()}") if os.path.isfile(path)][:1]


def edit_files(entry: Entry) -> list[str]:
    """The paths of the files in which Apple's Photos and RAW developers keep their edits of this one."""
    folder, stem = os.path.split(os.path.splitext(entry.path)[0])
    stems = dict.fromkeys([stem, re.sub(r"^IMG_(?=\d)", "IMG_O", stem)])  # an iPhone keeps two
    found = [path for each in stems for path in _existing(os.path.join(folder, each), "aae")]
    return found + [path for suffix in _AFTER_NAME for path in _existing(entry.path, suffix)]


def xmp_sidecars(entry: Entry) -> list[str]:
    return [path for path in entry.sidecars if extension(path) == "xmp"]


def attendants(entry: Entry) -> list[str]:
    """The paths of its sidecars, its edits and its own Takeout JSON. Another file may share one."""
    folder, name = os.path.split(entry.path)
    json = [path for path in entry.sidecars if extension(path) == "json" and os.path.dirname(path) == folder]
    own_names = {each.lower() for each in takeout.json_names(name)} if json else set()
    return (
        xmp_sidecars(entry) + [path for path in json if os.path.basename(path).lower() in own_names] + edit_files(entry)
    )
