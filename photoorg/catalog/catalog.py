"""The catalog's tables, together."""

import json
import os
import threading
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from photoorg.catalog import rows
from photoorg.catalog.database import Database
from photoorg.catalog.fields import LIBRARY_ID, NO_TEXT
from photoorg.catalog.history import History
from photoorg.catalog.snapshot import Snapshot
from photoorg.catalog.stale import Stale
from photoorg.catalog.statements import StatementTable
from photoorg.catalog.tables.directories import Directories
from photoorg.catalog.tables.events import Events
from photoorg.catalog.tables.files import Files
from photoorg.catalog.tables.moments import Moments
from photoorg.catalog.tables.photos import Photos
from photoorg.catalog.tables.results import ResultTable
from photoorg.catalog.tables.table import Table
from photoorg.catalog.tables.tags import Tags
from photoorg.catalog.tables.texts import Texts
from photoorg.catalog.tables.todo import Todo
from photoorg.catalog.words import Words


class Catalog:
    def __init__(self, path: Path) -> None:
        db = Database(path)
        self.db = db
        self.directories = Directories(db, "directories", rows.DirectoryRow)
        self.files = Files(db, "files", rows.FileRow)
        self.photos = Photos(db, "photos", rows.PhotoRow)
        self.events = Events(db, "events", rows.EventRow)
        self.evidence = Table(db, "evidence", rows.EvidenceRow)
        self.trips = Table(db, "trips", rows.TripRow)
        self.areas = Table(db, "areas", rows.AreaRow)
        self.places = Table(db, "places", rows.PlaceRow)
        self.tags = Tags(db)
        self.results = ResultTable(db)
        self.words = Words(db)
        self.texts = Texts(db)
        self.moments = Moments(db)
        self.todo = Todo(db)
        self.statements = StatementTable(db, self.files, self.photos, self.todo)
        self.history = History(db, self.statements)
        self._snapshot = Snapshot()
        self._snapshot_lock = threading.Lock()

    def snapshot(self) -> Snapshot:
        """The library as arrays, as of the last commit."""
        assert not self.db.is_writing, "the open transaction may yet be rolled back"
        with self._snapshot_lock:
            self._snapshot = self._snapshot.updated(self.db)
            return self._snapshot

    def path_of(self, file: rows.FileRow) -> str:
        return os.fsdecode(os.path.join(self.directories[file.directory].path, file.name))

    def set_state(self, files: Iterable[rows.FileRow], state: int) -> None:
        """Set the `State` of these files. Where that changes a file, its photo is listed as stale."""
        changed = [file._replace(state=state) for file in files if file.state != state]
        self.files.save(changed)
        self.todo.add(Stale.PHOTO, {file.photo for file in changed})

    def set_directory_state(self, directory: rows.DirectoryRow, state: int, problem: str = "") -> None:
        """Set the `State` of the folder's files, except gone ones, and have the next scan read the folder again."""
        self.set_state(self.files.live_in(directory.id), state)
        self.directories.save([directory._replace(version=rows.UNREAD, problem=problem)])

    def read_again(self, files: Collection[rows.FileRow]) -> None:
        """Have the next scan read these files, even if they look unchanged."""
        self.files.save(file._replace(version=rows.UNREAD) for file in files)
        directories = self.directories.by_id(file.directory for file in files).values()
        self.directories.save(directory._replace(version=rows.UNREAD) for directory in directories)

    def is_reading_text(self) -> bool:
        """Whether the text in photos is to be read, as it is unless the user has switched that off."""
        return not self.statements.value(NO_TEXT, LIBRARY_ID)

    def set_relabelled(self, photos: Iterable[int], events: Iterable[int]) -> None:
        """Keep the ids of what the latest lesson changed: these photos' scenes, and these events' labels."""
        self.set_meta("relabelled", json.dumps([sorted(photos), sorted(events)]))

    def relabelled(self) -> tuple[list[int], list[int]]:
        """The ids of the photos and of the events that the latest lesson changed."""
        photos, events = json.loads(self.get_meta("relabelled") or "[[], []]")
        return photos, events

    def get_meta(self, key: str) -> Any:
        """The value stored under this key, or None. The first migration stores "name", the catalog's random id."""
        return self.db.value("SELECT value FROM meta WHERE key = ?", key)

    def set_meta(self, key: str, value: Any) -> None:
        """Store one small value about the library as a whole."""
        self.db.rows("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, value)
