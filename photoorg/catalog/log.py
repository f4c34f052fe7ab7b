"""The log of all that the user has said, kept beside the backups so that a restore loses nothing.

Each line is one transaction, as a JSON object with:
- "said": the statements, each as [subject, id, field, key, value, time];
- "files": the files of the photos that they are about, so that those photos can be recognized after a restore,
  each as [photo, fingerprint, name, *signature];
- "serial": a number that rises from line to line.

A line from the catalog's first format is a pair of lists instead: statements, and photos' ids with their samples.
Throughout, `catalog` is the path of the catalog's file. This is not the diagnostic log, which is in `logs.py`.
"""

import json
import mmap
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from photoorg.catalog.fields import Dated, parse_statement
from photoorg.catalog.rows import FileRow
from photoorg.errors import MALFORMED
from photoorg.media.signature import Signature
from photoorg.media.words import NO_TIME

_SERIAL_KEY = b'"serial": '
_SERIAL = re.compile(_SERIAL_KEY + rb"(\d{1,18})")  # any more digits might not fit SQLite's integers
_SQLITE_INTEGERS = range(-(2**63), 2**63)
_NAME_ENCODING = "latin-1"  # it gives every byte of a file's name a character, so that JSON can hold it


class KnownFile(NamedTuple):
    """Enough of a file's row to recognize the file."""

    photo: int
    fingerprint: int
    name: bytes
    signature: Signature

    @classmethod
    def of(cls, file: FileRow) -> "KnownFile":
        return cls(file.photo, file.fingerprint, file.name, file.signature)


class Entry(NamedTuple):
    """Some statements, and the files of the photos that they are about."""

    statements: list[Dated]
    files: list[KnownFile]


def _path(catalog: Path) -> Path:
    return catalog.with_name("backups") / "corrections.jsonl"


def append(catalog: Path, entries: Iterable[Entry], serial: int) -> None:
    """Add one transaction's entries as one line."""
    statements = []
    files = []
    for entry in entries:
        for statement, at in entry.statements:
            statements.append([*statement.to_plain(), at])
        for file in entry.files:
            files.append([file.photo, file.fingerprint, file.name.decode(_NAME_ENCODING), *file.signature])
    path = _path(catalog)
    path.parent.mkdir(mode=0o700, exist_ok=True)
    path.touch(0o600)
    with path.open("a", encoding="ascii") as log:
        # It starts with a new line, in case the last one was cut short.
        log.write("\n" + json.dumps({"said": statements, "files": files, "serial": serial}))
        log.flush()
        os.fsync(log.fileno())


def last_serial(catalog: Path) -> int:
    """The serial number of the log's last line; 0 if it has none, or cannot be read."""
    try:
        with _path(catalog).open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            start = content.rfind(_SERIAL_KEY)
            if start < 0:
                return 0
            found = _SERIAL.match(content, start)
            return int(found[1]) if found else 0
    except (OSError, ValueError):  # an empty file cannot be mapped
        return 0


def _integer(plain: Any) -> int:
    """The value, if it is an integer that SQLite can store. Raises ValueError otherwise."""
    if not isinstance(plain, int) or plain not in _SQLITE_INTEGERS:
        raise ValueError(plain)
    return plain


def _optional_integer(plain: Any) -> int | None:
    return None if plain is None else _integer(plain)


def _known_file(plain: Any) -> KnownFile:
    photo, fingerprint, name, sample, picture_sample, size, mtime_ns, digest, picture_digest = plain
    signature = Signature(
        sample=_integer(sample),
        picture_sample=_optional_integer(picture_sample),
        size=_optional_integer(size),
        mtime_ns=_optional_integer(mtime_ns),
        digest=str(digest),
        picture_digest=str(picture_digest),
    )
    return KnownFile(_integer(photo), _integer(fingerprint), str(name).encode(_NAME_ENCODING), signature)


def _dated(plain: Any) -> Dated:
    *statement, at = plain
    return Dated(parse_statement(statement), _integer(at))


def _parse_format_1(plain: Any) -> Entry:
    """Parse a line of the first format. It has no times, and only a file's sample, which was also its fingerprint."""
    statements, photos = plain
    files = []
    for photo, sample in photos:
        signature = Signature(_integer(sample))
        files.append(KnownFile(_integer(photo), fingerprint=sample, name=b"", signature=signature))
    return Entry([Dated(parse_statement(each), NO_TIME) for each in statements], files)


def _parse(line: bytes) -> Entry:
    plain = json.loads(line)
    if not isinstance(plain, dict):
        return _parse_format_1(plain)
    return Entry([_dated(each) for each in plain["said"]], [_known_file(each) for each in plain["files"]])


def read(catalog: Path) -> Iterator[Entry]:
    """Yield the entry of every line that can be understood, the oldest first."""
    with suppress(OSError), _path(catalog).open("rb") as file:
        for line in file:
            with suppress(*MALFORMED):
                yield _parse(line)
