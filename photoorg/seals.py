"""Noticing damage to cached files that are slow to make.

Each set of files has a seal: a JSON file with each one's checksum, and its "status" (size and modification time).
"""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from photoorg.atomic import replacing
from photoorg.errors import MALFORMED


def _size_and_time(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_seal(seal: Path, files: Iterable[Path]) -> None:
    """Write a seal for these files, which are in the seal's own folder."""
    entries = {path.name: {"status": _size_and_time(path), "sha256": sha256_of(path)} for path in files}
    with replacing(seal) as draft:
        draft.write_text(json.dumps(entries))


def verify_seal(seal: Path) -> bool:
    """Whether the files are as they were sealed. False too if the seal or a file is missing or cannot be read.

    Only a file whose size or time has changed is read. If it is damaged, it is deleted. If all those are sound, the
    seal is written again with their new times, so that the next call need not read them.
    """
    try:
        entries = {seal.with_name(name): entry for name, entry in json.loads(seal.read_bytes()).items()}
        touched = [path for path, entry in entries.items() if _size_and_time(path) != entry["status"]]
        damaged = [path for path in touched if sha256_of(path) != entries[path]["sha256"]]
        for path in damaged:
            path.unlink()
    except (OSError, *MALFORMED):
        return False
    if touched and not damaged:
        with suppress(OSError):  # the old seal is still right, only slower to verify
            write_seal(seal, entries)
    return not damaged
