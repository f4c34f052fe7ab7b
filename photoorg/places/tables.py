"""Reading the rows of a tab-separated file, which may be inside a zip archive."""

import csv
import io
import re
import zipfile
from collections.abc import Generator
from typing import IO, NamedTuple

from photoorg.errors import PhotoorgError

MAX_LINE = 100_000  # characters; a file with a longer line is refused
_DOCUMENTS = re.compile(r"readme|disclaimer|guide|__MACOSX", re.IGNORECASE)


class Row(NamedTuple):
    line_number: int
    fields: list[str]


def largest_table(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    """The archive's largest .txt file that is not a document. Raises PhotoorgError if it has none."""
    texts = [member for member in archive.infolist() if member.filename.lower().endswith(".txt")]
    tables = [member for member in texts if not _DOCUMENTS.search(member.filename)]
    if not tables:
        raise PhotoorgError("the archive holds no .txt table")
    return max(tables, key=lambda member: member.file_size)


def _split(line: str) -> list[str]:
    """The line's fields. Quotes that a spreadsheet put around fields are removed.

    GeoNames and NGA never quote fields, so a quote in their own files is part of a name.
    """
    fields = line.split("\t")
    if '\t"' in line:
        unquoted = next(csv.reader([line], "excel-tab"))
        if len(unquoted) == len(fields):
            return unquoted
    return fields


def read_rows(file: IO[bytes]) -> Generator[Row, None, None]:
    """Yield the rows of a UTF-8 table, passing over blank lines and comments."""
    with io.TextIOWrapper(file, "utf-8-sig") as text:
        line_number = 0
        while line := text.readline(MAX_LINE + 1):
            line_number += 1
            if len(line) > MAX_LINE:
                raise PhotoorgError(f"line {line_number} is longer than {MAX_LINE:,} characters")
            if line.strip() and not line.startswith("#"):
                yield Row(line_number, [field.strip() for field in _split(line)])
