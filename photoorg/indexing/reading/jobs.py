"""What worker processes run for a scan. Each job imports the heavy libraries itself, so only workers load them."""

from pathlib import Path
from typing import NamedTuple

from photoorg.media.facts import Reading
from photoorg.media.signature import Signature, signature_of
from photoorg.media.walk import Entry
from photoorg.workers import WorkerDiedError


class Job(NamedTuple):
    directory: int
    entry: Entry


def read(job: Job) -> Reading:
    from photoorg.media.metadata.read import read_file

    return read_file(job.entry)


def read_whole(job: Job) -> Reading:
    """The reading with the digests of all the file's bytes."""
    from photoorg.media.metadata.read import read_file

    return read_file(job.entry, whole=True)


def readings(batch: list[tuple[Job, Reading | WorkerDiedError]]) -> list[tuple[Job, Reading]]:
    """The batch's readings. A file that ended its worker gets what can be known from its path alone."""

    def unread(job: Job, error: WorkerDiedError) -> Reading:
        from photoorg.media.metadata.read import from_path

        signature, facts = from_path(job.entry)
        return Reading(signature, facts._replace(problem=str(error), crashed=True))

    return [(job, unread(job, result) if isinstance(result, WorkerDiedError) else result) for job, result in batch]


def sign(path: str) -> Signature | OSError:
    """The signature of all the file's bytes, or why they cannot be read."""
    try:
        return signature_of(path, whole=True)
    except OSError as error:
        return error


def looks_like_thumbnail(job: tuple[str, Path]) -> bool | None:
    """Whether the file looks like the thumbnail; None if either cannot be read."""
    from photoorg.media.pictures import renditions

    return renditions.looks_like_thumbnail(*job)
