"""Ranges of a file's bytes, and what the parsers that find them have in common."""

import mmap
from typing import NamedTuple

MOST_PARTS = 100_000  # a parser reads no more boxes, chunks or strips than this, whatever the file claims


class Span(NamedTuple):
    start: int
    end: int

    @property
    def length(self) -> int:
        return self.end - self.start


def read_big_endian(content: mmap.mmap, at: int, width: int) -> int:
    """The unsigned number in so many bytes at this offset, or in those of them that the file has."""
    return int.from_bytes(content[at : at + width])
