"""The small files that belong to a photo's file, and go wherever it goes: sidecars, and other programs' edits."""

import itertools
import os
import re

from photoorg.media import takeout_files
from photoorg.media.formats import extension
from photoorg.media.walk import Entry

_DEVELOPERS_EXTENSIONS = ("pp3", "dop")  # RawTherapee's and DxO's, which follow the whole name: IMG.dng.pp3
_LONGEST_GAP = 3  # versions in a row that may have been deleted


def _existing(start: str, suffix: str) -> list[str]:
    """The path START.suffix or else START.SUFFIX, in a list, which is empty if neither is a file."""
    for path in (f"{start}.{suffix}", f"{start}.{suffix.upper()}"):
        if os.path.isfile(path):
            return [path]
    return []


def _further_versions(path: str) -> list[str]:
    """The paths of darktable's further versions of a photo. Those of IMG.dng are IMG_01.dng.xmp and so on."""
    start, ending = os.path.splitext(path)
    versions = []
    missing_in_a_row = 0
    for number in itertools.count(1):
        version = f"{start}_{number:02}{ending}"
        if os.path.isfile(f"{version}.xmp") and not os.path.lexists(version):  # or it is that photo's sidecar
            versions.append(f"{version}.xmp")
            missing_in_a_row = 0
        else:
            missing_in_a_row += 1
        if missing_in_a_row > _LONGEST_GAP:
            break
    return versions


def edit_files(entry: Entry) -> list[str]:
    """The paths of the files in which Apple's Photos and RAW developers keep their edits of this one."""
    folder, name = os.path.split(entry.path)
    stem, _ = os.path.splitext(name)
    originals_stem = re.sub(r"^IMG_(?=\d)", "IMG_O", stem)  # an iPhone keeps both IMG_1234.AAE and IMG_O1234.AAE
    paths = []
    for aae_stem in dict.fromkeys([stem, originals_stem]):
        paths += _existing(os.path.join(folder, aae_stem), "aae")
    for suffix in _DEVELOPERS_EXTENSIONS:
        paths += _existing(entry.path, suffix)
    return paths + _further_versions(entry.path)


def xmp_sidecars(entry: Entry) -> list[str]:
    return [path for path in entry.sidecars if extension(path) == "xmp"]


def _own_takeout_json(entry: Entry) -> list[str]:
    """The paths of the JSON beside the file that is about it alone, as opposed to its album."""
    folder, name = os.path.split(entry.path)
    beside = [path for path in entry.sidecars if extension(path) == "json" and os.path.dirname(path) == folder]
    if not beside:
        return []
    own_names = {json_name.lower() for json_name in takeout_files.json_names(name)}
    return [path for path in beside if os.path.basename(path).lower() in own_names]


def attendants(entry: Entry) -> list[str]:
    """The paths of a file's sidecars, its own Takeout JSON and its edits. Another file may share one."""
    return xmp_sidecars(entry) + _own_takeout_json(entry) + edit_files(entry)
