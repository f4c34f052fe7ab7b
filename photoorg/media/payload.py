"""Where in a file its picture lies, as opposed to its tags. Programs that rewrite tags copy these bytes unchanged."""

import mmap
import struct
from collections.abc import Callable, Iterator
from typing import NamedTuple

from photoorg.media.formats import Format


class Span(NamedTuple):
    start: int
    end: int


_MOST_PARTS = 100_000  # boxes, chunks or strips in one file
_HEIF_TAGS = (b"Exif", b"mime", b"uri ")
_WEBP_PICTURE = (b"VP8 ", b"VP8L", b"ALPH", b"ANMF")
_TIFF_SUB_IMAGES = 330
_TIFF_PARTS = {273: 279, 324: 325}  # the tags for the offsets of strips and of tiles, and those for their lengths
_TIFF_NUMBERS = {3: "H", 4: "I", 13: "I"}
_PANASONIC_RAW = 280
_CRW_RAW = 0x2005


def _number(content: mmap.mmap, at: int, width: int) -> int:
    return int.from_bytes(content[at : at + width])


def _jpeg(content: mmap.mmap) -> list[Span]:
    """From the first scan on."""
    at = 2
    while content[at] == 0xFF and content[at + 1] != 0xDA:
        is_padding = content[at + 1] == 0xFF
        at += 1 if is_padding else 2 + _number(content, at + 2, 2)
    return [Span(at, len(content))]


def _png(content: mmap.mmap) -> list[Span]:
    """From the first IDAT chunk to the end of the last."""
    first = 8
    while struct.unpack_from("4s", content, first + 4) != (b"IDAT",):
        first += 12 + _number(content, first, 4)
    last = content.rfind(b"IDAT") - 4
    return [Span(first, last + 12 + _number(content, last, 4))]


def _gif(content: mmap.mmap) -> list[Span]:
    """From the first frame on."""
    has_palette = content[10] & 0x80
    at = 13 + (6 << (content[10] & 7) if has_palette else 0)
    while content[at] == ord("!"):  # an extension: a run of blocks, each with its length first
        at += 2
        while content[at]:
            at += 1 + content[at]
        at += 1
    return [Span(at, len(content))]


def _webp(content: mmap.mmap) -> list[Span]:
    spans: list[Span] = []
    at = 12
    while at + 8 <= len(content) and len(spans) < _MOST_PARTS:
        kind, size = struct.unpack_from("<4sI", content, at)
        if kind in _WEBP_PICTURE:
            spans.append(Span(at + 8, at + 8 + size))
        at += 8 + size + size % 2
    return spans


def _boxes(content: mmap.mmap, within: Span) -> Iterator[tuple[bytes, Span]]:
    """The kinds and contents of the ISO base media boxes that follow one another here."""
    at = within.start
    for _ in range(_MOST_PARTS):
        if at + 8 > within.end:
            return
        size, kind = struct.unpack_from(">I4s", content, at)
        start = at + 8
        if size == 1:
            size = _number(content, start, 8)
            start += 8
        end = at + size if size else within.end
        yield kind, Span(start, end)
        at = max(end, start)


def _media_data(content: mmap.mmap) -> list[Span]:
    return [span for kind, span in _boxes(content, Span(0, len(content))) if kind == b"mdat"]


def _heif_tag_items(content: mmap.mmap, info: Span) -> set[int]:
    """The ids of the items that hold EXIF and XMP."""
    first_entry = info.start + (6 if content[info.start] == 0 else 8)
    found = set()
    for _, entry in _boxes(content, Span(first_entry, info.end)):
        id, kind = struct.unpack_from(">I2x4s" if content[entry.start] > 2 else ">H2x4s", content, entry.start + 4)
        if kind in _HEIF_TAGS:
            found.add(id)
    return found


def _heif_items(content: mmap.mmap, locations: Span) -> Iterator[tuple[int, Span]]:
    """Each item's id with each of its extents in the file, from the iloc box of ISO 14496-12."""
    version = content[locations.start]
    offset_size, length_size = divmod(content[locations.start + 4], 16)
    base_size, index_size = divmod(content[locations.start + 5], 16)
    id_size = 4 if version == 2 else 2
    at = locations.start + 6

    def take(width: int) -> int:
        nonlocal at
        at += width
        if at > locations.end:
            raise ValueError("the box is cut short")
        return _number(content, at - width, width)

    for _ in range(take(id_size)):
        id = take(id_size)
        is_in_file = version == 0 or take(2) == 0
        take(2)
        base = take(base_size)
        for _ in range(take(2)):
            take(index_size if version else 0)
            start = base + take(offset_size)
            end = start + take(length_size or 4)
            if is_in_file:
                yield id, Span(start, end)


def _heif(content: mmap.mmap) -> list[Span]:
    meta = dict(_boxes(content, Span(0, len(content))))[b"meta"]
    inside = dict(_boxes(content, Span(meta.start + 4, meta.end)))
    tags = _heif_tag_items(content, inside[b"iinf"])
    return [span for id, span in sorted(_heif_items(content, inside[b"iloc"])) if id not in tags]


def _tiff_folder(content: mmap.mmap, order: str, at: int) -> tuple[dict[int, tuple[int, ...]], int]:
    """The tags of one folder that lead to picture data, and the offset of the next folder."""
    (count,) = struct.unpack_from(f"{order}H", content, at)
    end = at + 2 + 12 * count
    found = {}
    for entry in range(at + 2, end, 12):
        tag, kind, length, offset = struct.unpack_from(f"{order}HHII", content, entry)
        is_wanted = tag in (_TIFF_SUB_IMAGES, _PANASONIC_RAW, *_TIFF_PARTS, *_TIFF_PARTS.values())
        if is_wanted and kind in _TIFF_NUMBERS and length <= _MOST_PARTS:
            layout = f"{order}{length}{_TIFF_NUMBERS[kind]}"
            found[tag] = struct.unpack_from(layout, content, entry + 8 if struct.calcsize(layout) <= 4 else offset)
    return found, struct.unpack_from(f"{order}I", content, end)[0]


def _tiff(content: mmap.mmap) -> list[Span]:
    """The strips or tiles of every page and sub-image."""
    order = "<" if content[:2] == b"II" else ">"
    waiting = list(struct.unpack_from(f"{order}I", content, 4))
    seen = {0}
    spans: list[Span] = []
    while waiting and len(spans) + len(seen) < _MOST_PARTS:
        if (at := waiting.pop()) in seen:
            continue
        seen.add(at)
        tags, following = _tiff_folder(content, order, at)
        if content[2] == ord("U") and _PANASONIC_RAW in tags:
            return [Span(tags[_PANASONIC_RAW][0], len(content))]
        waiting += [following, *tags.get(_TIFF_SUB_IMAGES, ())]
        for offsets, lengths in _TIFF_PARTS.items():
            parts = zip(tags.get(offsets, ()), tags.get(lengths, ()), strict=False)
            spans += [Span(offset, offset + length) for offset, length in parts]
    return spans


def _crw(content: mmap.mmap) -> list[Span]:
    """Canon's older format, which ends with the offset of its directory."""
    (heap,) = struct.unpack_from("<I", content, 2)
    directory = heap + struct.unpack_from("<I", content, len(content) - 4)[0]
    (count,) = struct.unpack_from("<H", content, directory)
    entries = struct.iter_unpack("<HII", content[directory + 2 : directory + 2 + 10 * count])
    return [Span(heap + offset, heap + offset + size) for tag, size, offset in entries if tag == _CRW_RAW]


def _raw(content: mmap.mmap) -> list[Span]:
    if content[4:8] == b"ftyp":  # Canon's CR3
        return _media_data(content)
    if content[6:14] == b"HEAPCCDR":
        return _crw(content)
    if content[:8] == b"FUJIFILM":
        start, length = struct.unpack_from(">II", content, 100)
        return [Span(start, start + length)]
    return _tiff(content) if content[:2] in (b"II", b"MM") else []


_FINDERS: dict[str, Callable[[mmap.mmap], list[Span]]] = {
    "jpeg": _jpeg,
    "png": _png,
    "gif": _gif,
    "webp": _webp,
    "heif": _heif,
    "avif": _heif,
    "tiff": _tiff,
    "raw": _raw,
    "mov": _media_data,
}


def picture_spans(content: mmap.mmap, format: Format) -> list[Span]:
    """The parts of the file that hold its picture; the whole file where they cannot be told from the rest."""
    try:
        found = _FINDERS[format.name](content)
    except (LookupError, ValueError, OverflowError, struct.error):
        found = []
    inside = [Span(start, min(end, len(content))) for start, end in found if 0 <= start < min(end, len(content))]
    is_sound = 0 < sum(end - start for start, end in inside) <= len(content)
    return inside if is_sound else [Span(0, len(content))]
