"""What Google Takeout's JSON says of a photo or an album."""

import json
import re
from dataclasses import dataclass
from typing import Any

from photoorg.errors import PhotoorgError
from photoorg.geo import Position, valid_position
from photoorg.media.dates import from_unix
from photoorg.media.facts import DateSource, Stamp

# What Google calls an album that the user did not name: "Untitled(2)", "Photos from 2019"
_UNTITLED = re.compile(r"(untitled|sans titre|unbenannt|sin título|(ph|f)oto\w* \w+ \d{4})?(\(\d+\))?", re.IGNORECASE)


@dataclass(frozen=True)
class Takeout:
    """What one JSON file says. An album's gives only `album`, and a photo's gives the rest."""

    taken: Stamp | None = None
    position: Position | None = None
    caption: str = ""
    people: tuple[str, ...] = ()
    favourite: bool = False
    album: str = ""


def _position(data: dict[str, Any]) -> Position | None:
    for key in ("geoData", "geoDataExif"):  # the first holds the user's edits
        spot = data.get(key) or {}
        lat: Any = spot.get("latitude")
        lon: Any = spot.get("longitude")
        if lat in (None, "") or lon in (None, ""):
            continue
        if position := valid_position(float(lat), float(lon)):
            return position
    return None


def _photo(data: dict[str, Any]) -> Takeout:
    time = data["photoTakenTime"] or {}
    seconds = int(float(time.get("timestamp") or 0))
    people = data.get("people") or []
    return Takeout(
        taken=from_unix(seconds, DateSource.TAKEOUT),
        position=_position(data),
        caption=str(data.get("description") or "").strip(),
        people=tuple(str(person["name"]) for person in people if person.get("name")),
        favourite=data.get("favorited") is True,
    )


def _album(data: dict[str, Any]) -> Takeout:
    album = data.get("albumData", data)  # older exports nest it
    title = str(album.get("title") or "").strip()
    if _UNTITLED.fullmatch(title):
        return Takeout()
    return Takeout(album=title)


def parse(content: bytes) -> Takeout:
    """What a photo's JSON or an album's says; any other JSON says nothing. Raises PhotoorgError if it is not valid."""
    try:
        data = json.loads(content)
        if not isinstance(data, dict):
            return Takeout()
        return _photo(data) if "photoTakenTime" in data else _album(data)
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise PhotoorgError("it is not valid Takeout JSON") from error
