"""What Google Takeout's JSON says of a photo or an album."""

import json
import re
from dataclasses import dataclass

from photoorg.errors import PhotoorgError
from photoorg.geo import Position, valid_position
from photoorg.media.dates import from_unix
from photoorg.media.facts import Stamp

_UNTITLED = re.compile(r"(untitled|sans titre|unbenannt|sin título|(ph|f)oto\w* \w+ \d{4})?(\(\d+\))?", re.IGNORECASE)


@dataclass(frozen=True)
class Takeout:
    taken: Stamp | None = None
    position: Position | None = None
    caption: str = ""
    people: tuple[str, ...] = ()
    favourite: bool = False
    album: str = ""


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
