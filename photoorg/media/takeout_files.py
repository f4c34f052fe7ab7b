"""Google Takeout's files: which JSON belongs to a photo, and where it may lie."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from photoorg.media.companions import without_edit_mark

_CUT = 46  # characters of a JSON's name before any "(n)" and ".json"


def json_names(name: str) -> Iterator[str]:
    """The names that a file's JSON may have, likeliest first."""
    stem, extension = os.path.splitext(name)
    readings = [(stem, "")]  # "(1)" may be part of the real name
    if numbered := re.fullmatch(r"(.*?)(\(\d+\))", stem):
        readings.append((numbered[1], numbered[2]))
    for stem, number in readings:
        for base in dict.fromkeys([stem, without_edit_mark(stem)]):
            for ending in (f"{extension}.supplemental-metadata", extension, ".supplemental-metadata", ""):
                whole = base + ending
                in_utf16 = whole.encode("utf-16-le", "surrogatepass")[: 2 * _CUT].decode("utf-16-le", "ignore")
                for cut in dict.fromkeys([whole, whole[:_CUT], in_utf16]):
                    yield f"{cut}{number}.json"


@lru_cache(maxsize=8)
def _parts_beside(folder: Path, changed: int) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.name.lower().startswith("takeout"))


def sister_folders(folder: str) -> list[Path]:
    """The same album in the other unpacked parts of an export, where a photo's JSON may have landed."""
    if "takeout" not in folder.lower():
        return []
    path, sisters = Path(folder), []
    for part in path.parents:
        if part.name.lower().startswith("takeout"):
            others = _parts_beside(part.parent, part.parent.stat().st_mtime_ns)
            sisters += [other / path.relative_to(part) for other in others if other != part]
    return [sister for sister in sisters if sister.is_dir()]
