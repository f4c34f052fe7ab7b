"""The keys by which sidecars name events, since an event's id means nothing to another catalog."""

import hashlib
import os
from functools import cache

from photoorg.catalog import fields
from photoorg.catalog.catalog import Catalog


def _key_by_members(catalog: Catalog, event: int) -> str:
    """A key made from the event's pictures, so that any catalog with the same event gives it the same key."""
    files = catalog.files.by_id(photo.file for photo in catalog.photos.of_events([event])).values()
    pictures = sorted(file.picture_sample or file.sample for file in files)
    return hashlib.sha256(str(pictures).encode()).hexdigest()[:16]


def assign_event_keys(catalog: Catalog, events: set[int]) -> dict[int, str]:
    """Give a key to each of these events that has none. Returns, by id, a key of every event that has any."""
    id_by_key = catalog.statements.of_library(fields.EVENT_KEY)
    if events - set(id_by_key.values()):
        with catalog.db.writing(durable=True):
            id_by_key = catalog.statements.of_library(fields.EVENT_KEY)  # again, now that nobody else can write
            for event in events - set(id_by_key.values()):
                key = _key_by_members(catalog, event)
                if key in id_by_key:  # another event has it, so this one gets a random key of the same length
                    key = os.urandom(8).hex()
                id_by_key[key] = event
            catalog.statements.put(fields.EVENT_KEY.of(fields.LIBRARY_ID, id, key) for key, id in id_by_key.items())
    return {id: key for key, id in id_by_key.items()}


class EventFinder:
    """Finds the events that keys in sidecars stand for, inside one transaction."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._key_by_members = cache(lambda event: _key_by_members(catalog, event))

    def known(self, key: str) -> int | None:
        """The id of the event that has this key here."""
        return self._catalog.statements.value(fields.EVENT_KEY, fields.LIBRARY_ID, key)

    def recognise(self, key: str, photo: int) -> int | None:
        """If the pictures of the photo's event yield this key, record it as that event's, and return the event's id."""
        row = self._catalog.photos.get(photo)
        if row is None or not row.event or self._key_by_members(row.event) != key:
            return None
        self._catalog.statements.put([fields.EVENT_KEY.of(fields.LIBRARY_ID, row.event, key)])
        return row.event

    def add(self, key: str) -> int:
        """Reserve an id for a new event with this key, and return the id."""
        id = self._catalog.events.next_id()
        self._catalog.events.reserve([id])
        self._catalog.statements.put([fields.EVENT_KEY.of(fields.LIBRARY_ID, id, key)])
        return id
