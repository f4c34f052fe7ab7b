"""The table of the folders that scans have found."""

import os
from collections.abc import Iterable

from photoorg.catalog.database import IN_LIST, as_list
from photoorg.catalog.rows import DirectoryRow
from photoorg.catalog.tables.table import Table
from photoorg.paths import separator_of


class Directories(Table[DirectoryRow]):
    def under(self, folder: str) -> list[DirectoryRow]:
        """The folder and all below it."""
        inside = os.fsencode(folder.removesuffix(separator_of(folder)) + separator_of(folder))
        return self._select("path = ? OR path >= ? AND path < ?", os.fsencode(folder), inside, inside + b"\xff\xff")

    def displaced(self, ids: Iterable[int]) -> set[int]:
        """Those of these folders at whose paths the last scan found another drive."""
        other = (
            "SELECT 1 FROM directories AS other WHERE other.path = own.path AND other.id != own.id AND other.version"
        )
        return set(
            self._db.column(f"SELECT id FROM directories AS own WHERE id {IN_LIST} AND EXISTS ({other})", as_list(ids))
        )

    def with_problems(self) -> list[DirectoryRow]:
        return self._select("problem != ''")
