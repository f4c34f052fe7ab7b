"""Which files are worth opening (by name), and what each one is (by content)."""

from enum import StrEnum
from typing import NamedTuple


class Medium(StrEnum):
    STILL = "still"
    RAW = "raw"
    VIDEO = "video"


_STILL = "jpg jpeg jpe jfif mpo heic heif hif avif webp png tif tiff gif bmp"
_RAW = "3fr arw cr2 cr3 crw dcr dng erf iiq kdc mef mos mrw nef nrw orf pef raf raw rw2 rwl sr2 srf srw x3f"
_VIDEO = "3g2 3gp avi m2ts m4v mkv mov mp4 mpeg mpg mts webm wmv"
MEDIUM_BY_EXTENSION = {
    extension: medium
    for medium, extensions in (("still", _STILL), ("raw", _RAW), ("video", _VIDEO))
    for extension in extensions.split()
}


class Format(NamedTuple):
    medium: str
    name: str  # for a video, FFmpeg's demuxer: naming it keeps FFmpeg from following a playlist to the network


_SIGNATURES = (
    (0, (b"\xff\xd8\xff",), Format("still", "jpeg")),
    (0, (b"\x89PNG",), Format("still", "png")),
    (0, (b"GIF8",), Format("still", "gif")),
    (8, (b"WEBP",), Format("still", "webp")),
    (4, (b"ftypavi",), Format("still", "avif")),
    (4, (b"ftyphei", b"ftyphev", b"ftypmif", b"ftypmsf"), Format("still", "heif")),
    (4, (b"ftypcrx",), Format("raw", "raw")),
    (6, (b"HEAPCCDR", b"\0\0CR\2"), Format("raw", "raw")),
    (0, (b"FUJIFILM", b"IIRO", b"IIRS", b"MMOR", b"IIU\0", b"\0MRM", b"FOVb"), Format("raw", "raw")),
    (0, (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"), Format("still", "tiff")),
    (4, (b"ftyp", b"moov", b"mdat", b"wide", b"free", b"skip", b"pnot"), Format("video", "mov")),
    (8, (b"AVI ",), Format("video", "avi")),
    (0, (b"\x1a\x45\xdf\xa3",), Format("video", "matroska")),
    (0, (b"\x30\x26\xb2\x75",), Format("video", "asf")),
    (0, (b"\0\0\1\xba",), Format("video", "mpeg")),
    (0, (b"BM",), Format("still", "bmp")),
)


def extension(name: str) -> str:
    return name.rpartition(".")[2].lower() if "." in name else ""


def identify(head: bytes, name: str) -> Format | None:
    """The format of a file that starts with `head`. The name only settles what the bytes leave open."""
    found = next((format for offset, magic, format in _SIGNATURES if head.startswith(magic, offset)), None)
    if (found is None or found.name == "tiff") and MEDIUM_BY_EXTENSION.get(extension(name)) == "raw":
        return Format("raw", "raw")  # most RAW formats are TIFF inside
    if found is None and (head[0:564:188] == b"GGG" or head[4:580:192] == b"GGG"):
        return Format("video", "mpegts")
    return found
