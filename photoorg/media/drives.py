"""Telling drives apart, whatever letter or mount point they get. Nothing is written on them for it."""

import os
import plistlib
import subprocess
import sys
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePath
from typing import NamedTuple

_BY_UUID = Path("/dev/disk/by-uuid")
# On these file systems, statvfs's id is made from the UUID. On others it is only the device's number.
_FILE_SYSTEMS_WITH_LASTING_ID = ("ext2", "ext3", "ext4", "btrfs", "f2fs")


class Mount(NamedTuple):
    source: str  # a device, or a share's address
    point: str
    kind: str  # of file system


def _mac_uuid(mount: Mount) -> str | None:
    with suppress(OSError, ValueError, subprocess.SubprocessError):
        command = ["/usr/sbin/diskutil", "info", "-plist", mount.source]
        uuid: str | None = plistlib.loads(subprocess.check_output(command, timeout=20)).get("VolumeUUID")
        return uuid
    return None


def _linux_uuid(mount: Mount) -> str | None:
    device = os.path.realpath(mount.source)
    for link in _BY_UUID.glob("*"):
        if os.path.realpath(link) == device:
            return link.name
    if sys.platform == "linux" and mount.kind in _FILE_SYSTEMS_WITH_LASTING_ID:
        return f"{os.statvfs(mount.point).f_fsid:x}"
    return None


def _serial_number(path: str) -> str:
    """Windows' serial number for the volume. Python 3.12 gives more bits of it, so only the low 32 are used."""
    return f"{os.stat(path).st_dev % 2**32:08X}"


def _escaped(text: str) -> str:
    """The text in ASCII, with Python's escapes for any other characters."""
    quoted = ascii(text)
    return quoted[1:-1]


def _id_of(mount: Mount) -> str:
    """The id of the mounted drive. For a disk with no UUID to be found, that is only its kind of file system.

    Raises OSError if the drive does not answer.
    """
    if sys.platform == "win32":
        return _serial_number(mount.point)
    if not mount.source.startswith("/dev/"):  # a share, or a pool's data set
        return _escaped(f"{mount.kind} {mount.source}")
    uuid = _mac_uuid(mount) if sys.platform == "darwin" else _linux_uuid(mount)
    return uuid or mount.kind


class Drives:
    """The drives that are mounted now. Make a new one for each scan."""

    def __init__(self) -> None:
        self._ids_by_device: dict[int, str] = {}

    @cached_property
    def _mounts(self) -> list[Mount]:
        import psutil

        partitions = psutil.disk_partitions(all=sys.platform != "win32")
        return [Mount(each.device, each.mountpoint, each.fstype) for each in partitions]

    def _mount_of(self, folder: str) -> Mount:
        """The innermost mount that holds the folder; of two at one point, the one that was mounted later."""
        real = PurePath(os.path.realpath(folder))
        above = [mount for mount in reversed(self._mounts) if real.is_relative_to(mount.point)]
        return max(above, key=lambda mount: len(mount.point), default=Mount(source="", point="", kind="unknown"))

    def of(self, folder: str) -> str:
        """The id of the drive that the folder is on. Raises OSError if there is no such folder."""
        if sys.platform == "win32":
            return _serial_number(folder)
        device = os.stat(folder).st_dev
        if device not in self._ids_by_device:
            self._ids_by_device[device] = _id_of(self._mount_of(folder))
        return self._ids_by_device[device]

    def mount_points(self, drive: str) -> list[str]:
        """The paths at which the drive with this id is mounted; none if it is not connected."""
        points = []
        for mount in self._mounts:
            with suppress(OSError):
                if _id_of(mount) == drive:
                    points.append(mount.point)
        return points


def is_on_a_card(folder: str) -> bool:
    """Whether the folder is the top of a memory card or a phone, or is its DCIM folder, or is within that."""
    path = Path(os.path.realpath(folder))
    for top in (path, *path.parents):
        is_storage = os.path.ismount(top) or "gvfs" in top.parts  # where Linux desktops show phones and cameras
        dcim = top / "DCIM"
        if is_storage and os.path.isdir(dcim) and (path == top or path.is_relative_to(dcim)):
            return True
    return False
