"""The part of an export that runs in a worker: making one photo's drafts.

A draft is an exported file that is still in a scratch folder. `export.py` then moves it to the user's folder.
"""

import filecmp
import os
import shutil
from pathlib import Path
from typing import NamedTuple

from photoorg.errors import PhotoorgError, reason
from photoorg.media.attendants import edit_files, xmp_sidecars
from photoorg.media.metadata.sidecar import Changes, merge, own_sidecar, plain_packet
from photoorg.media.pictures import renditions
from photoorg.media.walk import Entry


class FileToCopy(NamedTuple):
    """One of a photo's original files, with the changes for its copy's sidecar."""

    entry: Entry
    fingerprint: int
    changes: Changes


class CopyJob(NamedTuple):
    """The job of copying a photo's original files."""

    folder: Path  # where the drafts are made
    source: str  # the path of the photo's shown file, which names the photo in a problem
    files: list[FileToCopy]


class RenditionJob(NamedTuple):
    """The job of making a new JPEG of a photo."""

    folder: Path  # where the drafts are made
    source: str  # the path of the file to decode
    stem: str  # the JPEG's name, without its extension
    long_side: int | None  # in pixels; None for the full size
    rotation: int
    changes: Changes  # all that the JPEG's XMP is to say
    exif: dict[int, str]


Job = CopyJob | RenditionJob


class Draft(NamedTuple):
    """A finished file that has yet to be moved to the user's folder."""

    path: Path
    stem: str  # of the picture or clip that this is, or is an attendant of


class JobResult(NamedTuple):
    """The drafts that a job made, and what went wrong."""

    # If a name in a group is taken, all its drafts get the same number, as in "a (2).jpg" and "a (2).dng".
    groups: list[list[Draft]]
    problems: list[str]


def _without_copies(files: list[FileToCopy]) -> list[FileToCopy]:
    """The files, without any that has the same bytes as an earlier one."""
    filecmp.clear_cache()  # it trusts an earlier answer while sizes and times are the same
    distinct: list[FileToCopy] = []
    for file in files:
        supposed_copies = (other for other in distinct if other.fingerprint == file.fingerprint)
        if not any(filecmp.cmp(file.entry.path, other.entry.path, shallow=False) for other in supposed_copies):
            distinct.append(file)
    return distinct


def _can_join(file: FileToCopy, group: list[FileToCopy]) -> bool:
    """Whether the file is from the group's folder, and no name in the group differs from its own only in case."""
    path = file.entry.path
    is_beside = os.path.dirname(path) == os.path.dirname(group[0].entry.path)
    return is_beside and all(path.casefold() != other.entry.path.casefold() for other in group)


def _groups(files: list[FileToCopy]) -> list[list[FileToCopy]]:
    """The files, grouped by folder. Names that differ only in case are kept apart, since some disks ignore case."""
    groups: list[list[FileToCopy]] = []
    for file in files:
        its_group = next((group for group in groups if _can_join(file, group)), None)
        if its_group:
            its_group.append(file)
        else:
            groups.append([file])
    return groups


def _flush_to_disk(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def _copy(source: str, folder: Path) -> Path:
    """Copy a file into the folder, and return the copy's path.

    The copy gets the file's time, but not its permissions: the copy of a read-only original is the user's to change.
    """
    target = folder / os.path.basename(source)
    shutil.copyfile(source, target)
    _flush_to_disk(target)
    status = os.stat(source)
    os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))
    return target


def _copy_original(file: FileToCopy, folder: Path, problems: list[str]) -> list[Path]:
    """Copy a file with its XMP sidecars and its edits, but not Takeout's JSON, and return the copies' paths.

    The copy's own sidecar gets the user's changes. If that fails, a line is added to `problems`.
    """
    entry = file.entry
    sidecar = own_sidecar(entry)
    attendants = [path for path in xmp_sidecars(entry) if path != sidecar] + edit_files(entry)
    copy = _copy(entry.path, folder)
    paths = [copy]
    for attendant in attendants:
        paths.append(_copy(attendant, folder))
    try:
        merged = merge(entry, file.changes, is_for_export=True)
    except PhotoorgError as error:
        problems.append(f"{entry.path}: its sidecar was copied without your changes, since {error}.")
        merged = None
    if merged:
        new_sidecar = Path(f"{copy}.xmp")
        new_sidecar.write_bytes(merged.packet)
        paths.append(new_sidecar)
    elif sidecar:  # it has the changes already, or they could not be merged
        paths.append(_copy(sidecar, folder))
    return paths


def _copy_originals(job: CopyJob) -> JobResult:
    result = JobResult(groups=[], problems=[])
    for number, group in enumerate(_groups(_without_copies(job.files))):
        folder = job.folder / str(number)
        folder.mkdir(parents=True)
        drafts: dict[Path, Draft] = {}  # by path, since companions may share a sidecar
        for file in group:
            stem = Path(file.entry.path).stem
            for path in _copy_original(file, folder, result.problems):
                drafts[path] = Draft(path, stem)
        result.groups.append(list(drafts.values()))
    return result


def _render(job: RenditionJob) -> JobResult:
    job.folder.mkdir(parents=True)
    target = job.folder / f"{job.stem}.jpg"
    drafts = [Draft(target, job.stem)]
    packet = plain_packet(job.changes)
    if len(packet) > renditions.MAX_XMP_BYTES:  # too long for a JPEG, so it goes beside it
        sidecar = Path(f"{target}.xmp")
        sidecar.write_bytes(packet)
        drafts.append(Draft(sidecar, job.stem))
        packet = b""
    renditions.save_copy(job.source, target, job.long_side, job.rotation, packet, job.exif)
    _flush_to_disk(target)
    return JobResult(groups=[drafts], problems=[])


def make_drafts(job: Job) -> JobResult:
    """Do one photo's job. A failure is returned as a problem, with no drafts."""
    try:
        if isinstance(job, CopyJob):
            return _copy_originals(job)
        return _render(job)
    except (PhotoorgError, OSError) as error:
        return JobResult(groups=[], problems=[f"{job.source}: {reason(error)}."])
