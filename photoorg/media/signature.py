"""What a file is known by. Samples of its bytes nominate the files that it may be, and digests of them all decide."""

import hashlib
import mmap
import os
from collections.abc import Iterable, Iterator
from typing import BinaryIO, NamedTuple

import xxhash

from photoorg.media.formats import Format, Medium, extension, identify
from photoorg.media.payload import picture_spans
from photoorg.media.spans import Span

# In bytes
HEAD = 65_536
_SAMPLE = 8_192
_PICTURE_SAMPLE = 4_096
_CHUNK = 2**20

UNCOMPRESSED = ("tiff", "tif", "bmp")  # the extensions, among which are the names of the formats
_UNCOMPRESSED_SAMPLES = 16


class Signature(NamedTuple):
    """The hashes, size and time of one file. What is not known is None or empty."""

    sample: int  # of its size, head and tail
    picture_sample: int | None = None  # the same of its picture alone, which rewriting its tags does not change
    size: int | None = None
    mtime_ns: int | None = None
    digest: str = ""  # of every byte
    picture_digest: str = ""

    def has_status_of(self, other: "Signature") -> bool:
        return (self.size, self.mtime_ns) == (other.size, other.mtime_ns)

    def is_unchanged_from(self, known: "Signature") -> bool:
        """Whether this is still the file that was known at its path, as far as samples, size and time can tell."""
        return self.sample == known.sample and (known.mtime_ns is None or self.has_status_of(known))

    def may_have_bytes_of(self, other: "Signature") -> bool:
        """Whether all that is known of both files agrees with their being copies."""
        return self.sample == other.sample and _agree(self.digest, other.digest)

    def may_have_picture_of(self, other: "Signature") -> bool:
        """Whether all that is known of both files agrees with their differing in their tags at most."""
        is_nominated = self.picture_sample is not None and self.picture_sample == other.picture_sample
        return is_nominated and _agree(self.picture_digest, other.picture_digest)


def _agree(one: str, other: str) -> bool:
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
    if size > HEAD:
        count = _UNCOMPRESSED_SAMPLES if format.name in UNCOMPRESSED else 1
        for number in range(1, count + 1):
            end = size * number // count
            file.seek(max(end - _SAMPLE, 0))
            parts.append(file.read(_SAMPLE))
    return short_hash(*parts)


def _picture_sample(content: mmap.mmap, spans: list[Span]) -> int:
    """A hash of the length, the beginning and the ending of the picture in these spans."""
    length = sum(span.length for span in spans)
    first, last = spans[0], spans[-1]
    beginning = content[first.start : min(first.start + _PICTURE_SAMPLE, first.end)]
    ending = content[max(last.end - _PICTURE_SAMPLE, last.start) : last.end]
    return short_hash(str(length).encode(), beginning, ending)


def _chunks(file: BinaryIO, spans: Iterable[Span]) -> Iterator[bytes]:
    for start, end in spans:
        file.seek(start)
        for at in range(start, end, _CHUNK):
            yield file.read(min(_CHUNK, end - at))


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
    """The signature of the file at this path. One that is no picture or video is known by the path itself.

    Raises OSError if the file cannot be read.
    """
    with open(path, "rb", buffering=0) as file:
        head = file.read(HEAD)
        format = identify(head, path) if head else None
        if format:
            return sign(file, head, format, whole=whole)
        status = os.fstat(file.fileno())
    return unread_signature(path, status.st_size, status.st_mtime_ns)


def unread_signature(path: str, size: int, mtime_ns: int) -> Signature:
    """The signature of a file whose content cannot be had. It is nobody's copy."""
    return Signature(short_hash(os.fsencode(path)), size=size, mtime_ns=mtime_ns)
