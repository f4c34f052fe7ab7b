"""Fetching a file: the one place that opens a connection. It resumes, retries, and checks what arrives.

Proxies are the system's or the environment's, SOCKS among them. Certificates are the system's.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path

import requests
import truststore

from photoorg import __version__
from photoorg.errors import PhotoorgError
from photoorg.seals import sha256_of

Progress = Callable[[int, int], None]  # is given the bytes so far, and the total (0 if not known)

RETRY_WAITS = (0.5, 1.0, 2.0)  # seconds before each retry; an attempt that gets further starts these over
_CONNECT_SECONDS = 10
_CHUNK_BYTES = 65_536
_BUSY = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)


@dataclass(frozen=True)
class Source:
    url: str
    most_bytes: int  # a larger file is refused
    sha256: str = ""  # given only for a file that never changes; `most_bytes` is then its exact size
    silence_seconds: float = 30  # how long to wait for the next byte
    start: int | None = None  # to get only `most_bytes` of the file, from this offset; `sha256` is then theirs


class DownloadError(PhotoorgError):
    """Its message is the cause, for the caller to put in a sentence."""


class _RetryableError(DownloadError):
    """Another attempt may do better."""


def _version_file(part: Path) -> Path:
    """The file that keeps the ETag or Last-Modified of a partial download.

    Without a checksum, only that shows whether the rest on the server belongs to the same version.
    """
    return part.with_suffix(".version")


def _request(source: Source, part: Path) -> requests.Response:
    """Ask for the file; or only for the rest of it, if a checksum or a version can show that the two parts fit."""
    # "identity" asks for no compression, so that lengths and ranges count the file's own bytes.
    headers = {"User-Agent": f"photoorg/{__version__}", "Accept-Encoding": "identity"}
    version = _version_file(part).read_text("latin-1") if _version_file(part).exists() else ""
    if source.start is not None:
        headers["Range"] = f"bytes={source.start + _size(part)}-{source.start + source.most_bytes - 1}"
    elif part.exists() and (source.sha256 or version):
        headers["Range"] = f"bytes={part.stat().st_size}-"
        if not source.sha256:
            headers["If-Range"] = version
    return requests.get(source.url, headers=headers, stream=True, timeout=(_CONNECT_SECONDS, source.silence_seconds))


def _check_answer(response: requests.Response, part: Path) -> None:
    """Raise unless the response has the file. A part that the server cannot go on from is deleted."""
    status = f"the server answered {response.status_code} {response.reason}"
    if response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
        part.unlink(missing_ok=True)
        raise _RetryableError(status)
    if response.status_code >= HTTPStatus.INTERNAL_SERVER_ERROR or response.status_code in _BUSY:
        raise _RetryableError(status)
    if not response.ok:
        raise DownloadError(status)
    if response.headers.get("Content-Type", "").startswith("text/html"):
        raise DownloadError("a web page came in its place, perhaps from a proxy or a sign-in portal")


def _wanted_chunks(source: Source, response: requests.Response) -> Iterator[bytes]:
    """Yield the body of the response. If it is the whole file and only a range was asked for, yield that range."""
    chunks = response.iter_content(_CHUNK_BYTES)
    if source.start is None or response.status_code == HTTPStatus.PARTIAL_CONTENT:
        yield from chunks
        return
    end = source.start + source.most_bytes
    offset = 0
    for chunk in chunks:  # some proxies ignore ranges
        yield chunk[max(source.start - offset, 0) : end - offset]
        offset += len(chunk)
        if offset >= end:
            return


def _receive(source: Source, part: Path, progress: Progress) -> None:
    with _request(source, part) as response:
        _check_answer(response, part)
        with part.open("ab" if response.status_code == HTTPStatus.PARTIAL_CONTENT else "wb") as file:
            version = response.headers.get("ETag") or response.headers.get("Last-Modified", "")
            _version_file(part).write_text(version, "latin-1")
            length = response.headers.get("Content-Length", "")
            total = file.tell() + int(length) if length.isdecimal() else 0
            if source.start is not None:
                total = source.most_bytes
            for chunk in _wanted_chunks(source, response):
                if max(file.tell() + len(chunk), total) > source.most_bytes:
                    raise DownloadError(f"it is larger than the limit of {source.most_bytes:,} bytes")
                file.write(chunk)
                progress(file.tell(), total)


def _attempt(source: Source, part: Path, progress: Progress) -> None:
    """Try once to complete the part, and check its checksum if it has one."""
    size_before = _size(part)
    is_whole = bool(source.sha256) and size_before >= source.most_bytes
    try:
        if not is_whole:
            _receive(source, part, progress)
    except requests.exceptions.SSLError as error:
        raise DownloadError("the server's certificate is not trusted") from error
    except requests.exceptions.ProxyError as error:
        raise _RetryableError("the proxy did not answer") from error
    except requests.exceptions.ChunkedEncodingError as error:
        raise _RetryableError("it was cut short") from error
    except requests.RequestException as error:
        raise _RetryableError("the server did not answer") from error
    if source.sha256 and sha256_of(part) != source.sha256:
        part.unlink()
        message = "what arrived is not the published file"
        if size_before:  # the damage may have been in the part that was kept, so a fresh start may do better
            raise _RetryableError(message)
        raise DownloadError(message)


def _size(part: Path) -> int:
    return part.stat().st_size if part.exists() else 0


def download(source: Source, target: Path, progress: Progress) -> None:
    """Download to `target`, which appears only once it is whole. Until then it is a .part file, to resume from."""
    truststore.inject_into_ssl()  # Python on macOS may have no certificates of its own
    target.parent.mkdir(parents=True, exist_ok=True)
    part = target.with_name(f"{target.name}.part")
    failures = 0
    furthest = _size(part)
    while True:
        try:
            _attempt(source, part, progress)
            break
        except _RetryableError:
            if _size(part) > furthest:
                furthest = _size(part)
                failures = 0
            if failures == len(RETRY_WAITS):
                raise
            time.sleep(RETRY_WAITS[failures])
            failures += 1
    part.replace(target)
    _version_file(part).unlink(missing_ok=True)
