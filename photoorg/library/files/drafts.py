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
    entry: Entry
    fingerprint: int
    changes: Changes


class Originals(NamedTuple):
    """The job of copying a photo's files."""

    folder: Path
    source: str  # the file that is shown
    files: list[Original]


class Rendition(NamedTuple):
    """The job of making a new JPEG of a photo."""

    folder: Path
    source: str
    stem: str
    long_side: int | None
    rotation: int
    changes: Changes  # all that its XMP is to say
    exif: dict[int, str]


class Draft(NamedTuple):
    path: Path
    stem: str  # that of the photo's file, which a sidecar's name starts with too


class Drafted(NamedTuple):
    groups: list[list[Draft]]  # those of one group stay together under one number
    problems: list[str]


def _without_copies(files: list[Original]) -> list[Original]:
    """One of each set of files whose every byte agrees."""
    filecmp.clear_cache()
    distinct: list[Original] = []
    for file in files:
        supposed = (other for other in distinct if other.fingerprint == file.fingerprint)
        if not any(filecmp.cmp(file.entry.path, other.entry.path, shallow=False) for other in supposed):
            distinct.append(file)
    return distinct


def _groups(files: list[Original]) -> list[list[Original]]:
    """By the folders that they come from, with no two names in a group that a disk could take for one."""
    groups: list[list[Original]] = []

    def fits(file: Original, group: list[Original]) -> bool:
        is_beside = os.path.dirname(file.entry.path) == os.path.dirname(group[0].entry.path)
        return is_beside and all(file.entry.path.casefold() != other.entry.path.casefold() for other in group)

    for file in files:
        if group := next((group for group in groups if fits(file, group)), None):
            group.append(file)
        else:
            groups.append([file])
    return groups


def _sync(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def _copy(source: str, folder: Path) -> Path:
    """With its time, but not its permissions: the copy of a read-only original is the user's to change."""
    target = folder / os.path.basename(source)
    shutil.copyfile(source, target)
    _sync(target)
    status = os.stat(source)
    os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))
    return target


def _copy_original(file: Original, folder: Path, problems: list[str]) -> list[Path]:
    """Returns the paths of the copy, of its sidecars, and of the files that hold its edits."""
    entry, sidecar = file.entry, own_sidecar(file.entry)
    others = [path for path in xmp_sidecars(entry) if path != sidecar] + edit_files(entry)
    paths = [_copy(path, folder) for path in (entry.path, *others)]
    try:
        merged = merge(entry, file.changes, is_for_export=True)
    except PhotoorgError as error:
        problems.append(f"{entry.path}: its sidecar was copied without your changes, since {error}.")
        merged = None
    if merged:
        paths.append(Path(f"{paths[0]}.xmp"))
        paths[-1].write_bytes(merged.packet)
    elif sidecar:
        paths.append(_copy(sidecar, folder))
    return paths


def _copy_originals(job: Originals) -> Drafted:
    drafted = Drafted([], [])
    for number, group in enumerate(_groups(_without_copies(job.files))):
        folder = job.folder / str(number)
        folder.mkdir(parents=True)
        drafts: dict[Path, Draft] = {}  # by path, since companions may share a sidecar
        for file in group:
            stem = Path(file.entry.path).stem
            drafts |= {path: Draft(path, stem) for path in _copy_original(file, folder, drafted.problems)}
        drafted.groups.append(list(drafts.values()))
    return drafted


def _render(job: Rendition) -> Drafted:
    job.folder.mkdir(parents=True)
    target = job.folder / f"{job.stem}.jpg"
    drafts = [Draft(target, job.stem)]
    packet = plain_packet(job.changes)
    if len(packet) > renditions.MAX_XMP_BYTES:
        drafts.append(Draft(Path(f"{target}.xmp"), job.stem))
        drafts[-1].path.write_bytes(packet)
        packet = b""
    renditions.save_copy(job.source, target, job.long_side, job.rotation, packet, job.exif)
    _sync(target)
    return Drafted([drafts], [])


def make(job: Originals | Rendition) -> Drafted:
    try:
        return _copy_originals(job) if isinstance(job, Originals) else _render(job)
    except (PhotoorgError, OSError) as error:
        return Drafted([], [f"{job.source}: {reason(error)}."])
