"""Google Takeout: which JSON belongs to a file, and what it says."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from photoorg.errors import PhotoorgError
from photoorg.geo import Position, valid_position
from photoorg.media.companions import without_edit_mark
from photoorg.media.dates import from_unix
from photoorg.media.facts import Stamp

_CUT = 46  # characters of a JSON's name before any "(n)" and ".json"
_UNTITLED = re.compile(r"(untitled|sans titre|unbenannt|sin título|(ph|f)oto\w* \w+ \d{4})?(\(\d+\))?", re.IGNORECASE)


@dataclass(frozen=True)
class Takeout:
    taken: Stamp | None = None
    position: Position | None = None
    caption: str = ""
    people: tuple[str, ...] = ()
    favourite: bool = False
    album: str = ""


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


def parse(content: bytes) -> Takeout:
    """A photo's JSON or an album's; any other JSON says nothing."""
    try:
        data = json.loads(content)
        if not isinstance(data, dict):
            return Takeout()
        if "photoTakenTime" not in data:
            title = str(data.get("albumData", data).get("title") or "").strip()
            return Takeout(album="" if _UNTITLED.fullmatch(title) else title)
        spots = (data.get(key) or {} for key in ("geoData", "geoDataExif"))  # the first holds the user's edits
        pairs = (["" if spot.get(axis) is None else spot[axis] for axis in ("latitude", "longitude")] for spot in spots)
        positions = (valid_position(float(lat), float(lon)) for lat, lon in pairs if "" not in (lat, lon))
        return Takeout(
            taken=from_unix(int(float((data["photoTakenTime"] or {}).get("timestamp") or 0)), "takeout"),
            position=next(filter(None, positions), None),
            caption=str(data.get("description") or "").strip(),
            people=tuple(str(person["name"]) for person in data.get("people") or () if person.get("name")),
            favourite=data.get("favorited") is True,
        )
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise PhotoorgError("it is not valid Takeout JSON") from error
