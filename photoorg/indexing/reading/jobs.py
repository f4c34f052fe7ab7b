"""What worker processes run for a scan. Each job imports the heavy libraries itself, so only workers load them."""

from pathlib import Path
from typing import NamedTuple

from photoorg.media.facts import Reading
from photoorg.media.signature import Signature, signature_of
from photoorg.media.walk import Entry
from photoorg.workers import WorkerDiedError


class Job(NamedTuple):
    """A file to read."""

    directory: int  # the id of its folder
    entry: Entry


JobReading = tuple[Job, Reading]  # a file, and what reading it found


def read(job: Job) -> Reading:
    from photoorg.media.metadata.read import read_file

    return read_file(job.entry)


def read_whole(job: Job) -> Reading:
    """Like `read`, but it reads every byte, so the signature has its digests."""
    from photoorg.media.metadata.read import read_file

    return read_file(job.entry, whole=True)


def readings(batch: list[tuple[Job, Reading | WorkerDiedError]]) -> list[JobReading]:
    """The batch's readings. A file that its worker died on gets a stub, with what its path alone says."""

    def stub(job: Job, error: WorkerDiedError) -> Reading:
        from photoorg.media.metadata.read import from_path

        signature, facts = from_path(job.entry)
        return Reading(signature, facts._replace(problem=str(error), crashed=True))

    return [(job, stub(job, result) if isinstance(result, WorkerDiedError) else result) for job, result in batch]


def sign(path: str) -> Signature | OSError:
    """The signature of all the file's bytes, or why they cannot be read."""
    try:
        return signature_of(path, whole=True)
    except OSError as error:
        return error


def looks_like_thumbnail(job: tuple[str, Path]) -> bool | None:
    """Given the paths of a file and a thumbnail, whether they look alike; None if either cannot be read."""
    from photoorg.media.pictures import renditions

    return renditions.looks_like_thumbnail(*job)
