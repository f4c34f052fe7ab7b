"""Masks over a snapshot, indexed by photo id: the photos of a kind, and those of a period."""

import os
from collections.abc import Callable
from datetime import date

import numpy as np

from photoorg.arrays import Mask
from photoorg.catalog.catalog import Catalog
from photoorg.catalog.rows import Flag, State
from photoorg.catalog.snapshot import DEGREE, NOWHERE, Snapshot
from photoorg.clock import DAY, Precision
from photoorg.labels.vocabulary import event_names, scene_names
from photoorg.search.documents import Column
from photoorg.search.keywords import Keywords, Phrase
from photoorg.search.periods import Period, Span
from photoorg.text import terms

# A photo that is only known to be from 2019 is not from 1 January 2019.
_DAYS_BY_PRECISION = {Precision.MONTH: 28, Precision.YEAR: 365}
_EPOCH = date(1970, 1, 1)


def _flagged(snapshot: Snapshot, flag: int) -> Mask:
    return np.asarray(snapshot.photos.flags & flag != 0)


# The values of `is:`.
KINDS: dict[str, Callable[[Snapshot], Mask]] = {
    "video": lambda snapshot: _flagged(snapshot, Flag.VIDEO),
    "raw": lambda snapshot: _flagged(snapshot, Flag.RAW),
    "live": lambda snapshot: _flagged(snapshot, Flag.LIVE),
    "favourite": lambda snapshot: _flagged(snapshot, Flag.FAVOURITE),
    "hidden": lambda snapshot: _flagged(snapshot, Flag.HIDDEN),
    "screenshot": lambda snapshot: _flagged(snapshot, Flag.SCREENSHOT),
    "photo": lambda snapshot: ~_flagged(snapshot, Flag.VIDEO),
    "offline": lambda snapshot: snapshot.photos.state == State.OFFLINE,
    "unreadable": lambda snapshot: _flagged(snapshot, Flag.NO_PIXELS) & (snapshot.photos.state == State.PRESENT),
    "undated": lambda snapshot: ~snapshot.dated,
    "located": lambda snapshot: snapshot.photos.lat != NOWHERE,
}


def of_kind(snapshot: Snapshot, kind: str) -> Mask:
    """The photos of one of the `KINDS`, and none for any other word."""
    if kind not in KINDS:
        return np.zeros_like(snapshot.listed)
    return KINDS[kind](snapshot)


def _midnight(day: date) -> int:
    return (day - _EPOCH).days * DAY


def _in_spans(spans: tuple[Span, ...], snapshot: Snapshot) -> Mask:
    photos = snapshot.photos
    starts, ends = np.array(sorted((_midnight(span.first), _midnight(span.end)) for span in spans)).T
    latest_begun = np.searchsorted(starts, photos.clock, "right") - 1
    found: Mask = (latest_begun >= 0) & (photos.clock < ends[latest_begun]) & snapshot.dated
    shortest = (ends - starts).min()
    for precision, days in _DAYS_BY_PRECISION.items():
        if shortest < days * DAY:
            found &= photos.precision != precision
    return found


def in_period(period: Period, snapshot: Snapshot) -> Mask:
    """The photos that are known to have been taken in the period."""
    found = _in_spans(period.spans, snapshot)
    if not period.southern:
        return found
    return np.where(snapshot.photos.lat < 0, _in_spans(period.southern, snapshot), found)


class Filters:
    def __init__(self, catalog: Catalog, snapshot: Snapshot, keywords: Keywords) -> None:
        self._catalog, self._snapshot, self._keywords = catalog, snapshot, keywords

    def of_ids(self, ids: list[int]) -> Mask:
        found = np.zeros_like(self._snapshot.listed)
        chosen = np.array(ids, int)
        found[chosen[chosen < len(found)]] = True
        return found

    def _in_fields(self, value: str, *fields: Column) -> Mask:
        """As a whole name if the library has one, so that place:York is not New York; else within names."""
        phrase = Phrase(tuple(terms(value)), (), fields)
        if not phrase.is_in(self._catalog.words):
            phrase = Phrase(phrase.terms, fields, prefix=True)
        return self._keywords.weights(self._keywords.by_column(phrase)) > 0

    def tagged(self, kind: str, value: str, names: Callable[[str], list[str]] = lambda name: [name]) -> Mask:
        tags, wanted = self._catalog.tags, terms(value)
        known = tags.names(kind)
        matching = [value] if value in known else [tag for tag in known if wanted and wanted in map(terms, names(tag))]
        return self.of_ids([photo for tag in matching for photo in tags.photos(kind, tag)])

    def _event(self, value: str) -> Mask:
        if value.startswith("#"):
            return np.asarray(self._snapshot.photos.event == number(value[1:]))
        wanted, events = terms(value), self._catalog.events
        labels = [id for id in events.labels() if wanted in map(terms, event_names(id))]
        by_label = np.isin(self._snapshot.photos.event, events.ids_labelled(labels))
        return by_label if labels else self._in_fields(value, Column.TITLE)

    def _folder(self, value: str) -> Mask:
        if not os.path.isabs(value):
            return self._in_fields(value, Column.FILE)
        return self.of_ids(self._catalog.files.photos_in(row.id for row in self._catalog.directories.under(value)))

    def _within(self, value: str) -> Mask:
        """South, west, north, east; a box whose west is east of its east crosses the date line."""
        try:
            south, west, north, east = (float(part) * DEGREE for part in value.split(","))
        except ValueError:
            return self.of_ids([])
        lat, lon = self._snapshot.photos.lat, self._snapshot.photos.lon
        between = (lon >= west) & (lon <= east) if west <= east else (lon >= west) | (lon <= east)
        return np.asarray((lat >= south) & (lat <= north) & (lat != NOWHERE) & between)

    def shown(self, field: str, value: str) -> str:
        """The value as people should see it, where it is an id."""
        if field == "trip" and (trip := self._catalog.trips.get(number(value))):
            return trip.title
        if field == "event" and value.startswith("#") and (event := self._catalog.events.get(number(value[1:]))):
            return event.title
        names = {"scene": scene_names(value)[0], "event": event_names(value)[0], "folder": os.path.basename(value)}
        return (names | {"like": "this photo", "within": "an area of the map"}).get(field) or value

    def matching(self, field: str, value: str) -> Mask:
        photos = self._snapshot.photos
        by_field: dict[str, Callable[[], Mask]] = {
            "place": lambda: self._in_fields(value, Column.PLACE, Column.ALIAS, Column.KIND),
            "scene": lambda: self.tagged("scene", value, scene_names),
            "event": lambda: self._event(value),
            "camera": lambda: self._in_fields(value, Column.CAMERA),
            "is": lambda: of_kind(self._snapshot, "".join(terms(value)).replace("favorite", "favourite")),
            "keyword": lambda: self.tagged("keyword", value),
            "album": lambda: self.tagged("album", value),
            "rating": lambda: photos.rating >= min(number(value.rstrip("+")), 6),
            "folder": lambda: self._folder(value),
            "trip": lambda: self._snapshot.events.trip[photos.event] == number(value),
            "within": lambda: self._within(value),
        }
        return by_field[field]()


def number(text: str) -> int:
    """One that nothing has, for what is not a number."""
    return int(text) if text.isdecimal() and len(text) < 10 else 2**31 - 1
