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
    **dict.fromkeys(_STILL.split(), Medium.STILL),
    **dict.fromkeys(_RAW.split(), Medium.RAW),
    **dict.fromkeys(_VIDEO.split(), Medium.VIDEO),
}


class FormatName(StrEnum):
    JPEG = "jpeg"
    PNG = "png"
    GIF = "gif"
    WEBP = "webp"
    AVIF = "avif"
    HEIF = "heif"
    TIFF = "tiff"
    BMP = "bmp"
    RAW = "raw"  # of any camera
    # These are FFmpeg's demuxers. Naming one keeps FFmpeg from following a playlist to the network.
    MOV = "mov"
    AVI = "avi"
    MATROSKA = "matroska"
    ASF = "asf"
    MPEG = "mpeg"
    MPEG_TS = "mpegts"


class Format(NamedTuple):
    medium: Medium
    name: FormatName


class _Magic(NamedTuple):
    """A file is of this format if it has one of these byte strings at this offset."""

    offset: int
    choices: tuple[bytes, ...]
    format: Format


_ANY_RAW = Format(Medium.RAW, FormatName.RAW)
_MAGIC = (  # the first that fits decides
    _Magic(0, (b"\xff\xd8\xff",), Format(Medium.STILL, FormatName.JPEG)),
    _Magic(0, (b"\x89PNG",), Format(Medium.STILL, FormatName.PNG)),
    _Magic(0, (b"GIF8",), Format(Medium.STILL, FormatName.GIF)),
    _Magic(8, (b"WEBP",), Format(Medium.STILL, FormatName.WEBP)),
    _Magic(4, (b"ftypavi",), Format(Medium.STILL, FormatName.AVIF)),
    _Magic(4, (b"ftyphei", b"ftyphev", b"ftypmif", b"ftypmsf"), Format(Medium.STILL, FormatName.HEIF)),
    _Magic(4, (b"ftypcrx",), _ANY_RAW),  # Canon's CR3
    _Magic(6, (b"HEAPCCDR", b"\0\0CR\2"), _ANY_RAW),  # Canon's CRW and CR2
    _Magic(0, (b"IIRO", b"IIRS", b"MMOR"), _ANY_RAW),  # Olympus
    _Magic(0, (b"FUJIFILM", b"IIU\0", b"\0MRM", b"FOVb"), _ANY_RAW),  # Fujifilm, Panasonic, Minolta, Sigma
    _Magic(0, (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"), Format(Medium.STILL, FormatName.TIFF)),  # and BigTIFF
    _Magic(4, (b"ftyp", b"moov", b"mdat", b"wide", b"free", b"skip", b"pnot"), Format(Medium.VIDEO, FormatName.MOV)),
    _Magic(8, (b"AVI ",), Format(Medium.VIDEO, FormatName.AVI)),
    _Magic(0, (b"\x1a\x45\xdf\xa3",), Format(Medium.VIDEO, FormatName.MATROSKA)),
    _Magic(0, (b"\x30\x26\xb2\x75",), Format(Medium.VIDEO, FormatName.ASF)),
    _Magic(0, (b"\0\0\1\xba",), Format(Medium.VIDEO, FormatName.MPEG)),
    _Magic(0, (b"BM",), Format(Medium.STILL, FormatName.BMP)),
)

# An MPEG transport stream has no header, but each of its packets starts with the same byte.
_TS_SYNC_BYTE = b"G"
_TS_PACKET_SIZE = 188  # bytes
_TS_TIMESTAMP_SIZE = 4  # camcorders put a timestamp before each packet


def extension(name: str) -> str:
    """The name's extension, in lower case and without the dot; empty if it has none."""
    _, dot, ending = name.rpartition(".")
    return ending.lower() if dot else ""


def _by_magic(head: bytes) -> Format | None:
    for offset, choices, format in _MAGIC:
        if head.startswith(choices, offset):
            return format
    return None


def _is_transport_stream(head: bytes) -> bool:
    """Whether the file starts with three of MPEG's packets, with or without a timestamp before each."""
    for timestamp_size in (0, _TS_TIMESTAMP_SIZE):
        stride = timestamp_size + _TS_PACKET_SIZE
        starts = [timestamp_size + packet * stride for packet in range(3)]
        if all(head.startswith(_TS_SYNC_BYTE, start) for start in starts):
            return True
    return False


def identify(head: bytes, name: str) -> Format | None:
    """The format of a file that starts with `head`, if we know it. The name only settles what the bytes leave open."""
    format = _by_magic(head)
    may_be_raw = format is None or format.name == FormatName.TIFF  # most RAW formats are TIFF inside
    if may_be_raw and MEDIUM_BY_EXTENSION.get(extension(name)) == Medium.RAW:
        return _ANY_RAW
    if format is None and _is_transport_stream(head):
        return Format(Medium.VIDEO, FormatName.MPEG_TS)
    return format
