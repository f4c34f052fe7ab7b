"""The table of files, and the queries that tell which of them may be the same.

A file is "live" unless it is gone, and "present" if it is not offline either. It has a digest once it was read whole.
A "picture sample" is a sample of its picture alone, without the tags (`media/signature.py`). Queries that take
`first_new_id` look only at files with lower ids, which were known before the present scan.
"""

from collections.abc import Iterable

from photoorg.catalog.database import IN_LIST, as_list
from photoorg.catalog.fields import Subject
from photoorg.catalog.rows import UNREAD, FileRow, State
from photoorg.catalog.tables.table import LIVE, Table
from photoorg.media.signature import Signature

_FEW = 20  # the limit on "a few" rows, in queries that thousands could match
# A present file that was never read whole. Files whose pictures have not been sampled either are left out.
_UNDIGESTED = f"digest = '' AND state = {State.PRESENT} AND picture_sample IS NOT NULL"


class Files(Table[FileRow]):
    # By folder

    def at(self, directory: int, family: bytes, name: bytes) -> FileRow | None:
        """The file that has this name in the folder now."""
        return self._select_first(f"directory = ? AND family = ? AND name = ? AND {LIVE}", directory, family, name)

    def in_family(self, directory: int, family: bytes) -> list[FileRow]:
        """The folder's files with this family name, gone ones too."""
        return self._select("directory = ? AND family = ?", directory, family)

    def live_in(self, directory: int) -> list[FileRow]:
        return self._select(f"directory = ? AND {LIVE}", directory)

    def live_ids_in(self, directories: Iterable[int]) -> list[int]:
        return self._db.column(f"SELECT id FROM files WHERE directory {IN_LIST} AND {LIVE}", as_list(directories))

    def versions_in(self, directory: int) -> list[int]:
        """The version of each live file in the folder."""
        return self._db.column(f"SELECT version FROM files WHERE directory = ? AND {LIVE}", directory)

    def photos_in(self, directories: Iterable[int]) -> list[int]:
        """The photo id of each live file in these folders."""
        return self._db.column(f"SELECT photo FROM files WHERE directory {IN_LIST} AND {LIVE}", as_list(directories))

    def has_other_than(self, directory: int, state: int) -> bool:
        """Whether the folder has a live file in another state than this."""
        return self._exists(f"directory = ? AND state != ? AND {LIVE}", directory, state)

    # By content

    def nominated_by(self, signature: Signature) -> list[FileRow]:
        """Files that may be copies of the one with this signature, since they have its sample.

        If there are many, only some are returned: a few of any kind, a few with its digest, and a few with no digest.
        """
        files = self._select(f"sample = ? LIMIT {_FEW}", signature.sample)
        if len(files) == _FEW:
            for digest in {"", signature.digest}:
                files += self._select(f"sample = ? AND digest = ? LIMIT {_FEW}", signature.sample, digest)
        return files

    def unequal_to(self, file: FileRow) -> list[FileRow]:
        """Files that were wrongly taken for copies of this one: they share its fingerprint, but not its digest."""
        # Asking for lower and higher digests, rather than `!=`, lets the index skip any number of true copies.
        values = (file.sample, file.digest, file.fingerprint)
        lower = self._select("sample = ? AND digest > '' AND digest < ? AND fingerprint = ?", *values)
        higher = self._select("sample = ? AND digest > ? AND fingerprint = ?", *values)
        return lower + higher

    def had_picture(self, signature: Signature, first_new_id: int) -> bool:
        """Whether an earlier file has the signature's picture sample."""
        if first_new_id <= 1:  # ids start at 1, so there are no earlier files
            return False
        return self._exists("picture_sample = ? AND id < ?", signature.picture_sample, first_new_id)

    def with_picture(self, picture_sample: int | None, first_new_id: int) -> list[FileRow]:
        """A few earlier files with this picture sample: gone ones first, then offline, then present."""
        where = f"picture_sample = ? AND state = ? AND id < ? ORDER BY id DESC LIMIT {_FEW}"
        files = []
        for state in (State.GONE, State.OFFLINE, State.PRESENT):
            files += self._select(where, picture_sample, state, first_new_id)
        return files

    def of_shot(self, name: bytes, clock: int, first_new_id: int) -> list[FileRow]:
        """A few earlier files that have this name and were taken at this time, the latest first."""
        # `taken[0]` is the clock. The index files_by_shot is on this very expression.
        where = f"json_extract(facts, '$.taken[0]') = ? AND name = ? AND id < ? ORDER BY id DESC LIMIT {_FEW}"
        return self._select(where, clock, name, first_new_id)

    def photos_with_copies(self) -> list[int]:
        """Ids of the photos that have two or more present files with the same bytes."""
        copies = f"SELECT photo FROM files WHERE state = {State.PRESENT} GROUP BY fingerprint HAVING count(*) > 1"
        return self._db.column(f"SELECT DISTINCT photo FROM ({copies})")

    # What is still to be read

    def undigested(self, extensions: Iterable[str]) -> list[FileRow]:
        """Present files that were never read whole, and have one of these extensions."""
        has_extension = "EXISTS (SELECT 1 FROM json_each(?) WHERE CAST(name AS TEXT) LIKE '%.' || value)"
        return self._select(f"{_UNDIGESTED} AND {has_extension}", as_list(extensions))

    def undigested_with(self, samples: Iterable[int]) -> list[FileRow]:
        """Present files that were never read whole, and have one of these samples."""
        return self._select(f"sample {IN_LIST} AND digest = '' AND state = {State.PRESENT}", as_list(samples))

    def supposed_copies(self) -> list[FileRow]:
        """Present files that count as copies of others, but were never read whole."""
        shared_samples = f"SELECT sample FROM files WHERE {LIVE} GROUP BY sample HAVING count(*) > 1"
        return self._select(f"sample IN ({shared_samples}) AND {_UNDIGESTED}")

    def read_by_older(self, reader_version: int, limit: int) -> list[FileRow]:
        """Files that an older version of the reader read, and that are not yet marked to be read again."""
        return self._select(f"reader_version < ? AND version != {UNREAD} AND {LIVE} LIMIT ?", reader_version, limit)

    def due_for_retry(self, now: float) -> list[FileRow]:
        """Files that failed, and whose wait for another try is over at this Unix time."""
        return self._select("retry_at > 0 AND retry_at <= ?", now)

    def next_photo_id(self) -> int:
        """The id for a new photo: one that no file, photo or statement has used."""
        query = f"""
            SELECT 1 + max(
                ifnull((SELECT max(photo) FROM files), 0),
                ifnull((SELECT max(id) FROM photos), 0),
                ifnull((SELECT max(id) FROM said WHERE subject = '{Subject.PHOTO}'), 0)
            )
        """
        return int(self._db.value(query))
