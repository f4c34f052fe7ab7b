"""What worker processes run. The heavy libraries are imported here only when a job does, and so only in workers."""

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
    from photoorg.media.metadata.read import read_file

    return read_file(job.entry, whole=True)


def readings(batch: list[tuple[Job, Reading | WorkerDiedError]]) -> list[tuple[Job, Reading]]:
    """The batch with what can be known without opening it in the place of each file that ended its worker."""

    def unread(job: Job, error: WorkerDiedError) -> Reading:
        from photoorg.media.metadata.read import from_path

        signature, facts = from_path(job.entry)
        return Reading(signature, facts._replace(problem=str(error), crashed=True))

    return [(job, unread(job, result) if isinstance(result, WorkerDiedError) else result) for job, result in batch]


def sign(path: str) -> Signature | OSError:
    try:
        return signature_of(path, whole=True)
    except OSError as error:
        return error


def looks_like_thumbnail(job: tuple[str, Path]) -> bool | None:
    from photoorg.media.pictures import renditions

    return renditions.looks_like_thumbnail(*job)
