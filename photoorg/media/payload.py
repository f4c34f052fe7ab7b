"""Where in a file its picture lies, as opposed to its tags. Programs that rewrite tags copy these bytes unchanged.

Each format has a function that returns the spans. It may read past the end of a damaged file, and so raise.
"""

import mmap
import struct
from collections.abc import Callable
from typing import NamedTuple

from photoorg.media.formats import Format, FormatName
from photoorg.media.iso_media import heif_spans, media_data_spans
from photoorg.media.spans import MOST_PARTS, Span, read_big_endian

# JPEG: segments, each with a marker (0xFF and its kind), and then two bytes of length that count themselves
_JPEG_MARKER_START = 0xFF
_JPEG_MARKER_SIZE = 2
_JPEG_START_OF_SCAN = 0xDA

# PNG: a signature, and then chunks, each with the length of its data, its kind, the data and a checksum
_PNG_SIGNATURE_SIZE = 8
_PNG_CHUNK_HEADER = struct.Struct(">I4s")
_PNG_LENGTH_SIZE = 4
_PNG_CHUNK_OVERHEAD = 12  # all but the data

# GIF: a header, perhaps a palette, and then extensions and frames
_GIF_HEADER_SIZE = 13
_GIF_FLAGS_AT = 10
_GIF_HAS_PALETTE = 0b1000_0000
_GIF_PALETTE_BITS = 0b0000_0111  # the bits of a colour's index, less one
_GIF_EXTENSION = ord("!")

# WebP: a RIFF header, and then chunks, each with its kind, the size of its data, and the data padded to an even size
_WEBP_HEADER_SIZE = 12
_WEBP_CHUNK_HEADER = struct.Struct("<4sI")
_WEBP_PICTURE_CHUNKS = (b"VP8 ", b"VP8L", b"ALPH", b"ANMF")

# TIFF: directories (IFDs), each with two bytes for the number of its entries, those, and the next one's offset
_TIFF_FIRST_DIRECTORY_AT = 4
_TIFF_ENTRY_SIZE = 12  # a tag, a type, a count, and the values if they fit or else their offset
_TIFF_VALUES_AT = 8  # within an entry
_TIFF_INTEGER_TYPES = {3: "H", 4: "I", 13: "I"}  # SHORT, LONG and IFD, with their codes in `struct`
_TIFF_SUB_IMAGES_TAG = 330
_TIFF_LENGTHS_TAG_BY_OFFSETS_TAG = {273: 279, 324: 325}  # for strips, and for tiles
_PANASONIC_RAW_OFFSET_TAG = 280
_TIFF_WANTED_TAGS = {
    _TIFF_SUB_IMAGES_TAG,
    _PANASONIC_RAW_OFFSET_TAG,
    *_TIFF_LENGTHS_TAG_BY_OFFSETS_TAG,
    *_TIFF_LENGTHS_TAG_BY_OFFSETS_TAG.values(),
}

# CRW, Canon's oldest RAW: a header and then a heap, whose last four bytes give the offset of its directory within it
_CRW_HEADER_SIZE_AT = 2
_CRW_ENTRY = struct.Struct("<HII")  # a tag, and its data's size and offset within the heap
_CRW_RAW_DATA_TAG = 0x2005

_ENTRY_COUNT_SIZE = 2  # the bytes that start a directory, in TIFF and in CRW

_RAF_RAW_DATA_AT = 100  # where Fujifilm's header has the offset and the length of the sensor's data


def _read_number(content: mmap.mmap, layout: str, at: int) -> int:
    """The one number with this layout (in the codes of `struct`) at this offset."""
    number: int = struct.unpack_from(layout, content, at)[0]
    return number


def _jpeg(content: mmap.mmap) -> list[Span]:
    """The file from its first scan on. The scans hold the pixels, and the tags come before them."""
    at = _JPEG_MARKER_SIZE  # the first marker has no segment
    while content[at] == _JPEG_MARKER_START:
        kind = content[at + 1]
        if kind == _JPEG_START_OF_SCAN:
            break
        if kind == _JPEG_MARKER_START:  # padding
            at += 1
        else:
            at += _JPEG_MARKER_SIZE
            at += read_big_endian(content, at, width=2)
    return [Span(at, len(content))]


def _png(content: mmap.mmap) -> list[Span]:
    """The file from its first IDAT chunk to the end of its last."""
    first = _PNG_SIGNATURE_SIZE
    while True:
        length, kind = _PNG_CHUNK_HEADER.unpack_from(content, first)
        if kind == b"IDAT":
            break
        first += _PNG_CHUNK_OVERHEAD + length
    last = content.rfind(b"IDAT") - _PNG_LENGTH_SIZE  # a chunk's length comes before its kind
    last_length = read_big_endian(content, last, _PNG_LENGTH_SIZE)
    return [Span(first, last + _PNG_CHUNK_OVERHEAD + last_length)]


def _gif_palette_size(flags: int) -> int:
    """The bytes of the palette that follows a header with these flags."""
    if not flags & _GIF_HAS_PALETTE:
        return 0
    colours: int = 2 ** ((flags & _GIF_PALETTE_BITS) + 1)
    return 3 * colours


def _gif(content: mmap.mmap) -> list[Span]:
    """The file from its first frame on."""
    at = _GIF_HEADER_SIZE + _gif_palette_size(content[_GIF_FLAGS_AT])
    while content[at] == _GIF_EXTENSION:
        at += 2  # that byte, and the extension's kind
        while block_size := content[at]:
            at += 1 + block_size
        at += 1  # the empty block that ends it
    return [Span(at, len(content))]


def _webp(content: mmap.mmap) -> list[Span]:
    """The data of the chunks that hold pixels."""
    spans: list[Span] = []
    at = _WEBP_HEADER_SIZE
    while at + _WEBP_CHUNK_HEADER.size <= len(content) and len(spans) < MOST_PARTS:
        kind, size = _WEBP_CHUNK_HEADER.unpack_from(content, at)
        start = at + _WEBP_CHUNK_HEADER.size
        if kind in _WEBP_PICTURE_CHUNKS:
            spans.append(Span(start, start + size))
        padding = size % 2
        at = start + size + padding
    return spans


class _TiffDirectory(NamedTuple):
    values: dict[int, tuple[int, ...]]  # by tag, for those that lead to picture data
    next_offset: int  # 0 after the last


def _tiff_directory(content: mmap.mmap, byte_order: str, at: int) -> _TiffDirectory:
    entry_count = _read_number(content, f"{byte_order}H", at)
    start = at + _ENTRY_COUNT_SIZE
    end = start + _TIFF_ENTRY_SIZE * entry_count
    values = {}
    for entry in range(start, end, _TIFF_ENTRY_SIZE):
        tag, kind, count, offset = struct.unpack_from(f"{byte_order}HHII", content, entry)
        if tag in _TIFF_WANTED_TAGS and kind in _TIFF_INTEGER_TYPES and count <= MOST_PARTS:
            layout = f"{byte_order}{count}{_TIFF_INTEGER_TYPES[kind]}"
            fits_in_entry = struct.calcsize(layout) <= _TIFF_ENTRY_SIZE - _TIFF_VALUES_AT
            values[tag] = struct.unpack_from(layout, content, entry + _TIFF_VALUES_AT if fits_in_entry else offset)
    return _TiffDirectory(values, _read_number(content, f"{byte_order}I", end))


def _tiff(content: mmap.mmap) -> list[Span]:
    """The strips or tiles of every page and sub-image."""
    byte_order = "<" if content[:2] == b"II" else ">"
    is_panasonic = content[2] == ord("U")  # where TIFF itself has 42
    waiting = [_read_number(content, f"{byte_order}I", _TIFF_FIRST_DIRECTORY_AT)]
    seen = {0}  # the offset that stands for no directory
    spans: list[Span] = []
    while waiting and len(spans) + len(seen) < MOST_PARTS:
        at = waiting.pop()
        if at in seen:
            continue
        seen.add(at)
        values, next_offset = _tiff_directory(content, byte_order, at)
        if is_panasonic and _PANASONIC_RAW_OFFSET_TAG in values:
            return [Span(values[_PANASONIC_RAW_OFFSET_TAG][0], len(content))]
        waiting += [next_offset, *values.get(_TIFF_SUB_IMAGES_TAG, ())]
        for offsets_tag, lengths_tag in _TIFF_LENGTHS_TAG_BY_OFFSETS_TAG.items():
            parts = zip(values.get(offsets_tag, ()), values.get(lengths_tag, ()), strict=False)
            spans += [Span(offset, offset + length) for offset, length in parts]
    return spans


def _crw(content: mmap.mmap) -> list[Span]:
    """The sensor's data in a CRW file."""
    heap = _read_number(content, "<I", _CRW_HEADER_SIZE_AT)
    directory = heap + _read_number(content, "<I", len(content) - 4)
    entry_count = _read_number(content, "<H", directory)
    start = directory + _ENTRY_COUNT_SIZE
    entries = _CRW_ENTRY.iter_unpack(content[start : start + _CRW_ENTRY.size * entry_count])
    return [Span(heap + offset, heap + offset + size) for tag, size, offset in entries if tag == _CRW_RAW_DATA_TAG]


def _raw(content: mmap.mmap) -> list[Span]:
    """The picture data of a RAW file, by its maker's layout; none for a layout that we do not know."""
    if content[4:8] == b"ftyp":  # Canon's CR3
        return media_data_spans(content)
    if content[6:14] == b"HEAPCCDR":  # Canon's CRW
        return _crw(content)
    if content[:8] == b"FUJIFILM":
        start, length = struct.unpack_from(">II", content, _RAF_RAW_DATA_AT)
        return [Span(start, start + length)]
    if content[:2] in (b"II", b"MM"):  # TIFF's two byte orders
        return _tiff(content)
    return []


_FINDERS: dict[FormatName, Callable[[mmap.mmap], list[Span]]] = {
    FormatName.JPEG: _jpeg,
    FormatName.PNG: _png,
    FormatName.GIF: _gif,
    FormatName.WEBP: _webp,
    FormatName.HEIF: heif_spans,
    FormatName.AVIF: heif_spans,
    FormatName.TIFF: _tiff,
    FormatName.RAW: _raw,
    FormatName.MOV: media_data_spans,
}


def picture_spans(content: mmap.mmap, format: Format) -> list[Span]:
    """The parts of the file that hold its picture; the whole file where they cannot be told from the rest."""
    size = len(content)
    whole_file = [Span(0, size)]
    if format.name not in _FINDERS:
        return whole_file
    try:
        claimed = _FINDERS[format.name](content)
    except (LookupError, ValueError, OverflowError, struct.error):
        return whole_file
    clipped = [Span(start, min(end, size)) for start, end in claimed]
    spans = [span for span in clipped if span.start >= 0 and span.length > 0]
    if not spans or sum(span.length for span in spans) > size:  # only overlapping spans can add up to more
        return whole_file
    return spans
