"""The log of all that the user has said, kept beside the backups so that a restore loses nothing.

Each line is JSON: statements with their times, what the photos that they are about can be known by, and a serial
number. A line from format 1 is a pair of lists instead: statements, and photos' ids with their samples.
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

_SERIAL = b'"serial": '


class KnownFile(NamedTuple):
    """Enough of a file's row to know the file again."""

    photo: int
    fingerprint: int
    name: bytes
    signature: Signature

    @classmethod
    def of(cls, file: FileRow) -> "KnownFile":
        return cls(file.photo, file.fingerprint, file.name, file.signature)


class Entry(NamedTuple):
    said: list[Dated]
    files: list[KnownFile]


def _path(catalog: Path) -> Path:
    return catalog.with_name("backups") / "corrections.jsonl"


def append(catalog: Path, entries: Iterable[Entry], serial: int) -> None:
    """Add one transaction's entries as one line."""
    said, files = [], []
    for entry in entries:
        said += [[*statement.to_plain(), at] for statement, at in entry.said]
        files += [[file.photo, file.fingerprint, file.name.decode("latin-1"), *file.signature] for file in entry.files]
    path = _path(catalog)
    path.parent.mkdir(mode=0o700, exist_ok=True)
    path.touch(0o600)
    with path.open("a", encoding="ascii") as log:
        # It starts with a new line, in case the last one was cut short.
        log.write("\n" + json.dumps({"said": said, "files": files, "serial": serial}))
        log.flush()
        os.fsync(log.fileno())


def last_serial(catalog: Path) -> int:
    """0 if the log has none, or cannot be read."""
    with suppress(OSError, ValueError), _path(catalog).open("rb") as file:
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            at = content.rfind(_SERIAL)
            number = re.match(rb"\d{1,18}", content[at + len(_SERIAL) :][:18]) if at >= 0 else None
        return int(number[0]) if number else 0
    return 0


def _integer(plain: Any) -> int:
    if not isinstance(plain, int) or not -(2**63) <= plain < 2**63:
        raise ValueError(plain)
    return plain


def _known_file(plain: Any) -> KnownFile:
    photo, fingerprint, name, sample, *numbers, digest, picture_digest = plain
    picture_sample, size, mtime_ns = (None if number is None else _integer(number) for number in numbers)
    signature = Signature(_integer(sample), picture_sample, size, mtime_ns, str(digest), str(picture_digest))
    return KnownFile(_integer(photo), _integer(fingerprint), str(name).encode("latin-1"), signature)


def _parse(line: bytes) -> Entry:
    plain = json.loads(line)
    if isinstance(plain, dict):
        said = [Dated(parse_statement(each[:-1]), _integer(each[-1])) for each in plain["said"]]
        return Entry(said, [_known_file(each) for each in plain["files"]])
    statements, photos = plain
    files = [_known_file([id, sample, "", sample, None, None, None, "", ""]) for id, sample in photos]
    return Entry([Dated(parse_statement(each), NO_TIME) for each in statements], files)


def read(catalog: Path) -> Iterator[Entry]:
    """Every line that can be understood, the oldest first."""
    with suppress(OSError), _path(catalog).open("rb") as file:
        for line in file:
            with suppress(*MALFORMED):
                yield _parse(line)
