"""An export's work in a worker: making one photo's files, in a folder of their own, before they get their names."""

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


class Original(NamedTuple):
    """A file to copy, with the changes for the copy's sidecar."""

    entry: Entry
    fingerprint: int
    changes: Changes


class Originals(NamedTuple):
    """The job of copying a photo's files."""

    folder: Path  # for its drafts
    source: str  # the file that is shown
    files: list[Original]


class Rendition(NamedTuple):
    """The job of making a new JPEG of a photo."""

    folder: Path  # for its drafts
    source: str
    stem: str
    long_side: int | None
    rotation: int
    changes: Changes  # all that its XMP is to say
    exif: dict[int, str]


Job = Originals | Rendition


class Draft(NamedTuple):
    """A file that has been made, and is waiting for its name in the export's folder."""

    path: Path
    stem: str  # that of the photo's file, which a sidecar's name starts with too


class Drafted(NamedTuple):
    """What came of a job."""

    groups: list[list[Draft]]  # those of one group stay together under one number
    problems: list[str]


def _without_copies(files: list[Original]) -> list[Original]:
    """One of each set of files whose every byte agrees."""
    filecmp.clear_cache()
    distinct: list[Original] = []
    for file in files:
        supposed_copies = (other for other in distinct if other.fingerprint == file.fingerprint)
        if not any(filecmp.cmp(file.entry.path, other.entry.path, shallow=False) for other in supposed_copies):
            distinct.append(file)
    return distinct


def _fits(file: Original, group: list[Original]) -> bool:
    """Whether the file is from the group's folder, and no name in the group differs from its own only in case."""
    path = file.entry.path
    is_beside = os.path.dirname(path) == os.path.dirname(group[0].entry.path)
    return is_beside and all(path.casefold() != other.entry.path.casefold() for other in group)


def _groups(files: list[Original]) -> list[list[Original]]:
    """The files, grouped by their folders, with no two names in a group that a disk could take for one."""
    groups: list[list[Original]] = []
    for file in files:
        fitting = next((group for group in groups if _fits(file, group)), None)
        if fitting:
            fitting.append(file)
        else:
            groups.append([file])
    return groups


def _sync(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def _copy(source: str, folder: Path) -> Path:
    """Copy a file into the folder, and return the copy's path.

    It gets the file's time, but not its permissions: the copy of a read-only original is the user's to change.
    """
    target = folder / os.path.basename(source)
    shutil.copyfile(source, target)
    _sync(target)
    status = os.stat(source)
    os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))
    return target


def _copy_original(file: Original, folder: Path, problems: list[str]) -> list[Path]:
    """Copy a file with its sidecars and the files that hold its edits. Returns the copies' paths."""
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
    elif sidecar:
        paths.append(_copy(sidecar, folder))
    return paths


def _copy_originals(job: Originals) -> Drafted:
    drafted = Drafted(groups=[], problems=[])
    for number, group in enumerate(_groups(_without_copies(job.files))):
        folder = job.folder / str(number)
        folder.mkdir(parents=True)
        drafts: dict[Path, Draft] = {}  # by path, since companions may share a sidecar
        for file in group:
            stem = Path(file.entry.path).stem
            for path in _copy_original(file, folder, drafted.problems):
                drafts[path] = Draft(path, stem)
        drafted.groups.append(list(drafts.values()))
    return drafted


def _render(job: Rendition) -> Drafted:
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
    _sync(target)
    return Drafted(groups=[drafts], problems=[])


def make(job: Job) -> Drafted:
    """Do one photo's job. A failure is returned as a problem, with no drafts."""
    try:
        if isinstance(job, Originals):
            return _copy_originals(job)
        return _render(job)
    except (PhotoorgError, OSError) as error:
        return Drafted(groups=[], problems=[f"{job.source}: {reason(error)}."])
