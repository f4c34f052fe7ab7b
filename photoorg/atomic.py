"""Replacing and moving a file so that a reader, or a crash, sees the old one or the new one and never a part."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[Path]:
    """Yield a path to write; it takes the place of `path` unless the block raises.

    `durable` waits until the bytes are on the disk. A file that can be made again does not need that.
    """
    draft = path.with_name(f".{os.urandom(6).hex()}.part")
    try:
        yield draft
        if durable:
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def move_without_overwriting(source: Path, target: Path) -> None:
    """Move a file within one drive. Raises FileExistsError if the target's name is taken."""
    try:
        os.link(source, target, follow_symlinks=False)  # unlike a rename, this fails if the target exists
    except (OSError, NotImplementedError):  # it exists, or the drive has no links, like memory cards and many shares
        if os.path.lexists(target):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(target)) from None
        source.rename(target)
    else:
        source.unlink()
