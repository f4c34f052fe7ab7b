"""The table of the folders that scans have found."""

import os
from collections.abc import Iterable

from photoorg.catalog.database import IN_LIST, as_list
from photoorg.catalog.rows import UNREAD, DirectoryRow
from photoorg.catalog.tables.table import Table
from photoorg.paths import separator_of


class Directories(Table[DirectoryRow]):
    def under(self, folder: str) -> list[DirectoryRow]:
        """The rows of the folder and of every folder below it."""
        separator = separator_of(folder)
        prefix = os.fsencode(folder.removesuffix(separator) + separator)
        # The paths that start with the prefix are asked for as a range, which can use the index. LIKE cannot.
        after_prefix = prefix + b"\xff\xff"
        return self._select("path = ? OR path >= ? AND path < ?", os.fsencode(folder), prefix, after_prefix)

    def displaced(self, ids: Iterable[int]) -> set[int]:
        """The ids of those folders whose path now leads to another drive, as the last scan found."""
        query = f"""
            SELECT id FROM directories AS own
            WHERE id {IN_LIST} AND EXISTS (
                SELECT 1 FROM directories AS other
                WHERE other.path = own.path AND other.id != own.id AND other.version != {UNREAD}
            )
        """
        return set(self._db.column(query, as_list(ids)))

    def with_problems(self) -> list[DirectoryRow]:
        return self._select("problem != ''")
