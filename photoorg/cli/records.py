"""Photos and events as JSON, and as lines for people. docs/command-line.md explains the JSON's fields."""

import os
from typing import Any

from photoorg.clock import iso_text, offset_text
from photoorg.home import Home
from photoorg.library.queries.browse import Event, Photo, Place, Sight
from photoorg.text import counted

_TIME_WIDTH = len("2022-08-06 11:00")


def _place_json(place: Place | None) -> dict[str, Any] | None:
    if place is None:
        return None
    area = place.area
    return {
        "name": place.name or None,
        "kind": place.kind or None,
        "town": area.town or None,
        "county": area.county or None,
        "region": area.region or None,
        "country": area.country or None,
        "country_code": area.country_code or None,
        "near": place.near,
        "nearby": place.nearby.split("\n") if place.nearby else [],
    }


def _sight_json(sight: Sight | None) -> dict[str, Any] | None:
    if sight is None:
        return None
    return {
        "name": sight.name,
        "lat": sight.lat,
        "lon": sight.lon,
        "town": sight.town or None,
        "country": sight.country,
        "country_code": sight.country_code,
    }


def photo_json(photo: Photo, home: Home) -> dict[str, Any]:
    thumbnail = home.thumbnail(photo.fingerprint)
    return {
        "id": photo.id,
        "files": photo.files,
        "taken": photo.taken.isoformat(),
        "utc_offset": None if photo.utc_offset is None else offset_text(photo.utc_offset),
        "time_source": photo.time_source,
        "time_precision": photo.precision.name.lower(),
        "lat": photo.lat,
        "lon": photo.lon,
        "location_source": photo.location_source,
        "place": _place_json(photo.place),
        "width": photo.width or None,
        "height": photo.height or None,
        "thumbnail": thumbnail if os.path.exists(thumbnail) else None,
        "rotation": photo.rotation,
        "scenes": [scene.id for scene in photo.scenes],
        "keywords": photo.notes.keywords,
        "albums": photo.notes.albums,
        "caption": photo.notes.caption or None,
        "text": photo.text or None,
        "camera": photo.camera or None,
        "rating": photo.rating,
        "favourite": photo.is_favourite,
        "hidden": photo.is_hidden,
        "video": photo.is_video,
        "event": photo.event or None,
        "offline": photo.is_offline,
        "problem": photo.problem or None,
    }


def event_json(event: Event, trip_title: str | None) -> dict[str, Any]:
    return {
        "id": event.id,
        "title": event.title,
        "label": event.label.id if event.label else None,
        "category": event.category,
        "start": event.start.isoformat(),
        "end": event.end.isoformat(),
        "photos": event.size,
        "trip": event.trip or None,
        "trip_title": trip_title,
        "place": _place_json(event.place),
        "looks_like": _sight_json(event.looks_like),
        "cover": event.cover or None,
    }


def photo_line(photo: Photo) -> str:
    """The photo's time and path, followed by its place, scenes, keywords and problem, where it has them."""
    when = iso_text(photo.taken, photo.precision)[:_TIME_WIDTH] or "undated"
    parts = [when.ljust(_TIME_WIDTH), photo.files[0]]
    if photo.place:
        parts.append(photo.place.text)
    scenes = [scene.name for scene in photo.scenes]
    parts.append(", ".join(scenes + photo.notes.keywords))
    if photo.is_offline:
        parts.append("offline")
    parts.append(photo.problem)
    return "  ".join([part for part in parts if part])


def event_line(event: Event) -> str:
    """The event's title, label, dates, guessed place and size, and the search that finds it."""
    label = f" [{event.label.name}]" if event.label else ""
    guess = f", looks like {event.looks_like.spoken}" if event.looks_like else ""
    return f"{event.title}{label}, {event.dates}{guess}, {counted(event.size, 'photo')} (event:#{event.id})"
