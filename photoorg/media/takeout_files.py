"""Google Takeout's files: which JSON belongs to a photo, and where it may lie."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from photoorg.media.companions import without_edit_mark

_LONGEST_NAME = 46  # Takeout cuts a JSON's name to so many characters, before it adds any "(n)" and ".json"


def _shortenings(text: str) -> Iterable[str]:
    """The text as Takeout may have left it: whole, or cut to its limit in characters or in UTF-16's two-byte units."""
    utf16 = text.encode("utf-16-le", "surrogatepass")
    cut_in_utf16 = utf16[: 2 * _LONGEST_NAME].decode("utf-16-le", "ignore")
    return dict.fromkeys([text, text[:_LONGEST_NAME], cut_in_utf16])


def _names_for(stem: str, extension: str, copy_number: str) -> Iterator[str]:
    """Yield the JSON names for a file's stem and extension. `copy_number` is a text such as "(1)", or is empty."""
    for base in dict.fromkeys([stem, without_edit_mark(stem)]):
        for ending in (f"{extension}.supplemental-metadata", extension, ".supplemental-metadata", ""):
            for start in _shortenings(base + ending):
                yield f"{start}{copy_number}.json"


def json_names(name: str) -> Iterator[str]:
    """Yield the names that a file's JSON may have, likeliest first."""
    stem, extension = os.path.splitext(name)
    yield from _names_for(stem, extension, copy_number="")  # "(1)" may be part of the real name
    if numbered := re.fullmatch(r"(.*?)(\(\d+\))", stem):  # a(1).jpg has a.jpg(1).json
        yield from _names_for(numbered[1], extension, copy_number=numbered[2])


def _is_export_part(path: Path) -> bool:
    """Whether it is named like one of the archives that a large export comes in, or like the folder of one."""
    return path.name.lower().startswith("takeout")


@lru_cache(maxsize=8)
def _export_parts_in(folder: Path, mtime_ns: int) -> list[Path]:
    """The unpacked parts of an export in this folder. `mtime_ns` is only for the cache, to keep it fresh."""
    return sorted(path for path in folder.iterdir() if _is_export_part(path))


def sister_folders(folder: str) -> list[Path]:
    """The same album in the other unpacked parts of an export, where a photo's JSON may have landed."""
    if "takeout" not in folder.lower():
        return []
    path = Path(folder)
    sisters = []
    for part in path.parents:
        if _is_export_part(part):
            all_parts = _export_parts_in(part.parent, part.parent.stat().st_mtime_ns)
            sisters += [other / path.relative_to(part) for other in all_parts if other != part]
    return [sister for sister in sisters if sister.is_dir()]
