"""Where the picture lies in the ISO base media format (ISO 14496-12), which MP4, MOV, HEIF, AVIF and CR3 share.

A file is a run of boxes, which may hold more boxes. On a damaged file these functions raise LookupError, ValueError
or struct.error.
"""

import mmap
import struct
from collections.abc import Iterator

from photoorg.media.spans import MOST_PARTS, Span, read_big_endian

_BOX_HEADER = struct.Struct(">I4s")  # the size of the whole box, and its kind
# Two values of that size have special meanings.
_SIZE_IS_TO_THE_END = 0
_SIZE_FOLLOWS = 1  # the real size comes after the header
_LONG_SIZE_BYTES = 8  # the width of that real size
_VERSION_AND_FLAGS = 4  # the bytes that start the content of a "full box"; the first is its version

# A HEIF file is made of items: pictures, their tiles, and tags. Its iinf box lists them, and its iloc box locates them.
# An entry of the iinf box has the item's id, two bytes that we skip, and the item's type.
_ITEM_INFO = struct.Struct(">H2x4s")
_ITEM_INFO_FROM_VERSION_3 = struct.Struct(">I2x4s")
_TAG_ITEM_TYPES = (b"Exif", b"mime", b"uri ")
_AT_FILE_OFFSET = 0  # an item's construction method; the others point into a box or into another item


def _boxes(content: mmap.mmap, within: Span) -> Iterator[tuple[bytes, Span]]:
    """Yield the kind, and the span of the content, of each box in a run of them."""
    at = within.start
    for _ in range(MOST_PARTS):
        start = at + _BOX_HEADER.size
        if start > within.end:
            return
        size, kind = _BOX_HEADER.unpack_from(content, at)
        if size == _SIZE_FOLLOWS:
            size = read_big_endian(content, start, _LONG_SIZE_BYTES)
            start += _LONG_SIZE_BYTES
        end = within.end if size == _SIZE_IS_TO_THE_END else at + size
        yield kind, Span(start, end)
        at = max(end, start)  # go forward even if a damaged box claims to be smaller than its header


def media_data_spans(content: mmap.mmap) -> list[Span]:
    """The contents of the file's mdat boxes, which hold a clip's frames or a CR3's pictures."""
    return [span for kind, span in _boxes(content, Span(0, len(content))) if kind == b"mdat"]


def _tag_items(content: mmap.mmap, iinf: Span) -> set[int]:
    """The ids of the items that hold EXIF and XMP, from the box of item information."""
    version = content[iinf.start]
    entry_count_size = 2 if version == 0 else 4
    entries = Span(iinf.start + _VERSION_AND_FLAGS + entry_count_size, iinf.end)
    ids = set()
    for _, entry in _boxes(content, entries):
        entry_version = content[entry.start]
        layout = _ITEM_INFO_FROM_VERSION_3 if entry_version >= 3 else _ITEM_INFO
        id, item_type = layout.unpack_from(content, entry.start + _VERSION_AND_FLAGS)
        if item_type in _TAG_ITEM_TYPES:
            ids.add(id)
    return ids


def _nibbles(byte: int) -> tuple[int, int]:
    """The numbers in a byte's high four bits and in its low four."""
    return divmod(byte, 16)


def _item_extents(content: mmap.mmap, iloc: Span) -> Iterator[tuple[int, Span]]:
    """Yield each item's id with each of its extents (runs of bytes) in the file, from the box of item locations."""
    version = content[iloc.start]
    at = iloc.start + _VERSION_AND_FLAGS

    def take(width: int) -> int:
        """Read the next number, which is so many bytes wide, and move past it."""
        nonlocal at
        at += width
        if at > iloc.end:
            raise ValueError("the box is cut short")
        return read_big_endian(content, at - width, width)

    # The box says how many bytes each kind of number in it takes.
    offset_size, length_size = _nibbles(take(1))
    base_offset_size, index_size = _nibbles(take(1))
    id_size = 4 if version == 2 else 2

    item_count = take(id_size)
    for _ in range(item_count):
        id = take(id_size)
        construction_method = take(2) if version > 0 else _AT_FILE_OFFSET
        take(2)  # skip the data reference's index
        base_offset = take(base_offset_size)
        extent_count = take(2)
        for _ in range(extent_count):
            if version > 0:
                take(index_size)  # skip the extent's index
            start = base_offset + take(offset_size)
            length = take(length_size or 4)
            if construction_method == _AT_FILE_OFFSET:
                yield id, Span(start, start + length)


def heif_spans(content: mmap.mmap) -> list[Span]:
    """The extents of all the items of a HEIF or AVIF file but its tags, in order of their ids."""
    meta = dict(_boxes(content, Span(0, len(content))))[b"meta"]
    in_meta = dict(_boxes(content, Span(meta.start + _VERSION_AND_FLAGS, meta.end)))
    tag_ids = _tag_items(content, in_meta[b"iinf"])
    return [span for id, span in sorted(_item_extents(content, in_meta[b"iloc"])) if id not in tag_ids]
