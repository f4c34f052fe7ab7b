"""The small files that belong to a photo's file, and go wherever it goes: sidecars, and other programs' edits."""

import itertools
import os
import re

from photoorg.media import takeout_files
from photoorg.media.formats import extension
from photoorg.media.walk import Entry

_AFTER_NAME = ("pp3", "dop")  # RawTherapee's and DxO's
_LONGEST_GAP = 3  # versions in a row that may have been deleted


def _existing(start: str, suffix: str) -> list[str]:
    return [path for path in (f"{start}.{suffix}", f"{start}.{suffix.upper()}") if os.path.isfile(path)][:1]


def _further_versions(path: str) -> list[str]:
    """darktable keeps each further version of IMG.dng in IMG_01.dng.xmp and so on."""
    start, ending = os.path.splitext(path)
    found, last = [], 0
    for number in itertools.count(1):
        name = f"{start}_{number:02}{ending}"
        if number > last + _LONGEST_GAP + 1:
            break
        if os.path.isfile(f"{name}.xmp") and not os.path.lexists(name):
            found.append(f"{name}.xmp")
            last = number
    return found


def edit_files(entry: Entry) -> list[str]:
    """The paths of the files in which Apple's Photos and RAW developers keep their edits of this one."""
    folder, stem = os.path.split(os.path.splitext(entry.path)[0])
    stems = dict.fromkeys([stem, re.sub(r"^IMG_(?=\d)", "IMG_O", stem)])  # an iPhone keeps two
    found = [path for each in stems for path in _existing(os.path.join(folder, each), "aae")]
    found += [path for suffix in _AFTER_NAME for path in _existing(entry.path, suffix)]
    return found + _further_versions(entry.path)


def xmp_sidecars(entry: Entry) -> list[str]:
    return [path for path in entry.sidecars if extension(path) == "xmp"]


def attendants(entry: Entry) -> list[str]:
    """The paths of its sidecars, its edits and its own Takeout JSON. Another file may share one."""
    folder, name = os.path.split(entry.path)
    json = [path for path in entry.sidecars if extension(path) == "json" and os.path.dirname(path) == folder]
    own_names = {each.lower() for each in takeout_files.json_names(name)} if json else set()
    return (
        xmp_sidecars(entry) + [path for path in json if os.path.basename(path).lower() in own_names] + edit_files(entry)
    )
