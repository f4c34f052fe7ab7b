"""The table of files, and the queries that tell which of them may be the same."""

from collections.abc import Iterable

from photoorg.catalog.database import IN_LIST, as_list
from photoorg.catalog.rows import UNREAD, FileRow, State
from photoorg.catalog.tables.table import LIVE, Table
from photoorg.media.signature import Signature

_FEW = 20  # rows that are enough to go by, where thousands could match
_UNDIGESTED = f"digest = '' AND state = {State.PRESENT} AND picture_sample IS NOT NULL"


class Files(Table[FileRow]):
    def in_family(self, directory: int, family: bytes) -> list[FileRow]:
        return self._select("directory = ? AND family = ?", directory, family)

    def nominated_by(self, signature: Signature) -> list[FileRow]:
        """Files with the same sample. Of very many, some with the same digest, some with none, and some others."""
        files = self._select(f"sample = ? LIMIT {_FEW}", signature.sample)
        if len(files) == _FEW:
            for digest in {"", signature.digest}:
                files += self._select(f"sample = ? AND digest = ? LIMIT {_FEW}", signature.sample, digest)
        return files

    def undigested_with(self, samples: Iterable[int]) -> list[FileRow]:
        """Files within reach that have one of these samples, and were never read whole."""
        return self._select(f"sample {IN_LIST} AND digest = '' AND state = {State.PRESENT}", as_list(samples))

    def unequal_to(self, file: FileRow) -> list[FileRow]:
        """Files that count as its copies, though they have another digest."""
        where = "sample = ?1 AND digest > '' AND digest < ?2 AND fingerprint = ?3"
        before = self._select(where, file.sample, file.digest, file.fingerprint)
        return before + self._select(
            "sample = ? AND digest > ? AND fingerprint = ?", file.sample, file.digest, file.fingerprint
        )

    def at(self, directory: int, family: bytes, name: bytes) -> FileRow | None:
        """The file that has this name in the folder now."""
        return next(
            iter(self._select(f"directory = ? AND family = ? AND name = ? AND {LIVE}", directory, family, name)), None
        )

    def had_picture(self, signature: Signature, end: int) -> bool:
        """Whether a file with an id below `end` has the same sample of its picture."""
        return end > 1 and bool(self._select("picture_sample = ? AND id < ? LIMIT 1", signature.picture_sample, end))

    def with_picture(self, picture_sample: int | None, end: int) -> list[FileRow]:
        """Some files with ids below `end` and this sample of their picture: the latest to leave, then others."""
        where = f"picture_sample = ? AND state = ? AND id < ? ORDER BY id DESC LIMIT {_FEW}"
        states = (State.GONE, State.OFFLINE, State.PRESENT)
        return [file for state in states for file in self._select(where, picture_sample, state, end)]

    def of_shot(self, name: bytes, clock: int, end: int) -> list[FileRow]:
        """Some files with ids below `end` that have this name and were taken at this time, the latest first."""
        where = f"json_extract(facts, '$.taken[0]') = ? AND name = ? AND id < ? ORDER BY id DESC LIMIT {_FEW}"
        return self._select(where, clock, name, end)

    def supposed_copies(self) -> list[FileRow]:
        """Files within reach that count as copies of others, but were never read whole."""
        shared = f"SELECT sample FROM files WHERE {LIVE} GROUP BY sample HAVING count(*) > 1"
        return self._select(f"sample IN ({shared}) AND {_UNDIGESTED}")

    def undigested(self, extensions: Iterable[str]) -> list[FileRow]:
        """Files within reach that were never read whole, and have one of these extensions."""
        has_one = "EXISTS (SELECT 1 FROM json_each(?) WHERE CAST(name AS TEXT) LIKE '%.' || value)"
        return self._select(f"{_UNDIGESTED} AND {has_one}", as_list(extensions))

    def read_by_older(self, reader_version: int, limit: int) -> list[FileRow]:
        """Files that an older version of the reader read, and that are not yet marked to be read again."""
        return self._select(f"reader_version < ? AND version != {UNREAD} AND {LIVE} LIMIT ?", reader_version, limit)

    def due_for_retry(self, now: float) -> list[FileRow]:
        return self._select("retry_at > 0 AND retry_at <= ?", now)

    def live_in(self, directory: int) -> list[FileRow]:
        return self._select(f"directory = ? AND {LIVE}", directory)

    def next_photo(self) -> int:
        used = ("max(photo) FROM files", "max(id) FROM photos", "max(id) FROM said WHERE subject = 'photo'")
        highest = ", ".join(f"ifnull((SELECT {query}), 0)" for query in used)
        return int(self._db.value(f"SELECT max({highest}) + 1"))

    def versions_in(self, directory: int) -> list[int]:
        return self._db.column(f"SELECT version FROM files WHERE directory = ? AND {LIVE}", directory)

    def has_other_than(self, directory: int, state: int) -> bool:
        return bool(self._select(f"directory = ? AND state != ? AND {LIVE} LIMIT 1", directory, state))

    def photos_in(self, directories: Iterable[int]) -> list[int]:
        return self._db.column(f"SELECT photo FROM files WHERE directory {IN_LIST} AND {LIVE}", as_list(directories))

    def live_ids_in(self, directories: Iterable[int]) -> list[int]:
        return self._db.column(f"SELECT id FROM files WHERE directory {IN_LIST} AND {LIVE}", as_list(directories))

    def photos_with_copies(self) -> list[int]:
        copies = f"SELECT photo FROM files WHERE state = {State.PRESENT} GROUP BY fingerprint HAVING count(*) > 1"
        return self._db.column(f"SELECT DISTINCT photo FROM ({copies})")
