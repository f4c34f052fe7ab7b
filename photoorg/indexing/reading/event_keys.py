"""The keys by which sidecars name events, since an event's id means nothing to another catalog."""

import hashlib
import os
from functools import cache

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog


def _key_by_members(catalog: Catalog, event: int) -> str:
    """The key that any catalog gives the event, if the same pictures are in it there."""
    files = catalog.files.by_id(photo.file for photo in catalog.photos.of_events([event])).values()
    pictures = sorted(file.picture_sample or file.sample for file in files)
    return hashlib.sha256(str(pictures).encode()).hexdigest()[:16]


def keys_of_events(catalog: Catalog, events: set[int]) -> dict[int, str]:
    """By id, the key of every event that has one. These events get one if they have none."""
    ids = catalog.statements.of_library(fields.EVENT_KEY)
    if events - set(ids.values()):
        with catalog.db.writing(durable=True):
            ids = catalog.statements.of_library(fields.EVENT_KEY)
            for event in events - set(ids.values()):
                key = _key_by_members(catalog, event)
                ids[os.urandom(8).hex() if key in ids else key] = event
            catalog.statements.put(fields.EVENT_KEY.of(0, id, key) for key, id in ids.items())
    return {id: key for key, id in ids.items()}


class EventFinder:
    """Finds the events that keys in sidecars stand for, inside one transaction."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._key_by_members = cache(lambda event: _key_by_members(catalog, event))

    def known(self, key: str) -> int | None:
        """The id of the event that has this key here."""
        return self._catalog.statements.value(fields.EVENT_KEY, 0, key)

    def recognise(self, key: str, photo: int) -> int | None:
        """The id of the photo's event, if its members give this key. It has the key from then on."""
        row = self._catalog.photos.get(photo)
        if row is None or not row.event or self._key_by_members(row.event) != key:
            return None
        self._catalog.statements.put([fields.EVENT_KEY.of(0, row.event, key)])
        return row.event

    def add(self, key: str) -> int:
        """The id of a new event with this key."""
        id = self._catalog.events.next_id()
        self._catalog.events.reserve([id])
        self._catalog.statements.put([fields.EVENT_KEY.of(0, id, key)])
        return id
