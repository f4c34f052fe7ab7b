"""The hashes that identify a file.

A sample hashes a few of its bytes, and finds the known files that it may be. A digest hashes them all, and decides.
"""

import hashlib
import mmap
import os
from collections.abc import Iterable, Iterator
from typing import BinaryIO, NamedTuple

import xxhash

from photoorg.media.formats import Format, Medium, extension, identify
from photoorg.media.payload import picture_spans
from photoorg.media.spans import Span

HEAD_BYTES = 65_536  # from the start of a file; they tell its format, and go into its sample
_PIECE_BYTES = 8_192  # of each further piece in the sample
_PICTURE_PIECE_BYTES = 4_096  # from each end of the picture, for the picture's sample
_CHUNK_BYTES = 2**20  # read at a time for a digest

UNCOMPRESSED = ("tiff", "tif", "bmp")  # matched against extensions, and against FormatName's values
_PIECES_IF_UNCOMPRESSED = 16  # any other file's sample has one piece, its tail


class Signature(NamedTuple):
    """The hashes, size and time of one file. What is not known is None or empty."""

    sample: int  # of its size, head and tail
    picture_sample: int | None = None  # the same of its picture alone, which rewriting its tags does not change
    size: int | None = None
    mtime_ns: int | None = None
    digest: str = ""  # of every byte
    picture_digest: str = ""  # of its picture alone; only a still has one

    def has_size_and_time_of(self, other: "Signature") -> bool:
        """Whether both have the same size and modification time."""
        return (self.size, self.mtime_ns) == (other.size, other.mtime_ns)

    def is_unchanged_from(self, known: "Signature") -> bool:
        """Whether this is still the file that was known at its path, as far as samples, size and time can tell."""
        return self.sample == known.sample and (known.mtime_ns is None or self.has_size_and_time_of(known))

    def may_have_bytes_of(self, other: "Signature") -> bool:
        """Whether the files may be copies: their samples match, and so do their digests if both have one."""
        return self.sample == other.sample and _digests_may_match(self.digest, other.digest)

    def may_have_picture_of(self, other: "Signature") -> bool:
        """Whether the files may differ only in their tags: as `may_have_bytes_of`, but for their pictures alone."""
        samples_match = self.picture_sample is not None and self.picture_sample == other.picture_sample
        return samples_match and _digests_may_match(self.picture_digest, other.picture_digest)


def _digests_may_match(one: str, other: str) -> bool:
    """Whether two digests are the same, or either is not known."""
    return one == other or not one or not other


def has_weak_samples(name: str) -> bool:
    """Whether a file of this name is uncompressed, so that two pages with blank margins can have the same samples."""
    return extension(name) in UNCOMPRESSED


def short_hash(*parts: bytes) -> int:
    """A hash of the parts that fits SQLite's integers."""
    return int.from_bytes(hashlib.sha256(b"".join(parts)).digest()[:8], signed=True)


def mapped(file: BinaryIO) -> mmap.mmap:
    """The file's content, of which only the pages that are used are read. It closes with its last reference."""
    return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def _sample(file: BinaryIO, size: int, head: bytes, format: Format) -> int:
    """A hash of the file's size, head and tail; and, if it is uncompressed, of evenly spaced pieces between them."""
    parts = [str(size).encode(), head]
    if size > HEAD_BYTES:
        count = _PIECES_IF_UNCOMPRESSED if format.name in UNCOMPRESSED else 1
        for number in range(1, count + 1):
            end = size * number // count
            file.seek(max(end - _PIECE_BYTES, 0))
            parts.append(file.read(_PIECE_BYTES))
    return short_hash(*parts)


def _picture_sample(content: mmap.mmap, spans: list[Span]) -> int:
    """A hash of the length, the beginning and the ending of the picture in these spans."""
    length = sum(span.length for span in spans)
    first, last = spans[0], spans[-1]
    beginning = content[first.start : min(first.start + _PICTURE_PIECE_BYTES, first.end)]
    ending = content[max(last.end - _PICTURE_PIECE_BYTES, last.start) : last.end]
    return short_hash(str(length).encode(), beginning, ending)


def _chunks(file: BinaryIO, spans: Iterable[Span]) -> Iterator[bytes]:
    for start, end in spans:
        file.seek(start)
        for at in range(start, end, _CHUNK_BYTES):
            yield file.read(min(_CHUNK_BYTES, end - at))


def _digest(chunks: Iterable[bytes]) -> str:
    digest = xxhash.xxh3_128()
    for chunk in chunks:
        digest.update(chunk)
    return digest.hexdigest()


def sign(file: BinaryIO, head: bytes, format: Format, *, whole: bool) -> Signature:
    """The signature of an open file that starts with `head`. It has digests only if the `whole` file is to be read."""
    status = os.fstat(file.fileno())
    with mapped(file) as content:
        spans = picture_spans(content, format)
        picture_sample = _picture_sample(content, spans)
    sample = _sample(file, status.st_size, head, format)
    signature = Signature(sample, picture_sample, status.st_size, status.st_mtime_ns)
    if not whole:
        return signature
    # RAW files and clips are too large to read twice, and too noisy for their samples to agree by chance.
    picture_digest = _digest(_chunks(file, spans)) if format.medium == Medium.STILL else ""
    digest = _digest(_chunks(file, [Span(0, status.st_size)]))
    return signature._replace(digest=digest, picture_digest=picture_digest)


def signature_of(path: str, *, whole: bool = False) -> Signature:
    """The signature of the file at this path. If it is no picture or video, that is its `unread_signature`.

    Raises OSError if the file cannot be read.
    """
    with open(path, "rb", buffering=0) as file:
        head = file.read(HEAD_BYTES)
        format = identify(head, path) if head else None
        if format:
            return sign(file, head, format, whole=whole)
        status = os.fstat(file.fileno())
    return unread_signature(path, status.st_size, status.st_mtime_ns)


def unread_signature(path: str, size: int, mtime_ns: int) -> Signature:
    """The signature of a file whose content cannot be read. Its sample hashes the path, so it matches no other file."""
    return Signature(short_hash(os.fsencode(path)), size=size, mtime_ns=mtime_ns)
