"""The small files that belong to a photo's file, and go wherever it goes: sidecars, and other programs' edits."""

import itertools
import os
import re

from photoorg.media import takeout_files
from photoorg.media.formats import extension
from photoorg.media.walk import Entry

_RAW_EDITORS_EXTENSIONS = ("pp3", "dop")  # RawTherapee's and DxO's, which follow the whole name: IMG.dng.pp3
_LONGEST_GAP = 3  # the search for darktable's versions ends once more numbers than this are missing in a row


def _file_in_either_case(start: str, suffix: str) -> list[str]:
    """The path START.suffix or else START.SUFFIX, in a list, which is empty if neither is a file."""
    for path in (f"{start}.{suffix}", f"{start}.{suffix.upper()}"):
        if os.path.isfile(path):
            return [path]
    return []


def _darktable_versions(path: str) -> list[str]:
    """The paths of the sidecars for darktable's further versions of a photo: IMG_01.dng.xmp and so on, for IMG.dng."""
    start, ending = os.path.splitext(path)
    versions = []
    missing_in_a_row = 0
    for number in itertools.count(1):
        version = f"{start}_{number:02}{ending}"
        # If there is a file IMG_01.dng, then IMG_01.dng.xmp is simply that file's sidecar.
        if os.path.isfile(f"{version}.xmp") and not os.path.lexists(version):
            versions.append(f"{version}.xmp")
            missing_in_a_row = 0
        else:
            missing_in_a_row += 1
        if missing_in_a_row > _LONGEST_GAP:
            break
    return versions


def edit_files(entry: Entry) -> list[str]:
    """The paths of the files in which Apple's Photos and RAW editors keep their edits of this file."""
    folder, name = os.path.split(entry.path)
    stem, _ = os.path.splitext(name)
    originals_stem = re.sub(r"^IMG_(?=\d)", "IMG_O", stem)  # an iPhone keeps both IMG_1234.AAE and IMG_O1234.AAE
    paths = []
    for aae_stem in dict.fromkeys([stem, originals_stem]):
        paths += _file_in_either_case(os.path.join(folder, aae_stem), "aae")
    for suffix in _RAW_EDITORS_EXTENSIONS:
        paths += _file_in_either_case(entry.path, suffix)
    return paths + _darktable_versions(entry.path)


def xmp_sidecars(entry: Entry) -> list[str]:
    return [path for path in entry.sidecars if extension(path) == "xmp"]


def _own_takeout_json(entry: Entry) -> list[str]:
    """The paths of the Takeout JSON files in the file's folder that describe the file itself, and not its album."""
    folder, name = os.path.split(entry.path)
    beside = [path for path in entry.sidecars if extension(path) == "json" and os.path.dirname(path) == folder]
    if not beside:
        return []
    own_names = {json_name.lower() for json_name in takeout_files.json_names(name)}
    return [path for path in beside if os.path.basename(path).lower() in own_names]


def attendants(entry: Entry) -> list[str]:
    """The paths of a file's sidecars, its own Takeout JSON and its edits. Some may belong to another file too."""
    return xmp_sidecars(entry) + _own_takeout_json(entry) + edit_files(entry)
