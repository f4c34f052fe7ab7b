"""What worker processes run. The heavy libraries are imported here only when a job does, and so only in workers."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from photoorg.media.facts import Facts
from photoorg.media.walk import Entry

if TYPE_CHECKING:
    from photoorg.vision.encoders import ModelFiles


class Job(NamedTuple):
    directory: int
    entry: Entry


def read(job: Job) -> Facts:
    from photoorg.media.read import read_facts

    return read_facts(job.entry)


def unread(job: Job, problem: str) -> Facts:
    from photoorg.media.read import from_path

    return from_path(job.entry, problem)


def prepare_model(files: "ModelFiles", progress: Callable[[int, int], None]) -> None:
    from filelock import FileLock

    from photoorg.vision import prepare

    with FileLock(Path(files.cache, "model.lock")):
        if not files.ready:
            prepare.prepare_model(files, progress)


def bitmap(path: str, long_side: int) -> tuple[bytes, int, int]:
    from photoorg.media import renditions

    return renditions.bitmap(path, long_side)
